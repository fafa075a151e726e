"""A workbook's formulas in a search: they follow its edits, or what feeds them is locked."""

from collections.abc import Collection, Iterable

import numpy as np

from evenhand.protocol.design import Design
from evenhand.protocol.records import Array
from evenhand.report.words import listed
from evenhand.sheets.formulas.calculator import DAY
from evenhand.sheets.formulas.tree import Address
from evenhand.sheets.grid import letters
from evenhand.sheets.placing import placed
from evenhand.sheets.table_view import TableView

MOST_NAMED = 5
Numbers = dict[int, tuple[Address, float]]
"""By a value's index: its cell, and how many times that cell's stored number it is."""


def _listed(names: Iterable[str]) -> str:
    shown = list(dict.fromkeys(names))
    if len(shown) > MOST_NAMED:
        shown[MOST_NAMED - 1 :] = [f"{len(shown) - MOST_NAMED + 1} more"]
    return listed(shown)


def _cell_name(addresses: Collection[Address]) -> str:
    sheet, row, column = min(addresses)
    more = f", like {len(addresses) - 1} more," if len(addresses) > 1 else ""
    return f"{letters(column)}{row + 1} of the sheet '{sheet}'{more}"


def _as_read(values: Array, scale: float) -> Array:
    """With the digits that the copy will give, for a tie between two cards can hang on the last."""
    if scale == DAY:
        return np.round(values * DAY, 3)
    values = np.array(values)
    for factor in (1, scale) if scale != 1 else (1,):
        values *= factor
        inexact = values != np.rint(values)
        values[inexact] = [float(f"{value:.15g}") for value in values[inexact].tolist()]
    return values


class Recalculation:
    def __init__(self, design: Design) -> None:
        self.locked: set[int] = set()
        """The indexes of the design's cells that a search must not edit."""
        self.notes: list[str] = []
        self._followers: Numbers = {}
        if (view := TableView.of(design._table)) is None:
            return
        self._design, self._book = design, view.book
        self._cells, self._start = design.cells(), np.array(design.values(), float)
        pairs = zip(self._cells, self._start.tolist(), strict=True)
        self._places = placed(view, [(cell.row, cell.column, value) for cell, value in pairs])
        numbers = {
            index: (place.addresses[0], place.scale)
            for index, place in enumerate(self._places)
            if place.scale and not self._cells[index].labels
        }
        played = {view.address(row, c) for c in view.played for row in range(len(view.table))}
        played.update(address for place in self._places for address in place.addresses)
        played &= self._book.formulas.keys()
        feeding, own = self._book.feeding(played), self._cells_in(played)
        self.locked |= own
        self._lock_unknown(played, feeding, numbers)
        self._plan(feeding, numbers)
        self.notes = [*self._formula_notes(own), *self.notes, *self._volatile_notes(feeding)]

    def _lock_unknown(self, played: set[Address], feeding: set[Address], numbers: Numbers) -> None:
        """Lock each value whose effect on the formulas that are played is not known."""
        book = self._book
        unworked = {at for at in feeding & book.formulas.keys() if not book.worked_out(at)}
        stale = set(filter(book.out_of_date, unworked))
        unplaced = played - unworked - {address for address, _ in numbers.values()}
        for culprits, reason in (
            (unworked - stale, "cannot be worked out here"),
            (stale, "does not give its stored value (recalculate the workbook, and save it)"),
            (unplaced, "is not one of the design's numbers, so the search cannot follow it"),
        ):
            if culprits:
                reason = f"the formula in {_cell_name(culprits)} {reason}"
                self._lock_feeders(self._cells_in(book.feeding(culprits)), reason)
        reason = "a formula may read them, and they are not plain numbers in cells of their own"
        self._lock_feeders(self._cells_in(feeding) - numbers.keys(), reason)

    def _plan(self, feeding: set[Address], numbers: Numbers) -> None:
        """Only formulas between a free value and a played cell need working out."""
        free = numbers.keys() - self.locked
        self._inputs = {index: numbers[index] for index in free if numbers[index][0] in feeding}
        reached = self._book.following([address for address, _ in self._inputs.values()])
        self._order = [address for address in reached if address in feeding]
        moving = set(self._order)
        self._followers = {i: place for i, place in numbers.items() if place[0] in moving}

    def _volatile_notes(self, feeding: set[Address]) -> list[str]:
        volatile = [at for at, f in self._book.formulas.items() if f.volatile and at in feeding]
        if not volatile:
            return []
        return [
            f"The formula in {_cell_name(volatile)} changes whenever the workbook is recalculated,"
            " so the copy will not stay as it was measured. Paste in its value."
        ]

    def _cells_in(self, addresses: set[Address]) -> set[int]:
        places = enumerate(self._places)
        return {index for index, place in places if not addresses.isdisjoint(place.addresses)}

    def _named(self, indexes: Collection[int]) -> str:
        """Whole columns by their names, and others by how many of their values."""
        names = []
        for column in dict.fromkeys(self._cells[index].column for index in sorted(indexes)):
            whole = [index for index, cell in enumerate(self._cells) if cell.column == column]
            some = [index for index in whole if index in indexes]
            if len(some) == len(whole):
                names.append(column)
            elif len(some) == 1:
                names.append(f"the {column} of {self._cells[some[0]].row}")
            else:
                names.append(f"{len(some)} values of {column}")
        return _listed(names)

    def _lock_feeders(self, indexes: set[int], reason: str) -> None:
        if new := indexes - self.locked:
            self.locked |= new
            self.notes.append(f"Locked: {self._named(new)}, because {reason}.")

    def _formula_notes(self, own: set[int]) -> list[str]:
        unsure = {index for index in own if len(self._places[index].addresses) > 1}
        sentences = (
            (self._followers, "Formulas give {}: they are never edited, but follow the edits."),
            (own - unsure - self._followers.keys(), "Formulas give {}: they stay as they are."),
            (unsure, "Locked: {}, because they were not found in the sheet, and may be formulas."),
        )
        return [sentence.format(self._named(cells)) for cells, sentence in sentences if cells]

    def completed(self, values: Array) -> Array:
        """Rows of values, with each formula's cell as the copy will give it.

        A row whose formulas give an error, or a value that the design cannot hold, becomes the
        unedited design: its copy could not be played, and so it must gain nothing.
        """
        if not self._followers:
            return values
        rows = np.array(values, float, ndmin=2)
        # The unedited design goes first: a formula that gives the same keeps the digits as read.
        both = np.vstack([self._start, rows])
        edits = {at: both[:, index] / scale for index, (at, scale) in self._inputs.items()}
        results = self._book.results(edits, self._order)
        moved = np.zeros(len(rows), bool)
        for index, (address, scale) in self._followers.items():
            result = np.broadcast_to(np.asarray(results[address]), len(rows) + 1)
            changed = result[1:] != result[0]
            rows[:, index] = self._start[index]
            rows[changed, index] = _as_read(result[1:][changed], scale)
            moved |= changed
        rows[~np.isfinite(rows).all(1)] = self._start
        if moved.any():
            rows[np.flatnonzero(moved)[~self._playable(rows[moved])]] = self._start
        return rows.reshape(np.shape(values))

    def _playable(self, rows: Array) -> Array:
        """Whether the design takes each row as it is, with no repair and no rounding."""
        design = self._design
        repaired = design.repair(rows.copy(), *self._ends(rows))
        held = np.array([design.with_values(row).values() for row in repaired])
        return np.isclose(held, rows, rtol=1e-9, atol=0).all(1)

    def _ends(self, rows: Array) -> tuple[Array, Array]:
        """A formula may leave its column's range."""
        low = np.minimum([cell.low for cell in self._cells], rows.min(0))
        return low, np.maximum([cell.high for cell in self._cells], rows.max(0))
