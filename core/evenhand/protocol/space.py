"""The space in which a search may change a design."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.protocol.design import Cell, Design
from evenhand.protocol.records import Array


@dataclass(frozen=True)
class Edits:
    """How a table differs from the user's design: `game.edits` in a study that counts them."""

    cells: list[Cell]
    amounts: Array
    """How far each of `cells` moved in its own units; 1 for a new label."""
    sizes: Array
    """The same as a share of each cell's range."""


class Space:
    """The cells of a search as arrays. A locked cell has `low` equal to `high`."""

    def __init__(
        self, cells: Sequence[Cell], design: Design | None = None, origin: Array | None = None
    ) -> None:
        self.cells = list(cells)
        self.origin = origin
        """The user's values, if the search is to change few of them."""
        self.low = np.array([cell.low for cell in cells], float)
        self.high = np.array([cell.high for cell in cells], float)
        self.step = np.array([cell.step for cell in cells], float)
        self.free = self.low < self.high
        self.categorical = np.array([cell.categorical for cell in cells], bool) & self.free
        names = np.array([cell.group for cell in cells])
        self.groups = [np.flatnonzero((names == n) & self.free) for n in sorted(set(names) - {""})]
        self.ordered = self.free & ~self.categorical & (names == "")
        """The cells that are free numbers on a scale."""
        self._stepped = np.flatnonzero((self.step > 0) & self.free & (names == ""))
        self._design = design
        self._repaired = len(design.cells()) if design else 0

    def __len__(self) -> int:
        return len(self.cells)

    def settle(self, values: Array) -> Array:
        """Round rows of values to their steps, keep them within bounds, and repair them."""
        given, values = values, np.clip(values, self.low, self.high)
        if len(at := self._stepped):
            step = self.step[at]
            least, most = np.ceil(self.low[at] / step - 1e-9), np.floor(self.high[at] / step + 1e-9)
            values[:, at] = (
                np.round(np.clip(np.round(values[:, at] / step), least, most) * step, 9) + 0.0
            )
        if self.origin is not None:  # steps and bounds alone must not cause edits
            values = np.where(given == self.origin, given, values)
        if self._design:
            own = slice(self._repaired)
            values[:, own] = self._design.repair(values[:, own], self.low[own], self.high[own])
        return values

    def draw(self, rng: np.random.Generator, count: int, start: Array) -> Array:
        """Uniformly random rows. Permutations rearrange the values that they have in `start`."""
        # Half a step of slack gives the end values their full share after rounding.
        slack = self.step / 2
        values = rng.uniform(self.low - slack, self.high + slack, (count, len(self)))
        for group in self.groups:
            values[:, group] = rng.permuted(np.tile(start[group], (count, 1)), axis=1)
        return self.settle(values)

    def edits(self, row: Array) -> Edits:
        at = np.flatnonzero(row != self.origin)
        assert self.origin is not None
        amounts = np.where(self.ordered[at], np.abs(row[at] - self.origin[at]), 1)
        spans = np.where(self.ordered[at], self.high[at] - self.low[at], 1)
        return Edits([self.cells[index] for index in at], amounts, amounts / spans)

    def put(self, row: Array, cell: int, value: float) -> None:
        """Set one value in place. In a permutation, a cell that holds it takes the old one."""
        for group in self.groups:
            if cell in group and row[cell] != value:
                holders = group[row[group] == value]
                if self.origin is not None:  # disturb a cell that is already edited, if any is
                    holders = holders[np.argsort(row[holders] == self.origin[holders], stable=True)]
                row[holders[0]] = row[cell]
        row[cell] = value

    def edit(self, rng: np.random.Generator, row: Array, cell: int | None = None) -> None:
        """Give one free cell, by default any, another value in place. `settle` must follow."""
        cell = int(rng.choice(self._free)) if cell is None else cell
        low, high, step = self.low[cell], self.high[cell], self.step[cell]
        if self.cells[cell].group:
            group = next(group for group in self.groups if cell in group)
            other = rng.choice(group)
            row[[cell, other]] = row[[other, cell]]
            return
        value = rng.uniform(low - step / 2, high + step / 2)
        if self.ordered[cell] and rng.random() < 0.7:
            # Real columns are skewed, so an even draw would nearly always land in an empty stretch.
            known = np.sort(row[self.column_of(cell)])
            usual = np.interp(rng.uniform(0, len(known) - 1), np.arange(len(known)), known)
            value = usual if known[0] < known[-1] and low <= usual <= high else value
        if abs(value - row[cell]) <= step / 2:
            up = row[cell] <= low or (row[cell] < high and rng.random() < 0.5)
            value = row[cell] + (step if up else -step)
        row[cell] = value

    def column_of(self, cell: int) -> Array:
        """The cells of its column."""
        return self._columns[self.cells[cell].column]

    @cached_property
    def _free(self) -> Array:
        return np.flatnonzero(self.free)

    @cached_property
    def _columns(self) -> dict[str, Array]:
        found = defaultdict(list)
        for index, cell in enumerate(self.cells):
            found[cell.column].append(index)
        return {column: np.array(indices) for column, indices in found.items()}
