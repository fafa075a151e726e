"""The optimiser `nsga2`. Platypus is loaded only when a search starts."""

from collections.abc import Iterator

from evenhand import Optimizer, Population, Problem, hookimpl, param


class Nsga2(Optimizer):
    """NSGA-II (Deb and others, 2002) through Platypus, with targets as constraints."""

    crossover: float = param(1.0, 0, 1, "the chance that two parents are crossed")
    mutations: float = param(4.0, 0, 10_000, "values mutated per child on average, at most half")
    crossover_index: float = param(20.0, 0, 1000, "higher keeps children nearer their parents")
    mutation_index: float = param(5.0, 0, 1000, "higher makes mutations smaller")

    def search(self, problem: Problem, start: Population) -> Iterator[Population]:
        from evenhand_plugins.optimizers.generational import GenerationalNSGAII

        algorithm = GenerationalNSGAII(self, problem, start)
        while True:
            algorithm.step()
            yield algorithm.survivors


@hookimpl
def evenhand_optimizers() -> list[type[Optimizer]]:
    return [Nsga2]
