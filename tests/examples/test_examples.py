"""The example games against exact answers, which are worked out here from their rules in words."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from evenhand import Bot, load_game
from evenhand.testing import conformance
from helpers import ROOT, play, run_study

WHIST, FLOOD, DRAFT = (
    str(ROOT / f"examples/{name}.py") for name in ("little_whist", "flood", "market_draft")
)
test_little_whist = conformance(WHIST, games=8)
test_flood = conformance(FLOOD, ["random", "mcts:playouts=4"], games=8)
test_market_draft = conformance(DRAFT, games=8)


def agrees(values, exact):
    """To within four standard errors."""
    return abs(values.mean() - exact) <= 4 * values.std() / len(values) ** 0.5


def whist_tricks(hands, leader=0):
    """For random play, the chance of each number of tricks for seats 0 and 2."""
    if not hands[0]:
        return Counter({0: 1.0})
    found, order = Counter(), [(leader + n) % 4 for n in range(4)]
    for lead in hands[leader]:
        answers = [[c for c in hands[s] if c[0] == lead[0]] or hands[s] for s in order[1:]]
        ways = list(product(*answers))
        for cards in ((lead, *way) for way in ways):
            taker = order[cards.index(max(c for c in cards if c[0] == lead[0]))]
            rest = [[card for card in hand if card not in cards] for hand in hands]
            for tricks, odds in whist_tricks(rest, taker).items():
                found[tricks + (taker % 2 == 0)] += odds / len(ways) / len(hands[leader])
    return found


def deals(deck):
    if not deck:
        yield []
    for hand in combinations(deck, 2):
        yield from ([list(hand), *rest] for rest in deals([c for c in deck if c not in hand]))


def test_random_whist_with_two_tricks():
    every = list(deals(list(product("HS", range(4)))))
    odds = sum(map(whist_tricks, every), Counter())
    played = play(load_game(WHIST, tricks=2), "random", games=20_000)
    assert len(every) == 2520 and (played.wins[:, 0] == played.wins[:, 2]).all()
    for games, tricks in ((played.wins[:, 0], 2), (played.draws, 1), (played.wins[:, 1], 0)):
        assert agrees(games, odds[tricks] / len(every))


def test_a_pair_of_searches_beats_a_random_pair_at_whist():
    played = play(load_game(WHIST), "mcts:playouts=20", "random", games=400)
    assert played.first_bot.mean() > 0.52


@cache
def flood_odds(choose, wall=10, turn=0, stones=0, water=0):
    if stones >= wall or water >= 8 or turn == 10:
        return float(stones >= wall)
    laid, bailed = (2, 1) if turn % 2 == 0 else (1, 4)
    options = [(stones + laid, water), (stones, max(water - bailed, 0))]
    rain = range(4)
    return choose(
        [np.mean([flood_odds(choose, wall, turn + 1, s, w + r) for r in rain]) for s, w in options]
    )


def test_flood_for_random_play_and_for_a_search_that_nears_the_best():
    game, best = load_game(FLOOD), flood_odds(max)
    assert agrees(play(game, "random", games=200_000).wins[:, 1], flood_odds(np.mean))
    searched = play(game, "mcts:playouts=1000", games=1500).wins.mean()
    assert best - 0.1 < searched < best + 0.05


def test_balancing_flood_finds_the_wall_that_gives_its_win_rate(tmp_path):
    study = {"kind": "balance", "game": FLOOD, "tune": ["wall"], "compare_bots": [], "games": 300}
    study |= {"objectives": {"target_win_rate": {"bot": "random"}}, "replays": False}
    summary = run_study(tmp_path, study | {"optimizer": {"population": 12, "evaluations": 120}})
    misses = {wall: abs(flood_odds(np.mean, wall) - 0.6) for wall in range(4, 16)}
    assert summary["best_rules"]["wall"] == min(misses, key=misses.get)
    assert summary["best"]["target_win_rate"]["mean"] == pytest.approx(
        min(misses.values()), abs=0.01
    )


def test_a_co_operative_game_aims_for_its_win_rate_unasked(cli, here):
    (here / "s.yaml").write_text(f"kind: balance\ngame: {FLOOD}\nrules: {{wall: 4}}\n")
    code, out, _ = cli("check", "s.yaml", "--games", 500)
    assert code == 1 and 'Not met: "The win rate: points from 60%".' in out


def test_random_drafting_for_two_rounds():
    one_round = Counter(
        tuple(market[p] if picks.count(p) == 1 else 0 for p in picks)
        for market in product(range(1, 5), repeat=3)
        for picks in product(range(3), repeat=3)
    )
    odds = Counter()
    for (one, ways), (two, more) in product(one_round.items(), repeat=2):
        coins = np.add(one, two)
        leaders = int((coins == coins.max()).sum())
        odds[leaders] += ways * more / one_round.total() ** 2
    played = play(load_game(DRAFT, rounds=2), "random", games=20_000)
    assert agrees(played.wins.any(axis=1), odds[1]) and agrees(played.draws, odds[3])
    assert agrees((played.points == 0.5).any(axis=1), odds[2])
    assert agrees(played.scores[:, 2], 2 * 2.5 * (2 / 3) ** 2)


def test_the_last_to_pick_learns_nothing_by_listening():
    class Avoider(Bot):
        def start(self, game, state):
            self.taken = []

        def hear(self, game, state, seat, action):
            self.taken.append(action)

        def choose(self, game, state, moves):
            return next(move for move in moves if move not in self.taken)

    played = play(
        load_game(DRAFT, rounds=1), "random", "random", Avoider(), games=3000, rotate=False
    )
    assert agrees(played.scores[:, 2] > 0, (2 / 3) ** 2)
