"""A delimited text file as a grid of cells, which can be written back in the same form."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from evenhand.errors import InputError
from evenhand.files import read_text, write_bytes

MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,' \xa0]*(?:[eE][+-]?\d+)?%?")


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


@dataclass(frozen=True)
class Sheet:
    grid: list[list[str]]
    path: Path | None = None
    delimiter: str = ","
    encoding: str = "utf-8"
    newline: str = "\n"
    preamble: str = ""
    """A `sep=;` line, as Excel understands it."""

    @classmethod
    def read(cls, path: Path) -> Self:
        text, encoding = read_text(path)
        ending = re.search(r"\r\n|\r|\n", text)
        preamble, delimiter = "", ""
        if declared := re.match(r'"?sep=(.)"?(?:\r\n|\r|\n)', text, re.IGNORECASE):
            preamble, delimiter, text = declared[0], declared[1], text[declared.end() :]
        delimiter = delimiter or _delimiter(text[:65_536])
        grid: list[list[str]] = []
        try:
            for row in _reader(text, delimiter, strict=True):
                grid.append([unguarded(cell) for cell in row])
                if len(grid) > MAX_ROWS or len(row) > MAX_COLUMNS:
                    cause = f"is over the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
                    raise InputError(cause, "Remove what is not needed.", path)
        except csv.Error as error:
            fix = 'Close each quote, and write a quote inside a quoted cell twice ("").'
            raise InputError(
                f"cannot be split: {error}", fix, path, f"row {len(grid) + 1}"
            ) from None
        return cls(grid, path, delimiter, encoding, ending[0] if ending else "\n", preamble)

    def edited(self, cells: dict[tuple[int, int], str]) -> Self:
        grid = [list(row) for row in self.grid]
        for (row, column), text in cells.items():
            grid[row] += [""] * (column + 1 - len(grid[row]))
            grid[row][column] = text
        return replace(self, grid=grid)

    def write(self, path: Path) -> None:
        text = io.StringIO(newline="")
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline)
        writer.writerows([guarded(cell) for cell in row] for row in self.grid)
        write_bytes(path, (self.preamble + text.getvalue()).encode(self.encoding))


def _reader(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    if strict:  # spaces after a closing quote are harmless, and strict reading refuses them
        lines = io.StringIO(
            re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', text), newline=""
        )
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimiter(sample: str) -> str:
    """The one that gives most rows the same number of cells. `csv.Sniffer` trips on titles."""

    def regularity(delimiter: str) -> tuple[float, int]:
        try:
            widths = [len(row) for row in _reader(sample, delimiter) if any(row)]
        except csv.Error:
            return 0, 0
        split = Counter(width for width in widths if width > 1)
        width, rows = split.most_common(1)[0] if split else (0, 0)
        return rows / max(len(widths), 1), width

    scores = {delimiter: regularity(delimiter)[0] for delimiter in "\t;|,"}
    best = max(scores, key=scores.__getitem__)  # a comma loses ties: it may be a decimal mark
    return " " if scores[best] < 0.5 and regularity(" ")[0] > 0.8 else best if scores[best] else ","
