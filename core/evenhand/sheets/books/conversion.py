"""An .ods or .xls workbook as .xlsx, so that one reader and one calculator serve all three."""

import io
from functools import lru_cache
from pathlib import Path

from openpyxl import Workbook
from openpyxl.utils.datetime import to_excel
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from evenhand.files import NOT_XML
from evenhand.sheets.books import xlsx_edits
from evenhand.sheets.books.ods import read_ods
from evenhand.sheets.books.package import OLD_OFFICE, check_package, refusing_damage
from evenhand.sheets.books.tab import Changes, Tab, Value
from evenhand.sheets.books.xls import read_xls


def _fill(sheet: Worksheet, tab: Tab) -> None:
    sheet.sheet_state = "visible" if tab.visible else "hidden"
    for place, value in tab.values.items():
        cell = sheet.cell(place[0] + 1, place[1] + 1)
        cell.value = NOT_XML.sub("", value) if isinstance(value, str) else value
        if form := tab.formats.get(place):
            cell.number_format = NOT_XML.sub("", form)
        if cell.data_type == "f":  # text that starts with =
            cell.data_type = "s"
    for (row, column), formula in tab.formulas.items():
        sheet.cell(row + 1, column + 1, formula)
    for rows, columns in tab.merged:  # `merge_cells` would make an object of each covered cell
        edges = columns.start + 1, rows.start + 1, columns.stop, rows.stop
        sheet.merged_cells.ranges.add(CellRange(None, *edges))
    for name, cells in tab.names.items():
        sheet.defined_names[name] = DefinedName(name, attr_text=cells)


def _result(value: Value) -> float | str:
    if isinstance(value, str | float | int):
        return value
    return float(to_excel(value))  # type: ignore[no-untyped-call]


@lru_cache(2)  # a copy opens its original again
def converted(path: Path, data: bytes) -> bytes:
    with refusing_damage(path):
        if data.startswith(OLD_OFFICE):
            tabs = read_xls(path, data)
        else:
            check_package(path, data)
            tabs = read_ods(path, data)
        book = Workbook()
        book.remove(book.worksheets[0])
        for tab in tabs:
            _fill(book.create_sheet(tab.title), tab)
        book.save(out := io.BytesIO())
        results = {
            f"xl/worksheets/sheet{number}.xml": Changes(
                results={at: _result(tab.values[at]) for at in tab.formulas.keys() & tab.values},
                stale=tab.stale,
            )
            for number, tab in enumerate(tabs, 1)
            if tab.formulas
        }
        return xlsx_edits.patched(out.getvalue(), results)
