"""Choosing among designs that were measured on the same games."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.targets import Target
from evenhand.protocol.estimates import Estimate, Estimates
from evenhand.protocol.records import Array

Picker = Callable[[Mapping[str, Target], Sequence[Estimates]], int]
"""Gives the number of the design to recommend."""


def means_of(goals: Mapping[str, Target], designs: Sequence[Estimates]) -> Array:
    return np.array([[figures[label].mean for label in goals] for figures in designs])


def _ends(goal: Target, figure: Estimate) -> Array:
    """Those of its interval, with the better one first."""
    ends = np.array([figure.low, figure.high])
    return ends[goal.cost(ends).argsort()]


def _lucky_cost(costing: Costing, goals: Mapping[str, Target], figures: Estimates) -> float:
    """The cost of all goals but the edits, at the better end of each interval."""
    row = [_ends(goal, figures[label])[0] for label, goal in goals.items()]
    return float(costing.edits_and_rest(np.array([row]))[0, 1])


def _surely_further(goals: Mapping[str, Target], figures: Estimates, other: Estimates) -> bool:
    """From some target that it misses. The noise of one goal must not hide that on another."""
    return any(
        goal.cost(_ends(goal, figures[label]))[0] > goal.cost(_ends(goal, other[label]))[1]
        for label, goal in goals.items()
        if goal.missed(figures[label]) and not goal.counts_edits
    )


def meets_as_much(goals: Mapping[str, Target], figures: Estimates, other: Estimates) -> bool:
    return all(goal.met(figures[k]) for k, goal in goals.items() if goal.met(other[k]))


def best_compromise(goals: Mapping[str, Target], designs: Sequence[Estimates]) -> int:
    """The fewest sure misses, the nearest, then the best blend of what has no limit."""
    mean = means_of(goals, designs)
    judged = [[goal.judged(figures[k]) for k, goal in goals.items()] for figures in designs]
    low = np.array([[estimate.low for estimate in row] for row in judged])
    high = np.array([[estimate.high for estimate in row] for row in judged])
    costing = Costing(goals.values(), mean)
    misses = np.maximum(costing.misses(low, high), 0)
    # One that meets a target by a hair would miss it on the next seed half of the time.
    narrow = (costing.misses(mean - 2 * (mean - low), mean + 2 * (high - mean)) > 0).any(axis=1)
    costs = costing.costs(mean)
    span = np.ptp(costs, axis=0)
    blend = (costs - costs.min(axis=0)) / np.where(span > 0, span, 1)
    order = (
        costing.excess_edits(mean),
        misses.any(axis=1),
        (costing.misses(high, low) > 0).sum(axis=1),  # a miss in doubt may be the seed's
        misses.sum(axis=1),
        narrow,
        blend[:, costing.open].sum(axis=1),
        *costs[:, costing.edits].T,
        blend.sum(axis=1),
    )
    return int(np.lexsort(order[::-1])[0])


def fewest_edits(goals: Mapping[str, Target], designs: Sequence[Estimates]) -> int:
    """The fewest edits that meet every target, or else that are not clearly worse than the best."""
    best, means = best_compromise(goals, designs), means_of(goals, designs)
    if all(g.counts_edits or (g.is_limited and g.met(designs[best][k])) for k, g in goals.items()):
        return best
    costing = Costing(goals.values(), means)
    edits, rest = costing.edits_and_rest(means).T
    near = [
        number
        for number, figures in enumerate(designs)
        if meets_as_much(goals, figures, designs[best])
        and not _surely_further(goals, figures, designs[best])
        and _lucky_cost(costing, goals, figures) <= rest[best]
    ]
    return min([best, *near], key=lambda number: (edits[number], rest[number]))


def fix_sizes() -> Iterator[int]:
    """1, 3, 10, 30 and so on."""
    return (digit * 10**power for power in count() for digit in (1, 3))


def smaller_fixes(
    goals: Mapping[str, Target], designs: Sequence[Estimates], picked: int
) -> list[int]:
    """For each size under the pick's, the best design with no more edits, if it is a new one."""
    means = means_of(goals, designs)
    edits, rest = Costing(goals.values(), means).edits_and_rest(means).T
    found: list[int] = []
    for size in fix_sizes():
        if size >= edits[picked]:
            break
        best = int(np.where(edits <= size, rest, np.inf).argmin())
        if 0 < edits[best] <= size and best not in found:
            found.append(best)
    return found
