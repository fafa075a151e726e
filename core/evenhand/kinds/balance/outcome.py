"""One finished run of a balance study."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate, Final, Finalist, Front, Ground
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.survey import averaged
from evenhand.kinds.common.staged import Scores
from evenhand.protocol.estimates import Estimate


@dataclass(frozen=True)
class Outcome:
    brief: Brief
    ground: Ground
    fronts: list[Front]
    fresh_scores: Scores
    final: Final
    final_scores: Scores

    @classmethod
    def of(cls, brief: Brief, results: Mapping[str, Any]) -> Self:
        ground: Ground = results["ground"]
        final: Final = results["final"]
        searches = range(len(ground.footings))
        fresh = Scores(by_case={})
        for number in searches:
            fresh.by_case |= results[f"fresh scores {number}"].by_case
        fresh.by_case[final.finalist.name] = final.when_picked
        fronts = [results[f"front {number}"] for number in searches]
        return cls(brief, ground, fronts, fresh, final, results["final scores"])

    @property
    def met_when_picked(self) -> bool:
        figures = self.final.when_picked
        met = all(goal.met(figures[label]) for label, goal in self.searched_goals.items())
        return met or self.final.advice == "met"

    @property
    def best(self) -> dict[str, Estimate]:
        return self.final_scores.of(self.final.pick)

    @property
    def probes(self) -> list[dict[str, Estimate]]:
        return [self.final_scores.of(probe) for probe in self.final.probes]

    @cached_property
    def baseline(self) -> dict[str, Estimate]:
        """The user's design, or else the mean of random designs."""
        if self.final.baseline:
            return self.final_scores.of(self.final.baseline)
        return averaged(self.probes)

    @cached_property
    def searched_goals(self) -> dict[str, Goal]:
        """As the search had them."""
        return against(self.brief.goals, self.ground.reference)

    @cached_property
    def goals(self) -> dict[str, Goal]:
        """With targets in per cent tied to the baseline."""
        return against(self.brief.goals, self.baseline)

    @property
    def targets_met(self) -> bool:
        return all(goal.met(self.best[label]) for label, goal in self.goals.items())

    @property
    def on_front(self) -> list[Finalist]:
        """The pick counts as on it."""
        pick = self.final.finalist
        finalists = {case.name: case for front in self.fronts for case in front.finalists}
        return [f for f in (finalists | {pick.name: pick}).values() if f.on_front or f is pick]

    @property
    def measured_apart(self) -> list[Candidate]:
        """The cases whose games no task has counted."""
        return [*(case for front in self.fronts for case in front.cases()), *self.final.cases()]

    @property
    def search_games(self) -> int:
        return int(sum(front.history.games[-1] for front in self.fronts))

    def on_goals(self, figures: Mapping[str, Estimate]) -> dict[str, Estimate]:
        return {label: figures[label] for label in self.brief.goals}
