"""Tests of a figure over a grid of settings.

Each takes one leading axis, for a setting's own effect, or two, for their interaction: what is left
once both of their own effects are taken out.
"""

import math
from dataclasses import dataclass

import numpy as np

from evenhand.protocol.estimates import ALPHA, critical
from evenhand.protocol.records import Array
from evenhand.stats.comparisons import (
    Difference,
    estimates_differ,
    least_variance,
    means_differ,
    ranks_differ,
)

RANKED_RUNS = 6  # with fewer, no difference in ranks could be significant
ROUNDING = 1e-10  # of a figure's size: a smaller difference comes of floating point
PAIRED = "Paired ANOVA"


@dataclass(frozen=True)
class Effect(Difference):
    at_most: float
    """How far apart the effect could truly put two settings, with 95% confidence."""


def centred(values: Array, axes: int) -> Array:
    """The effect that is tested."""
    size = np.abs(values).max()
    for axis in range(axes):
        values = values - values.mean(axis=axis, keepdims=True)
    return np.where(np.abs(values) > ROUNDING * size, values, 0.0)


def _centred_variances(variances: Array) -> Array:
    """Of independent values, once they are `centred`."""
    for axis, levels in enumerate(variances.shape):
        variances = variances * (1 - 2 / levels) + variances.mean(axis, keepdims=True) / levels
    return variances


def _freedom(shape: tuple[int, ...]) -> int:
    return math.prod(levels - 1 for levels in shape)


def _at_most(effects: Array, variances: Array, count: int) -> float:
    """From intervals that all hold at once. With one degree of freedom they are all the same."""
    several = effects.size if _freedom(effects.shape) > 1 else 1
    reach = critical(count, ALPHA / several) * np.sqrt(variances)
    return float((effects + reach).max() - (effects - reach).min())


def _beyond_noise(seen: float, noise: float) -> float:
    """I squared."""
    return max(0.0, 1 - noise / seen) if seen else 0.0


def paired_effect(samples: Array) -> Effect:
    """The last axis has batches of deals that all settings played, so their luck cancels.

    It is repeated-measures analysis of variance, which for two values is the paired t-test.
    """
    from scipy.special import fdtrc

    batches, each = samples.shape[-1], centred(samples, samples.ndim - 1)
    effects, variances = each.mean(axis=-1), each.var(axis=-1, ddof=1) / batches
    seen, noise = float(np.sum(effects**2)), float(variances.sum())
    if noise <= ROUNDING**2 * seen:  # all batches agree, as by luck so many coins might
        p = 0.5 ** (batches - 1) if seen else 1.0
    else:
        # Greenhouse and Geisser's degrees of freedom, as like settings share more of their luck.
        luck = (each - effects[..., None]).reshape(-1, batches)
        products = np.einsum("ib,jb->ij" if len(luck) < batches else "si,sj->ij", luck, luck)
        freedom = np.trace(products) ** 2 / np.sum(products**2)
        p = float(fdtrc(freedom, freedom * (batches - 1), seen / noise))
    return Effect(PAIRED, p, _beyond_noise(seen, noise), _at_most(effects, variances, batches))


def effect_of_estimates(means: Array, errors: Array) -> Effect:
    """For one estimate per setting, where nothing is known of the luck that they share."""
    from scipy.special import chdtrc

    effects, variances = centred(means, means.ndim), _centred_variances(errors**2)
    at_most = _at_most(effects, variances, count=10**9)
    if means.ndim == 1:
        return Effect(**vars(estimates_differ(means, errors)), at_most=at_most)
    seen, noise = float(np.sum(effects**2)), float(variances.sum())
    if not noise:
        return Effect("Chi-squared", float(not seen), float(bool(seen)), at_most)
    freedom = noise**2 / np.sum(variances * errors**2)  # Satterthwaite's, for unequal errors
    p = float(chdtrc(freedom, freedom * seen / noise))
    return Effect("Chi-squared", p, _beyond_noise(seen, noise), at_most)


def effect_over_runs(runs: Array) -> Effect:
    """The last axis has two or more runs of a search, whose luck only their spread shows."""
    from scipy.special import fdtrc

    means, count = runs.mean(axis=-1), runs.shape[-1]
    effects, left = centred(means, means.ndim), means.size * (count - 1)
    variance = max(float(runs.var(axis=-1, ddof=1).mean()), least_variance(runs))
    variances = _centred_variances(np.full(means.shape, variance / count))
    at_most = _at_most(effects, variances, left + 1)
    if means.ndim == 1:
        test = ranks_differ if count >= RANKED_RUNS else means_differ
        return Effect(**vars(test(list(runs))), at_most=at_most)
    between, freedom = count * float(np.sum(effects**2)), _freedom(means.shape)
    if not between:
        return Effect("ANOVA", 1.0, 0.0, at_most)
    p = float(fdtrc(freedom, left, between / freedom / variance))
    return Effect("ANOVA", p, between / (between + left * variance), at_most)
