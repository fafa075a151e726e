"""NSGA-II's order: targets first, then Pareto rank, then crowding distance."""

import moocore
import numpy as np

from evenhand import Array


def crowding(costs: Array, ranks: Array) -> Array:
    """Each design's crowding distance within its own rank."""
    order = np.lexsort((costs.T, np.broadcast_to(ranks, costs.T.shape)))
    values, sizes = np.take_along_axis(costs.T, order, axis=1), np.bincount(ranks)
    sizes = sizes[sizes > 0]
    last = np.cumsum(sizes) - 1
    first = last - sizes + 1
    gaps = np.zeros_like(values)
    gaps[:, 1:-1] = values[:, 2:] - values[:, :-2]
    gaps[:, first] = gaps[:, last] = np.inf
    span = np.repeat(values[:, last] - values[:, first], sizes, axis=1)
    shares = np.divide(gaps, span, out=np.zeros_like(gaps), where=span > 0)
    return np.bincount(order.ravel(), shares.ravel())


def best_first(values: Array, costs: Array, shortfall: Array) -> Array:
    """Row numbers from best to worst. Copies of a design come last, so that they crowd out none."""
    # One number per row stands for it: comparing whole rows would take longer than all the rest.
    marks = np.einsum("dv,v->d", values, np.sqrt(np.arange(2, values.shape[1] + 2) + np.pi))
    copies = np.ones(len(values), bool)
    copies[np.unique(marks, return_index=True)[1]] = False
    ranks, distance = np.zeros(len(costs), int), np.zeros(len(costs))
    # Pareto rank also breaks ties in shortfall, so an unreachable target does not stall the rest.
    for group in (shortfall == 0, shortfall > 0):
        rows = np.flatnonzero(group & ~copies)
        if len(rows) > 1:
            ranks[rows] = moocore.pareto_rank(costs[rows])
            distance[rows] = crowding(costs[rows], ranks[rows])
    return np.lexsort((-distance, ranks, shortfall, copies))
