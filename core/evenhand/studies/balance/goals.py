"""A study's objectives with their targets: what counts as better, and as good enough."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.errors import InputError, about, unknown
from evenhand.loading.plugins import find_class, load_objective
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import declared
from evenhand.protocol.records import Array
from evenhand.protocol.specs import parse_spec
from evenhand.studies.balance.schema import Aim, Share
from evenhand.studies.schema import validated

MAX_OBJECTIVES = 12
# On a ladder, costs are shares of the way from the user's design to each target.
MARGIN = 0.05  # of that way: a search aims past a target, since the whole interval must meet it
SURPLUS = 0.1  # what going further still is worth
OPEN_WAY = 0.25  # the way for a goal with no target, or one that is met: this share of its value
SIZE_WEIGHT = 0.02  # the cost of each unit of a second count of edits, such as their size
CLEAR = 1.3  # a move is clear past this many times the reach of its 95% interval
RESERVED = ("setting", "run", "finalist", "recommended", "meets_targets")  # columns of front.csv


@dataclass(frozen=True)
class Goal:
    objective: Objective
    aim: Aim
    games: int
    """Per evaluation in the search; 0 if it needs no play."""

    baseline: Estimate | None = None
    """What the user's design scores, which gives targets in per cent their values."""

    def _value(self, limit: float | Share | None, otherwise: float, cautious: Any) -> float:
        """A share is of the end of the baseline's interval that makes it harder to meet."""
        if not isinstance(limit, Share):
            return otherwise if limit is None else limit
        if self.baseline is None:
            return otherwise
        return limit.percent / 100 * cautious(self.baseline.low, self.baseline.high)

    @property
    def low(self) -> float:
        return self._value(self.aim.at_least, -math.inf, max)

    @property
    def high(self) -> float:
        return self._value(self.aim.at_most, math.inf, min)

    @property
    def enough(self) -> float:
        return self._value(self.aim.enough, -self.sign * math.inf, min if self.sign > 0 else max)

    @property
    def relative(self) -> bool:
        return any(isinstance(limit, Share) for _, limit in self.aim)

    @property
    def has_target(self) -> bool:
        return self.aim.at_least is not None or self.aim.at_most is not None

    @property
    def counts_edits(self) -> bool:
        return getattr(self.objective, "counts_edits", False)

    @property
    def sign(self) -> int:
        """1 if lower is better. A one-sided target says which way is better."""
        if (self.aim.at_least is None) != (self.aim.at_most is None):
            return 1 if self.aim.at_least is None else -1
        return 1 if self.objective.goal == "min" else -1

    def cost(self, values: Array) -> Array:
        if math.isfinite(self.high - self.low):
            return np.abs(values - (self.low + self.high) / 2)
        return np.maximum(self.sign * values, self.sign * self.enough)

    def limits(self) -> dict[str, Any]:
        """The target, for a summary: its values, and in `percent` those given as shares."""
        ends = {"at_least": self.low, "at_most": self.high}
        shares = {key: limit.percent for key, limit in self.aim if isinstance(limit, Share)}
        return {k: v if math.isfinite(v) else None for k, v in ends.items()} | {"percent": shares}

    def met(self, estimate: Estimate) -> bool:
        return self.low <= estimate.low and estimate.high <= self.high

    def unless_moved(self, values: Array, games: int) -> Array:
        """For a target that the user's design may already meet: its figure, where luck explains
        the difference. Otherwise this goal's noise would drown the gains on the others."""
        own = self.baseline
        if not (own and self.has_target and own.low <= self.high and self.low <= own.high):
            return values
        luck = CLEAR * (own.high - own.low) / 2 * math.sqrt(own.count / games)
        return np.where(np.abs(values - own.mean) < luck, own.mean, values)


def read_goals(
    wanted: Mapping[str, Mapping[str, Any]], game: Game, games: int, folder: Path
) -> dict[str, Goal]:
    if len(wanted) > MAX_OBJECTIVES:
        with about("objectives"):
            raise InputError(f"over {MAX_OBJECTIVES} objectives", "Keep those that matter most.")
    goals = {}
    for label, keys in wanted.items():
        with about("objectives", label):
            aim = validated(Aim, {k: v for k, v in keys.items() if k in Aim.model_fields})
            own = {k: v for k, v in keys.items() if k not in Aim.model_fields}
            known = declared(
                find_class("objective", parse_spec(aim.objective or label)[0], game, folder)
            )
            for key in own.keys() - known.keys():
                with about(key):
                    raise unknown("key", key, [*known, *Aim.model_fields])
            objective = load_objective(aim.objective or label, game, folder, own)
            goal = Goal(objective, aim, (aim.games or games) if objective.matches(game) else 0)
            least, most = aim.at_least, aim.at_most
            shares = isinstance(least, Share) and isinstance(most, Share) and least > most
            if goal.low > goal.high or shares:
                raise InputError("at_least is above at_most", "Swap them.")
            if label in RESERVED or label.removesuffix("_search") in wanted.keys() - {label}:
                raise InputError(f"'{label}' is a column of the results", "Use another label.")
            goals[label] = goal
    return goals


def against(goals: Mapping[str, Goal], baseline: Mapping[str, Estimate]) -> dict[str, Goal]:
    """The goals, with targets in per cent tied to these figures of the user's design."""
    return {label: replace(goal, baseline=baseline.get(label)) for label, goal in goals.items()}


class Judge:
    """Compares rows of scores, with a column per goal, on scales taken from some typical rows."""

    def __init__(self, goals: Sequence[Goal], typical: Array) -> None:
        self._goals = goals
        self._low, self._high = np.array([(goal.low, goal.high) for goal in goals]).T
        self._targeted = np.array([goal.has_target for goal in goals])
        targets = np.nan_to_num(np.abs([self._low, self._high]), posinf=0).max(axis=0)
        # A miss counts as a share of its target, or, where that is 0, of the typical value.
        scale = np.where(targets > 0, targets, np.abs(typical).mean(axis=0))
        self._scale = np.where(scale > 0, scale, 1)
        self._edits = np.array([goal.counts_edits for goal in goals])
        self._open = ~self._targeted & ~self._edits
        self._ways, self._missed = self._way(typical)
        self._margins = MARGIN * np.array([goal.games > 0 for goal in goals])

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
            np.maximum(self._low - scores, scores - self._high) / self._ways + self._margins, 0
        )

    def rungs(self, scores: Array) -> Array:
        """Two costs, whose front is a ladder: the edits, and all the other goals in one number."""
        first = self._edits.argmax()
        weights = np.where(self._open, 1, SURPLUS * self._missed) / self._ways
        weights[self._edits] = SIZE_WEIGHT * (np.flatnonzero(self._edits) != first)
        rest = self._ahead(scores)[:, ~self._edits].sum(axis=1) + self.costs(scores) @ weights
        return np.column_stack([scores[:, first], rest])

    def satisfied(self, scores: Array) -> Array:
        return ~self._ahead(scores)[:, ~self._edits].any(axis=1) & ~self._open.any()

    def excess_edits(self, scores: Array) -> Array:
        return np.maximum(self.misses(scores, scores), 0)[:, self._edits].sum(axis=1)

    def best(self, designs: Sequence[Sequence[Estimate]]) -> int:
        """The design to recommend: the fewest sure misses, the nearest, then the best blend."""
        mean, low, high = np.array([[(e.mean, e.low, e.high) for e in row] for row in designs]).T
        mean, low, high = mean.T, low.T, high.T
        misses = np.maximum(self.misses(low, high), 0)
        # One that meets a target by a hair would miss it on the next seed half of the time.
        narrow = (self.misses(mean - 2 * (mean - low), mean + 2 * (high - mean)) > 0).any(axis=1)
        costs = self.costs(mean)
        span = np.ptp(costs, axis=0)
        blend = (costs - costs.min(axis=0)) / np.where(span > 0, span, 1)
        order = (
            self.excess_edits(mean),
            misses.any(axis=1),
            (self.misses(high, low) > 0).sum(axis=1),  # a miss in doubt may be the seed's
            misses.sum(axis=1),
            narrow,
            blend[:, self._open].sum(axis=1),
            *costs[:, self._edits].T,
            blend.sum(axis=1),
        )
        return int(np.lexsort(order[::-1])[0])
