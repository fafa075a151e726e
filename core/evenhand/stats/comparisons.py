"""Describing samples, and testing whether several of them differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.protocol.estimates import Estimate, Tally, critical
from evenhand.protocol.records import Array


def describe(values: Array) -> dict[str, float | None]:
    low, first, median, third, high = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
    deviation = float(np.std(values, ddof=1)) if len(values) > 1 else None
    middle = {"q1": first, "median": median, "q3": third, "mean": float(np.mean(values))}
    return {"n": len(values), "minimum": low, **middle, "sd": deviation, "maximum": high}


def mean_of(values: Sequence[float] | Array) -> Estimate:
    """The mean of independent values, such as one per run or per design."""
    tally = Tally.of(np.asarray(values, float))
    return Estimate.around(tally.means[0], tally.errors[0], tally.count)


def standard_error(estimate: Estimate) -> float:
    """Recovered from the longer arm of the interval, as a bound may have cut the other."""
    arm = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return arm / critical(estimate.count) if estimate.count > 1 else 0.0


def signal_and_noise(estimates: Sequence[Estimate]) -> tuple[float, float]:
    """How much independent estimates truly differ, and how much each errs: two deviations."""
    noise = float(np.mean([standard_error(estimate) ** 2 for estimate in estimates]))
    seen = float(np.var([estimate.mean for estimate in estimates], ddof=1))
    return max(seen - noise, 0) ** 0.5, noise**0.5


@dataclass(frozen=True)
class Difference:
    test: str
    p: float
    effect: float
    """The share of the variation that goes with the groups, from 0 to 1."""


def ranks_differ(groups: Sequence[Array]) -> Difference:
    """The Kruskal-Wallis test, with epsilon squared."""
    from scipy.special import chdtrc

    pooled = np.concatenate(groups)
    _, place, ties = np.unique(pooled, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - (ties - 1) / 2)[place] - (len(pooled) + 1) / 2
    # H is the share of the ranks' variance that lies between groups, times n - 1. Written out
    # because importing scipy.stats costs more than the rest of the summary.
    each = np.split(ranks, np.cumsum([len(group) for group in groups])[:-1])
    effect = sum(len(r) * r.mean() ** 2 for r in each) / max(float(np.sum(ranks**2)), 1e-300)
    return Difference(
        "Kruskal-Wallis", float(chdtrc(len(groups) - 1, effect * (len(pooled) - 1))), float(effect)
    )


def least_variance(values: Array) -> float:
    """That of a coin toss between the two nearest values.

    Runs of a figure that moves in steps may well tie, which does not show that it never varies.
    """
    gaps = np.diff(np.unique(values))
    steps = gaps[gaps > 1e-10 * np.abs(values).max()]
    return float(steps.min()) ** 2 / 4 if len(steps) else 0.0


def means_differ(groups: Sequence[Array]) -> Difference:
    """One-way analysis of variance, with eta squared."""
    from scipy.special import fdtrc

    pooled, freedom = np.concatenate(groups), len(groups) - 1
    between = sum(len(group) * (group.mean() - pooled.mean()) ** 2 for group in groups)
    left = len(pooled) - len(groups)
    within = sum(float(np.sum((group - group.mean()) ** 2)) for group in groups)
    if not (least := least_variance(pooled)):
        return Difference("ANOVA", 1.0, 0.0)
    within = max(within, left * least)
    p = fdtrc(freedom, left, between / freedom / (within / left))
    return Difference("ANOVA", float(p), float(between / (between + within)))


def estimates_differ(means: Array, errors: Array) -> Difference:
    """Cochran's Q test, with I squared: for one estimate per group."""
    from scipy.special import chdtrc

    weights = 1 / np.maximum(errors, 1e-12) ** 2
    gaps = means - means[0]
    q = float(np.sum(weights * (gaps - np.average(gaps, weights=weights)) ** 2))
    freedom = len(means) - 1
    return Difference(
        "Cochran's Q", float(chdtrc(freedom, q)), max(0.0, 1 - freedom / q) if q else 0.0
    )


def holm(p_values: Array) -> Array:
    """P-values corrected for testing many, so that any false alarm at all has that chance."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
