"""A design that follows from declaring a sheet's columns."""

import copy
import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from evenhand.cards.column_kinds import Kind, Label, Number
from evenhand.cards.faces import face
from evenhand.errors import InputError, unknown
from evenhand.protocol.design import Cell, Design
from evenhand.protocol.pictures import Picture
from evenhand.protocol.records import Array, Record, array, record_class
from evenhand.sheets.columns import Column
from evenhand.sheets.side_sheets import side_sheets
from evenhand.sheets.table import Table

MAX_CARDS, MAX_EXTRAS = 1000, 24
Values = dict[str, list[Any]]
"""By a column's attribute, each card's value, of that column's own type."""
_TAKEN = {"count", "names", "table", "sides", "become"}


@dataclass(frozen=True)
class Extra:
    cells: Mapping[str, str | float]


def extra_card(**cells: str | float) -> Extra:
    """A card that is not in the sheet, such as a starter: `copper = extra_card(coins=1)`."""
    return Extra(cells)


def _declared(cls: type, kind: type) -> dict[str, Any]:
    found = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
    return {name: value for name, value in found.items() if isinstance(value, kind)}


def _columns_of(cls: type) -> dict[str, Kind[Any]]:
    return _declared(cls, Kind)


def _extras_of(cls: type) -> dict[str, dict[str, object]]:
    """By each one's attribute, its value in every column."""
    found, columns = {}, _columns_of(cls)
    for name, extra in _declared(cls, Extra).items():
        for key in extra.cells.keys() - columns.keys():
            raise unknown("column", key, columns)
        blanks = {k: "0" if isinstance(kind, Number) else "" for k, kind in columns.items()}
        found[name] = {k: columns[k].parsed(str(v)) for k, v in (blanks | extra.cells).items()}
    return found


def _arrays_class(cls: type) -> type[Record]:
    """The record that compiled code reads: an array per column, and each extra card's number."""
    size = MAX_CARDS + MAX_EXTRAS
    fields = {k: array(c.dtype, size, *c.shape) for k, c in _columns_of(cls).items() if c.dtype}
    return record_class(cls.__name__, {"count": int} | dict.fromkeys(_extras_of(cls), int) | fields)


def _column_values(table: Table, column: Column, kind: Kind[Any]) -> list[object]:
    numbers = table.numbers(column) if isinstance(kind, Number) else ()
    values, faults = list[object](), []
    for row, text in enumerate(column.texts):
        try:
            if isinstance(kind, Number):
                values.append(kind.checked(None if numbers[row].blank else numbers[row].value))
            else:
                values.append(kind.parsed(text))
        except InputError as error:
            faults.append(table.error(row, column, error.cause, error.fix))
    if faults:
        raise InputError.together(faults)
    return values


class CardSheet(Design):
    """A row per card. Declare its columns with `column`, and the rest of a design follows."""

    sample_file: ClassVar[str] = "cards.csv"
    """The sheet to play when none is named. It lies beside the class's own file."""

    other_titles: ClassVar[Mapping[str, Sequence[str]]] = {}
    """By a column's attribute, what else a sheet may call it."""
    optional: ClassVar[Collection[str]] = ()
    """The columns that a sheet may lack. Their cells then count as empty."""
    side_sheets: ClassVar[Sequence[str]] = ()
    """A workbook's sheets that hold no cards. One named Rules sets rules options."""

    _evenhand_side_sheets: ClassVar[Sequence[str]] = ()
    _columns: ClassVar[dict[str, Kind[Any]]] = {}
    _extras: ClassVar[dict[str, dict[str, object]]] = {}
    _arrays: ClassVar[type[Record]] = Record

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._columns, cls._extras = _columns_of(cls), _extras_of(cls)
        for name in [*cls._columns, *cls._extras]:
            if name in _TAKEN or hasattr(CardSheet, name):
                raise TypeError(f"'{name}' is taken; use another name, with title='{name}'")
        if len(cls._extras) > MAX_EXTRAS:
            raise TypeError(f"there may be {MAX_EXTRAS} extra cards; put the rest in the sheet")
        cls._arrays, cls._evenhand_side_sheets = _arrays_class(cls), cls.side_sheets

    def __init__(self, names: Sequence[str], values: Values, table: Table | None = None) -> None:
        self.names, self._values, self.table = list(names), values, table
        self.sides: dict[str, list[list[str]]] = {}
        """The rows of those `side_sheets` that its file has."""
        self._rows = list(range(len(self.names)))

    @classmethod
    def _in_table(cls, table: Table) -> dict[str, Column]:
        present = {column.name.casefold() for column in table.columns}
        wanted = [k for k in cls._columns if k not in cls.optional or present & {*cls._titles(k)}]
        found = table.named({cls._columns[name].title: cls._titles(name) for name in wanted})
        return dict(zip(wanted, found, strict=True))

    @classmethod
    def _titles(cls, name: str) -> list[str]:
        titles = cls._columns[name].title, name, *cls.other_titles.get(name, ())
        return [title.casefold() for title in titles]

    @classmethod
    def read(cls, path: Path, game: object) -> Self:
        columns = cls._columns
        words = [t for k, c in columns.items() if not isinstance(c, Number) for t in cls._titles(k)]
        table, faults = Table._read_declared(path, words, cls.side_sheets), list[InputError]()
        if len(table) > MAX_CARDS:
            cause = f"has {len(table):,} cards; the limit is {MAX_CARDS:,}"
            raise InputError(cause, "Remove some.", path)
        names, values = [], {k: [columns[k].parsed("")] * len(table) for k in cls.optional}
        with InputError.noted(faults):
            names = table._distinct_names()
        with InputError.noted(faults):
            for name, column in cls._in_table(table).items():
                with InputError.noted(faults):
                    values[name] = _column_values(table, column, columns[name])
        if faults:
            raise InputError.together(faults)
        sheet = cls(names, values, table)
        sheet.sides = side_sheets(path, cls.side_sheets)
        return sheet

    @classmethod
    def sample(cls, game: object) -> Self:
        path = Path(inspect.getfile(cls)).parent / cls.sample_file
        if not path.is_file():
            raise InputError("the game's own sheet does not exist", "Name one with --design.", path)
        return cls.read(path, game)

    def describe(self) -> dict[str, Any]:
        return {"names": self.names, "columns": self._values}

    @classmethod
    def restore(cls, described: dict[str, Any], game: object) -> Self:
        return cls(described["names"], described["columns"])

    def _written(self, row: int) -> dict[str, str]:
        """A card's cells, by their titles."""
        return {c.title: c.written(self._values[k][row]) for k, c in self._columns.items()}

    def write(self, path: Path) -> None:
        if self.table is None:
            rows = [[name, *self._written(row).values()] for row, name in enumerate(self.names)]
            Table.write_new(path, ["Name", *self._written(0)], rows)
            return
        in_table, edits = self._in_table(self.table), {}
        for name, column in in_table.items():
            before = _column_values(self.table, column, kind := self._columns[name])
            for row, new in zip(self._rows, self._values[name], strict=True):
                if before[row] != new and isinstance(kind, Number):
                    edits[row, column.index] = new
                elif before[row] != new:
                    text = str(kind.written(new))
                    edits[row, column.index] = self.table._spaced_as(row, column.index, text)
        self.table.write(path, edits)

    def entries(self, column: str) -> Sequence[Any]:
        """Each card's value in a column, by its attribute's name. Its kind gives their type."""
        return self._values[column]

    def title(self, column: str) -> str:
        """As the designer spells it."""
        found = self._in_table(self.table).get(column) if self.table else None
        return found.name if found else self._columns[column].title

    def error(self, card: int, column: str, cause: str, fix: str) -> InputError:
        """One that names the cell."""
        if self.table and (found := self._in_table(self.table).get(column)):
            return self.table.error(self._rows[card], found, cause, fix)
        return InputError(cause, fix, self.table.path if self.table else None, self.names[card])

    def edited(self, entries: Mapping[str, Sequence[object]]) -> Self:
        """A copy with other entries in some columns. `write` puts them in the file's copy."""
        new = copy.copy(self)
        new._values = self._values | {name: list(each) for name, each in entries.items()}
        return new

    def without(self, cards: Collection[int]) -> Self:
        """A copy in which these are not played. They stay in the file's copy."""
        kept = [card for card in range(len(self.names)) if card not in cards]
        new = self.edited({k: [each[card] for card in kept] for k, each in self._values.items()})
        new.names = [self.names[card] for card in kept]
        new._rows = [self._rows[card] for card in kept]
        return new

    def _free(self) -> dict[str, Number]:
        return {k: c for k, c in self._columns.items() if isinstance(c, Number) and c.ends}

    def _places(self) -> Iterator[tuple[int, str, Number]]:
        free = self._free().items()
        return ((row, name, kind) for row in range(len(self.names)) for name, kind in free)

    def cells(self) -> list[Cell]:
        cells = []
        for row, name, kind in self._places():
            ends = (*(kind.ends or ()), self._values[name][row])  # the sheet's own value may stay
            cells.append(Cell(self.names[row], kind.title, min(ends), max(ends), kind.step))
        return cells

    def values(self) -> Array:
        return np.array([self._values[name][row] for row, name, _ in self._places()], float)

    def with_values(self, values: Array) -> Self:
        new = {name: list(column) for name, column in self._values.items()}
        for (row, name, kind), value in zip(self._places(), values.tolist(), strict=True):
            new[name][row] = round(value) if kind.dtype == "int64" else value
        return self.edited(new)

    def changes(self, before: Self) -> list[str]:
        if before.names != self.names:
            return super().changes(before)
        return [
            f"{name}: change {title} from {old or 'nothing'} to {new or 'nothing'}."
            for row, name in enumerate(self.names)
            for (title, new), old in zip(
                self._written(row).items(), before._written(row).values(), strict=True
            )
            if old != new
        ]

    def pictures(self, game: object) -> dict[str, Picture]:
        found, kinds = {}, {k: copy.copy(c) for k, c in self._columns.items()}
        for name, column in self._in_table(self.table).items() if self.table else ():
            kinds[name].title = column.name  # as the designer spells it
        labels = [c.encoded(self._values[k]) for k, c in kinds.items() if isinstance(c, Label)]
        for row, name in enumerate(self.names):
            cells = [(c, self._values[k][row]) for k, c in kinds.items() if k != "copies"]
            found[name] = face(name, cells, int(labels[0][row]) if labels else -1)
        return found

    def printed(self, game: object) -> list[Picture]:
        counted = isinstance(self._columns.get("copies"), Number)
        copies = self._values["copies"] if counted else [1] * len(self.names)
        faces = zip(self.pictures(game).values(), copies, strict=True)
        return [picture for picture, count in faces for _ in range(int(count))]


def card_names(sheet: CardSheet) -> list[str]:
    """By number: the sheet's, and then the extra cards."""
    return [*sheet.names, *(name.replace("_", " ").title() for name in sheet._extras)]


def arrays_of(sheet: CardSheet) -> Record:
    arrays, extras = sheet._arrays(), sheet._extras
    vars(arrays)["count"] = len(sheet.names)
    vars(arrays).update({name: number for number, name in enumerate(extras, len(sheet.names))})
    for name, kind in sheet._columns.items():
        if kind.dtype:
            values = [*sheet._values[name], *(extra[name] for extra in extras.values())]
            getattr(arrays, name)[: len(values)] = kind.encoded(values)
    return arrays
