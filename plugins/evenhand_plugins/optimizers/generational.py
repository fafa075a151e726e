"""Platypus's NSGA-II, with each of its extension points working on a generation at a time.

As shipped it copies, varies and sorts solutions one by one in Python, which takes far longer than
playing their games. Here a solution is one array of all the designs that move together.
"""

from typing import Any

import numpy as np
import platypus

from evenhand import Population, Problem
from evenhand_plugins.optimizers import editing, operators
from evenhand_plugins.optimizers.ranking import best_first


class BinaryTournaments(platypus.Selector):
    def __init__(self, study: Problem) -> None:
        self._study = study

    def select(self, n: int, population: Any) -> Any:
        """The population is sorted from best to worst, so the lower row number wins."""
        return population[self._study.rng.integers(len(population), size=(2, n)).min(axis=0)]

    def select_one(self, population: Any) -> Any:
        return self.select(1, population)[0]


class Breeding(platypus.Variator):
    def __init__(self, study: Problem, settings: Any) -> None:
        super().__init__(arity=settings.population + settings.population % 2)
        self._study, self._settings = study, settings
        self._mutation = min(settings.mutations / study.space.free.sum(), 0.5)

    def evolve(self, parents: Any) -> Any:
        rng, space, settings = self._study.rng, self._study.space, self._settings
        if space.origin is not None:
            parents = parents[: settings.population]
            return space.settle(editing.edited(rng, space, parents, settings.mutation_index))
        children = operators.crossed(
            rng, space, parents, settings.crossover, settings.crossover_index
        )
        children = children[: settings.population]
        return space.settle(
            operators.mutated(rng, space, children, self._mutation, settings.mutation_index)
        )


class Measuring(platypus.Evaluator):
    def __init__(self, study: Problem) -> None:
        self._study = study

    def evaluate_all(self, jobs: Any, **kwargs: Any) -> Any:
        return self._study.measure(jobs)


class GenerationalNSGAII(platypus.NSGAII):
    def __init__(self, settings: Any, study: Problem, start: Population) -> None:
        super().__init__(
            platypus.Problem(len(study.space), start.scores.shape[1]),
            settings.population,
            selector=BinaryTournaments(study),
            variator=Breeding(study, settings),
            evaluator=Measuring(study),
        )
        self._study = study
        self.nfe = len(start.values)  # the study has evaluated the first generation
        if "sorted" in start.memory:
            self.survivors, self.population = start, start.values
        else:
            self._keep_best(start.values, start.scores)

    def iterate(self) -> None:
        children = self.variator.evolve(self.selector.select(self.variator.arity, self.population))
        scores = [self._study.refreshed(self.survivors), self.evaluator.evaluate_all(children)]
        self.nfe += len(children)
        self._keep_best(np.vstack([self.population, children]), np.vstack(scores))

    def _keep_best(self, values: Any, scores: Any) -> None:
        order = best_first(values, self._study.costs(scores), self._study.shortfall(scores))
        kept = order[: self.population_size]
        self.population = values[kept]
        self.survivors = Population(self.population, scores[kept], {"sorted": np.ones(1)})
