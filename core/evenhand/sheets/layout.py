"""Which way round a grid lies, which row is its header, and which rows are items."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean, pstdev

from evenhand.errors import InputError
from evenhand.sheets import units, vocabulary
from evenhand.sheets.numbers import Exact, quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Place, Sheet, Unworked, check_size

Grid = list[list[str]]
WIDE = 8  # with fewer columns of numbers than this, their sizes are no evidence of the layout
_RULE = re.compile(r"[-=_:+*~. ]*")
_YEAR = re.compile(r"(1[89]|2[01])\d\d")


def tidy(text: str) -> str:
    if isinstance(text, Exact | Unworked):
        return text
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.replace("\ufeff", "").replace("\u200b", "").split())


def letters(column: int) -> str:
    """A column's name in a spreadsheet: A, B, ... Z, AA."""
    return (letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


def _known(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not vocabulary.MISSING.fullmatch(cell)]


def _numeric(cells: Iterable[str]) -> bool:
    known = _known(cells)
    return 2 * sum(bool(quantity(cell)) for cell in known) >= max(len(known), 1)


def _says_ways(label: str, cells: Sequence[str]) -> bool:
    """Whether every filled cell says which way wins."""
    expected = vocabulary.about_winning(label) and not _numeric(cells)
    said = (vocabulary.lower_wins(cell, expected) is not None for cell in _known(cells))
    return bool(_known(cells)) and all(said)


def _past_titles(grid: Grid, skipped: Sequence[int] = ()) -> list[int]:
    """The rows that hold something, without the titles above the header."""
    filled = {
        row: sum(map(bool, cells))
        for row, cells in enumerate(grid)
        if not all(map(_RULE.fullmatch, cells)) and row + 1 not in skipped
    }
    counts = Counter(filled.values())
    usual = max(counts, key=lambda count: counts[count] * count, default=0)
    rows, first = list(filled), 0
    while first < len(rows) and filled[rows[first]] < usual:
        count, under = filled[rows[first]], rows[first + 1 : first + 2]
        words = under and filled[under[0]] > count and not _numeric(grid[under[0]][1:])
        heads = words and len(rows) - first > 2 and not any(map(quantity, grid[under[0]]))
        corner = count == 1 and usual == 2 and not grid[rows[first]][0]
        if corner or not (count == 1 or 2 * count < usual or heads):
            break
        first += 1
    if len(rows) > first + 3:  # a title as wide as the header
        top, below, third = (grid[row] for row in rows[first : first + 3])
        apart = rows[first + 1] > rows[first] + 1 or top[0].startswith("# ")
        named = [any(map(vocabulary.NAME.fullmatch, cells)) for cells in (top, below)]
        label = next(filter(None, below))
        words = all(below[c] for c, cell in enumerate(third) if cell) and not any(
            map(quantity, below)
        )
        remark = vocabulary.REMARK.fullmatch(label) or _says_ways(label, below[1:])
        first += bool(
            words
            and not remark
            and not named[0]
            and (apart or named[1])
            and any(map(quantity, third))
        )
    return rows[first:]


def _spread(lines: Iterable[Sequence[str]]) -> float:
    """How far the numbers along each line differ in their order of size, on average."""
    sizes = (
        [
            math.log10(abs(next(iter(q.readings.values())).value) + 1)
            for q in map(quantity, line)
            if q
        ]
        for line in lines
    )
    return fmean([pstdev(line) for line in sizes if len(line) > 1] or [0])


def _mixture(lines: Iterable[Sequence[str]]) -> int:
    """How many cells are words in a line of numbers, or numbers in a line of words."""
    kinds = ([bool(quantity(cell)) for cell in _known(line)] for line in lines)
    return sum(min(sum(line), len(line) - sum(line)) for line in kinds)


def _lies_sideways(grid: Grid) -> tuple[bool, bool]:
    """Whether each column is an item, and whether that is sure."""
    rows = [grid[row] for row in _past_titles(grid)[:200]]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if len(rows) < 3 or len(columns) < 3:
        return False, True
    head, *rest = zip(*columns, strict=True)
    if any(_says_ways(row[0], row[1:]) for row in rest[:3]):
        return False, True
    across, down = [row[1:] for row in rest], [column[1:] for column in columns[1:]]
    height, width = len(across), sum(map(_numeric, down))
    if not width or all(map(_YEAR.fullmatch, head[1:])):
        return False, True
    by_row, by_column = _spread(across), _spread(down)
    for label, *cells in columns:
        named = (not label or vocabulary.about_winning(label)) and _says_ways("", cells)
        if _says_ways(label, cells) and (named or width > height or 2 * by_row < by_column):
            return True, True
    mixed_rows, mixed_columns = _mixture(across), _mixture(down)
    if width > height and 4 * mixed_rows < mixed_columns >= width - 1:
        return True, True
    if width > height and width >= WIDE and 2 * by_row < by_column:
        return True, True
    if mixed_columns < mixed_rows:
        return False, True
    if 2 * by_column < by_row:
        return False, width < max(WIDE, 2 * height)
    if vocabulary.CATEGORY.fullmatch(head[0]) and width >= height:
        return True, True
    if width > height and width >= WIDE:
        return width >= 3 * height, False
    if width >= 4 and 0 < 3 * by_row < by_column:
        return width > height and by_column > 0.5, False
    return False, True


class Layout:
    """`grid` is the sheet's, tidied, and turned if need be so that each item is a row."""

    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.sheet, self._options = sheet, options
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self.lower_wins: dict[int, bool] = {}
        self.units: dict[int, str] = {}
        width = max(map(len, sheet.grid), default=0)
        check_size(sheet.path, 0, 0, width * len(sheet.grid) // 4)
        self.grid = [[*map(tidy, row), *[""] * (width - len(row))] for row in sheet.grid]
        self.turned = options.layout == "columns"
        if not options.layout and not sheet.keyed:
            self.turned, sure = _lies_sideways(self.grid)
            if not sure:
                way, other = ("column", "rows") if self.turned else ("row", "columns")
                self.doubts.append(
                    f"Each {way} is read as an item. If it is the other way round, give"
                    f" {option('layout', other)}."
                )
        if self.turned:
            titles = 0 if sheet.keyed else min(_past_titles(self.grid), default=0)
            self.grid[:titles] = [[""] * width] * titles
            self.grid = [list(column) for column in zip(*self.grid, strict=True)]
            self.notes.append("Each column is an item.")
        self.header, self.rows = self._split()
        self._set_remarks_aside()
        if not self.rows:
            raise InputError("has no rows", "Write a header, then one row per item.", sheet.path)

    def place(self, row: int, column: int) -> Place:
        """Where a cell of `grid` is in the sheet."""
        return (column, row) if self.turned else (row, column)

    def row_name(self, row: int) -> str:
        return f"column {letters(row)}" if self.turned else self.sheet.row_name(row)

    def _split(self) -> tuple[int | None, list[int]]:
        given, skip = self._options.header, self._options.skip
        rows = [r for r, cells in enumerate(self.grid) if any(cells) and r + 1 not in skip]
        if self.sheet.keyed and given is None:
            return 0, rows[1:]
        if given:
            if given - 1 not in rows:
                raise InputError(
                    f"has no header in row {given}", "Correct read.header.", self.sheet.path
                )
            return given - 1, [row for row in rows if row >= given]
        titles, rows = rows, _past_titles(self.grid, skip)
        if rows and (titles := [row for row in titles if row < rows[0]]):
            self.notes.append(f"Titles, not read: down to {self.row_name(titles[-1])}.")
        if len(rows) < 2 or (given is None and self._heads(rows[0], rows[1:])):
            return next(iter(rows), None), rows[1:]
        if given is None and not self._options.columns:
            self.doubts.append(
                f"No header was found, so {self.row_name(rows[0])} is read as an item. If it is the"
                f" header, give {option('header', rows[0] + 1)}. To name the columns, give"
                f" {option('columns', 'A,B,C')}."
            )
        return None, rows

    def _heads(self, row: int, below: list[int]) -> bool:
        """Whether a row names the columns, rather than being like the rows below it."""
        columns = [[self.grid[r][c] for r in below[:200]] for c in range(len(self.grid[row]))]
        pairs = [(h, c) for h, c in zip(self.grid[row], columns, strict=True) if _numeric(c)]
        over = _known(head for head, _ in pairs)
        if not over or any(vocabulary.NAME.fullmatch(cell) for cell in self.grid[row]):
            return True
        for head, cells in pairs:
            own, others = quantity(head), [q for q in map(quantity, cells) if q]
            bare = own and own.unit and not any(q.unit for q in others)  # as in `100m`
            if head in over and (
                not own or (bare and units.key(own.unit) not in units.BEFORE_CHRIST)
            ):
                return True
        first = next(
            cell for cell, below in zip(self.grid[row], columns, strict=True) if any(below)
        )
        if not first or vocabulary.ITEM.fullmatch(first):
            return True
        years = all(map(_YEAR.fullmatch, over)) and all(a < b for a, b in pairwise(over))
        return years and not any(all(map(_YEAR.fullmatch, cells)) for _, cells in pairs)

    def _set_remarks_aside(self) -> None:
        """Keep only the items: no rules, units, ways of winning, headings or totals."""
        grid, rows = (
            self.grid,
            [r for r in self.rows if not all(map(_RULE.fullmatch, self.grid[r]))],
        )
        width = range(len(grid[0]) if rows else 0)
        numeric = [c for c in width if _numeric(grid[row][c] for row in rows[:200])]
        used = [c for c in width if 2 * sum(bool(grid[row][c]) for row in rows) > len(rows)]
        self.rows = []
        for row in rows:
            cells = grid[row]
            label = next((cells[c] for c in width if cells[c] and c not in numeric), "")
            figures = [cells[c] for c in numeric]
            if any(map(quantity, figures)):
                if vocabulary.TOTAL.fullmatch(label) and row in rows[-3:]:
                    self.doubts.append(f"Left out as totals: {self.row_name(row)}, '{label}'.")
                    continue
                if not vocabulary.about_winning(label) or not set(figures) <= {"1", "-1", "+1", ""}:
                    self.rows.append(row)
                    continue
            ways = {c: vocabulary.lower_wins(cells[c], expected=True) for c in numeric}
            said = {c: way for c, way in ways.items() if way is not None}
            said = {c: way for c, way in said.items() if cells[c] != "-" or "+" in figures}
            heads = [] if self.header is None else grid[self.header]
            if (
                heads
                and not self.rows
                and not said
                and all(figures)
                and not all(heads[c] for c in numeric)
            ):
                heads[:] = [under or over for under, over in zip(cells, heads, strict=True)]
                self.notes.append(f"The header goes on in {self.row_name(row)}.")
            elif cells == heads:
                self.notes.append(f"The header is repeated in {self.row_name(row)}.")
            elif (
                said
                and (_known(figures) or vocabulary.about_winning(label))
                and all(c in said for c in numeric if _known([cells[c]]))
            ):
                self.lower_wins = said | self.lower_wins
                self.notes.append(f"Which way wins is in {self.row_name(row)}.")
            elif (
                _known(figures)
                and not self.rows
                and (not label or vocabulary.REMARK.fullmatch(label))
            ):
                # Among units, `min` is minutes.
                self.lower_wins = {c: said[c] for c in said if len(cells[c]) > 3} | self.lower_wins
                self.units = {c: cells[c] for c in numeric if 0 < len(cells[c]) < 10} | self.units
                self.notes.append(f"Units or descriptions are in {self.row_name(row)}.")
            elif sum(map(bool, cells)) == 1 and len(used) > 2 and not self.sheet.keyed:
                text = next(filter(None, cells))[:40]
                self.doubts.append(
                    f"Left out as a heading or note: {self.row_name(row)}, '{text}'."
                )
            else:
                self.rows.append(row)
