"""The design protocol: what a designer may change."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from evenhand.protocol.pictures import Picture
from evenhand.protocol.records import Array
from evenhand.sheets.table import Table


@dataclass(frozen=True)
class Cell:
    """One value that a search may change. Studies bound and lock it by row and column."""

    row: str
    column: str
    low: float
    high: float
    step: float = 0.0
    """0 for any real number, 1 for whole numbers; otherwise values are multiples of it."""
    categorical: bool = False
    """Whether the values are only labels, with none nearer to another than the rest."""
    group: str = ""
    """Cells with the same group name only swap their values: they form a permutation."""
    labels: tuple[str, ...] = ()
    """Words for the values 0, 1, 2 and so on, where they are not quantities."""

    def shown(self, value: float) -> float | str:
        return self.labels[int(value)] if self.labels else value

    def changed(self, old: float | str, new: float | str) -> str:
        old, new = (value if isinstance(value, str) else f"{value:.12g}" for value in (old, new))
        return f"{self.row}: change {self.column} from {old} to {new}."


class Design:
    """A deck, a card list, a level or a board. It is never changed in place.

    The class methods get the game with its rules options set, but not yet prepared.
    """

    @property
    def _table(self) -> Table | None:
        """A design that keeps its file's `Table` as `table` gets its type, notes and warnings."""
        table = getattr(self, "table", None)
        return table if isinstance(table, Table) else None

    other_suffixes: ClassVar[tuple[str, ...]] = ()
    """File types beside `suffix` that `write` can write, as the path asks."""

    @property
    def suffix(self) -> str:
        """The file type that `write` writes."""
        return self._table.suffix if self._table else ".csv"

    @classmethod
    def read(cls, path: Path, game: Any) -> Self:
        """Raise `InputError` with the place, cause and fix for anything wrong in the file."""
        raise NotImplementedError

    @classmethod
    def sample(cls, game: Any) -> Self:
        """The design to play when none is named."""
        raise NotImplementedError

    @classmethod
    def blank(cls, game: Any) -> Self | None:
        """A design whose values a search draws from nothing; None to start from the sample."""
        return None

    def write(self, path: Path) -> None:
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """All that play depends on, as JSON data. `show` prints it and the cache is keyed by it."""
        raise NotImplementedError

    @classmethod
    def restore(cls, described: dict[str, Any], game: Any) -> Self:
        """The design that `describe` gave this for. A replay draws a trace with it."""
        raise NotImplementedError

    def pictures(self, game: Any) -> dict[str, Picture]:
        """The design drawn for reports, by caption: a board, or each card."""
        return {}

    def printed(self, game: Any) -> list[Picture]:
        """What `evenhand print` puts on each card of 63 by 88 mm, with every copy."""
        return []

    def changes(self, before: Self) -> list[str]:
        """How it differs from the design that a search started with, in sentences."""
        return [
            cell.changed(cell.shown(old), cell.shown(new))
            for cell, old, new in zip(self.cells(), before.values(), self.values(), strict=True)
            if old != new
        ]

    def cells(self) -> Sequence[Cell]:
        return ()

    def values(self) -> Array:
        """The present value of each of `cells`."""
        return np.zeros(0)

    def with_values(self, values: Array) -> Self:
        return self

    def repair(self, values: Array, low: Array, high: Array) -> Array:
        """Make each row of values valid, within `low` and `high`, which are equal where locked."""
        return values

    def grid(self, values: Array) -> tuple[list[str], list[tuple[str, dict[str, Any]]]]:
        """Values laid out by their cells: the columns, and each row's name and values."""
        rows: list[tuple[str, dict[str, Any]]] = []
        cells = self.cells()
        for cell, value in zip(cells, values.tolist(), strict=False):
            if not rows or rows[-1][0] != cell.row or cell.column in rows[-1][1]:
                rows.append((cell.row, {}))
            rows[-1][1][cell.column] = cell.shown(value)
        return list(dict.fromkeys(cell.column for cell in cells)), rows

    def notes(self) -> list[str]:
        """How the file was read, in sentences."""
        return self._table.notes() if self._table else []

    def warnings(self) -> list[str]:
        """What the user should know without asking. Commands and reports show these."""
        return self._table.warnings() if self._table else []


class Choosable(Design):
    """A design that can be a pool, from which a study chooses some items.

    Its cells go item by item, each with the same columns, and play depends only on their values.
    """

    def items(self) -> Sequence[str]:
        """Their names."""
        raise NotImplementedError

    def only(self, items: Sequence[int]) -> Self:
        """The design with just these, by number."""
        raise NotImplementedError
