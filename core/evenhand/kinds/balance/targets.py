"""What a figure is aimed at: what counts as better, and as good enough."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array
from evenhand.stats.pairing import difference

CLEAR = 1.3  # a move is clear past this many times the reach of its 95% interval


class Share(NamedTuple):
    """A limit such as `50%`: that much of what the user's own design scores."""

    percent: float


@dataclass(frozen=True)
class Target:
    at_least: float | Share | None = None
    at_most: float | Share | None = None
    enough: float | Share | None = None
    """Going past this earns nothing more."""
    higher_is_better: bool = False
    """Unless a limit on one side says otherwise."""
    exact: bool = False
    """Whether the figure needs no play."""
    counts_edits: bool = False
    baseline: Estimate | None = None
    """What the user's design scores, which gives limits in per cent their values."""

    def _value(self, limit: float | Share | None, otherwise: float) -> float:
        if not isinstance(limit, Share):
            return otherwise if limit is None else limit
        return limit.percent / 100 * self.baseline.mean if self.baseline else otherwise

    @property
    def low(self) -> float:
        return self._value(self.at_least, -math.inf)

    @property
    def high(self) -> float:
        return self._value(self.at_most, math.inf)

    @property
    def plenty(self) -> float:
        """The value of `enough`."""
        return self._value(self.enough, -self.sign * math.inf)

    @property
    def percents(self) -> dict[str, float]:
        """The limits that were given in per cent."""
        limits = {"at_least": self.at_least, "at_most": self.at_most, "enough": self.enough}
        return {key: limit.percent for key, limit in limits.items() if isinstance(limit, Share)}

    @property
    def is_limited(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    @property
    def sign(self) -> int:
        """1 if lower is better. A one-sided target says which way is better."""
        if (self.at_least is None) != (self.at_most is None):
            return 1 if self.at_least is None else -1
        return -1 if self.higher_is_better else 1

    def cost(self, values: Array) -> Array:
        if math.isfinite(self.high - self.low):
            return np.abs(values - (self.low + self.high) / 2)
        return np.maximum(self.sign * values, self.sign * self.plenty)

    def judged(self, estimate: Estimate) -> Estimate:
        """With the interval that is set against the limits.

        A limit in per cent is itself measured, so there it is that of the paired difference.
        """
        shares = [end for end in (self.at_least, self.at_most) if isinstance(end, Share)]
        if not (shares and self.baseline):
            return estimate
        if estimate == self.baseline:  # the same games went the same way
            return Estimate.exact(estimate.mean)
        gaps = [difference(estimate, self.baseline, end.percent / 100) for end in shares]
        reach = max(gap.high - gap.mean for gap in gaps)
        return Estimate(estimate.mean, estimate.mean - reach, estimate.mean + reach, estimate.count)

    def _ends(self, estimate: Estimate, room: float) -> tuple[float, float]:
        judged = self.judged(estimate)
        mean, low, high = judged.mean, judged.low, judged.high
        if room == 1:
            return low, high
        return mean - room * (mean - low), mean + room * (high - mean)

    def met(self, estimate: Estimate, room: float = 1.0) -> bool:
        """With `room`, even if its interval were so many times as wide."""
        low, high = self._ends(estimate, room)
        return bool(self.low <= low and high <= self.high)

    def missed(self, estimate: Estimate, room: float = 1.0) -> bool:
        """Whether it surely is. One that is neither met nor missed is too near to tell."""
        low, high = self._ends(estimate, room)
        return bool(high < self.low or low > self.high)

    def unless_moved(self, values: Array, games: int) -> Array:
        """For a target that the user's design may already meet: its figure, where luck explains
        the difference. Otherwise this goal's noise would drown the gains on the others."""
        own = self.baseline
        if not (own and self.is_limited and own.low <= self.high and self.low <= own.high):
            return values
        luck = CLEAR * (own.high - own.low) / 2 * math.sqrt(own.count / games)
        return np.where(np.abs(values - own.mean) < luck, own.mean, values)
