"""Whether one design is clearly better than another that played the same deals."""

from collections.abc import Mapping

import numpy as np

from evenhand.kinds.balance.cases import Advice
from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.pickers import means_of
from evenhand.kinds.balance.targets import CLEAR, Target
from evenhand.protocol.estimates import ALPHA, Estimate, Estimates
from evenhand.stats.pairing import difference

ROOM = 2.0  # a target that is met by less than this many reaches may be missed on the next seed
Goals = Mapping[str, Target]


def aims(goals: Goals) -> dict[str, Target]:
    """All but the counts of edits."""
    return {label: goal for label, goal in goals.items() if not goal.counts_edits}


def unmet(goals: Goals, figures: Estimates, room: float = 1.0) -> list[str]:
    """The aims on which there is something to gain. One with no target always has."""
    return [k for k, g in aims(goals).items() if not (g.is_limited and g.met(figures[k], room))]


def _is_luck(goal: Target, new: Estimate, old: Estimate) -> bool:
    """Of a change in a figure that needs no mending. It would drown the gains on the others."""
    if not (goal.is_limited and goal.baseline) or goal.missed(goal.baseline):
        return False
    change = difference(new, old)
    return change.low < 0 < change.high


def gain(goals: Goals, new: Estimates, old: Estimates) -> float:
    """In shares of the way to the targets. Nearing them counts before all else."""
    steady = {k: old[k] if _is_luck(goal, new[k], old[k]) else new[k] for k, goal in goals.items()}
    scores = means_of(goals, [old, steady])
    costing = Costing(goals.values(), scores[:1])
    to_go, rest = costing.to_go(scores), costing.edits_and_rest(scores)[:, 1]
    nearer, better = to_go[0] - to_go[1], rest[0] - rest[1]
    return float(max(nearer, better) if nearer > 0 else better)


def clearly_better(
    goals: Goals, new: Estimates, old: Estimates, alpha: float = ALPHA, room: float = 1.0
) -> bool:
    """Better on the whole, and beyond luck on some aim that `old` has yet to meet."""
    wanted = unmet(goals, old, room)
    for label in wanted:
        change = difference(new[label], old[label], alpha=alpha / len(wanted))
        before, after = goals[label].cost(np.array([old[label].mean, new[label].mean]))
        if after < before and (change.low > 0 or change.high < 0):
            return gain(goals, new, old) > 0
    return False


def pooled(one: Estimate, other: Estimate) -> Estimate:
    """Of two measurements of one figure, each on as many games of its own."""
    mean, shrink = (one.mean + other.mean) / 2, 2**-1.5
    under, over = 2 * mean - one.low - other.low, one.high + other.high - 2 * mean
    return Estimate(mean, mean - shrink * under, mean + shrink * over, one.count + other.count)


def why_no_fix(goals: Goals, own: Estimates) -> Advice | None:
    """A fix is advised only for a fault that is sure."""
    if not (wanted := unmet(goals, own)):
        return "met"
    if all(goals[k].is_limited and not goals[k].missed(own[k], CLEAR) for k in wanted):
        return "unclear"
    return None
