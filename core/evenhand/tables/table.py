"""A sheet understood as named columns of text or numbers, with a row per item."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from evenhand.errors import InputError
from evenhand.tables.numbers import Number, readings, spelled
from evenhand.tables.sheet import Sheet

_LABEL = re.compile(r"(card[ _]?)?(id|no\.?|nr\.?|#|number|index)|unnamed: ?\d+|", re.IGNORECASE)
_NAME = re.compile(r"name|title|model", re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|sum|average|mean):?", re.IGNORECASE)


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.replace("\ufeff", "").replace("\u200b", "").split())


def _quantities(texts: list[str]) -> int:
    """How many cells are numbers. Those with units count, so that they get an error."""
    others = [text for text in texts if not readings(text)]
    forms = Counter(re.sub(r"[-+]?\d(?:[\d.,' ]*\d)?", "#", text, count=1) for text in others)
    # Codes such as 1A and names such as "1984 Ford" look alike, but have many endings.
    joined = [
        n for form, n in forms.items() if re.fullmatch(r"[$€£¥] ?#|#\D.{0,11}", form) and n > 1
    ]
    spaced = [n for form, n in forms.items() if re.fullmatch(r"# \S{1,6}", form)]
    mixed = sum(spaced) if len(spaced) <= 4 else 0
    return len(texts) - len(others) + max([mixed, *joined])


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, list):
        return ",".join(map(str, cell))
    return spelled(cell) if isinstance(cell, float) else str(cell)


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    texts: list[str]
    numeric: bool
    """Whether it holds quantities: mostly numbers, and not a label."""
    label: bool
    """Whether it holds numbers that only identify rows, such as ids."""


class Table:
    """Reads a CSV file as people save it, and writes it back with only the edits changed."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.path = sheet.path
        grid = [[tidy(cell) for cell in row] for row in sheet.grid]
        header, *self._rows = self._filled_rows(grid)
        width = max(len(grid[row]) for row in (header, *self._rows))
        grid = [row + [""] * (width - len(row)) for row in grid]
        self._check_header(grid, header)
        if _TOTAL.fullmatch(next(filter(None, grid[self._rows[-1]]))):
            place = f"row {self._rows[-1] + 1}"
            raise InputError("is a row of totals", "Remove it, or rename it.", self.path, place)
        self.columns: list[Column] = []
        for index, name in enumerate(grid[header][:width]):
            texts = [grid[row][index] for row in self._rows]
            if name or any(texts):
                numbers = _quantities(texts)
                mostly = not _NAME.fullmatch(name) and 2 * numbers >= max(sum(map(bool, texts)), 1)
                label = mostly and bool(_LABEL.fullmatch(name))
                name = name or f"column {index + 1}"
                self.columns.append(Column(name, index, texts, mostly and not label, label))
        self._marks: dict[int, str] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(Sheet.read(path))

    @staticmethod
    def write_new(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Write a plain CSV file, in which text stays text when a spreadsheet opens it."""
        Sheet([list(header), *([_text(cell) for cell in row] for row in rows)]).write(path)

    def __len__(self) -> int:
        return len(self._rows)

    def _filled_rows(self, grid: list[list[str]]) -> list[int]:
        """The header and the items' rows: no blank ones, and no titles above the header."""
        filled = {row: count for row, cells in enumerate(grid) if (count := sum(map(bool, cells)))}
        usual = Counter(filled.values()).most_common(1)[0][0] if filled else 0
        rows = list(filled)
        while (
            rows
            and filled[rows[0]] < usual
            and (filled[rows[0]] == 1 or 2 * filled[rows[0]] < usual)
        ):
            rows.pop(0)
        while (
            len(rows) > 2
            and filled[rows[0]] < filled[rows[1]]
            and not any(map(readings, grid[rows[1]]))
        ):
            rows.pop(0)  # a title of several cells: the row under it is fuller, and all words
        if len(rows) < 2:
            raise InputError("has no rows", "Write a header, then one row per item.", self.path)
        return rows

    def _check_header(self, grid: list[list[str]], header: int) -> None:
        names, place = grid[header], f"row {header + 1}"
        under_numbers = [name for i, name in enumerate(names) if readings(grid[self._rows[-1]][i])]
        if under_numbers and all(map(readings, under_numbers)):
            fix = "Add a first row that names the columns, with a word in each name."
            raise InputError("holds numbers where the header should be", fix, self.path, place)
        for name, count in Counter(filter(None, names)).items():
            if count > 1:
                raise InputError(f"two columns are named '{name}'", "Rename one.", self.path, place)
        last = max(index for index, name in enumerate(names) if name)
        long = [row for row in self._rows if any(grid[row][last + 1 :])]
        if long and len(self._sheet.grid[long[0]]) > len(self._sheet.grid[header]):
            fix = f"Put quotes round any cell that holds '{self._sheet.delimiter}'."
            raise InputError("has more cells than the header", fix, self.path, f"row {long[0] + 1}")

    def error(self, row: int, column: Column, cause: str, fix: str) -> InputError:
        """An error that names a cell as a spreadsheet shows it."""
        place = f"row {self._rows[row] + 1}, column '{column.name}'"
        return InputError(cause, fix, self.path, place)

    def numbers(self, column: Column) -> list[Number]:
        """Every cell of a column as a number, or an error that names the first that is not."""
        cells = [readings(text) for text in column.texts]
        for row, (text, cell) in enumerate(zip(column.texts, cells, strict=True)):
            if not cell:
                cause = f"'{text[:60]}' is not a number" if text else "the cell is empty"
                raise self.error(row, column, cause, "Write a plain number, such as 12 or 3.5.")
        mark = self._marks[column.index] = self._decimal_mark(column, cells)
        return [cell[mark] for cell in cells]

    def _decimal_mark(self, column: Column, cells: list[dict[str, Number]]) -> str:
        """The column's own cells decide, then the other columns, then the separator."""
        marks = {".", ","}
        for row, cell in enumerate(cells):
            if not marks & set(cell):
                cause = f"'{column.texts[row]}' has another decimal mark than the cells above it"
                raise self.error(row, column, cause, "Use one decimal mark throughout.")
            marks &= set(cell)
        if len(marks) == 1:
            return marks.pop()
        if len(self._file_marks) == 1:
            return next(iter(self._file_marks))
        unclear = [row for row, cell in enumerate(cells) if cell["."].value != cell[","].value]
        if unclear and self._sheet.delimiter != ",":
            cell, text = cells[unclear[0]], column.texts[unclear[0]]
            cause = f"'{text}' could be {spelled(cell['.'].value)} or {spelled(cell[','].value)}"
            fix = "Remove the thousands marks, or write one value with a fourth decimal."
            raise self.error(unclear[0], column, cause, fix)
        return "," if self._sheet.delimiter == ";" else "."

    @cached_property
    def _file_marks(self) -> set[str]:
        cells = (
            readings(text) for column in self.columns if column.numeric for text in column.texts
        )
        return {next(iter(cell)) for cell in cells if len(cell) == 1}

    def write(self, path: Path, edits: Mapping[tuple[int, int], str | float] | None = None) -> None:
        """Write a copy. `edits` gives new values by (row, `Column.index`)."""
        cells = {}
        for (row, index), value in (edits or {}).items():
            mark = self._marks.get(index, ".")
            text = value if isinstance(value, str) else spelled(value, mark)
            if not isinstance(value, str) and len({n.value for n in readings(text).values()}) > 1:
                text += "0"  # 1.234 would be ambiguous when it is read again
            cells[self._rows[row], index] = text
        self._sheet.edited(cells).write(path)
