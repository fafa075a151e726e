"""What came of an action: in the built-in games' words, by default, and what `verify` refuses."""

import gzip
import json
import random
import re
from collections import Counter

import pytest

from evenhand import NOBODY, NarratedGame, Picture, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.narration import Event
from evenhand.engine.traces import Recording, replay
from evenhand.testing.kit import checks, problem_in
from evenhand.web.trace_file import game_of
from evenhand_plugins.catan.rules.board import EDGES, NODES
from evenhand_plugins.catan.view.places import edge_place, node_place
from evenhand_plugins.classics.kuhn_poker import CARDS, KuhnPoker
from evenhand_plugins.match3.mechanics import SCORE
from helpers import COIN_GAME, ROOT


def steps(game, most=400, seed=1, **rules):
    """Of a random game: the play after each action, its step, and what each seat is told."""
    table, rng = table_for(load_game(game, **rules), compiled=False), random.Random(seed)
    play = Recording(table, seed)
    while not play.over and len(play.actions) < most:
        action = rng.choice(play.moves)
        event = Event(table, play.state, action, range(table.players))
        play.apply(action)
        yield play, play.steps[-1], event


def test_the_winner_of_each_round_of_top_trumps_is_the_one_whose_pile_grew():
    sizes, rounds = [10] * 3, 0
    for play, step, _ in steps("top_trumps", players=3):
        if told := re.match(r"Player (\d) wins the round and takes (\d+) cards", step["outcome"]):
            winner, rounds = int(told[1]) - 1, rounds + 1
            assert step["scores"][winner] == sizes[winner] - 1 + int(told[2])
        assert bool(step["outcome"]) == (play.state.on_table == 0)
        sizes = step["scores"] if step["outcome"] else sizes
    assert rounds > 5


def test_catans_rolls_are_told_with_their_yield_and_a_theft_only_to_its_two_players():
    hands, seen = [Counter()] * 4, Counter()
    for play, step, event in steps("catan", 1500, player_trades=False):
        now = [Counter(player["hand"]) for player in step["facts"]["players"]]
        if step["said"] == "rolls the dice":
            seen["rolls"] += 1
            assert step["outcome"].startswith(f"Rolled {sum(step['chance']['dice']) + 2} ")
            for seat in range(4):
                told = "".join(re.findall(rf"Player {seat + 1} gets ([^.]+)", step["outcome"]))
                gains = {kind: int(n) for n, kind in re.findall(r"(\d+) (\w+)", told)}
                assert gains == now[seat] - hands[seat]
        elif victim := re.search(r"robbing Player (\d)", step["said"]):
            seen["thefts"] += 1
            (card,) = now[step["seat"]] - hands[step["seat"]]
            for seat in range(4):
                knows = seat in (step["seat"], int(victim[1]) - 1)
                assert (card in event.outcome(play.state, seat)) == knows
        hands = now
    assert seen["rolls"] > 100 and seen["thefts"] > 5


@pytest.mark.parametrize("seed", range(5))
def test_every_place_in_catan_has_a_name_of_its_own(seed):
    state = Play(table_for(load_game("catan", shuffled=bool(seed)), False), seed).state
    assert len({node_place(state, node) for node in range(NODES)}) == NODES
    assert len({edge_place(state, edge) for edge in range(EDGES)}) == EDGES


@pytest.mark.parametrize("level", ["Shallows", "Cargo", "Kraken"])
def test_the_frames_of_a_cascade_add_up_to_what_the_swap_scored(level):
    score, cascades = 0, 0
    for play, step, event in steps("match3", 12, level=level):
        shown = "".join(frame.svg() for frame in event.frames(step["chance"], 0)[::2])
        points = [int(n.replace(",", "")) for n in re.findall(r": \+([\d,]+)", shown)]
        assert sum(points) == play.state.collected[SCORE] - score
        assert f"{sum(points):,} points" in step["outcome"]
        score, cascades = score + sum(points), cascades + (len(points) > 1)
    assert cascades


def test_every_birth_and_session_of_monsters_is_announced():
    *_, (play, _, _) = steps("monsters_of_darwin", 10_000)
    told = " ".join(step["outcome"] for step in play.steps)
    assert told.count(" is born ") == play.state.births > 0
    assert [told.count(f"Player {n} wins session") for n in (1, 2)] == play.scores


def test_a_game_with_no_words_is_told_by_its_score_or_by_what_a_seat_observes(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME + "    def outcome(self): 'its own business'\n")
    _, step, _ = next(steps(str(tmp_path / "coin.py"), seed=2))
    assert step["outcome"] == f"Player 1's score: {step['scores'][0]:g} (was 0)."
    game = str(ROOT / "examples/tidewrack/tidewrack.py")
    play, step, event = next(s for s in steps(game) if s[1]["said"] != "end turn")
    for seat in range(2):
        assert f"discard gains {step['said']}." in event.outcome(play.state, seat)


def test_the_traces_of_the_first_release_replay_under_new_words():
    paths = sorted((ROOT.parent / "shared/released/stored/traces").glob("*.gz"))
    if not paths:
        pytest.skip("../shared/released is not here")
    for path in paths:
        trace = json.loads(gzip.decompress(path.read_bytes()))
        assert replay(table_for(game_of(trace), False), trace).scores == trace["scores"]


def leak_in(game):
    return problem_in(checks(load_game(game), [], 10, 1)["outcomes"])


class TellsTheOthersCard(KuhnPoker):
    def outcome(self, before, action, after, seat):
        return CARDS[after.cards[0]]


class DrawsTheOthersCard(KuhnPoker):
    def frames(self, state, action, chance, seat):
        picture = Picture(10, 10)
        picture.text(0, 0, CARDS[state.cards[0]])
        return [picture]


def edited(folder, example, old, new):
    text = example.read_text()
    assert old in text
    (folder / example.name).write_text(text.replace(old, new))
    return str(folder / example.name)


def test_verify_finds_a_hidden_card_in_an_outcome_or_a_frame():
    assert "Have outcome() tell only" in leak_in(TellsTheOthersCard)
    assert "Have frames() tell only" in leak_in(DrawsTheOthersCard)
    assert leak_in(KuhnPoker) is None


def test_verify_finds_a_secret_move_in_an_outcome(tmp_path):
    game = edited(tmp_path, ROOT / "examples/market_draft.py", 'return ""', "return str(action)")
    assert "a move that it does not hear" in leak_in(game)


def test_verify_finds_a_theft_that_is_told_to_everyone():
    class Gossip(type(load_game("catan"))):
        def outcome(self, before, action, after, seat):
            return super().outcome(before, action, after, NOBODY) if before.rolled_seven else ""

    assert issubclass(Gossip, NarratedGame) and "steals 1 " in leak_in(Gossip)
