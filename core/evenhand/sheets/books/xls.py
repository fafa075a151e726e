"""The values of an old Excel workbook. No library gives its formulas."""

import io
from pathlib import Path

import xlrd

from evenhand.sheets.books.tab import Tab, Value
from evenhand.sheets.sheet import Merge, check_size


def _value(kind: int, stored: str | float, in_1904: bool) -> Value:
    if kind == xlrd.XL_CELL_BOOLEAN:
        return bool(stored)
    if kind == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[int(stored)])
    if kind == xlrd.XL_CELL_DATE and in_1904 and float(stored) > 365:  # a date, and no duration
        return xlrd.xldate_as_datetime(float(stored), 1)
    return stored


def read_xls(path: Path, data: bytes) -> list[Tab]:
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    tabs, cells = [], 0
    for sheet in book:
        tab = Tab(sheet.name, not sheet.visibility)
        tab.merged = [Merge(range(a, b), range(c, d)) for a, b, c, d in sheet.merged_cells]
        for row in range(sheet.nrows):
            for column, (kind, stored) in enumerate(
                zip(sheet.row_types(row), sheet.row_values(row), strict=True)
            ):
                if stored != "":
                    style = book.xf_list[sheet.cell_xf_index(row, column)]
                    tab.values[row, column] = _value(kind, stored, bool(book.datemode))
                    if form := book.format_map.get(style.format_key):
                        tab.formats[row, column] = form.format_str or "General"
            check_size(path, 0, 0, cells + len(tab.values))
        cells += len(tab.values)
        tabs.append(tab)
        book.unload_sheet(sheet.number)
    return tabs
