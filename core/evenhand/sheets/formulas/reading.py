"""The formulas and stored values of every sheet of a workbook."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from defusedxml.ElementTree import fromstring
from openpyxl.packaging.relationship import get_dependents, get_rels_path

from evenhand.sheets.books.package import filled_cells, opened
from evenhand.sheets.formulas.calculator import Calculator, Stored
from evenhand.sheets.formulas.references import NamedTable, References, area_of
from evenhand.sheets.formulas.syntax import parsed
from evenhand.sheets.formulas.tree import Address, Formula
from evenhand.sheets.sheet import check_size


def holds_formulas(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = (name for name in package.namelist() if name.endswith(".xml"))
        return any(re.search(rb"<(\w+:)?f[\s>]", package.read(name)) for name in parts)


def _tables(package: zipfile.ZipFile, sheet: Any) -> Iterator[tuple[str, NamedTable]]:
    links = get_rels_path(sheet._worksheet_path)  # type: ignore[no-untyped-call]
    if links not in package.namelist():
        return
    for link in get_dependents(package, links):
        if not link.Type.endswith("/table"):
            continue
        table = fromstring(package.read(link.target))
        if whole := area_of(sheet.title, table.get("ref", "")):
            top = whole.top + int(table.get("headerRowCount", 1))
            bottom = whole.bottom - int(table.get("totalsRowCount", 0))
            headings = [c.get("name", "").lower() for c in table.findall(".//{*}tableColumn")]
            body = whole._replace(top=top, bottom=bottom)
            yield table.get("displayName", "").lower(), NamedTable(body, headings)


def _references(book: Any, data: bytes) -> References:
    scopes = {"": book} | {sheet.title.lower(): sheet for sheet in book.worksheets}
    names = {
        (scope, name.lower()): defined.value
        for scope, holder in scopes.items()
        for name, defined in holder.defined_names.items()
    }
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        tables = dict(pair for sheet in book.worksheets for pair in _tables(package, sheet))
    return References(book.sheetnames, names, tables)


def _cells(path: Path, book: Any) -> Iterator[tuple[Address, Any]]:
    for sheet in book.worksheets:
        for place, cell in filled_cells(path, sheet):
            yield (sheet.title, *place), cell


def _stored(cell: Any) -> Stored:
    if cell.data_type == "e":
        return float("nan")
    if cell.value is None:
        return "" if cell.data_type == "str" else None
    if isinstance(cell.value, bool):
        return cell.value
    return float(cell.value) if isinstance(cell.value, int | float) else str(cell.value)


def read_formulas(path: Path, data: bytes, editable: Iterable[Address]) -> Calculator:
    with opened(path, data) as book:
        book._date_formats = set()  # formulas see a time or a date as its number
        stored = {address: _stored(cell) for address, cell in _cells(path, book)}
    with opened(path, data, values=False) as book:
        references = _references(book, data)
        written = {at: cell.value for at, cell in _cells(path, book) if cell.data_type == "f"}
    formulas = {}
    for address, text in written.items():
        resolve = partial(references.resolve, address)
        if isinstance(text, str):
            formulas[address] = parsed(text, resolve)
        elif area := area_of(address[0], text.ref):  # one array formula fills all of these cells
            areas = parsed(text.text, resolve).areas if hasattr(text, "text") else None
            rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
            check_size(path, 0, 0, len(rows) * len(columns))
            formulas |= dict.fromkeys(product([area.sheet], rows, columns), Formula(None, areas))
    return Calculator(dict.fromkeys(editable) | stored, formulas)
