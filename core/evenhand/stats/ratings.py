"""Ratings from pairwise results: Elo, game by game, and Bradley-Terry, with intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.records import Array

START = 1500.0
POINTS_PER_LOGIT = 400 / math.log(10)
FIRST_K, LAST_K = 55, 25


@dataclass
class Elo:
    """K starts at 55 and drops by 1 a game to 25, as in Clayton Clowes's Knights and Crosses."""

    ratings: list[float]
    games: list[int]

    @classmethod
    def of(cls, players: int) -> "Elo":
        return cls([START] * players, [0] * players)

    def update(
        self, players: Sequence[int], standing: Sequence[float], sides: Sequence[int] = ()
    ) -> None:
        """One game, in which a higher standing beats a lower. Each meets its rivals' average."""
        changes = dict.fromkeys(players, 0.0)
        seats = list(zip(players, standing, sides or range(len(players)), strict=True))
        for one, own, side in seats:
            rivals = [(p, s) for p, s, theirs in seats if p != one and theirs != side]
            for other, theirs in rivals:
                expected = 1 / (1 + 10 ** (-(self.ratings[one] - self.ratings[other]) / 400))
                result = 0.5 if own == theirs else float(own > theirs)
                changes[one] += (result - expected) / len(rivals) / players.count(one)
        for player, surprise in changes.items():
            self.ratings[player] += max(FIRST_K - self.games[player], LAST_K) * surprise
            self.games[player] += 1


def bradley_terry(
    players: int, pairs: Sequence[tuple[int, int]], meetings: Array, tally: Tally
) -> list[Estimate]:
    """Ratings on Elo's scale that average 1500.

    The tally has a row per independent round and a column per pair: the first one's share of the
    pair's `meetings` in that round. Intervals come from the spread between rounds (the sandwich
    estimator), so they hold when results share a deal or a table, or do not fit the model.
    """
    sides = np.zeros((len(pairs), players))
    for row, (one, other) in enumerate(pairs):
        sides[row, one], sides[row, other] = 1, -1
    # One imagined draw per pair keeps the rating of a bot that never loses finite.
    games = meetings * tally.count + 1
    wins = meetings * tally.sums + 0.5
    strength = np.zeros(players)
    for _ in range(200):
        chance = 1 / (1 + np.exp(-sides @ strength))
        inverse = np.linalg.pinv(
            sides.T @ (sides * (games * chance * (1 - chance))[:, None]), 1e-12
        )
        step = inverse @ sides.T @ (wins - games * chance)
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    spread = np.outer(games - 1, games - 1) * tally.covariance + np.eye(len(pairs)) / 4
    errors = np.sqrt(np.diag(inverse @ sides.T @ spread @ sides @ inverse)) * POINTS_PER_LOGIT
    ratings = START + (strength - strength.mean()) * POINTS_PER_LOGIT
    # Rounded, since the last bits of linear algebra vary between processors.
    both = zip(ratings.round(6), errors.round(6), strict=True)
    return [Estimate.around(rating, error, tally.count) for rating, error in both]
