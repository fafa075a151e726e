"""Differences between figures from the same deals, in which the luck that they share cancels."""

import math

import numpy as np

from evenhand.protocol.estimates import ALPHA, Batched, Estimate
from evenhand.protocol.records import Array
from evenhand.stats.comparisons import standard_error


def jackknifed(value: float, without: Array, alpha: float = ALPHA) -> Estimate:
    """From its values with each batch left out in turn. That serves any function of the games."""
    error = math.sqrt((len(without) - 1) * float(np.var(without - without[0])))
    return Estimate.around(value, error, len(without), alpha)


def difference(new: Estimate, old: Estimate, share: float = 1.0, alpha: float = ALPHA) -> Estimate:
    """`new` less a share of `old`: paired, if both come in as many batches."""
    gap = new.mean - share * old.mean
    if not (new.count or old.count):
        return Estimate.exact(gap)
    if isinstance(new, Batched) and isinstance(old, Batched):
        ours, theirs = np.array(new.without), np.array(old.without)
        if len(ours) == len(theirs) > 1:
            return jackknifed(gap, ours - share * theirs, alpha)
    error = math.hypot(standard_error(new), share * standard_error(old))
    return Estimate.around(gap, error, min(filter(None, [new.count, old.count])), alpha)
