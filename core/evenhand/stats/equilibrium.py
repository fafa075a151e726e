"""What a table of match-ups implies. Each entry is the row's share of the points."""

import numpy as np

from evenhand.protocol.records import Array

POPULATION, SELECTION = 50, 1.0  # so a choice that wins 55% outweighs its victim 130 to 1
MOST_CYCLES = 3


def nash(points: Array) -> Array:
    """Shares of play against which no choice wins over half."""
    from scipy.optimize import nnls

    # Such shares solve edge @ shares + slack = 0, with nothing negative.
    count, edge = len(points), points - 0.5
    edge = edge / (np.abs(edge).max() or 1)
    system = np.block([[edge, np.eye(count)], [np.ones((1, count)), np.zeros((1, count))]])
    shares = nnls(system, np.eye(count + 1)[-1], maxiter=100 * count)[0][:count]
    return shares / shares.sum()


def alpha_rank(points: Array) -> Array:
    """The share of time that an evolving population spends on each (Omidshafiei et al., 2019)."""
    gain = SELECTION * (points - points.T)
    takeover = 1 / np.exp(-gain[..., None] * np.arange(POPULATION)).sum(axis=-1)
    np.fill_diagonal(takeover, 0)
    flow = takeover - np.diag(takeover.sum(axis=0))
    flow[-1] = 1
    shares = np.maximum(np.linalg.solve(flow, np.eye(len(points))[-1]), 0)
    return shares / shares.sum()


def cycles(beats: Array, weight: Array) -> list[list[int]]:
    """Short rings in which each beats the next; first those whose members have most `weight`."""
    from scipy.sparse.csgraph import shortest_path

    steps, previous = shortest_path(beats.astype(float), unweighted=True, return_predecessors=True)
    rings = {}
    for last, first in np.argwhere(beats & np.isfinite(steps.T)).tolist():
        ring = [last]
        while ring[0] != first:
            ring.insert(0, int(previous[first, ring[0]]))
        start = ring.index(min(ring))
        rings[frozenset(ring)] = ring[start:] + ring[:start]
    return sorted(rings.values(), key=lambda ring: (-weight[ring].mean(), len(ring)))[:MOST_CYCLES]
