"""A search on regression models of the objectives, for those that cost many games each."""

from collections.abc import Mapping
from itertools import takewhile
from types import SimpleNamespace

import numpy as np

from evenhand.engine.measuring import exact_values
from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.goals import Goal
from evenhand.kinds.balance.pickers import fix_sizes
from evenhand.kinds.balance.variants import Variants
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.optimizer import Optimizer, Population
from evenhand.protocol.records import Array
from evenhand.stats.surrogate import Surrogate

ENDLESS = 10**12  # games: a prediction has no noise to correct for
RISK_OF_AN_EDIT = 0.04  # an edit must lower the risk by this much to be kept in the leader


class ModelledProblem:
    """The `Problem` that an optimiser sees. It plays no games."""

    def __init__(
        self, variants: Variants, goals: Mapping[str, Goal], reference: Mapping[str, Estimate]
    ) -> None:
        self._variants, self._goals, self.space = variants, goals, variants.space
        self._models = {
            label: Surrogate(self.space, variants.start) for label, g in goals.items() if g.games
        }
        own = [reference[label] for label in goals]
        self._own = np.array([estimate.mean for estimate in own])
        self._costing = Costing(goals.values(), self._own[None])
        self._edits = np.array([goal.counts_edits for goal in goals.values()])
        # A model errs by about as much as one careful measurement may.
        self._doubt = np.array([(e.high - e.low) / 2 or 0.02 * abs(e.mean) or 1 for e in own])
        self.rng = np.random.default_rng(0)

    def fit(self, values: Array, means: Mapping[str, Array], weights: Array, bots: Array) -> None:
        for label, model in self._models.items():
            model.fit(values, means[label], weights, bots)

    def _draws(self, label: str, values: Array) -> Array:
        """A row of the objective's values for each draw from its model."""
        goal = self._goals[label]
        if goal.games:
            means = np.concatenate(self._models[label].predict(values))
            return goal.objective.combine(means, ENDLESS).reshape(-1, len(values))
        if goal.counts_edits:  # building the tables would take most of the search's time
            edited = [SimpleNamespace(edits=self.space.edits(row)) for row in values]
            return np.array([[goal.objective.of_design(each) for each in edited]])
        return exact_values(goal.objective, self._variants.tables(values))[None]

    def measure(self, values: Array, effort: int = 1) -> Array:
        """A column per objective, and a last one for the risk.

        That is near 0 for a design that surely meets every target and betters the rest,
        and grows with each likely miss. As a mean over draws, it keeps a search near the data.
        """
        scores, risk = [], np.zeros(len(values))
        for label, own, doubt in zip(self._goals, self._own, self._doubt, strict=True):
            goal, draws = self._goals[label], self._draws(label, values)
            scores.append(draws.mean(axis=0))
            misses = [goal.low - draws, draws - goal.high]
            if goal.enough is not None:  # a model flatters its best, so a study may aim further
                side = int(goal.sign > 0)
                misses[side] = np.maximum(misses[side], goal.sign * (draws - goal.plenty))
            if not goal.counts_edits:
                for miss in misses if goal.is_limited else [goal.sign * (draws - own)]:
                    risk += np.logaddexp(0, 2 * miss / doubt).mean(axis=0)
        return np.column_stack([*scores, risk])

    def costs(self, scores: Array) -> Array:
        return np.column_stack([*scores[:, :-1][:, self._edits].T[:1], scores[:, -1]])

    def shortfall(self, scores: Array) -> Array:
        return self._costing.excess_edits(scores[:, :-1])

    def satisfied(self, scores: Array) -> Array:
        return self._costing.satisfied(scores[:, :-1])

    def refreshed(self, population: Population) -> Array:
        return population.scores

    def _one_step_on(self, design: Array, goal: Array, most: int) -> Array:
        """Each design with one more of the goal's edits, and those that its repair brings."""
        cells, start = np.flatnonzero(design != goal), self._variants.start
        tried = np.tile(design, (len(cells), 1))
        for each, cell in zip(tried, cells, strict=True):
            self.space.put(each, int(cell), goal[cell])
        tried = self.space.settle(tried)
        edits = np.count_nonzero(tried != start, axis=1)
        return tried[(edits > np.count_nonzero(design != start)) & (edits <= most)]

    def smaller(self, row: Array) -> list[Array]:
        """Designs with the 1, 3, 10 and so on of this one's edits that the model values most."""
        fixes = [self._variants.start]
        edits = np.count_nonzero(row != self._variants.start)
        for size in takewhile(lambda size: size < edits, fix_sizes()):
            design = fixes[-1]
            while len(tried := self._one_step_on(design, row, size)):
                design = tried[self.measure(tried)[:, -1].argmin()]
            if design is not fixes[-1]:
                fixes.append(design)
        return fixes[1:]

    def search(self, optimizer: Optimizer, values: Array, evaluations: int, seed: int) -> Array:
        """The last generation's different designs, from the leader down."""
        self.rng = np.random.default_rng(seed)
        population = Population(values, self.measure(values))
        generations = optimizer.search(self, population)
        for _ in range(max(1, evaluations // optimizer.population)):
            population = next(generations)
        values = np.unique(population.values, axis=0)
        scores = self.measure(values)
        price = scores[:, -1]
        if self._edits.any():
            price = price + RISK_OF_AN_EDIT * (values != self._variants.start).sum(axis=1)
        return values[np.lexsort((price, self.shortfall(scores)))]
