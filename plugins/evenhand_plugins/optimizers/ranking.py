"""NSGA-II's order: targets first, then Pareto rank, then crowding distance."""

import moocore
import numpy as np

from evenhand import Array


def crowding(costs: Array, ranks: Array) -> Array:
    """Each design's crowding distance within its own rank."""
    distance = np.zeros(len(costs))
    for column in costs.T:
        order = np.lexsort((column, ranks))
        values, edges = column[order], np.flatnonzero(np.diff(ranks[order])) + 1
        first, last = np.append(0, edges), np.append(edges, len(order)) - 1
        span = np.repeat(values[last] - values[first], last - first + 1)
        gaps = np.zeros(len(order))
        gaps[1:-1] = values[2:] - values[:-2]
        gaps[first] = gaps[last] = np.inf
        distance[order] += np.where(span > 0, gaps / np.where(span > 0, span, 1), 0)
    return distance


def best_first(values: Array, costs: Array, shortfall: Array) -> Array:
    """Row numbers from best to worst. Copies of a design come last, so that they crowd out none."""
    seen: dict[float, int] = {}
    marks = np.einsum("dv,v->d", values, np.sqrt(np.arange(2, values.shape[1] + 2) + np.pi))
    copies = np.array(
        [seen.setdefault(mark, row) != row for row, mark in enumerate(marks.tolist())]
    )
    ranks, distance = np.zeros(len(costs), int), np.zeros(len(costs))
    # Pareto rank also breaks ties in shortfall, so an unreachable target does not stall the rest.
    for group in (shortfall == 0, shortfall > 0):
        rows = np.flatnonzero(group & ~copies)
        if len(rows) > 1:
            ranks[rows] = moocore.pareto_rank(costs[rows])
            distance[rows] = crowding(costs[rows], ranks[rows])
    return np.lexsort((-distance, ranks, shortfall, copies))
