"""One version of a game with one pilot: the two ways in which choices meet."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenhand.kinds.metagame.simulator import POINTS, SQUARES, Bouts, Pilot, Simulator, Version
from evenhand.kinds.metagame.venues import Venue
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

OPPONENTS = 200  # drawn from a field, to measure one deck against it


@dataclass(frozen=True)
class Field:
    """What players bring, and how often."""

    choices: Array
    shares: Array

    def drawn(self, count: int, rng: np.random.Generator) -> Array:
        """By number, and each as nearly at its share as can be."""
        spaced = (np.arange(count) + rng.random()) / count
        found = np.searchsorted(np.cumsum(self.shares) / self.shares.sum(), spaced)
        return rng.permutation(np.minimum(found, len(self.shares) - 1))


def variances(sums: Array, deals: Array) -> Array:
    """Of the mean. One doubtful deal is added, since a few may well all go the same way."""
    count = np.maximum(deals, 1)
    return (np.maximum(sums[..., SQUARES] - sums[..., POINTS] ** 2 / count, 0) + 0.25) / count**2


def rate_of(mean: float, variance: float, count: float) -> Estimate:
    return Estimate.around(mean, variance**0.5, max(2, int(count))).clipped(0, 1)


@dataclass(frozen=True)
class Contest:
    simulator: Simulator
    version: Version
    pilot: Pilot

    @property
    def venue(self) -> Venue:
        return self.simulator.venue(self.version)

    @property
    def sides(self) -> int:
        return len(self.venue.sides)

    def practised(self, field: Field, share: float, seed: int) -> Self:
        def table(number: int) -> Game:
            rng = np.random.default_rng(derive(seed, number))
            drawn = rng.choice(len(field.shares), self.sides, p=field.shares / field.shares.sum())
            return self.venue.table(field.choices[drawn])

        return replace(self, pilot=self.simulator.trained(self.pilot, table, share, seed))

    def _play(
        self, choices: Array, groups: Array, seatings: Array, deals: Array, seed: int
    ) -> Array:
        layouts = [np.roll(seating, turn) for seating in seatings for turn in range(self.sides)]
        bouts = Bouts(
            version=self.version,
            pilot=self.pilot,
            choices=choices.astype(np.int16),
            layouts=np.array(layouts),
            groups=groups,
            deals=deals,
            seeds=seed + (np.arange(len(groups), dtype=np.int64) << 32),
        )
        return self.simulator.play(bouts)

    @property
    def games_in_a_deal(self) -> int:
        """For a pair."""
        return self.sides * (self.sides - 1)

    def pairs(self, choices: Array, pairs: Array, deals: Array, seed: int) -> Array:
        """Two choices share the table, in every proportion and every rotation."""
        seatings = np.arange(self.sides) >= np.arange(1, self.sides)[:, None]
        return self._play(choices, pairs, seatings.astype(np.int64), deals, seed)

    def against(self, decks: Array, field: Field, deals: int, seed: int) -> tuple[Array, Array]:
        """Each deck meets opponents drawn for it, in every seat. Gives its sums, and those."""
        rng = np.random.default_rng(seed)
        others = np.column_stack([field.drawn(len(decks), rng) for _ in range(self.sides - 1)])
        groups = np.column_stack([len(field.choices) + np.arange(len(decks)), others])
        choices, seating = np.vstack([field.choices, decks]), np.arange(self.sides)[None]
        return self._play(choices, groups, seating, np.full(len(decks), deals), seed), others

    def rates(self, decks: Array, field: Field, games: int, seed: int) -> list[Estimate]:
        """Each deck's share of the points against the field, in about so many games."""
        wanted = max(4, games // self.sides)
        parts = min(wanted, 16 if np.count_nonzero(field.shares) == 1 else OPPONENTS)
        each = round(wanted / parts)
        sums = self.against(np.repeat(decks, parts, axis=0), field, each, seed)[0]
        sums, deals = sums.reshape(len(decks), parts, -1).sum(axis=1), parts * each
        spreads = variances(sums, np.array(deals))
        return [rate_of(s[POINTS] / deals, v, deals) for s, v in zip(sums, spreads, strict=True)]
