"""Values from an independent engine, at 2,000,000 games each."""

import numpy as np
import pytest

from evenhand import load_game
from helpers import measure, play

SPECS = [
    "fairness:smart=greedy",
    "fairness:smart=rank",
    "closeness:bot=random",
    "closeness:bot=greedy",
    "closeness:bot=rank",
]
DINOSAURS = {
    (2, 3, 15): [0.453, 0.857, 0.221, 0.412, 0.697],
    (2, 1, 15): [0.171, 0.465, 0.222, 0.284, 0.440],
    (4, 3, 8): [0.397, 0.727, 0.452, 0.751, 0.821],
}


@pytest.mark.parametrize("rules", DINOSAURS, ids=str)
def test_objectives_on_the_dinosaurs(dinosaurs, rules):
    game = load_game("top_trumps", dinosaurs, players=rules[0], window=rules[1], rounds=rules[2])
    found = [measure(game, spec, 100_000).mean for spec in SPECS]
    assert found == pytest.approx(DINOSAURS[rules], abs=0.005)


def test_other_figures_on_the_dinosaurs(dinosaurs):
    game = load_game("top_trumps", dinosaurs)
    assert measure(game, "dominated_pairs", 1).mean == 34
    assert measure(game, "category_use:bot=greedy", 50_000).mean == pytest.approx(0.09, abs=0.005)
    assert measure(game, "category_use:bot=rank", 50_000).mean == pytest.approx(0.97, abs=0.005)
    assert play(game, "rank", games=200_000).wins[:, 0].mean() == pytest.approx(0.638, abs=0.005)


def over_random_decks(specs, **rules):
    rng, blank = np.random.default_rng(1), load_game("top_trumps", cards=30).design
    decks = [blank.with_values(rng.uniform(0, 100, 180)) for _ in range(400)]
    games = [load_game("top_trumps", deck, **rules) for deck in decks]
    return [np.mean([measure(g, s, 400, seed).mean for seed, g in enumerate(games)]) for s in specs]


def test_random_decks():
    assert over_random_decks(["fairness", "closeness"]) == pytest.approx([0.84, 0.60], abs=0.005)


def test_random_decks_under_the_published_rules():
    fairness = "fairness:smart=published_greedy,dummy=published_random,rotate=false"
    specs = [fairness, "closeness:bot=published_random"]
    found = over_random_decks(specs, unplayed="top", end_when_all_played=True)
    assert found == pytest.approx([0.342, 0.2095], abs=0.005)


@pytest.mark.parametrize("players", [3, 5])
def test_equal_bots_have_no_reward_for_skill_at_an_odd_table(players):
    found = measure(load_game("top_trumps", players=players), "fairness:smart=rank,dummy=rank", 500)
    assert found.mean == 0
