"""Making legal decks, many at a time. A deck is a row of copies, with a column for each item."""

import numpy as np
from numpy.random import Generator

from evenhand.errors import InputError
from evenhand.protocol.pool import Pool
from evenhand.protocol.records import Array

TRIES = 12
MOST_PARTIAL = 20_000  # decks in the making, past which a pool is too large to list
CLUMPING = 2.0  # how far a random deck prefers more copies of what it has to something new


class DeckSpace:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.items = pool, len(pool.names)
        self.least, self.size = pool.sizes
        self.most = np.minimum(pool.most, self.size).astype(np.int64)
        classes = np.array(pool.classes if len(pool.classes) else [""] * self.items)
        self._classes = self._columns([classes == name for name in pool.class_limits])
        self._class_limits = np.array(list(pool.class_limits.values()), np.int64)
        self._costs = np.array(pool.costs if len(pool.costs) else np.zeros(self.items), float)
        own = [pool.colours_of(item) for item in range(self.items)]
        self._colours = self._columns([[c in each for each in own] for c in set().union(*own)])

    def _columns(self, columns: list[Array] | list[list[bool]]) -> Array:
        return np.array(columns, float).reshape(-1, self.items).T

    def _spare(self, decks: Array, adding: int = 0) -> Array:
        """What is left of the budget, once the places that must yet be filled are paid for."""
        to_fill = np.maximum(self.least - decks.sum(axis=1) - adding, 0)
        return self.pool.budget + 1e-9 - decks @ self._costs - to_fill * self._costs.min()

    def _open(self, decks: Array) -> Array:
        """Whether each deck has room for one more of each item."""
        fits = (decks < self.most) & (decks.sum(axis=1) < self.size)[:, None]
        if self._classes.size:
            fits &= (decks @ self._classes >= self._class_limits) @ self._classes.T == 0
        if self._costs.any():
            fits &= self._costs <= self._spare(decks, 1)[:, None]
        if self._colours.size:
            used = decks @ self._colours > 0
            fits &= used.sum(axis=1)[:, None] + ~used @ self._colours.T <= self.pool.most_colours
        return fits

    def _overfull(self, decks: Array) -> Array:
        """For each deck, the items of which one must go."""
        over = (decks > self.most) | (
            (decks @ self._classes > self._class_limits) @ self._classes.T > 0
        )
        mixed = (decks @ self._colours > 0).sum(axis=1) > self.pool.most_colours
        over |= mixed[:, None] & self._colours.any(axis=1)
        over |= ((self._spare(decks) < 0) | (decks.sum(axis=1) > self.size))[:, None]
        return over & (decks > 0)

    def legal(self, decks: Array) -> Array:
        return (decks.sum(axis=1) >= self.least) & ~self._overfull(decks).any(axis=1)

    def _filled(self, decks: Array, appeal: Array, rng: Generator, sizes: Array) -> Array:
        while (fits := self._open(decks) & (decks.sum(axis=1) < sizes)[:, None]).any():
            fits &= appeal > -np.inf
            if not len(rows := np.flatnonzero(fits.any(axis=1))):
                break
            wanted = np.where(fits, appeal + rng.gumbel(size=decks.shape), -np.inf)
            decks[rows, wanted.argmax(axis=1)[rows]] += 1
        return decks

    def _whims(self, count: int, rng: Generator) -> Array:
        return CLUMPING * rng.gumbel(size=(count, self.items))

    def _sizes(self, count: int, rng: Generator) -> Array:
        """Half are as full as can be."""
        some = rng.integers(self.least, self.size + 1, count)
        return np.where(rng.random(count) < 0.5, self.size, some)

    def random(self, count: int, rng: Generator) -> Array:
        found = np.zeros((0, self.items), np.int64)
        for attempt in range(TRIES):
            thrift = attempt * self._costs / (np.ptp(self._costs) or 1)
            empty = np.zeros((max(count, 50), self.items), np.int64)
            appeal = self._whims(len(empty), rng) - thrift
            decks = self._filled(empty, appeal, rng, self._sizes(len(empty), rng))
            if len(found := np.vstack([found, decks[self.legal(decks)]])) >= count:
                break
        if not len(found):
            raise InputError("no deck is within the pool's limits", "Loosen them, or add to it.")
        return found[np.arange(count) % len(found)]

    def varied(self, decks: Array, swaps: Array, rng: Generator, worth: Array | float = 0) -> Array:
        """Each with up to so many cards changed, and rather for those of more `worth`."""
        new, dislike = decks.copy(), self._whims(len(decks), rng) - worth
        for swap in range(swaps.max()):
            going = np.where(new > 0, dislike + rng.gumbel(size=new.shape), -np.inf).argmax(axis=1)
            rows = np.flatnonzero((swap < swaps) & new.any(axis=1))
            new[rows, going[rows]] -= 1
        appeal = self._whims(len(new), rng) + worth - 3 * CLUMPING * (new < decks)
        new = self._filled(new, appeal, rng, self._sizes(len(new), rng))
        return np.where(self.legal(new)[:, None], new, decks)

    def fitted(
        self, decks: Array, rng: Generator, worth: Array | float = 0, held: Array | None = None
    ) -> Array:
        """Made legal by few changes. `held` has the copies that some items must have, or else -1.

        A deck for which that fails is left illegal.
        """
        held = np.full(self.items, -1) if held is None else held
        new, free = np.where(held < 0, decks, held), held < 0
        while (over := self._overfull(new) & free).any():
            going = np.where(over, rng.gumbel(size=new.shape) - worth, -np.inf).argmax(axis=1)
            rows = np.flatnonzero(over.any(axis=1))
            new[rows, going[rows]] -= 1
        appeal = np.where(free, worth + np.zeros(new.shape), -np.inf)
        return self._filled(new, appeal, rng, np.maximum(decks.sum(axis=1), self.least))

    def every(self, most: int) -> Array | None:
        """All legal decks, unless there are more than so many."""
        decks, found = np.zeros((1, self.items), np.int64), list[Array]()
        last = np.zeros(1, np.int64)
        while len(decks):
            rows, last = np.nonzero(self._open(decks) & (np.arange(self.items) >= last[:, None]))
            if len(rows) > MOST_PARTIAL:
                return None
            decks = decks[rows]
            decks[np.arange(len(rows)), last] += 1
            found += list(decks[self.legal(decks)])
            if len(found) > most:
                return None
        return np.array(found, np.int64).reshape(-1, self.items)

    def mended(self, deck: Array) -> Array | None:
        """The deck itself if it is legal, or else one much like it; the same every time."""
        decks = deck[None]
        if not self.legal(decks)[0]:
            decks = self.fitted(np.repeat(decks, 20, axis=0), np.random.default_rng(0), 2.0 * deck)
        return next(iter(decks[self.legal(decks)]), None)

    def usual(self) -> Array:
        """The stock deck, which an edit may have made illegal; or else any, but always the same."""
        stock = self.mended(np.array(self.pool.stock)) if len(self.pool.stock) else None
        return self.random(1, np.random.default_rng(0))[0] if stock is None else stock


def items_in(copies: Array | tuple[int, ...]) -> list[int]:
    """A deck as its items' numbers, one for each copy."""
    return np.repeat(np.arange(len(copies)), copies).tolist()
