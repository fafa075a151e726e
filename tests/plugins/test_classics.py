"""Exact answers, which the estimates must cover."""

from functools import cache

import numpy as np
import pytest

from evenhand import Match, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.simulation import simulation_summary
from evenhand.loading.plugins import load_bot
from helpers import bears_out, measure, play


@cache
def seated(name, bot):
    game = load_game(name)
    return table_for(game), Match([load_bot(bot, game)])


def summary(name, bot, games, seed=1):
    return simulation_summary(*seated(name, bot), seed, games)


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


EXACT = [
    ("tic_tac_toe", "random", "win_rate", 737 / 1260),
    ("kuhn_poker", "random", "score", 1 / 8),
    ("pig", "hold:at=20", "win_rate", 0.5347),
]


@pytest.mark.parametrize(("game", "bot", "figure", "truth"), EXACT)
def test_the_exact_answer_is_borne_out(game, bot, figure, truth):
    assert bears_out(summary(game, bot, 100_000)["seats"][0][figure], truth)


@pytest.mark.parametrize(("game", "bot", "figure", "truth"), EXACT)
def test_intervals_cover_the_truth_95_times_in_100(game, bot, figure, truth):
    hits = [
        covers(summary(game, bot, 200, seed)["seats"][0][figure], truth) for seed in range(1000)
    ]
    print(f"{game}: covered {sum(hits)} of 1000")
    assert np.mean(hits) == pytest.approx(0.95, abs=0.025)


def test_random_tic_tac_toe_draws():
    found = measure(load_game("tic_tac_toe"), "draw_rate", 200_000)
    assert bears_out(found, 8 / 63)


def test_tic_tac_toe_has_5478_positions():
    seen, lines = set(), [[]]
    game = table_for(load_game("tic_tac_toe"), compiled=False)
    while lines:
        play = Play(game)
        for action in (line := lines.pop()):
            play.apply(action)
        if str(play) not in seen:
            seen.add(str(play))
            lines += [[*line, move] for move in play.moves]
    assert len(seen) == 5478


@pytest.mark.parametrize(("head_start", "truth"), [(6, 0.5029), (7, 0.4972)])
def test_a_head_start_in_pig(head_start, truth):
    wins = play(load_game("pig", head_start=head_start), "hold", games=400_000).wins
    assert wins[:, 0].mean() == pytest.approx(truth, abs=0.0028)


def test_hold_banks_on_reaching_100():
    play = Play(load_game("pig", head_start=97), script={"dice": [0, 2]})
    for _ in range(3):
        play.apply(play.ask("hold:at=20"))
    assert play.over and play.scores == [0, 100]
