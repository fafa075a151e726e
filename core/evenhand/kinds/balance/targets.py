"""What a figure is aimed at: what counts as better, and as good enough."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array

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

    def _value(
        self,
        limit: float | Share | None,
        otherwise: float,
        cautious: Callable[[float, float], float],
    ) -> float:
        """A share is of the end of the baseline's interval that makes it harder to meet."""
        if not isinstance(limit, Share):
            return otherwise if limit is None else limit
        if self.baseline is None:
            return otherwise
        return limit.percent / 100 * cautious(self.baseline.low, self.baseline.high)

    @property
    def low(self) -> float:
        return self._value(self.at_least, -math.inf, max)

    @property
    def high(self) -> float:
        return self._value(self.at_most, math.inf, min)

    @property
    def plenty(self) -> float:
        """The value of `enough`."""
        return self._value(self.enough, -self.sign * math.inf, min if self.sign > 0 else max)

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

    def met(self, estimate: Estimate) -> bool:
        return estimate.within(self.low, self.high)

    def unless_moved(self, values: Array, games: int) -> Array:
        """For a target that the user's design may already meet: its figure, where luck explains
        the difference. Otherwise this goal's noise would drown the gains on the others."""
        own = self.baseline
        if not (own and self.is_limited and own.low <= self.high and self.low <= own.high):
            return values
        luck = CLEAR * (own.high - own.low) / 2 * math.sqrt(own.count / games)
        return np.where(np.abs(values - own.mean) < luck, own.mean, values)
