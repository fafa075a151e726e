"""One finished run of a balance study."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate, Final, Finalist, Front, Start
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.common.staged import Scores
from evenhand.protocol.estimates import Estimate
from evenhand.stats.comparisons import mean_of


@dataclass(frozen=True)
class Outcome:
    brief: Brief
    start: Start
    front: Front
    fresh_scores: Scores
    final: Final
    final_scores: Scores

    @classmethod
    def of(cls, brief: Brief, results: Mapping[str, Any]) -> Self:
        names = ("start", "front", "fresh scores", "final", "final scores")
        return cls(brief, *(results[name] for name in names))

    @property
    def when_picked(self) -> dict[str, Estimate]:
        """The pick's figures on the second seed."""
        return self.fresh_scores.by_case[self.final.finalist]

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
        return {
            name: mean_of([probe[name].mean for probe in self.probes]) for name in self.probes[0]
        }

    @cached_property
    def searched_goals(self) -> dict[str, Goal]:
        """As the search had them."""
        return against(self.brief.goals, self.front.reference)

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
        return [f for f in self.front.finalists if f.on_front or f.name == self.final.finalist]

    @property
    def measured_apart(self) -> list[Candidate]:
        """The cases whose games the search did not count."""
        return [*self.front.cases(), *self.final.cases(), *filter(None, [self.start.reference])]

    def on_goals(self, figures: Mapping[str, Estimate]) -> dict[str, Estimate]:
        return {label: figures[label] for label in self.brief.goals}
