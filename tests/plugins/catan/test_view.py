import json
import random
from itertools import groupby, pairwise

import pytest

from catan_table import Position, cards
from evenhand import Match, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.traces import record
from evenhand.loading.plugins import load_bot
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules.state import MONOPOLY, YEAR_OF_PLENTY


def clickable(play, depth):
    """The actions that the mover reaches within so many clicks."""
    actions, picks, seen = set(), {()}, set()
    for _ in range(depth):
        found = [play.game.draw(play.state, play.seat, pick).clicks() for pick in picks]
        seen |= picks
        actions.update(*(each[0] for each in found))
        picks = set().union(*(each[1] for each in found)) - seen
    return actions


def test_every_listed_action_can_be_clicked_and_no_click_is_illegal():
    rng, game = random.Random(1), Play(table_for(load_game("catan"), compiled=False))
    kinds = set()
    while not game.over:
        moves = [
            move for move in game.moves if act.kind_in(move) not in (act.OFFER, act.BANK_TRADE)
        ]
        if not kinds.issuperset(map(act.kind_in, moves)) or rng.random() < 0.02:
            reached = clickable(game, 3)
            assert reached.issuperset(moves) and all(map(game.allows, reached))
            kinds.update(map(act.kind_in, moves))
        game.apply(rng.choice(game.moves))
    assert len(kinds) >= 12


def test_trades_and_progress_cards_are_put_together_by_clicks():
    table = Position()
    table.settle(0, 0)
    table.give(0, wood=2)
    table.deal(0, MONOPOLY, YEAR_OF_PLENTY)
    reached = clickable(table, 4)
    assert reached.issuperset(table.moves) and all(map(table.allows, reached))
    assert act.exchange(act.OFFER, cards(wood=1), cards(clay=1, wool=1)) in reached


@pytest.mark.parametrize("pick", [(1, -1, 2**70), (2, 99), (3, 7), (9,), (1, 2**25 - 1, 1, 1)])
def test_a_made_up_pick_offers_nothing_illegal(pick):
    table = Position()
    table.give(0, wood=4)
    table.deal(0, YEAR_OF_PLENTY)
    assert all(map(table.allows, table.game.draw(table.state, 0, pick).clicks()[0]))


def test_a_trace_goes_by_round_turn_and_phase():
    game = load_game("catan", victory_points=6)
    match = Match([load_bot("planner", game)])
    steps = json.loads(json.dumps(record(table_for(game, compiled=False), match, 1, 0)))["steps"]
    order = ["production", "trade", "build", "end"]
    turns = [(turn, list(group)) for turn, group in groupby(steps, lambda s: s["when"]["turn"])]
    assert [turn for turn, _ in turns] == list(range(len(turns))) and len(turns[0][1]) == 16
    for turn, group in turns[1:-1]:
        phases = [order.index(step["when"]["phase"]) for step in group]
        assert phases == sorted(phases) and (phases[0], phases[-1]) == (0, 3)
        assert {step["when"]["round"] for step in group} == {(turn + 3) // 4}
    for before, step in pairwise(steps[16:]):
        facts, old = step["facts"], before["facts"]["players"][step["seat"]]
        if step["said"] == "rolls the dice":
            assert facts["dice"] == [die + 1 for die in step["chance"]["dice"]]
        elif step["said"].startswith("offers"):
            assert facts["offer"]["from"] == step["seat"]
            assert all(old["hand"][name] >= n for name, n in facts["offer"]["gives"].items())
        elif step["said"].startswith("builds a city"):
            new = facts["players"][step["seat"]]
            assert step["when"]["phase"] == "build" and new["points"] == old["points"] + 1
            assert len(new["cities"]) == len(old["cities"]) + 1
