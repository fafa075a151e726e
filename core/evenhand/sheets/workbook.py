"""Excel workbooks, opened within limits and read for the values that they store."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, unknown
from evenhand.sheets.numbers import Exact, quantity, spelled
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import MAX_CELLS, Place, Sheet, Unworked, check_size

MAX_UNPACKED = 30_000_000
MAX_PARTS = 5_000
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_RESAVE = "Open it in your spreadsheet program, and save it as .xlsx or CSV with no password."


def _check_package(path: Path, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = package.infolist()
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED:
            cause = (
                f"unpacks to over the limit of {MAX_UNPACKED // 10**6} MB and {MAX_PARTS:,} parts"
            )
            raise InputError(cause, "Copy the sheet that you need into a new workbook.", path)
        for part in parts:
            if part.filename.endswith((".xml", ".rels")):
                xml = package.read(part).replace(b"\0", b"")
                if b"<!DOCTYPE" in xml:
                    raise InputError("declares XML entities, which are not read", _RESAVE, path)
                check_size(path, 0, 0, xml.count(b"</c>"))


@contextmanager
def _opened(path: Path, data: bytes, values: bool = True) -> Iterator[Any]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # of features that only saving would lose
            _check_package(path, data)
            yield openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=values, keep_links=False
            )
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever a damaged part leads to
        raise InputError("is not an .xlsx workbook, or is damaged", _RESAVE, path) from error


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


def _cells(path: Path, sheet: Any) -> Iterator[tuple[Place, Any]]:
    sheet.reset_dimensions()  # those that a file declares may be wrong, or vast
    visited = 0
    for row, cells in enumerate(sheet.iter_rows()):
        visited += len(cells) + 1
        check_size(path, 0, 0, MAX_CELLS * visited // 5_000_000)  # formatted, empty cells
        for column, cell in enumerate(cells):
            if cell.value is not None or cell.data_type != "n":
                yield (row, column), cell


def _grid(path: Path, texts: Mapping[Place, str]) -> list[list[str]]:
    filled = [place for place, text in texts.items() if text]
    rows, columns = (max((place[axis] + 1 for place in filled), default=0) for axis in (0, 1))
    check_size(path, rows, columns, rows * columns)
    return [[texts.get((row, column), "") for column in range(columns)] for row in range(rows)]


def _stored(path: Path, sheet: Any) -> dict[Place, str]:
    return {place: _text(cell) for place, cell in _cells(path, sheet)}


def read_grids(path: Path, data: bytes) -> dict[str, list[list[str]]]:
    with _opened(path, data) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _grid(path, _stored(path, sheet)) for sheet in shown}


def edited_grids(path: Path, data: bytes, edits: Mapping[str, Mapping[Place, str]]) -> bytes:
    from evenhand.sheets.workbook_edits import patched

    with _opened(path, data) as book:
        parts = {title: book[title]._worksheet_path for title in edits}
    for title, cells in edits.items():
        data = patched(data, parts[title], cells)
    return data


@dataclass
class Workbook(Sheet):
    data: bytes = b""
    title: str = ""
    part: str = ""
    """The sheet's file within the package."""

    def row_name(self, row: int) -> str:
        return f"sheet '{self.title}', row {row + 1}"

    def edited(self, cells: Mapping[Place, str]) -> bytes:
        from evenhand.sheets.workbook_edits import patched

        return patched(self.data, self.part, cells) if cells else self.data


def _holds_table(texts: Mapping[Place, str]) -> bool:
    numbers = {row for (row, _), text in texts.items() if quantity(text)}
    return len(numbers) > 1 and len(texts) > 5


def read_workbook(path: Path, data: bytes, options: Options) -> Workbook:
    if data.startswith(OLD_OFFICE):
        raise InputError("is an old .xls workbook, or has a password", _RESAVE, path)
    with _opened(path, data) as book:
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
    with _opened(path, data, values=False) as book:
        formulas = {at: _text(c) for at, c in _cells(path, book[title]) if c.data_type == "f"}
    texts = {at: Unworked(text) for at, text in formulas.items()} | texts
    suffix = path.suffix if path.suffix.lower() in (".xlsx", ".xlsm") else ".xlsx"
    sheet = Workbook(path, _grid(path, texts), suffix, f"the sheet '{title}' of a workbook")
    sheet.data, sheet.title, sheet.part, sheet.formulas = data, title, part, set(formulas)
    others = [name for name in shown if name != title and tried.get(name, True)]
    if others and not options.sheet:
        sheet.doubts.append(
            f"The sheet '{title}' was read, and not {', '.join(map(repr, others[:8]))}. For"
            f" another, give {option('sheet', others[0])}."
        )
    return sheet
