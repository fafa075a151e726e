"""Changing and marking some cells of a workbook, in its own XML.

Saving through openpyxl would drop charts, pictures and the stored value of every formula.
"""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from defusedxml.minidom import parse
from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from evenhand.files import NOT_XML
from evenhand.sheets.numbers import spelled
from evenhand.sheets.package import set_aside
from evenhand.sheets.sheet import Place

MARK = "FFFFE066"  # the fill of a changed cell, as ARGB
_STYLES, _CHAIN = "xl/styles.xml", "xl/calcChain.xml"


def _children(parent: Any, name: str) -> list[Any]:
    return [node for node in parent.childNodes if getattr(node, "localName", None) == name]


def _add(parent: Any, name: str, text: str = "", **attributes: str) -> Any:
    document = parent.ownerDocument
    prefix = f"{parent.prefix}:" if parent.prefix else ""
    node = parent.appendChild(document.createElementNS(parent.namespaceURI, prefix + name))
    for key, value in attributes.items():
        node.setAttribute(key, value)
    if text:
        node.appendChild(document.createTextNode(text))
    return node


class _Marker:
    """Copies of the workbook's cell styles, with the fill that marks a change."""

    def __init__(self, xml: bytes) -> None:
        self.document = parse(io.BytesIO(xml))
        (fills,) = _children(self.document.documentElement, "fills")
        (self._styles,) = _children(self.document.documentElement, "cellXfs")
        self._fill = len(_children(fills, "fill"))
        _add(_add(_add(fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=MARK)
        fills.setAttribute("count", str(self._fill + 1))
        self._made: dict[int, int] = {}

    def marked(self, style: int) -> int:
        if style not in self._made:
            styles = _children(self._styles, "xf")
            copy = self._styles.appendChild(styles[style].cloneNode(True))
            copy.setAttribute("fillId", str(self._fill))
            copy.setAttribute("applyFill", "1")
            self._styles.setAttribute("count", str(len(styles) + 1))
            self._made[style] = len(styles)
        return self._made[style]


def _cells_of(sheet: Any) -> tuple[dict[int, Any], dict[Place, Any]]:
    """Rows and cells by place. Those that a file leaves unnumbered follow the one before."""
    rows, cells, row = {}, {}, -1
    for element in _children(_children(sheet.documentElement, "sheetData")[0], "row"):
        row, column = int(element.getAttribute("r") or row + 2) - 1, -1
        rows[row] = element
        for cell in _children(element, "c"):
            name = cell.getAttribute("r")
            column = coordinate_to_tuple(name)[1] - 1 if name else column + 1
            cell.setAttribute("r", f"{get_column_letter(column + 1)}{row + 1}")
            cells[row, column] = cell
    return rows, cells


def _unshare(formula: Any, cells: Mapping[Place, Any]) -> None:
    """Give their own formulas to the cells that borrow this one, which is about to go."""
    source = Translator(f"={formula.firstChild.data}", formula.parentNode.getAttribute("r"))
    group = formula.getAttribute("si")
    for cell in cells.values():
        for other in _children(cell, "f"):
            if other.getAttribute("si") == group and not other.firstChild:
                text = source.translate_formula(cell.getAttribute("r"))[1:]
                cell.replaceChild(_add(cell, "f", text), other)


def _digits(value: float) -> str:
    return spelled(float(f"{value:.15g}"))


def _fill_in(cell: Any, value: float | str) -> None:
    for child in list(cell.childNodes):
        cell.removeChild(child)
    if isinstance(value, str):
        cell.setAttribute("t", "inlineStr")
        _add(_add(cell, "is"), "t", NOT_XML.sub("", value))
    else:
        cell.setAttribute("t", "n")
        _add(cell, "v", _digits(value))


def _store_result(cell: Any, result: float | str) -> None:
    for child in list(cell.childNodes):
        if getattr(child, "localName", None) != "f":
            cell.removeChild(child)
    if isinstance(result, str):
        cell.setAttribute("t", "str")
    elif cell.getAttribute("t") != "b" or result not in (0, 1):
        cell.setAttribute("t", "n")
    _add(cell, "v", NOT_XML.sub("", result) if isinstance(result, str) else _digits(result))


def _set_result_aside(cell: Any) -> None:
    for stored in _children(cell, "v"):
        cell.replaceChild(cell.ownerDocument.createComment(set_aside(stored.toxml())), stored)


@dataclass
class Changes:
    """To one sheet."""

    edits: dict[Place, float | str] = field(default_factory=dict)
    results: dict[Place, float | str] = field(default_factory=dict)
    """The new values of formulas, which stay."""
    stale: set[Place] = field(default_factory=set)
    """The formulas that are left for a spreadsheet program to work out."""


def patched(data: bytes, part: str, changes: Changes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        infos = package.infolist()
        files = {info.filename: package.read(info) for info in infos}
    sheet = parse(io.BytesIO(files[part]))
    marker = _Marker(files[_STYLES]) if _STYLES in files and changes.edits else None
    rows, cells = _cells_of(sheet)
    for place, result in changes.results.items():
        _store_result(cells[place], result)
    for place in changes.stale & cells.keys():
        _set_result_aside(cells[place])
    for (row, column), value in changes.edits.items():
        if row not in rows:
            below = [number for number in rows if number > row]
            holder = _children(sheet.documentElement, "sheetData")[0]
            added = _add(holder, "row", r=str(row + 1))
            rows[row] = holder.insertBefore(added, rows[min(below)] if below else None)
        if (row, column) not in cells:
            later = [place for place in cells if place[0] == row and place[1] > column]
            cell = _add(rows[row], "c", r=f"{get_column_letter(column + 1)}{row + 1}")
            cells[row, column] = rows[row].insertBefore(cell, cells[min(later)] if later else None)
        cell = cells[row, column]
        for formula in _children(cell, "f"):
            if formula.getAttribute("t") == "shared" and formula.firstChild:
                _unshare(formula, cells)
        _fill_in(cell, value)
        if marker:
            cell.setAttribute("s", str(marker.marked(int(cell.getAttribute("s") or 0))))
    files[part] = sheet.toxml("UTF-8")
    if marker:
        files[_STYLES] = marker.document.toxml("UTF-8")
    # Excel takes a list of formulas that is out of date for damage, and rebuilds a missing one.
    if files.pop(_CHAIN, None):
        for name in {"[Content_Types].xml", "xl/_rels/workbook.xml.rels"} & files.keys():
            files[name] = re.sub(rb"<[^<>]*calcChain[^<>]*/>", b"", files[name])
    if book := files.get("xl/workbook.xml"):  # formulas may depend on the new values
        book = re.sub(rb'\sfullCalcOnLoad="\w+"', b"", book)
        files["xl/workbook.xml"] = re.sub(rb"<(\w+:)?calcPr\b", rb'\g<0> fullCalcOnLoad="1"', book)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        for info in infos:
            if info.filename in files:
                package.writestr(info, files.pop(info.filename))
    return out.getvalue()
