"""From rows of scores to costs that can be compared and added."""

from collections.abc import Iterable

import numpy as np

from evenhand.kinds.balance.targets import Target
from evenhand.protocol.records import Array

# Where edits are counted, costs are shares of the way from the user's design to each target.
MARGIN = 0.05  # of that way: a search aims past a target, since the whole interval must meet it
REACHES, MOST_MARGIN = 5, 0.2  # or by so many times the luck in the design's own figure, up to this
SURPLUS = 0.1  # what going further still is worth
OPEN_WAY = 0.25  # the way for a goal with no target, or one that is met: this share of its value
SIZE_WEIGHT = 0.02  # the cost of each unit of a second count of edits, such as their size


def _margin(goal: Target, way: float) -> float:
    if goal.exact:
        return 0.0
    reach = (goal.baseline.high - goal.baseline.low) / 2 if goal.baseline else 0.0
    return min(max(MARGIN, REACHES * reach / way), MOST_MARGIN)


class Costing:
    """Scores have a column per target. The scales are taken from some typical rows."""

    def __init__(self, targets: Iterable[Target], typical: Array) -> None:
        self._goals = goals = list(targets)
        self._low, self._high = np.array([(goal.low, goal.high) for goal in goals]).T
        self._targeted = np.array([goal.is_limited for goal in goals])
        limits = np.nan_to_num(np.abs([self._low, self._high]), posinf=0).max(axis=0)
        # A miss counts as a share of its target, or, where that is 0, of the typical value.
        scale = np.where(limits > 0, limits, np.abs(typical).mean(axis=0))
        self._scale = np.where(scale > 0, scale, 1)
        self.edits = np.array([goal.counts_edits for goal in goals])
        self.open = ~self._targeted & ~self.edits
        """Which goals have no limit, and do not count edits."""
        self.ways, self._missed = self._way(typical)
        self._margins = np.array([_margin(*each) for each in zip(goals, self.ways, strict=True)])

    def costs(self, scores: Array) -> Array:
        return np.column_stack([g.cost(c) for g, c in zip(self._goals, scores.T, strict=True)])

    def misses(self, low: Array, high: Array) -> Array:
        """How far each interval reaches past its target; negative for room to spare."""
        return np.maximum(self._low - low, high - self._high) / self._scale

    def shortfall(self, scores: Array) -> Array:
        # The root makes meeting one more target worth more than nearing one that is far off.
        return np.sqrt(np.maximum(self.misses(scores, scores), 0)).sum(axis=1)

    def _way(self, typical: Array) -> tuple[Array, Array]:
        """For each goal, how far the user's design has to go; and whether it misses its target."""
        pairs = zip(self._goals, typical.mean(axis=0), strict=True)
        own = np.array([goal.baseline.mean if goal.baseline else usual for goal, usual in pairs])
        gap = np.maximum(self._low - own, own - self._high)
        width = np.nan_to_num(self._high - self._low, posinf=0)
        usual = np.where(width > 0, width, OPEN_WAY * np.where(own != 0, np.abs(own), self._scale))
        return np.where(gap > 0, np.maximum(gap, usual / 4), usual), gap > 0

    def _ahead(self, scores: Array) -> Array:
        return np.maximum(
            np.maximum(self._low - scores, scores - self._high) / self.ways + self._margins, 0
        )

    def edits_and_rest(self, scores: Array) -> Array:
        """Two costs: the edits, and all the other goals in one number."""
        first = self.edits.argmax()
        weights = np.where(self.open, 1, np.where(self._missed, SURPLUS, 0)) / self.ways
        weights[self.edits] = np.where(np.flatnonzero(self.edits) == first, 0, SIZE_WEIGHT)
        rest = self.to_go(scores) + self.costs(scores) @ weights
        return np.column_stack([scores[:, first], rest])

    def to_go(self, scores: Array) -> Array:
        """The shares of the way to each target that are left, added up."""
        return self._ahead(scores)[:, ~self.edits].sum(axis=1)

    def sure_misses(self, scores: Array) -> Array:
        """Of targets that need no play. The root keeps the last step from being lost in luck."""
        exact = np.array([goal.exact for goal in self._goals]) & ~self.edits
        return np.sqrt(self._ahead(scores)[:, exact]).sum(axis=1)

    def satisfied(self, scores: Array) -> Array:
        return ~self._ahead(scores)[:, ~self.edits].any(axis=1) & ~self.open.any()

    def excess_edits(self, scores: Array) -> Array:
        return np.maximum(self.misses(scores, scores), 0)[:, self.edits].sum(axis=1)
