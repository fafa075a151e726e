"""Means with 95% intervals, from running sums: memory does not grow with the number of games."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from pydantic_core import CoreSchema, core_schema

from evenhand.protocol.records import Array

ALPHA = 0.05


def critical(count: int, alpha: float = ALPHA) -> float:
    """The two-sided t quantile for a mean of `count` values."""
    if count < 2:
        return math.inf
    if count >= 1000:  # one correction term is exact to five digits, and saves loading SciPy
        z = NormalDist().inv_cdf(1 - alpha / 2)
        return z + (z**3 + z) / (4 * (count - 1))
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - alpha / 2))


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval over `count` independent units. Exact values have count 0."""

    mean: float
    low: float
    high: float
    count: int = 0

    @classmethod
    def exact(cls, value: float) -> Self:
        return cls(float(value), float(value), float(value))

    @classmethod
    def around(cls, mean: float, error: float, count: int, alpha: float = ALPHA) -> Self:
        reach = critical(count, alpha) * error if count > 1 else math.inf
        return cls(float(mean), float(mean - reach), float(mean + reach), count)

    @classmethod
    def share(cls, hits: float, count: int, alpha: float = ALPHA) -> Self:
        """Wilson's interval, which stays honest near 0 and 1."""
        z, rate = NormalDist().inv_cdf(1 - alpha / 2), float(hits / count)
        centre = (rate + z * z / (2 * count)) / (1 + z * z / count)
        reach = (
            z * math.sqrt(rate * (1 - rate) / count + (z / count) ** 2 / 4) / (1 + z * z / count)
        )
        low, high = min(rate, max(0.0, centre - reach)), max(rate, min(1.0, centre + reach))
        return cls(rate, low, high, count)

    def within(self, low: float, high: float) -> bool:
        """Whether the whole interval is, which is what it takes to meet a target."""
        return bool(low <= self.low and self.high <= high)

    def clipped(self, low: float, high: float) -> Self:
        ends = (min(max(end, low), high) for end in (self.low, self.high))
        return type(self)(self.mean, next(ends), next(ends), self.count)

    def json(self) -> dict[str, Any]:
        """JSON has no infinity, so the ends of an unbounded interval are null."""
        ends = {"mean": self.mean, "low": self.low, "high": self.high}
        return {key: value if math.isfinite(value) else None for key, value in ends.items()}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> CoreSchema:
        """In a model's JSON it is what `json` gives. Dumped for Python, it keeps its count."""
        return core_schema.no_info_plain_validator_function(
            _read,
            serialization=core_schema.plain_serializer_function_ser_schema(_dumped, info_arg=True),
        )


@dataclass(frozen=True)
class Batched(Estimate):
    """An estimate from games in batches. Two of them give a paired difference."""

    without: tuple[float, ...] = ()
    """Its value with each batch left out in turn."""


Estimates = Mapping[str, Estimate]


def _read(value: Estimate | Mapping[str, Any]) -> Estimate:
    if isinstance(value, Estimate):
        return value
    missing = {"mean": math.nan, "low": -math.inf, "high": math.inf}
    ends = (null if (end := value[key]) is None else float(end) for key, null in missing.items())
    mean, low, high = ends
    count = int(value.get("count") or 0)
    if without := value.get("without"):
        return Batched(mean, low, high, count, tuple(without))
    return Estimate(mean, low, high, count)


def _dumped(estimate: Estimate, info: core_schema.SerializationInfo) -> dict[str, float | None]:
    return estimate.json() if info.mode_is_json() else dict(vars(estimate))


@dataclass
class Tally:
    """The sums over some games of a row of numbers, and of their products."""

    count: int
    sums: Array
    products: Array
    """Every pair's products, or for a wide row only the squares."""

    @classmethod
    def of(cls, rows: Array, pairs: bool = True) -> Self:
        rows = np.asarray(rows, float).reshape(len(rows), -1)
        # einsum, not BLAS, whose sums vary with the processor and its threads.
        products = np.einsum("gi,gj->ij" if pairs else "gi,gi->i", rows, rows)
        return cls(len(rows), np.einsum("gi->i", rows), products)

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> Self:
        count, sums, products = 0, np.zeros(1), np.zeros(1)
        for tally in tallies:
            count, sums, products = (
                count + tally.count,
                sums + tally.sums,
                products + tally.products,
            )
        return cls(count, sums, products)

    @property
    def means(self) -> Array:
        return self.sums / self.count

    @property
    def squares(self) -> Array:
        return np.diag(self.products) if self.products.ndim == 2 else self.products

    @property
    def errors(self) -> Array:
        """The standard error of each mean."""
        spread = np.maximum(self.squares / self.count - self.means**2, 0)
        return np.sqrt(spread / max(self.count - 1, 1))

    @property
    def covariance(self) -> Array:
        """Of the means."""
        spread = self.products / self.count - np.outer(self.means, self.means)
        return spread / max(self.count - 1, 1)

    def estimate(self, column: int, alpha: float = ALPHA) -> Estimate:
        total = self.sums[column]
        if total == self.squares[column] and total == round(total):  # only zeros and ones
            return Estimate.share(total, self.count, alpha)
        return Estimate.around(self.means[column], self.errors[column], self.count, alpha)

    def ratio(self, top: int, bottom: int, both: int, alpha: float = ALPHA) -> Estimate | None:
        """One column's sum over another's. A third holds the two added, for their covariance."""
        if not self.sums[bottom]:
            return None
        squares, total = self.squares, self.sums[bottom]
        crossed = (squares[both] - squares[top] - squares[bottom]) / 2
        if squares[bottom] == total and squares[top] == crossed == self.sums[top]:
            return Estimate.share(self.sums[top], int(total), alpha)  # a share of some games
        ratio = self.sums[top] / total
        misfit = max(squares[top] - 2 * ratio * crossed + ratio**2 * squares[bottom], 0)
        error = math.sqrt(misfit * self.count / max(self.count - 1, 1)) / total
        return Estimate.around(ratio, error, self.count, alpha)

    def error_of(self, function: Callable[[Array], Array]) -> tuple[float, float]:
        """A function of the means, and its standard error by the delta method."""
        nudges = np.maximum(self.errors, 1e-6) * 1e-3
        values = function(np.vstack([self.means, self.means + np.diag(nudges)]))
        slope = (values[1:] - values[0]) / nudges
        variance = np.einsum("i,ij,j->", slope, self.covariance, slope)
        return float(values[0]), math.sqrt(max(variance, 0))

    def estimate_of(self, function: Callable[[Array], Array], alpha: float = ALPHA) -> Estimate:
        return Estimate.around(*self.error_of(function), self.count, alpha)

    def widest_gap(self, function: Callable[[Array], Array] = lambda means: means) -> Estimate:
        """Between the means, or the columns of a function of them. All pairs' hold at once."""

        def gap(one: int, other: int, means: Array) -> Array:
            return function(means)[:, one] - function(means)[:, other]

        values = function(self.means[None])[0]
        pairs = list(combinations(range(len(values)), 2))
        gaps = [self.estimate_of(partial(gap, *pair), ALPHA / len(pairs)) for pair in pairs]
        low = max((max(gap.low, -gap.high) for gap in gaps), default=0)
        high = max((max(gap.high, -gap.low) for gap in gaps), default=0)
        return Estimate(float(np.ptp(values)), low, high, self.count)
