"""The search of a balance study; and the usual one, which plays every design that it tries."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from pydantic import JsonValue

from evenhand.errors import InputError
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.cases import Candidate, Finalist, Front, RuleChange, Start
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.pickers import means_of, smaller_fixes
from evenhand.kinds.balance.problem import PlayedProblem, games_at
from evenhand.kinds.balance.suggestions import alternatives
from evenhand.kinds.balance.variants import same_shape
from evenhand.kinds.common.staged import Scores
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.progress import Report
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.optimizer import Population
from evenhand.protocol.records import Array

FIRST_EDITS = 8  # at most, in a first candidate: random edits are seldom worth keeping
REFERENCE = "reference"


class Seconds(NamedTuple):
    """Guesses, which only size the jobs."""

    start: float
    search: float
    front: float


class Search(Protocol):
    def seconds(self) -> Seconds: ...

    def start(self) -> Start: ...

    def run(
        self, start: Start, scores: Scores, checkpoint: Checkpoint, progress: Report
    ) -> Front: ...

    def smaller_fixes(
        self, front: Front, goals: Mapping[str, Goal], fresh: Sequence[Estimates], picked: int
    ) -> list[Array]:
        """Designs with fewer edits than the finalist that was picked."""


class DirectSearch:
    """With `nsga2` it looks for a Pareto front, and with `stepwise` it adds an edit at a time."""

    def __init__(self, brief: Brief, budget: Budget) -> None:
        self._brief, self._budget, self._keys = brief, budget, brief.study.search

    def seconds(self) -> Seconds:
        budget, optimizer = self._budget, self._brief.optimizer
        each, size = budget.seconds(budget.searched), optimizer.population
        finalists = size if self._keys.finalists == "population" else size // 4
        return Seconds(
            start=size * each,
            search=optimizer.evaluations * each * games_at(100, self._keys.growth, 0.6) / 100,
            front=finalists * budget.seconds(budget.by_goal(budget.fresh(finalists))),
        )

    def _alternatives(self) -> list[tuple[str, dict[str, JsonValue]]]:
        brief = self._brief
        wanted = brief.by_edits if brief.study.suggest is None else brief.study.suggest
        if not wanted or brief.from_nothing:
            return []
        return alternatives(brief.game, brief.variants.tuned)

    def _suits(self, rules: Mapping[str, JsonValue]) -> bool:
        try:
            return same_shape(self._brief.with_rules(rules), self._brief.game)
        except InputError:
            return False

    def start(self) -> Start:
        brief, variants = self._brief, self._brief.variants
        size, seed = brief.optimizer.population, brief.seed("candidates")
        if brief.edit_goals:
            most = min(FIRST_EDITS, max(1, brief.goals[brief.edit_goals[0]].high))
            values = variants.lightly_edited(seed, size, most)
        else:
            values = variants.drawn(seed, size, 0.5)
        deals = [0 if self._keys.common_deals else -n - 1 for n in range(size)]
        candidates = [
            Candidate(f"candidate {n}", brief.seed("search", deals[n]), self._budget.searched, row)
            for n, row in enumerate(values)
        ]
        start = Start(candidates=candidates, reference=None)
        if brief.by_edits or self._alternatives() or any(g.percents for g in brief.goals.values()):
            games = self._budget.by_goal(self._budget.final)
            start.reference = Candidate(REFERENCE, brief.seed(REFERENCE), games, variants.start)
        return start

    def problem(self, first: Population, reference: Estimates) -> PlayedProblem:
        brief = self._brief
        goals = against(brief.goals, reference)
        return PlayedProblem(brief.variants, goals, self._keys, brief.optimizer, brief.seed, first)

    def run(self, start: Start, scores: Scores, checkpoint: Checkpoint, progress: Report) -> Front:
        brief, reference = self._brief, scores.of(start.reference) if start.reference else {}
        first = Population(
            np.array([case.values for case in start.candidates]),
            means_of(brief.goals, [scores.of(case) for case in start.candidates]),
        )
        own = first.values[0].copy(), first.scores[0].tolist()
        problem = self.problem(first, reference)
        last, history = problem.run(checkpoint, progress)
        found = self._distinct(problem, last)
        # The user's own design stands too, so that the pick is never worse than it.
        stands = not brief.from_nothing and self._keys.finalists == "population"
        if stands and not any((values == own[0]).all() for values, _, _ in found):
            found.append((*own, False))
        seed, changes = brief.seed("fresh"), self._alternatives()
        games = self._budget.by_goal(self._budget.fresh(len(found) + len(changes)))
        return Front(
            finalists=[Finalist(f"design {n}", seed, games, *each) for n, each in enumerate(found)],
            rule_changes=[
                RuleChange(f"rules {n}", seed, games, brief.variants.start, words, rules)
                for n, (words, rules) in enumerate(changes)
                if self._suits(rules)
            ],
            history=history,
            reference=reference,
        )

    def _distinct(
        self, problem: PlayedProblem, last: Population
    ) -> list[tuple[Array, list[float], bool]]:
        """The last generation's designs: values, scores, and whether each is on the front."""
        import moocore

        rows = np.sort(np.unique(last.values, axis=0, return_index=True)[1])
        ranks = moocore.pareto_rank(problem.costs(last.scores[rows]))
        return [
            (last.values[row], last.scores[row].tolist(), bool(on_front))
            for row, on_front in zip(rows, ranks == ranks.min(), strict=True)
            if on_front or self._keys.finalists == "population"
        ]

    def smaller_fixes(
        self, front: Front, goals: Mapping[str, Goal], fresh: Sequence[Estimates], picked: int
    ) -> list[Array]:
        numbers = smaller_fixes(goals, fresh, picked) if self._brief.edit_goals else []
        return [front.finalists[number].values for number in numbers]
