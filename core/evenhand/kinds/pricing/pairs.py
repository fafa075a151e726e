"""Pairs of cards that are worth more together: a race among all, and then a test on fresh games."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from evenhand.engine.gifts import NO_GIFT
from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.records import Array

Play = Callable[[str, Array], Array]
"""From a purpose, and gifts as games by sides by two, to each side's points."""
FIRST_TRIALS = 60  # of each pair, at the least
SHARES = (0.4, 0.2, 0.15)  # of the games, for each heat. The test gets the rest
FINALISTS = 3
MATTERS = 0.03


@dataclass(frozen=True)
class Found:
    tried: int
    extras: dict[tuple[int, int], Estimate]


def _surplus(play: Play, heat: int, pairs: Array, worths: Array, shape: tuple[int, int]) -> Array:
    """By pair: the sum of what its sides won beyond the two cards' own worths, and their count."""
    rng, sides = np.random.default_rng(heat), shape[1]
    drawn = rng.permutation(np.resize(np.arange(len(pairs)), shape[0] * sides)).reshape(shape)
    points, own = play(f"heat {heat}", pairs[drawn]), worths[pairs].sum(axis=1)[drawn]
    lead = own - (own.sum(axis=1, keepdims=True) - own) / max(sides - 1, 1)
    lead = (lead - lead.mean()).ravel()
    seats = np.tile(np.eye(sides), (len(drawn), 1))
    terms = np.column_stack([seats, lead, lead**2, lead**3])  # a win rate levels off at its ends
    rest = points.ravel() - terms @ np.linalg.lstsq(terms, points.ravel())[0]
    return np.array([np.bincount(drawn.ravel(), w, len(pairs)) for w in (rest, None)])


def _extra(play: Play, pair: Array, shape: tuple[int, int]) -> Estimate | None:
    """From both, each and neither, on the same deals. None unless it is sure, and matters."""
    games, sides = shape
    rows, side, points = np.arange(games), np.arange(games) % sides, []
    for gifts in (pair, (pair[0], NO_GIFT), (NO_GIFT, pair[1]), (NO_GIFT, NO_GIFT)):
        cards = np.full((games, sides, 2), NO_GIFT)
        cards[rows, side] = gifts
        points.append(play("test", cards)[rows, side])
    signs, means = np.array([1, -1, -1, 1]), np.clip(np.mean(points, axis=1), 0.001, 0.999)
    error = (signs @ points).std() / games**0.5
    extra = Estimate.around(signs @ means, error, games)
    # Any two good cards seem to help each other where wins are rare, but not by the odds.
    by_odds = (signs / (means * (1 - means))) @ points
    tests = [(extra.mean, error), (signs @ np.log(means / (1 - means)), by_odds.std() / games**0.5)]
    sure = all(Estimate.around(*test, games, ALPHA / FINALISTS).low > 0 for test in tests)
    return extra if sure and extra.mean >= MATTERS else None


def best_pairs(play: Play, worths: Array, games: int, sides: int) -> Found:
    """Where the games do not stretch to every pair, a random share of them is tried."""
    pairs = np.array(list(combinations(range(len(worths)), 2)))
    most = max(FINALISTS, int(SHARES[0] * games * sides / FIRST_TRIALS))
    pairs = np.random.default_rng(0).permutation(pairs)[:most]
    tried, totals = len(pairs), np.zeros((2, len(pairs)))
    running = np.arange(tried)
    for heat, share in enumerate(SHARES):
        found = _surplus(play, heat, pairs[running], worths, (int(share * games), sides))
        totals[:, running] += found
        kept = round(tried * (FINALISTS / tried) ** ((heat + 1) / len(SHARES)))
        running = running[np.argsort(-totals[0, running] / totals[1, running])[:kept]]
    each = int((1 - sum(SHARES)) * games / len(running) / 4)
    extras = {
        (int(a), int(b)): _extra(play, np.array([a, b]), (each, sides)) for a, b in pairs[running]
    }
    return Found(tried, {pair: extra for pair, extra in extras.items() if extra})
