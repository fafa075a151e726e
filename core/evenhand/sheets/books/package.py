"""Opening a workbook's package of XML files, within limits."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.sheets.sheet import MAX_CELLS, Merge, Place, check_size

MAX_UNPACKED = 30_000_000
MAX_PARTS = 5_000
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
RESAVE = "Open it in your spreadsheet program, and save it as .xlsx or CSV with no password."
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^<>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_SET_ASIDE = re.compile(rb"<!--evenhand: (<[^-]*>)-->")


def set_aside(xml: str) -> str:
    """The text of a comment that keeps a formula's old value where only Evenhand reads it.

    LibreOffice shows a stored value however stale, and works a formula out only if it has none.
    """
    return f"evenhand: {xml.replace('-', '&#45;')}"


def has_old_values(data: bytes, part: str) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return bool(_SET_ASIDE.search(package.read(part)))


def _with_old_values(data: bytes) -> io.BytesIO:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = {name: package.read(name) for name in package.namelist() if name.endswith(".xml")}
        if not any(map(_SET_ASIDE.search, parts.values())):
            return io.BytesIO(data)
        with zipfile.ZipFile(out := io.BytesIO(), "w") as restored:
            for name in package.namelist():
                xml = parts.get(name)
                restored.writestr(name, _SET_ASIDE.sub(rb"\1", xml) if xml else package.read(name))
    return out


def check_package(path: Path, data: bytes) -> None:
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
                    raise InputError("declares XML entities, which are not read", RESAVE, path)
                check_size(path, 0, 0, xml.count(b"</c>"))


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of features that only saving would lose
            yield
    except InputError:
        raise
    except Exception as error:  # libraries raise whatever a damaged part leads to
        cause = "is not an .xlsx workbook, nor .ods or .xls; or it is damaged, or has a password"
        raise InputError(cause, RESAVE, path) from error


def suffix_of(path: Path, data: bytes) -> str:
    """The type of a workbook, by its content."""
    if data.startswith(OLD_OFFICE):
        return ".xls"
    with refusing_damage(path), zipfile.ZipFile(io.BytesIO(data)) as package:
        return ".ods" if "content.xml" in package.namelist() else ".xlsx"


@contextmanager
def opened(path: Path, data: bytes, values: bool = True) -> Iterator[Any]:
    import openpyxl

    with refusing_damage(path):
        check_package(path, data)
        yield openpyxl.load_workbook(
            _with_old_values(data), read_only=True, data_only=values, keep_links=False
        )


def merge_of(cells: str) -> Merge:
    from openpyxl.worksheet.cell_range import CellRange

    area = CellRange(cells)
    return Merge(range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col))


def merges(data: bytes, part: str) -> list[Merge]:
    """openpyxl gives them only if it loads every cell, the empty ones too."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return [merge_of(cells.decode()) for cells in _MERGE.findall(package.read(part))]


def filled_cells(path: Path, sheet: Any) -> Iterator[tuple[Place, Any]]:
    sheet.reset_dimensions()  # those that a file declares may be wrong, or vast
    visited = 0
    for row, cells in enumerate(sheet.iter_rows()):
        visited += len(cells) + 1
        check_size(path, 0, 0, MAX_CELLS * visited // 5_000_000)  # formatted, empty cells
        for column, cell in enumerate(cells):
            if cell.value is not None or cell.data_type != "n":
                yield (row, column), cell
