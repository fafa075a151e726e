import random
from types import SimpleNamespace

import moocore
import numpy as np
import platypus
import pytest
from scipy.stats import ks_2samp

from evenhand import Cell, Population, Space
from evenhand_plugins.optimizers import operators
from evenhand_plugins.optimizers.nsga2 import Nsga2
from evenhand_plugins.optimizers.ranking import best_first, crowding

N = 20_000


@pytest.mark.parametrize(("one", "other", "index"), [(1, 30, 2), (40, 99.5, 20), (0, 100, 5)])
def test_sbx_is_distributed_as_platypuss_own(one, other, index):
    random.seed(1)
    peer = np.sort([platypus.SBX(1, index).sbx_crossover(one, other, 0, 100) for _ in range(N)])
    luck = np.random.default_rng(1).random(N, np.float32)
    ours = operators.sbx(luck, *(np.full(N, float(v)) for v in (one, other, 0, 100)), index)
    for side in range(2):
        assert ks_2samp(ours[side], peer[:, side]).pvalue > 0.001
    assert ((ours > 0) & (ours < 100)).mean() > 0.999


@pytest.mark.parametrize("value", [0.5, 50, 97])
def test_mutation_is_distributed_as_platypuss_own(value):
    random.seed(1)
    peer = [platypus.PM(1, 5).pm_mutation(value, 0, 100) for _ in range(N)]
    ours = operators.polynomial(np.random.default_rng(1), np.full(N, value), 0, 100, 5)
    assert ks_2samp(ours, peer).pvalue > 0.001
    assert ((ours > 0) & (ours < 100)).all()


def test_crowding_distance_is_platypuss_own():
    costs = np.random.default_rng(1).random((60, 3))
    solutions = [platypus.Solution(platypus.Problem(1, 3)) for _ in costs]
    for solution, row in zip(solutions, costs, strict=True):
        solution.objectives[:] = row.tolist()
    platypus.nondominated_sort(solutions)
    ranks = np.array([solution.rank for solution in solutions])
    crowded = np.bincount(ranks)[ranks] > 2
    expected = np.array([solution.crowding_distance for solution in solutions])
    assert crowding(costs, ranks)[crowded] == pytest.approx(expected[crowded])


def test_targets_come_first_and_copies_last():
    values, costs = np.array([[1.0], [2], [3], [2], [4]]), np.array([[0.0], [5], [1], [5], [9]])
    assert best_first(values, costs, np.array([2, 0, 1, 0, 0])).tolist() == [1, 4, 2, 0, 3]


def search(space, measure, generations, start=None, **settings):
    rng = np.random.default_rng(1)
    problem = SimpleNamespace(space=space, rng=rng, measure=measure, costs=lambda s: s)
    problem.shortfall, problem.refreshed = lambda s: np.zeros(len(s)), lambda p: p.scores
    optimizer = Nsga2(**settings)
    values = space.draw(rng, optimizer.population, start)
    steps = optimizer.search(problem, Population(values, measure(values)))
    return [next(steps) for _ in range(generations)]


def test_it_reaches_the_known_front_of_zdt1():
    def zdt1(x):
        g = 1 + 9 * x[:, 1:].mean(axis=1)
        return np.column_stack([x[:, 0], g * (1 - np.sqrt(x[:, 0] / g))])

    space = Space([Cell("", str(n), 0, 1) for n in range(30)])
    last = search(space, zdt1, 250, mutations=1, mutation_index=20)[-1]
    assert moocore.hypervolume(last.scores, ref=[1, 1]) == pytest.approx(2 / 3, abs=0.01)


def test_every_kind_of_cell_stays_valid_and_reaches_its_goal():
    cells = [Cell("", "real", -1, 1), Cell("", "whole", 0, 9, 1), Cell("", "fives", 3, 42, 5)]
    cells += [Cell("", "locked", 7.5, 7.5, 1), Cell("", "label", 0, 5, 1, categorical=True)]
    cells += [Cell("", f"tile {n}", 0, 9, 1, group="tiles") for n in range(5)]
    start, goal = np.array([0, 0, 5, 7.5, 0, 1, 1, 2, 3, 9]), [0.3, 9, 40, 7.5, 4, 9, 1, 3, 1, 2]
    history = search(
        Space(cells), lambda v: np.abs(v - goal).sum(1)[:, None], 80, start, population=21
    )
    seen = np.vstack([population.values for population in history])
    assert (np.abs(seen[:, 0]) <= 1).all() and set(seen[:, 3]) == {7.5}
    assert set(seen[:, 1]) <= set(range(10)) and set(seen[:, 2]) <= set(range(5, 41, 5))
    assert (np.sort(seen[:, 5:]) == start[5:]).all()
    assert history[-1].values[0] == pytest.approx(goal, abs=0.02)
