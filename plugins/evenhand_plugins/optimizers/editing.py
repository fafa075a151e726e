"""Variation for a search that counts its edits: each child differs little from the user's design.

Crossing and mutating every value would soon leave no cell as it was.
"""

import numpy as np

from evenhand import Array, Space
from evenhand_plugins.optimizers.operators import nudged

ADD, EXCHANGE, ADJUST, UNDO, BORROW = range(5)
CHANCES = (0.25, 0.25, 0.2, 0.1, 0.2)


def edited(rng: np.random.Generator, space: Space, parents: Array, index: float) -> Array:
    """One child per row. It gains, loses, exchanges or adjusts an edit, or takes another row's."""
    assert space.origin is not None
    children = parents.copy()
    moves = rng.choice(len(CHANCES), len(children), p=CHANCES)
    for child, mate, move in zip(children, parents[::-1], moves, strict=True):
        own = np.flatnonzero((child != space.origin) & space.free)
        theirs = np.flatnonzero((mate != space.origin) & (mate != child) & space.free)
        if move == ADJUST and len(own):
            cell = rng.choice(own, 1)
            if space.ordered[cell] and rng.random() < 0.5:
                child[cell] = nudged(rng, space, child[cell], cell, index)
            else:
                space.edit(rng, child, cell[0])
            continue
        if len(own) and (move in (EXCHANGE, UNDO) or (move == BORROW and rng.random() < 0.5)):
            cell = rng.choice(own)
            space.put(child, cell, space.origin[cell])
            if move == UNDO:
                continue
        if move == BORROW and len(theirs):
            cell = rng.choice(theirs)
            space.put(child, cell, mate[cell])
        else:
            space.edit(rng, child)
    return children
