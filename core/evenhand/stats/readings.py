"""One figure at every setting and run of a sweep, and the test that suits it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.protocol.estimates import Batched, Estimate
from evenhand.protocol.records import Array
from evenhand.stats.factorial import Effect, effect_of_estimates, effect_over_runs, paired_effect

UNSEEN = 3  # what happens in this many games on average is missed one time in twenty


def batch_values(estimate: Estimate) -> Array:
    """Each batch's own value: the jackknife's pseudo-values. A plain estimate is one batch."""
    if not (isinstance(estimate, Batched) and estimate.without):
        return np.array([estimate.mean])
    without = np.array(estimate.without)
    return estimate.mean + (len(without) - 1) * (without.mean() - without)


def on_grid(values: Array, places: Sequence[Array]) -> Array:
    """Rows of `values`, each at its place on every axis: their mean there, or NaN with none."""
    shape = [int(place.max()) + 1 for place in places]
    sums, counts = np.zeros([*shape, values.shape[1]]), np.zeros([*shape, 1])
    np.add.at(sums, tuple(places), values)
    np.add.at(counts, tuple(places), 1)
    return sums / np.where(counts, counts, np.nan)


@dataclass(frozen=True)
class Readings:
    """Arrays have an axis for each line of the sweep, one for runs, and a last for batches."""

    values: Array
    """With a single batch, unless all settings have theirs."""
    errors: Array
    searched: bool
    games: int | None = None
    """The fewest that a setting played, if the figure is a share of them."""
    seed_line: int | None = None
    """A line that sweeps the seed gives the others more runs."""

    def _by(self, array: Array, lines: Sequence[int]) -> Array | None:
        """By `lines`, run and batch: the mean over the values of the other lines."""
        run_axis = array.ndim - 2
        runs = [run_axis]
        if self.seed_line is not None and self.seed_line not in lines:
            runs.append(self.seed_line)
        others = [axis for axis in range(run_axis) if axis not in (*lines, *runs)]
        levels = [array.shape[line] for line in lines]
        count = math.prod(array.shape[axis] for axis in runs)
        moved = array.transpose([*others, *lines, *runs, -1])
        moved = moved.reshape(-1, *levels, count, array.shape[-1])
        # A figure that some settings lack, such as a third player's, is compared like for like.
        whole = np.isfinite(moved).reshape(len(moved), -1).all(axis=1)
        return moved[whole].mean(axis=0) if whole.any() else None

    def means(self, lines: Sequence[int]) -> Array | None:
        values = self._by(self.values, lines)
        return None if values is None else values.mean(axis=(-2, -1))

    def effect(self, lines: Sequence[int]) -> Effect | None:
        """Of one line, or of the interaction of two. None if there is too little to test."""
        values = self._by(self.values, lines)
        if values is None or min(values.shape[:-2]) < 2:
            return None
        *levels, runs, batches = values.shape
        if self.searched:
            return effect_over_runs(values.mean(axis=-1)) if runs > 1 else None
        if batches > 1:
            found = paired_effect(values.reshape(*levels, -1))
            unseen = min(1.0, UNSEEN / (self.games * runs)) if self.games else 0.0
            return replace(found, at_most=max(found.at_most, unseen))
        if (errors := self._by(self.errors, lines)) is None:
            return None
        # Settings share their deals, so only runs make an error smaller.
        errors = errors.mean(axis=(-2, -1)) / runs**0.5
        return effect_of_estimates(values.mean(axis=(-2, -1)), errors)
