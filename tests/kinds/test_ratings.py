"""Tournaments and evolution."""

import json
from collections import Counter

import numpy as np
import pytest

from evenhand import Cell, Space, load_game
from evenhand.kinds.evolve.pool import Pool
from evenhand.kinds.tournament.round_robin import RoundRobin
from evenhand.loading.plugins import load_bot
from evenhand.stats.ratings import Elo
from helpers import COIN_GAME, run_study


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_tournament_orders_bots_by_skill_at_any_table(tmp_path, players):
    bots = ["random", "rank", "rank:deviation=0.5"]
    study = {"kind": "tournament", "game": "top_trumps", "rules": {"players": players}}
    summary = run_study(tmp_path, study | {"bots": bots, "games": 500})
    best, middle, worst = summary["bots"]
    assert [bot["name"] for bot in summary["bots"]] == ["rank", "rank:deviation=0.5", "random"]
    assert best["rating"]["low"] > middle["rating"]["high"] and best["elo"] > worst["elo"]
    shares = summary["head_to_head"]
    assert shares["rank"]["random"]["mean"] + shares["random"]["rank"]["mean"] == pytest.approx(1)


@pytest.mark.parametrize(("players", "bots"), [(2, 5), (3, 2), (4, 3), (4, 6), (5, 2), (6, 12)])
def test_every_bot_sits_in_every_seat_equally_often(players, bots):
    game = load_game("top_trumps", players=players)
    entrants = [load_bot(f"rank:deviation={n / 20}", game) for n in range(bots)]
    matches = RoundRobin(game, entrants).matches(game)
    seats = Counter((seat, str(bot)) for match in matches for seat, bot in enumerate(match.bots))
    assert len(seats) == players * bots and len(set(seats.values())) == 1


def test_the_better_half_survives_and_children_take_a_head_and_a_tail():
    rng, space = np.random.default_rng(1), Space([Cell("", str(n), 0, 2000) for n in range(7)])
    values = np.repeat(np.arange(2000.0)[:, None], 7, axis=1)
    pool = Pool(values.copy(), Elo(list(range(2000)), [5] * 2000))
    pool.breed(rng, space)
    assert (pool.values[1000:] == values[1000:]).all() and set(pool.elo.games[:1000]) == {0}
    bred = [child for child in pool.values[:1000] if len(set(child)) == 2]
    assert len(bred) == pytest.approx(800, abs=40)
    assert {int(np.flatnonzero(np.diff(child))[0]) + 1 for child in bred} == {2, 3, 4, 5, 6}
    assert np.min(bred) >= 1000 and np.mean(bred) == pytest.approx(1667, abs=25)


def test_evolution_finds_when_to_hold_and_the_champion_can_be_named(tmp_path):
    study = {"kind": "evolve", "game": "pig", "opponent": "hold:at=8", "fresh_games": 5000}
    summary = run_study(
        tmp_path, study | {"population": 30, "generations": 10, "games": 20, "rounds": 5}
    )
    assert summary["confirmed"] and 15 <= summary["champion"]["at"] <= 32
    assert summary["generations"]["diversity"][-1] < summary["generations"]["diversity"][0]
    champion = "results/study/champion.json"
    assert json.loads((tmp_path / champion).read_text())["format_version"] == 1
    rematch = {"kind": "tournament", "game": "pig", "bots": ["hold:at=8", champion], "games": 500}
    assert run_study(tmp_path, rematch, "rematch")["bots"][0]["name"] == champion


def test_a_bot_in_a_file_evolves_at_a_game_for_one(tmp_path):
    solo = COIN_GAME.replace("moves % 2", "moves * 0").replace("self.bonus * seat", "-12")
    (tmp_path / "coin.py").write_text(solo + "    players = 1\n")
    (tmp_path / "keen.py").write_text(
        "from evenhand import Bot, param\n"
        "class Keen(Bot):\n"
        "    zeal: float = param(0.2, 0, 1)\n"
        "    def choose(self, game, state, moves):\n"
        "        return int(self.rng.uniform() < self.zeal)\n"
    )
    study = {"kind": "evolve", "game": "coin.py", "bot": "keen.py", "fresh_games": 1000}
    summary = run_study(tmp_path, study | {"population": 12, "generations": 5, "games": 10})
    assert summary["confirmed"] and summary["champion"]["zeal"] > 0.7
    game = load_game(str(tmp_path / "coin.py"))
    assert (
        load_bot("results/study/champion.json", game, tmp_path).zeal == summary["champion"]["zeal"]
    )
