"""A file as a grid of text, whatever its type, and the limits on its size."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evenhand.errors import InputError

MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
MAX_CELLS = 250_000
Place = tuple[int, int]
"""Row and column, from 0."""
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,' \xa0]*(?:[eE][+-]?\d+)?%?")


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def check_size(path: Path, rows: int, columns: int, cells: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        raise InputError(f"is over the limit of {limit}", "Remove what is not needed.", path)


class Merge(NamedTuple):
    """Cells that are shown as one, with the value of the first."""

    rows: range
    columns: range

    @property
    def corner(self) -> Place:
        return self.rows.start, self.columns.start


class Unworked(str):
    """A formula for which the file stores no value."""


@dataclass
class Sheet:
    path: Path
    grid: list[list[str]]
    suffix: str
    form: str
    """How the file was read, in words."""
    decimal: str = ""
    """The mark that the type of file implies, where the numbers themselves leave it open."""
    keyed: bool = False
    """Whether its first row is sure to name the columns."""
    doubts: list[str] = field(default_factory=list)
    lower_wins: dict[str, bool] = field(default_factory=dict)
    """What the file says outside the grid, by column; and likewise `units` and `labels`."""
    units: dict[str, str] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    formulas: set[Place] = field(default_factory=set)
    merged: list[Merge] = field(default_factory=list)
    data: bytes = b""
    """The file itself."""

    @property
    def drops_rows(self) -> bool:
        """Whether `without` can be called."""
        return False

    def without(self, rows: Collection[int]) -> bytes:
        """The file again, with these rows left out."""
        raise NotImplementedError

    def row_name(self, row: int) -> str:
        return f"row {row + 1}"

    def edited(self, cells: Mapping[Place, str]) -> bytes:
        """The file again, with new text in some cells. `Exact` text is stored as a number."""
        raise NotImplementedError
