"""A game whose games are played by something other than its Python rules."""

import gc

import pytest

from evenhand import Driver, Teams, load_game
from evenhand.engine.runner import seconds_per_game
from evenhand.protocol.match import Match
from helpers import COIN_GAME, measure, play, run_study
from shapes import EvensWin, Fixed

LIFE = []


class Reporter(Driver):
    def __init__(self, table, match):
        super().__init__(table, match)
        LIFE.append("started")

    def play(self, tables, seeds, first, count, rows):
        for index in range(count):
            number = first + index
            rows.put(index, [number % 2, 0, 0, 0], actions=7, metrics=[number])

    def close(self):
        LIFE.append("closed")

    @classmethod
    def seconds_per_action(cls, table, match):
        return 0.01


class Elsewhere(EvensWin):
    driver = Reporter
    teams = Teams([0, 2], [1, 3])
    metrics = ("number",)


def test_its_reports_get_the_usual_outcomes_and_it_is_closed():
    LIFE.clear()
    played = play(load_game(Elsewhere), "random", games=2, first=4)
    assert played.points.tolist() == [[0.5] * 4, [1, 0, 1, 0]]
    assert (played.actions.tolist(), played.metrics.tolist()) == ([7, 7], [[4], [5]])
    gc.collect()
    assert LIFE == ["started", "closed"]
    assert measure(load_game(Elsewhere), "seat_balance", 100).mean == 0.5


def test_a_match_with_conditions_that_it_does_not_know_is_played_by_the_rules():
    assert play(load_game(Elsewhere), "random", games=1, banned_action=0).actions.tolist() == [1]


def test_its_cost_sizes_the_work():
    assert seconds_per_game(load_game(Elsewhere), Match([Fixed()])) == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("report", "points"),
    [({"winner": 1}, [0, 1, 0, 0]), ({"places": [2, 1, 1, 3]}, [0, 0.5, 0.5, 0])],
)
def test_it_may_name_the_winner_or_the_places(report, points):
    class Naming(Driver):
        def play(self, tables, seeds, first, count, rows):
            rows.put(0, [9, 0, 0, 0], **report)

    game = load_game(type("Named", (EvensWin,), {"driver": Naming}))
    assert play(game, "random", games=1).points.tolist() == [points]


ENGINE = """
import random
from evenhand import Driver

class Engine(Driver):
    def play(self, tables, seeds, first, count, rows):
        for at, (table, seed) in enumerate(zip(tables, seeds)):
            for index in range(count):
                die = random.Random(f"{seed} {first + index}").randrange(21)
                rows.put(at * count + index, [die, table.bonus])

Coin.driver = Engine
"""


def test_a_balance_study_searches_through_it(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME.replace("0, 1000", "0, 20") + ENGINE)
    study = {"kind": "balance", "game": "coin.py", "games": 300, "replays": False}
    study |= {"optimizer": {"population": 12, "evaluations": 120}}
    summary = run_study(tmp_path, study | {"fresh_games": 1000, "final_games": 200})
    assert summary["best_rules"]["bonus"] == pytest.approx(10, abs=2)
