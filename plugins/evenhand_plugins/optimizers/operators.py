"""Variation for a whole generation at once: one row per design.

SBX and polynomial mutation are Deb's bounded forms. Clipping the unbounded ones would pile values
on the bounds, and a search then exploits the ties.
"""

import numpy as np

from evenhand import Array, Space


def sbx(luck: Array, one: Array, other: Array, low: Array, high: Array, index: float) -> Array:
    """For pairs of distinct values, a row of lesser children and a row of greater ones."""
    small, large = np.minimum(one, other), np.maximum(one, other)
    gap, power = large - small, np.float32(index + 1)
    # Single precision is ample for a random factor, and its powers are several times quicker.
    room = np.array([small - low, high - large], np.float32) * (2 / gap).astype(np.float32)
    scaled = luck * (2 - np.exp(np.maximum(-power * np.log(1 + room), -30)))
    base = np.minimum(scaled + 1e-30, 1) / np.minimum(2 - scaled, 1)
    reach = np.exp(np.log(base) / power) * gap
    reach[0] *= -1
    return (small + large + reach) / 2


def polynomial(
    rng: np.random.Generator, values: Array, low: Array, high: Array, index: float
) -> Array:
    luck, power, span = rng.random(len(values)), index + 1, high - low
    down = luck < 0.5
    room = np.where(down, values - low, high - values) / span
    share = 2 * np.where(down, luck, 1 - luck)
    shift = 1 - (share + (1 - share) * (1 - room) ** power) ** (1 / power)
    return values + np.where(down, -shift, shift) * span


def nudged(
    rng: np.random.Generator, space: Space, before: Array, cells: Array, index: float
) -> Array:
    """Mutated values for some ordered cells."""
    step = space.step[cells]
    after = polynomial(rng, before, space.low[cells], space.high[cells], index)
    # A change of under a step would be rounded away.
    return np.where(np.abs(after - before) < step, before + np.sign(after - before) * step, after)


def crossed(
    rng: np.random.Generator, space: Space, parents: Array, chance: float, index: float
) -> Array:
    """The first half of the rows mate with the second. Each value is crossed half of the time."""
    children = parents.copy()
    ones, others = children.reshape(2, -1)
    half, width = len(parents) // 2, len(space)
    dice = np.frombuffer(rng.bytes(half * width), np.uint8).reshape(half, width)
    picked = (dice >= 128) & (np.abs(ones - others) > 1e-12).reshape(half, width)
    picked[rng.random(half) >= chance] = False

    at = np.flatnonzero(picked & space.ordered)
    cells, luck = at.astype(np.int32) % width, rng.random(len(at), np.float32)
    low, high = space.low.take(cells), space.high.take(cells)
    lesser, greater = sbx(luck, ones.take(at), others.take(at), low, high, index)
    swap = (dice.take(at) & 1).astype(int) * ones.size  # which child gets the lesser value
    children.ravel()[at + swap], children.ravel()[at + ones.size - swap] = lesser, greater

    if space.categorical.any():
        at = np.flatnonzero(picked & space.categorical)
        ones[at], others[at] = others[at], ones[at]
    for group in space.groups:
        for row in np.flatnonzero(picked[:, group].any(axis=1)):
            for child, mate in ((row, row + half), (row + half, row)):
                children[child, group] = _blend(
                    parents[child, group], parents[mate, group], picked[row, group]
                )
    return children


def _blend(own: Array, mate: Array, taken: Array) -> Array:
    """Position-based crossover: the mate's values where `taken`, the rest in their own order."""
    rest = own.tolist()
    for value in mate[taken]:
        rest.remove(value)
    child = mate.copy()
    child[~taken] = rest
    return child


def mutated(
    rng: np.random.Generator, space: Space, values: Array, chance: float, index: float
) -> Array:
    """Changes `values` in place."""
    free = np.flatnonzero(space.free)
    slots = len(values) * len(free)
    rows, picks = np.divmod(rng.choice(slots, rng.binomial(slots, chance), False), len(free))
    cells = free[picks]
    scaled = space.ordered[cells]

    at = rows[scaled], cells[scaled]
    values[at] = nudged(rng, space, values[at], at[1], index)

    for row, cell in zip(rows[~scaled], cells[~scaled], strict=True):
        if space.categorical[cell]:
            values[row, cell] = rng.integers(int(space.low[cell]), int(space.high[cell]) + 1)
        else:
            partner = rng.choice(next(group for group in space.groups if cell in group))
            values[row, [cell, partner]] = values[row, [partner, cell]]
    return values
