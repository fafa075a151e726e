"""Workbooks, read for the values that they store."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.errors import unknown
from evenhand.sheets import vocabulary
from evenhand.sheets.books.package import filled_cells, has_old_values, merges, opened, suffix_of
from evenhand.sheets.numbers import Exact, quantity, spelled
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Merge, Place, Sheet, Unworked, check_size

if TYPE_CHECKING:
    from openpyxl import Workbook as Book

SAMPLE = 5000  # cells that show whether a sheet holds a table
XLS_COPY = (
    "An .xls file is read for its values only. Its copies are .xlsx, with each sheet's values but"
    " no formulas or styling, and a search may edit what a formula gave. To keep those, save it as"
    " .xlsx first."
)


def _as_xlsx(path: Path, data: bytes) -> bytes:
    if suffix_of(path, data) == ".xlsx":
        return data
    from evenhand.sheets.books.conversion import converted  # it loads openpyxl, which is slow

    return converted(path, data)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        form = re.sub(r'"[^"]*"|\\.|\[[^]]*]', "", cell.number_format or "").partition(";")[0]
        percent = "%" * ("%" in form)
        text = Exact(spelled(float(f"{value * (100 if percent else 1):.15g}")) + percent)
        if isinstance(value, float) and len(text) > 10 and re.fullmatch(r"[^Ee/]*0[^Ee/]*", form):
            text.shown = len(re.findall("[0#]", form.partition(".")[2]))
        return text
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, time | timedelta):
        return re.sub(r"(\.\d*?)0+$", r"\1", str(value))
    return "" if value is None else str(getattr(value, "text", value))


def _grid(path: Path, texts: Mapping[Place, str]) -> list[list[str]]:
    filled = [place for place, text in texts.items() if text]
    rows, columns = (max((place[axis] + 1 for place in filled), default=0) for axis in (0, 1))
    check_size(path, rows, columns, rows * columns)
    return [[texts.get((row, column), "") for column in range(columns)] for row in range(rows)]


def _stored(path: Path, sheet: Any, most: int | None = None) -> dict[Place, str]:
    return {place: _text(cell) for place, cell in islice(filled_cells(path, sheet), most)}


def read_grids(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    with opened(path, _as_xlsx(path, data)) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _grid(path, _stored(path, sheet)) for sheet in shown}


def edited_grids(path: Path, data: bytes, edits: Mapping[str, Mapping[Place, str]]) -> bytes:
    from evenhand.sheets.workbook_copy import copied  # it loads openpyxl, which is slow

    return copied(path, data, _as_xlsx(path, data), edits)


@dataclass
class Workbook(Sheet):
    xlsx: bytes = b""
    title: str = ""

    def row_name(self, row: int) -> str:
        return f"sheet '{self.title}', row {row + 1}"

    def _across_merges(self, edits: Mapping[Place, str]) -> dict[Place, str]:
        """Merged cells that still agree stay merged. The others each get their own value."""
        cells = dict(edits)
        for merge in self.merged:
            places, (top, left) = list(product(*merge)), merge.corner
            if not cells.keys().isdisjoint(places):
                new = {place: cells.pop(place, self.grid[top][left]) for place in places}
                cells |= new if len(set(new.values())) > 1 else {merge.corner: new[merge.corner]}
        return cells

    def edited(self, cells: Mapping[Place, str]) -> bytes:
        if not cells:
            return self.data if self.suffix.lower() == ".ods" else self.xlsx
        return edited_grids(self.path, self.data, {self.title: self._across_merges(cells)})


def _holds_table(texts: Mapping[Place, str]) -> bool:
    numbers = {row for (row, _), text in texts.items() if quantity(text)}
    return len(numbers) > 1 and len(texts) > 5


def _sums_up(texts: Mapping[Place, str]) -> bool:
    """Whether a sheet is a pivot table, whose rows are groups of another's."""
    return any(vocabulary.PIVOT.fullmatch(text) for (row, _), text in texts.items() if row < 6)


def _within(path: Path, merged: list[Merge], grid: list[list[str]]) -> list[Merge]:
    found = [
        Merge(rows[: len(grid) - rows.start], columns[: len(grid[0]) - columns.start])
        for rows, columns in merged
        if rows.start < len(grid) and columns.start < len(grid[0])
    ]
    check_size(path, 0, 0, sum(len(rows) * len(columns) for rows, columns in found))
    return found


def _chosen(path: Path, book: "Book", options: Options) -> tuple[str, dict[Place, str], list[str]]:
    """The sheet to read, its cells, and the other visible sheets that hold a table."""
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if wanted := options.sheet:
        if wanted not in sheets:
            raise unknown("sheet", wanted, sheets)
        return wanted, _stored(path, sheets[wanted]), []
    shown = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
    shown = [title for title in shown if title.strip().capitalize() not in options.beside] or shown
    tops = {title: _stored(path, sheets[title], SAMPLE) for title in shown or sheets}
    tables = [title for title in tops if _holds_table(tops[title])]
    tables.sort(key=lambda title: _sums_up(tops[title]))
    title = tables[0] if tables else max(tops, key=lambda title: len(tops[title]))
    return title, _stored(path, sheets[title]), tables[1:]


def read_workbook(path: Path, data: bytes, options: Options) -> Workbook:
    kind, xlsx = suffix_of(path, data), _as_xlsx(path, data)
    with opened(path, xlsx) as book:
        title, texts, others = _chosen(path, book, options)
        part = book[title]._worksheet_path
        merged = merges(xlsx, part)
    with opened(path, xlsx, values=False) as book:
        formulas = {at: _text(c) for at, c in filled_cells(path, book[title]) if c.data_type == "f"}
    grid = _grid(path, {at: Unworked(text) for at, text in formulas.items()} | texts)
    suffix = ".xlsx" if kind == ".xls" else kind
    if path.suffix.lower() in (suffix, ".xlsm" if kind == ".xlsx" else suffix):
        suffix = path.suffix
    sheet = Workbook(path, grid, suffix, f"the sheet '{title}' of a workbook")
    sheet.data, sheet.xlsx, sheet.title, sheet.formulas = data, xlsx, title, set(formulas)
    sheet.merged = _within(path, merged, grid)
    if kind == ".xls":
        sheet.doubts.append(XLS_COPY)
    if has_old_values(xlsx, part):
        sheet.doubts.append(
            "Some formulas are read with their values from before this copy was edited. To bring"
            " them up to date, open it in a spreadsheet program and save it."
        )
    if others:
        sheet.doubts.append(
            f"The sheet '{title}' was read, and not {', '.join(map(repr, others[:8]))}. For"
            f" another, give {option('sheet', others[0])}."
        )
    return sheet
