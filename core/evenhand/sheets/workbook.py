"""Excel workbooks, read for the values that they store."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, unknown
from evenhand.sheets.numbers import Exact, quantity, spelled
from evenhand.sheets.options import Options, option
from evenhand.sheets.package import OLD_OFFICE, RESAVE, filled_cells, has_old_values, opened
from evenhand.sheets.sheet import Place, Sheet, Unworked, check_size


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


def _stored(path: Path, sheet: Any) -> dict[Place, str]:
    return {place: _text(cell) for place, cell in filled_cells(path, sheet)}


def read_grids(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    with opened(path, data) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _grid(path, _stored(path, sheet)) for sheet in shown}


def edited_grids(path: Path, data: bytes, edits: Mapping[str, Mapping[Place, str]]) -> bytes:
    from evenhand.sheets.workbook_copy import copied  # it loads openpyxl, which is slow

    return copied(path, data, edits)


@dataclass
class Workbook(Sheet):
    title: str = ""

    def row_name(self, row: int) -> str:
        return f"sheet '{self.title}', row {row + 1}"

    def edited(self, cells: Mapping[Place, str]) -> bytes:
        return edited_grids(self.path, self.data, {self.title: cells}) if cells else self.data


def _holds_table(texts: Mapping[Place, str]) -> bool:
    numbers = {row for (row, _), text in texts.items() if quantity(text)}
    return len(numbers) > 1 and len(texts) > 5


def read_workbook(path: Path, data: bytes, options: Options) -> Workbook:
    if data.startswith(OLD_OFFICE):
        raise InputError("is an old .xls workbook, or has a password", RESAVE, path)
    with opened(path, data) as book:
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        shown = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
        if options.sheet and options.sheet not in sheets:
            raise unknown("sheet", options.sheet, sheets)
        tried = {}
        for title in [options.sheet] if options.sheet else shown or list(sheets):
            tried[title] = _stored(path, sheets[title])
            if _holds_table(tried[title]):
                break
        else:
            title = max(tried, key=lambda title: len(tried[title]))
        texts, part = tried[title], sheets[title]._worksheet_path
    with opened(path, data, values=False) as book:
        formulas = {at: _text(c) for at, c in filled_cells(path, book[title]) if c.data_type == "f"}
    texts = {at: Unworked(text) for at, text in formulas.items()} | texts
    suffix = path.suffix if path.suffix.lower() in (".xlsx", ".xlsm") else ".xlsx"
    sheet = Workbook(path, _grid(path, texts), suffix, f"the sheet '{title}' of a workbook")
    sheet.data, sheet.title, sheet.formulas = data, title, set(formulas)
    if has_old_values(data, part):
        sheet.doubts.append(
            "Some formulas are read with their values from before this copy was edited. To bring"
            " them up to date, open it in a spreadsheet program and save it."
        )
    others = [name for name in shown if name != title and tried.get(name, True)]
    if others and not options.sheet:
        sheet.doubts.append(
            f"The sheet '{title}' was read, and not {', '.join(map(repr, others[:8]))}. For"
            f" another, give {option('sheet', others[0])}."
        )
    return sheet
