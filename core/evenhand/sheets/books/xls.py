"""The values of an old Excel workbook. No library gives its formulas."""

import io
from pathlib import Path

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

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


def _check_sectors(data: bytes) -> None:
    """xlrd follows a small file's chain of sectors for ever, if damage has made it a ring."""
    file = CompDoc(data, logfile=io.StringIO())
    small = file.min_size_std_stream  # type: ignore[attr-defined]
    for entry in file.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < small:
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise CompDocError("its sectors form a ring")
                seen.add(sector)
                sector = file.SSAT[sector]


def read_xls(path: Path, data: bytes) -> list[Tab]:
    _check_sectors(data)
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
