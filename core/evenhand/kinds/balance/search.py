"""The search of a balance study; and the usual one, which plays every design that it tries."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.cases import Finalist, Footing, Front, Ground, History
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.pickers import smaller_fixes
from evenhand.kinds.balance.problem import PlayedProblem, games_at
from evenhand.kinds.balance.scoring import Scorer
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.progress import Report
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.optimizer import Population
from evenhand.protocol.records import Array

FIRST_EDITS = 8  # at most, in a first candidate: random edits are seldom worth keeping
Found = tuple[Array, list[float], bool]
"""A design's values, its scores in the search, and whether it is on the front."""


class Seconds(NamedTuple):
    """Guesses, which only size the jobs."""

    search: float
    front: float


class Search(Protocol):
    def seconds(self) -> Seconds: ...

    def run(self, ground: Ground, number: int, checkpoint: Checkpoint, progress: Report) -> Front:
        """On the footing of that number."""

    def smaller_fixes(
        self, finalists: Sequence[Finalist], goals: Mapping[str, Goal], fresh: Sequence[Estimates]
    ) -> list[Array]:
        """Designs with fewer edits than the first of these."""


class DirectSearch:
    """With `nsga2` it looks for a Pareto front, and with `stepwise` it adds an edit at a time."""

    def __init__(self, brief: Brief, budget: Budget, scorer: Scorer) -> None:
        self._brief, self._budget, self._scorer = brief, budget, scorer
        self._keys = brief.study.search

    def seconds(self) -> Seconds:
        brief, budget, optimizer = self._brief, self._budget, self._brief.optimizer
        each, size = budget.seconds(budget.searched), optimizer.population
        finalists = size if self._keys.finalists == "population" else size // 4
        if brief.by_edits:
            finalists = int(min(finalists, brief.most_edits + 1))
        return Seconds(
            search=optimizer.evaluations * each * games_at(100, self._keys.growth, 0.6) / 100,
            front=finalists * budget.seconds(budget.by_goal(budget.fresh(finalists))),
        )

    def first(self, footing: Footing, seed: Callable[..., int], size: int) -> Population:
        brief, variants = self._brief, self._brief.on(footing)
        if size == 1:
            values = variants.unchanged[None]
        elif brief.edit_goals:
            most = min(FIRST_EDITS, max(1, brief.most_edits))
            values = variants.lightly_edited(seed("candidates"), size, most)
        else:
            values = variants.drawn(seed("candidates"), size, 0.5)
        seeds = [seed("search", 0 if self._keys.common_deals else -n - 1) for n in range(size)]
        return Population(
            values, self._scorer.scores(footing, values, seeds, self._budget.searched)
        )

    def problem(
        self, footing: Footing, first: Population, reference: Estimates, seed: Callable[..., int]
    ) -> PlayedProblem:
        goals, optimizer = against(self._brief.goals, reference), self._brief.optimizer
        return PlayedProblem(self._scorer, footing, goals, self._keys, optimizer, seed, first)

    def run(self, ground: Ground, number: int, checkpoint: Checkpoint, progress: Report) -> Front:
        brief, footing = self._brief, ground.footings[number]
        seed = partial(brief.seed, "another search", number) if number else brief.seed
        needless = brief.by_edits and ground.settled[number]
        needless |= not (brief.most_edits and brief.on(footing).can_change)
        first = self.first(footing, seed, 1 if needless else brief.optimizer.population)
        own = first.values[0].copy(), first.scores[0].tolist()
        problem = self.problem(footing, first, ground.reference, seed)
        if needless:
            found, history = [(*own, True)], problem.history([problem.entry(first)])
        else:
            last, history = problem.run(checkpoint, progress)
            found = self._distinct(problem, last)
        # The user's own design stands too, so that the pick is never worse than it.
        stands = not brief.from_nothing and self._keys.finalists == "population"
        if stands and not any((values == own[0]).all() for values, _, _ in found):
            found.append((*own, False))
        return self._front(found, footing, number, history)

    def _front(self, found: list[Found], footing: Footing, number: int, history: History) -> Front:
        brief, name = self._brief, f"search {number + 1}, design" if number else "design"
        seed, games = brief.seed("fresh"), self._budget.by_goal(self._budget.fresh(len(found)))
        finalists = [
            Finalist(f"{name} {n}", seed, games, *each, footing=footing, batched=False)
            for n, each in enumerate(found)
        ]
        return Front(finalists=finalists, history=history)

    def _distinct(self, problem: PlayedProblem, last: Population) -> list[Found]:
        import moocore

        rows = np.sort(np.unique(last.values, axis=0, return_index=True)[1])
        ranks = moocore.pareto_rank(problem.costs(last.scores[rows]))
        return [
            (last.values[row], last.scores[row].tolist(), bool(on_front))
            for row, on_front in zip(rows, ranks == ranks.min(), strict=True)
            if on_front or self._keys.finalists == "population"
        ]

    def smaller_fixes(
        self, finalists: Sequence[Finalist], goals: Mapping[str, Goal], fresh: Sequence[Estimates]
    ) -> list[Array]:
        numbers = smaller_fixes(goals, fresh, 0) if self._brief.edit_goals else []
        return [finalists[number].values for number in numbers]
