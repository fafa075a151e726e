"""Students' trigger bots, and agents with the habits of those written for PyCatan."""

from pathlib import Path

import numpy as np
import pytest

import evenhand_plugins.catan
from catan_table import Position, cards, road, settlement
from evenhand import InputError, load_game
from evenhand.loading.plugins import load_bot
from evenhand.protocol.faults import collecting
from evenhand_plugins.catan.__main__ import main as write_starter
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules import state as steps
from helpers import play, run_study

SAMPLES = Path(evenhand_plugins.catan.__file__).parent / "samples"
TYPED = "from evenhand_plugins.catan.triggers import *\nclass Mine(TriggerBot):\n"
AGENT = (
    "from Classes.Constants import *; from Classes.Materials import Materials; "
    "from Classes.TradeOffer import TradeOffer; from Interfaces.AgentInterface import *\n"
    "class Mine(AgentInterface):\n"
)
HABITS = """
import random
from .tools import richest
from Agents.RandomAgent import RandomAgent
from Classes.Constants import *
from Classes.DevelopmentCards import *
from Classes.Materials import Materials
from Classes.TradeOffer import TradeOffer
from Managers.GameManager import GameManager
import tools

class Habits(RandomAgent):
    def __init__(self, agent_id):
        super().__init__(agent_id)
        self.manager, self.kept = GameManager(True), None

    def on_game_start(self, board):
        self.board = board
        return super().on_game_start(board)

    def on_turn_end(self):
        own = [node for node in self.board.nodes if node["player"] == self.id]
        assert len(own) >= 2 and sum(tile["has_thief"] for tile in self.board.terrain) == 1
        points = self.development_cards_hand.find_card_by_effect(Dcc.VICTORY_POINT_EFFECT)
        assert self.kept is None or self.kept in points
        self.kept = points[0] if points else None
        return self.kept

    def on_build_phase(self, board):
        if self.development_cards_hand.hand:
            return self.development_cards_hand.select_card(0)
        return super().on_build_phase(board)

    def on_having_more_than_7_materials_when_thief_is_called(self):
        while self.hand.get_total() > 7:
            self.hand.remove_material(richest(self.hand), 1)
        return self.hand

    def on_trade_offer(self, board, offer=TradeOffer(), player_id=int):
        return all(offer.receives <= self.hand.resources) and random.random() < math.sqrt(0.5)

    def on_road_building_card_use(self):
        first = self.board.valid_road_nodes(self.id)[0]
        ends = {"node_id": first["starting_node"], "road_to": first["finishing_node"]}
        return ends | {"node_id_2": None, "road_to_2": None}

    def on_year_of_plenty_card_use(self):
        return {"material": MaterialConstants.WOOL, "material_2": tools.richest(self.hand)}
"""


def written(folder, head, name="mine.py", **triggers):
    """A bot whose first trigger is on line 3."""
    lines = [f"    def {key}(self, *given): {body}\n" for key, body in triggers.items()]
    (folder / name).write_text(head + "".join(lines or ["    pass\n"]))
    return str(folder / name)


def turn(table, spec):
    """The actions of seat 0 until its turn ends, and its faults. The others refuse all."""
    bot, actions = table.sit(spec, 0), []
    with collecting() as log:
        while table.state.active == 0:
            move = table.choice_of(bot) if table.seat == 0 else act.REFUSE
            actions += [move] * (table.seat == 0)
            table.apply(move)
    return actions, log.json()


def games(*specs, count=4, **rules):
    with collecting() as log:
        return play(load_game("catan", **rules), *specs, games=count), log.json()


def test_the_starter_bot_is_written_once_and_beats_random_bots_with_no_fault(here):
    assert [write_starter(["my_bot.py"]) for _ in range(2)] == [0, 2]
    played, faults = games("triggers:file=my_bot.py", *["random"] * 3, count=20)
    assert faults == [] and played.by_bot(played.wins)[:, 0].mean() > 0.7


@pytest.mark.parametrize(("runner", "head"), [("triggers", TYPED), ("pycatan", AGENT)])
def test_unfilled_triggers_are_neutral(tmp_path, runner, head):
    played, faults = games(f"{runner}:file={written(tmp_path, head)}", max_rounds=10)
    assert faults == [] and (played.scores == 2).all() and not played.metrics[:, 2:].any()


def test_the_phases_come_in_the_papers_order(tmp_path):
    table = Position()
    table.settle(0, 20)
    table.deal(0, steps.ROAD_BUILDING)
    table.give(0, wool=4, cereal=2, mineral=2)
    table.turn_of(0, steps.ROLLING)
    table.chance.dice.script = [0, 0]
    spec = written(
        tmp_path,
        TYPED,
        on_turn_start="return self.view.playable[0]",
        on_road_building_card_use="return Road(31, 32), Road(20, 31)",
        on_commerce_phase="return BankTrade(Resource.WOOL, 1) if self.view.hand.wool else None",
        on_build_phase="return City(20) if self.view.hand.covers(CITY_COST) else None",
    )
    bank = act.exchange(act.BANK_TRADE, cards(wool=4), cards(mineral=1))
    before = [act.PLAY_ROAD_BUILDING, road(20, 31), road(31, 32), act.ROLL]
    assert turn(table, spec) == ([*before, bank, act.action_for(act.CITY, 20), act.END_TURN], [])


@pytest.mark.parametrize(
    ("trigger", "body", "cause"),
    [
        ("on_build_phase", "return City(20)", "cannot pay to build a city at node 20"),
        ("on_build_phase", "return Road(0, 1)", "the place is not open"),
        ("on_build_phase", "return Road(0, 5)", "0 and 5 are not neighbours"),
        ("on_build_phase", "return Settlement(54)", "54 in place of a node from 0 to 53"),
        ("on_build_phase", "return 'road'", "'road' in place of something to build"),
        ("on_turn_end", "return Card.KNIGHT", "no knight card"),
        ("on_commerce_phase", "return Offer(Materials(wood=1), Materials())", "a gift"),
        ("on_commerce_phase", "return Offer(Materials(wood=-1), Materials(1))", "-1 in place of"),
        ("on_commerce_phase", "return Offer(Materials([]), Materials(1))", "five whole numbers"),
        ("on_commerce_phase", "return BankTrade(3, 0)", "cannot trade 4 wood for 1 cereal"),
        ("on_commerce_phase", "return {}[self.view.seat]", "KeyError: 0"),
        ("on_commerce_phase", "any(iter(lambda: False, True))", "still running after 0.1 s"),
    ],
)
def test_a_slip_is_named_with_its_line_and_changes_nothing(tmp_path, trigger, body, cause):
    table = Position()
    table.settle(0, 20)
    table.give(0, wood=1, clay=1)
    actions, (fault,) = turn(table, written(tmp_path, TYPED, **{trigger: body}) + ":time_limit=0.1")
    assert (actions, table.hands[0]) == ([act.END_TURN], cards(wood=1, clay=1))
    assert (fault["function"], fault["file"], fault["line"]) == (trigger, "mine.py", 3)
    assert cause in fault["cause"]


def test_a_trigger_that_hangs_leaves_the_others_at_work(tmp_path):
    text = (SAMPLES / "starter_bot.py").read_text()
    (tmp_path / "a.py").write_text(
        text + "\n    def on_turn_end(self):\n        while True: pass\n"
    )
    played, (fault,) = games(f"{tmp_path / 'a.py'}:time_limit=0.2", *["random"] * 3, count=2)
    assert fault["kind"] == "time limit" and played.by_bot(played.scores)[:, 0].min() > 6


def test_a_bot_counters_discards_and_robs_as_it_says(tmp_path):
    table = Position()
    spec = written(
        tmp_path,
        TYPED,
        on_trade_offer="return Offer(Materials(wool=given[1]), given[0].gives)",
        on_having_more_than_7_materials="return Materials(wool=given[0])",
        on_moving_thief="return Robbery(4, 2)",
    )
    table.settle(1, 9)
    table.settle(2, 11)
    for seat in range(4):
        table.give(seat, wood=2, wool=7 * (seat == 0))
    table.turn_of(3)
    table.apply(act.exchange(act.OFFER, cards(wood=2), cards(clay=1)))
    assert table.ask(spec) == act.exchange(act.OFFER, cards(wool=3), cards(wood=2))
    table.roll(7)
    table.apply(table.ask(spec))
    assert (table.hands[0], table.ask(spec)) == (cards(wood=2, wool=3), act.robbery(4, 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TYPED + "    def on_turn_end(:\n", r"line 3: fails to load: SyntaxError"),
        ("import absent_module\n", r"line 1: fails to load: ModuleNotFoundError"),
        ("x = 1\n", "holds 0 bots. Define one subclass of TriggerBot"),
    ],
)
def test_a_file_that_is_no_bot_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "bad.py").write_text(text)
    with pytest.raises(InputError, match=message):
        load_bot("triggers:file=bad.py", load_game("catan"), tmp_path)


@pytest.fixture
def habits(tmp_path):
    tools = "def richest(hand):\n    return hand.resources.index(max(hand.resources))\n"
    (tmp_path / "tools.py").write_text(tools)
    (tmp_path / "Habits.py").write_text(HABITS)
    return f"pycatan:file={tmp_path / 'Habits.py'}"


@pytest.mark.parametrize("rules", [{}, {"players": 3, "shuffled": True, "player_trades": False}])
def test_an_agent_with_pycatans_habits_plays_with_no_fault_and_repeats(habits, rules):
    played, faults = games(habits, count=4, **rules)
    assert faults == [] and not played.unfinished.any()
    assert np.array_equal(games(habits, count=1, **rules)[0].rows, played.rows[:1])


def test_the_sample_agent_plays():
    played, faults = games("pycatan", "random", "random", "random")
    assert faults == [] and played.by_bot(played.scores)[:, 0].mean() > 5


def test_an_agents_changes_to_its_hand_and_board_stay_its_own(tmp_path):
    table = Position()
    table.settle(0, 20)
    body = "self.hand.add_material([0, 1], 5); given[0].nodes[20]['has_city'] = True; "
    spec = written(
        tmp_path, AGENT, on_build_phase=body + "return {'building': 'city', 'node_id': 20}"
    )
    actions, (fault,) = turn(table, spec)
    assert (actions, table.hands[0], table.scores[0]) == ([act.END_TURN], 0, 1)
    assert "cannot pay" in fault["cause"]


def test_an_agent_discards_what_it_takes_out_of_its_hand_and_the_rest_by_chance(tmp_path):
    trigger = "on_having_more_than_7_materials_when_thief_is_called"
    spec = written(
        tmp_path, AGENT, **{trigger: "self.hand.remove_material(3, 3); return self.hand"}
    )
    table = Position()
    table.give(0, wood=3, wool=7)
    table.roll(7)
    assert table.ask(spec) == act.action_for(act.DISCARD, cards(wood=3, wool=2))


def test_an_agent_sees_the_board_by_pycatans_numbers(tmp_path):
    checks = [
        "self.board.terrain[0]['contacting_nodes'] == [0, 1, 2, 8, 9, 10]",
        "[t['probability'] for t in self.board.terrain[5:9]] == [5, 10, 0, 3]",
        "[t['terrain_type'] for t in self.board.terrain[:8]] == [3, 4, 0, 2, 1, 2, 4, -1]",
        (
            "[self.board.nodes[n]['harbor'] for n in (0, 3, 14, 38, 50, 7, 2)] == [3, 0, 2, 1, 4,"
            " 5, -1]"
        ),
        "self.board.nodes[10]['adjacent'] == [9, 11, 2]",
        "self.board.nodes[31]['roads'][0] == {'player_id': 0, 'node_id': 20}",
        "self.board.valid_town_nodes(0) == [32] and self.board.valid_city_nodes(0) == [20]",
        (
            "len(self.board.valid_road_nodes(0)) == 5 and self.board.check_for_player_harbors(1, 3)"
            " == 3"
        ),
    ]
    body = "".join(f"assert {check}; " for check in checks)
    body += "return self.hand.get_total() and {'building': 'town', 'node_id': 32}"
    table = Position()
    table.settle(0, 20)
    table.settle(1, 0)
    table.pave(0, 20, 31, 32)
    table.give(0, cereal=1, clay=1, wood=1, wool=1)
    spec = written(tmp_path, AGENT, on_commerce_phase="pass", on_build_phase=body)
    table.state.step = steps.BUILDING
    assert table.ask(spec) == settlement(32)


def test_cards_on_both_sides_of_an_agents_offer_cancel(tmp_path):
    offer = "return TradeOffer(Materials(0, 0, 0, 2, 0), Materials(1, 0, 0, 1, 0))"
    table = Position()
    table.give(0, wood=2)
    netted = act.exchange(act.OFFER, cards(wood=1), cards(cereal=1))
    assert turn(table, written(tmp_path, AGENT, on_commerce_phase=offer)) == (
        [netted, netted, act.END_TURN],
        [],
    )


def test_a_class_folder_mixes_both_styles_and_keeps_helpers_apart(here):
    for name, seat in (("ann", 1), ("bo", 2)):
        (here / "class" / name).mkdir(parents=True)
        (here / "class" / name / "helpers.py").write_text(f"NUMBER = {seat}\n")
        check = f"import helpers; assert helpers.NUMBER == {seat}"
        written(here / "class" / name, TYPED if seat == 1 else AGENT, on_turn_start=check)
    written(here / "class", TYPED, "cy.py", on_build_phase="return 1 / 0")
    (here / "class/dee.py").write_text((SAMPLES / "starter_bot.py").read_text())
    study = {"kind": "tournament", "game": "catan", "bots": "class", "games": 2, "replays": False}
    study["rules"] = {"victory_points": 3, "max_rounds": 12}
    summary = run_study(here, study)
    assert summary["bots"][0]["name"] == "dee.py" and len(summary["bots"]) == 4
    assert [(f["bot"], f["line"]) for f in summary["faults"]] == [("cy.py", 3)]
    assert not any("helpers.py" in warning for warning in summary["warnings"])
