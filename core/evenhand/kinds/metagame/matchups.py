"""A table of match-ups that grows surer where the equilibrium depends on it."""

import numpy as np

from evenhand.kinds.metagame.contest import Contest, Field, variances
from evenhand.kinds.metagame.simulator import DRAWS, POINTS, SQUARES
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive
from evenhand.stats.equilibrium import alpha_rank, nash

EVEN_SHARE, STEPS, FEWEST_DEALS = 0.15, 6, 4
QUICK_DRAWS = 100
ANY_PAIR = 1e-3  # the weight that is left for a pair once the equilibrium is beyond doubt


def _topped_up(deals: Array, weights: Array, more: float) -> Array:
    """The further deals that bring each pair nearest to its weight's share of all."""
    low, high = 0.0, (deals.sum() + more) / weights.min()
    for _ in range(40):
        level = (low + high) / 2
        low, high = (
            (level, high) if np.maximum(level * weights - deals, 0).sum() < more else (low, level)
        )
    return np.rint(np.maximum(low * weights - deals, 0)).astype(np.int64)


class Matchups:
    def __init__(self, contest: Contest, seed: int) -> None:
        self._contest, self._seed, self._batches = contest, seed, 0
        self.choices = np.zeros((0, contest.venue.space.items), np.int64)
        self.deals, self._sums = np.zeros((0, 0), np.int64), np.zeros((0, 0, 3))

    def add(self, choice: Array) -> int:
        """Gives its number, which it may have had already."""
        if len(known := np.flatnonzero((self.choices == choice).all(axis=1))):
            return int(known[0])
        self.choices, self.deals = np.vstack([self.choices, choice]), np.pad(self.deals, (0, 1))
        self._sums = np.pad(self._sums, ((0, 1), (0, 1), (0, 0)))
        return len(self.choices) - 1

    def keep(self, numbers: Array) -> None:
        both = np.ix_(numbers, numbers)
        self.choices, self.deals, self._sums = (
            self.choices[numbers],
            self.deals[both],
            self._sums[both],
        )

    @property
    def points(self) -> Array:
        return np.where(self.deals, self._sums[..., POINTS] / np.maximum(self.deals, 1), 0.5)

    @property
    def variances(self) -> Array:
        return variances(self._sums, self.deals) * (1 - np.eye(len(self.choices)))

    @property
    def drawn_games(self) -> float:
        return float(self._sums[..., DRAWS].sum() / max(self.deals.sum(), 1))

    def equilibria(self, count: int = QUICK_DRAWS) -> Array:
        """A row of shares for each of some tables that these games leave possible."""
        rng = np.random.default_rng(derive(self._seed, "tables", self._batches))
        noise = np.triu(rng.normal(size=(count, *self.deals.shape)) * np.sqrt(self.variances))
        tables = np.clip(self.points + noise - noise.transpose(0, 2, 1), 0, 1)
        solve = nash if self._contest.sides == 2 else alpha_rank
        return np.array([solve(table) for table in tables]).round(9)

    def field(self) -> Field:
        return Field(self.choices, self.equilibria().mean(axis=0))

    def _weights(self) -> Array:
        """A pair matters as far as one of the two is played, and the other may be worth playing."""
        shares = self.equilibria()
        played = np.minimum(1, shares * len(self.choices) * 20)
        matters = (shares**2).T @ played / len(shares)
        return np.sqrt(self.variances * self.deals * (matters + matters.T + ANY_PAIR**2))

    def _play(self, pairs: Array, deals: Array) -> None:
        pairs, deals = pairs[deals > 0], deals[deals > 0]
        self._batches += 1
        if not len(pairs):
            return
        sums = self._contest.pairs(self.choices, pairs, deals, derive(self._seed, self._batches))
        mirrored = sums.copy()
        mirrored[:, POINTS] = deals - sums[:, POINTS]
        mirrored[:, SQUARES] += deals - 2 * sums[:, POINTS]
        for at, each in ((tuple(pairs.T), sums), (tuple(pairs.T[::-1]), mirrored)):
            self._sums[at] += each
            self.deals[at] += deals

    def play(self, games: float, evenly: bool = False) -> None:
        """About so many more. Every pair gets some, and the rest go where they tell most."""
        upper = np.triu_indices(len(self.choices), 1)
        pairs, budget = np.column_stack(upper), games / self._contest.games_in_a_deal
        if not len(pairs):
            return
        new = self.deals[upper] == 0
        first = max(FEWEST_DEALS, round(budget * (1 if evenly else EVEN_SHARE) / max(new.sum(), 1)))
        self._play(pairs, first * new)
        left = budget - first * new.sum()
        for _ in range(STEPS if left > 0 and not evenly else 0):
            self._play(pairs, _topped_up(self.deals[upper], self._weights()[upper], left / STEPS))
