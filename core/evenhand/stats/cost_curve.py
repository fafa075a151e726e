"""Worth against price, fitted so that the badly priced do not drag the curve towards themselves.

The curve may bend. For each bend it starts from Theil and Sen's line, and is refined with Tukey's
weights. Doubt comes from fitting it again to worths that are drawn from their own errors.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from evenhand.protocol.records import Array

BENDS = np.arange(-4, 4.01, 0.25)
USUAL_BEND = 1.5  # the deviation of a prior, which keeps a few cards from bending it far
TUKEY, REFINEMENTS = 4.685, 5
DRAWS = 400
_MAD = 1 / NormalDist().inv_cdf(0.75)


def _bent(along: Array, bend: Array | float) -> Array:
    """From 0 at the lowest price to 1 at the highest."""
    bend = np.where(bend == 0, 1e-9, bend)
    return np.expm1(bend * along) / np.expm1(bend)


def _theil_sen(x: Array, y: Array) -> tuple[float, float]:
    lower, higher = np.nonzero(x[:, None] < x)
    rise = float(np.median((y[higher] - y[lower]) / (x[higher] - x[lower])))
    return float(np.median(y - rise * x)), rise


def _refined(x: Array, y: Array, spread: Array, start: tuple[float, float]) -> Array:
    """For each row of `y`: its level, its rise and its misfit."""
    level, rise = (np.full((len(y), 1), value) for value in start)
    for _ in range(REFINEMENTS):
        near = np.maximum(1 - ((y - level - rise * x) / (TUKEY * spread)) ** 2, 1e-4)
        weights = (near / spread) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        centre = (weights * x).sum(axis=1, keepdims=True)
        moments = weights * (x - centre)
        rise = (moments * y).sum(axis=1, keepdims=True) / (moments * x).sum(axis=1, keepdims=True)
        level = (weights * y).sum(axis=1, keepdims=True) - rise * centre
    near = np.maximum(1 - ((y - level - rise * x) / (TUKEY * spread)) ** 2, 0)
    return np.array([level[:, 0], rise[:, 0], TUKEY**2 / 6 * (1 - near**3).sum(axis=1)])


@dataclass(frozen=True)
class CostCurve:
    """Each array has a row for the worths as they were measured, and then one for each draw."""

    worths: Array
    lowest: float
    span: float
    level: Array
    rise: Array
    """From the lowest price to the highest."""
    bend: Array
    clarity: float
    """The rise in standard errors, of the games' luck and the cards' own scatter together."""

    def worth_at(self, prices: Array) -> Array:
        return self.level + self.rise * _bent((prices - self.lowest) / self.span, self.bend)

    def fair_prices(self) -> Array:
        """Past its ends the curve goes straight on, at its mean slope."""
        up = (self.worths - self.level) / np.maximum(self.rise, 1e-9)
        inside, bend = np.clip(up, 0, 1), np.where(self.bend == 0, 1e-9, self.bend)
        return self.lowest + self.span * (np.log1p(inside * np.expm1(bend)) / bend + up - inside)


def cost_curve(prices: Array, worths: Array, covariance: Array, seed: int) -> CostCurve:
    """There are at least two different prices."""
    noise = np.random.default_rng(seed).normal(size=(DRAWS, len(prices)))
    covariance = covariance + 1e-12 * np.eye(len(prices))
    rows = np.vstack([worths, worths + noise @ np.linalg.cholesky(covariance).T])
    # An error that all share, as that of having no card, moves the curve with them.
    own = np.maximum(np.diag(covariance) - 2 * covariance.mean(axis=1) + covariance.mean(), 1e-12)
    along = (prices - prices.min()) / np.ptp(prices)
    xs = [_bent(along, bend) for bend in BENDS]
    starts = [_theil_sen(x, worths) for x in xs]
    misses = (np.abs(worths - a - b * x) for x, (a, b) in zip(xs, starts, strict=True))
    scatter = _MAD * min(float(np.median(each)) for each in misses)
    spread = np.sqrt(own + max(scatter**2 - float(np.median(own)), 0))
    fits = np.array([_refined(x, rows, spread, at) for x, at in zip(xs, starts, strict=True)])
    best = (fits[:, 2] + (BENDS[:, None] / USUAL_BEND) ** 2 / 2).argmin(axis=0)
    level, rise = (fits[best, column, np.arange(len(rows))][:, None] for column in (0, 1))
    x, weights = xs[best[0]], spread**-2
    leverage = float(np.sqrt(weights @ (x - np.average(x, weights=weights)) ** 2))
    ends = float(prices.min()), float(np.ptp(prices))
    return CostCurve(rows, *ends, level, rise, BENDS[best][:, None], float(rise[0, 0]) * leverage)
