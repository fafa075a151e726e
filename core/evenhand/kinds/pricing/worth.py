"""One regression of the results on who had which card."""

from dataclasses import dataclass

import numpy as np

from evenhand.engine.gifts import NO_GIFT
from evenhand.kinds.pricing.trials import Trials
from evenhand.protocol.records import Array

FEWEST_TRIALS = 20  # of a card, for it to be judged
_RIDGE = 1e-6  # for the seats' own shares, which add up to a whole


@dataclass(frozen=True)
class Worths:
    """What each card that was tried often enough adds to a side's points."""

    cards: Array
    means: Array
    covariance: Array


def counts_in(trials: Trials, size: int) -> Array:
    return np.bincount(trials.cards[trials.cards != NO_GIFT], minlength=size)


def worths_in(trials: Trials, size: int) -> Worths:
    """A side gains by its own card, and its rivals share the loss."""
    from scipy import sparse

    games, sides = trials.cards.shape
    owns = []
    for side in range(sides):
        rows = np.flatnonzero(trials.cards[:, side] != NO_GIFT)
        places = (rows, trials.cards[rows, side])
        owns.append(sparse.csr_array((np.ones(len(rows)), places), (games, size)))
    everyones, rivals = sum(owns[1:], owns[0]), max(sides - 1, 1)
    terms = sparse.vstack([own - (everyones - own) / rivals for own in owns])
    seats = sparse.kron(sparse.eye(sides), np.ones((games, 1)))
    terms = sparse.hstack([terms, seats]).tocsr()
    points = trials.points - (trials.points.mean(axis=1, keepdims=True) if sides > 1 else 0)
    inverse = np.linalg.inv((terms.T @ terms).toarray() + _RIDGE * np.eye(size + sides))
    slopes = inverse @ (terms.T @ points.T.ravel())
    # Among rivals, the last side's points tell nothing that the others' have not.
    noise = np.sum((points.T.ravel() - terms @ slopes) ** 2) / max(games * rivals - size - 1, 1)
    cards = np.flatnonzero(counts_in(trials, size) >= FEWEST_TRIALS)
    return Worths(cards, slopes[cards], noise * inverse[np.ix_(cards, cards)])
