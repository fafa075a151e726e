"""Seeing before a search that its budget is too small for what it is asked."""

import math
from collections.abc import Iterator, Mapping

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.costs import OPEN_WAY
from evenhand.kinds.balance.goals import Goal
from evenhand.protocol.estimates import Estimate
from evenhand.stats.comparisons import standard_error

# Standard errors that a difference needs to be found 19 times in 20, and a level to be confirmed.
TO_FIND, TO_CONFIRM = 3.6, 2.0
STEP_COST = 3  # a step of `stepwise` takes about so many evaluations for each candidate
_TOO_FEW = "Too few games"


def _games_for(own: Estimate, size: float, errors: float) -> int:
    games = own.count * (errors * standard_error(own) / size) ** 2
    return math.ceil(float(f"{1.05 * games:.2g}"))


def _room(goal: Goal) -> float:
    """How wide an interval may be, on each side, and still lie inside the target."""
    least, most = goal.objective.bounds
    if math.isfinite(goal.high - goal.low):
        return (goal.high - goal.low) / 2
    return min(goal.high - least, most - goal.low)


def _way(goal: Goal, own: Estimate) -> float:
    """The gain that is looked for."""
    if goal.is_limited:
        return max(goal.low - own.mean, own.mean - goal.high)
    end = goal.objective.bounds[goal.sign < 0]
    return abs(own.mean - end) if math.isfinite(end) else OPEN_WAY * abs(own.mean)


def _of_goal(brief: Brief, budget: Budget, label: str, goal: Goal, own: Estimate) -> Iterator[str]:
    name, final = f'"{brief.wordings[label].title}"', budget.by_goal(budget.final)[label]
    room, way = _room(goal), _way(goal, own)
    more = "the budget" if brief.budget else "final_games"
    more += " and evolve.bots" if brief.study.evolve else ""
    needed = _games_for(own, room, TO_CONFIRM) if 0 < room < math.inf and not goal.percents else 0
    if final < needed:
        yield (
            f"{_TOO_FEW} to confirm the target on {name}: that takes about {needed:,}, and the"
            f" last measurement has {final:,}. Raise {more}."
        )
    if way <= 0:
        return
    needed, careful = _games_for(own, way, TO_FIND), budget.by_goal(budget.careful)[label]
    if careful < needed:
        yield (
            f"{_TOO_FEW} to be sure of a gain in {name}: that takes about {needed:,}, and a fix is"
            f" tested on {careful:,}. Raise {more}."
        )
    each = goal.games * brief.optimizer.evaluations // brief.optimizer.population
    if each < needed and not (brief.study.evolve or brief.reprices or brief.budget):
        yield (
            f"{_TOO_FEW} for the search to see {name}: that takes about {needed:,} for each of its"
            f" candidates, which get {each:,} in all. Raise games or optimizer.evaluations."
        )


def budget_warnings(brief: Brief, budget: Budget, goals: Mapping[str, Goal]) -> list[str]:
    """The goals have the user's design as their baseline."""
    found: list[str] = []
    for label, goal in goals.items():
        if goal.baseline and not goal.exact and goal.baseline.count > 1:
            found += _of_goal(brief, budget, label, goal, goal.baseline)
    optimizer, edits = brief.optimizer, min(brief.most_edits, brief.variants.space.free.sum())
    needed = int(STEP_COST * optimizer.population * edits)
    if brief.by_edits and brief.most_edits < math.inf and optimizer.evaluations < needed:
        found.append(
            f"Too short a search to try {edits:g} edits: that takes about {needed:,} evaluations,"
            f" and it has {optimizer.evaluations:,}. Raise optimizer.evaluations."
        )
    return found
