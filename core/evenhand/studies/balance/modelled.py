"""A search on regression models of the objectives, for those that cost many games each."""

from collections.abc import Mapping
from types import SimpleNamespace

import numpy as np

from evenhand.engine.records import Array
from evenhand.measuring import exact_values
from evenhand.optimizers import Optimizer, Population
from evenhand.stats.estimates import Estimate
from evenhand.stats.surrogate import Surrogate
from evenhand.studies.balance.goals import Goal, Judge
from evenhand.studies.balance.workbench import Workbench

ENDLESS = 10**12  # games: a prediction has no noise to correct for
RISK_FOR_FEWER_EDITS = 0.15


class Modelled:
    """The `Problem` that an optimiser sees. It plays no games."""

    def __init__(
        self, bench: Workbench, goals: Mapping[str, Goal], reference: Mapping[str, Estimate]
    ) -> None:
        self._bench, self._goals, self.space = bench, goals, bench.space
        self._models = {label: Surrogate(self.space) for label, g in goals.items() if g.games}
        own = [reference[label] for label in goals]
        self._own = np.array([estimate.mean for estimate in own])
        self._judge = Judge(list(goals.values()), self._own[None])
        self._edits = np.array([goal.counts_edits for goal in goals.values()])
        # A model errs by about as much as the interval of one careful measurement is wide.
        self._doubt = np.array([e.high - e.low or 0.02 * abs(e.mean) or 1 for e in own])
        self.rng = np.random.default_rng(0)

    def fit(self, values: Array, means: Mapping[str, Array], weights: Array) -> None:
        for label, model in self._models.items():
            model.fit(values, means[label], weights)

    def _column(self, label: str, values: Array) -> Array:
        goal = self._goals[label]
        if goal.games:
            return goal.objective.combine(self._models[label].predict(values), ENDLESS)
        if goal.counts_edits:  # building the tables would take most of the search's time
            edited = [SimpleNamespace(edits=self.space.edits(row)) for row in values]
            return np.array([goal.objective.of_design(each) for each in edited])
        return exact_values(goal.objective, self._bench.tables(values))

    def measure(self, values: Array, effort: int = 1) -> Array:
        return np.column_stack([self._column(label, values) for label in self._goals])

    def risk(self, scores: Array) -> Array:
        """Minus the log of a rough chance of meeting every target and bettering the rest."""
        total = np.zeros(len(scores))
        for goal, score, own, doubt in zip(
            self._goals.values(), scores.T, self._own, self._doubt, strict=True
        ):
            misses = [goal.low - score, score - goal.high]
            if not goal.counts_edits:
                for miss in misses if goal.has_target else [goal.sign * (score - own)]:
                    total += np.logaddexp(0, 2 * miss / doubt)
        return total

    def costs(self, scores: Array) -> Array:
        return np.column_stack([*scores[:, self._edits].T[:1], self.risk(scores)])

    def shortfall(self, scores: Array) -> Array:
        return self._judge.excess_edits(scores)

    def satisfied(self, scores: Array) -> Array:
        return self._judge.satisfied(scores)

    def refreshed(self, population: Population) -> Array:
        return population.scores

    def search(self, optimizer: Optimizer, values: Array, evaluations: int, seed: int) -> Array:
        """The last generation's different designs, from the leader down."""
        self.rng = np.random.default_rng(seed)
        population = Population(values, self.measure(values))
        generations = optimizer.search(self, population)
        for _ in range(max(1, evaluations // optimizer.population)):
            population = next(generations)
        values = np.unique(population.values, axis=0)
        scores = self.measure(values)
        price = self.risk(scores) + self._price_of_edits(scores)
        return values[np.lexsort((price, self.shortfall(scores)))]

    def _price_of_edits(self, scores: Array) -> Array:
        edits = scores[:, self._edits].sum(axis=1)
        return RISK_FOR_FEWER_EDITS * 3 * edits / max(edits.max(), 1e-9)
