"""Clayton Clowes's genetic algorithm for Knights and Crosses: rate, then replace the worse half."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand.protocol.records import Array
from evenhand.protocol.space import Space
from evenhand.stats.ratings import START, Elo

RANDOM_CHILDREN = 0.2
Contest = Callable[[Sequence[int]], Array]
"""Plays some members against one another; gives their standings, with a row per game."""


@dataclass
class Pool:
    values: Array
    """A row of parameters per member."""
    elo: Elo

    @classmethod
    def restored(cls, saved: dict[str, Array]) -> Self:
        return cls(saved["values"], Elo(saved["ratings"].tolist(), saved["games"].tolist()))

    def saved(self) -> dict[str, Array]:
        return {
            "values": self.values,
            "ratings": np.array(self.elo.ratings),
            "games": np.array(self.elo.games),
        }

    def play_round(self, rng: np.random.Generator, seats: int, contest: Contest) -> None:
        """Seat the members at random tables. Any left over sit this round out."""
        order = rng.permutation(len(self.values)).tolist()
        for start in range(0, len(order) - seats + 1, seats):
            members = order[start : start + seats]
            for standing in contest(members).tolist():
                self.elo.update(members, standing)

    def ranked(self) -> Array:
        return np.argsort(-np.array(self.elo.ratings), kind="stable")

    def survivors(self) -> Array:
        return self.ranked()[: (len(self.values) + 1) // 2]

    def diversity(self, space: Space) -> float:
        """How much the better half's parameters vary, as a share of their ranges."""
        return float(np.mean(self.values[self.survivors()].std(axis=0) / (space.high - space.low)))

    def breed(self, rng: np.random.Generator, space: Space) -> None:
        survivors, width = self.survivors(), self.values.shape[1]
        ratings = np.array(self.elo.ratings)[survivors]
        weights = ratings - ratings.min() + 1
        for member in self.ranked()[len(survivors) :]:
            if rng.random() < RANDOM_CHILDREN:
                self.values[member] = space.draw(rng, 1, space.low)[0]
            else:
                one, other = self.values[rng.choice(survivors, 2, False, weights / weights.sum())]
                cut = rng.integers(2, width) if width > 2 else 1
                self.values[member] = np.concatenate([one[:cut], other[cut:]])
            self.elo.ratings[member], self.elo.games[member] = START, 0
