"""Changing and marking some cells of a workbook, in its own XML.

Saving through openpyxl would drop charts, pictures and the stored value of every formula.
"""

import io
import re
import zipfile
from collections.abc import Collection, Mapping
from xml.dom.minidom import Element

from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from evenhand.files import NOT_XML
from evenhand.sheets.books.dom import MARK, add, children, clone, digits, document_of, root_of
from evenhand.sheets.books.package import merge_of, set_aside
from evenhand.sheets.books.tab import Changes
from evenhand.sheets.sheet import Place

_STYLES, _CHAIN = "xl/styles.xml", "xl/calcChain.xml"


class _Marker:
    """Copies of the workbook's cell styles, with the fill that marks a change."""

    def __init__(self, xml: bytes) -> None:
        self.root = root_of(xml)
        (fills,) = children(self.root, "fills")
        (self._styles,) = children(self.root, "cellXfs")
        self._fill = len(children(fills, "fill"))
        add(add(add(fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=f"FF{MARK}")
        fills.setAttribute("count", str(self._fill + 1))
        self._made: dict[int, int] = {}

    def marked(self, style: int) -> int:
        if style not in self._made:
            styles = children(self._styles, "xf")
            copy = self._styles.appendChild(clone(styles[style]))
            copy.setAttribute("fillId", str(self._fill))
            copy.setAttribute("applyFill", "1")
            self._styles.setAttribute("count", str(len(styles) + 1))
            self._made[style] = len(styles)
        return self._made[style]


def _cells_of(sheet: Element) -> tuple[dict[int, Element], dict[Place, Element]]:
    """Rows and cells by place. Those that a file leaves unnumbered follow the one before."""
    rows, cells, row = {}, {}, -1
    for element in children(children(sheet, "sheetData")[0], "row"):
        row, column = int(element.getAttribute("r") or row + 2) - 1, -1
        rows[row] = element
        for cell in children(element, "c"):
            name = cell.getAttribute("r")
            column = coordinate_to_tuple(name)[1] - 1 if name else column + 1
            cell.setAttribute("r", f"{get_column_letter(column + 1)}{row + 1}")
            cells[row, column] = cell
    return rows, cells


def _unshare(formula: Element, owner: Element, cells: Mapping[Place, Element]) -> None:
    """Give their own formulas to the cells that borrow this one, which is about to go."""
    text = "".join(node.nodeValue or "" for node in formula.childNodes)
    source = Translator(f"={text}", owner.getAttribute("r"))
    group = formula.getAttribute("si")
    for cell in cells.values():
        for other in children(cell, "f"):
            if other.getAttribute("si") == group and not other.firstChild:
                text = source.translate_formula(cell.getAttribute("r"))[1:]
                cell.replaceChild(add(cell, "f", text), other)


def _fill_in(cell: Element, value: float | str) -> None:
    for child in list(cell.childNodes):
        cell.removeChild(child)
    if isinstance(value, str):
        cell.setAttribute("t", "inlineStr")
        add(add(cell, "is"), "t", NOT_XML.sub("", value))
    else:
        cell.setAttribute("t", "n")
        add(cell, "v", digits(value))


def _store_result(cell: Element, result: float | str) -> None:
    for child in list(cell.childNodes):
        if getattr(child, "localName", None) != "f":
            cell.removeChild(child)
    if isinstance(result, str):
        cell.setAttribute("t", "str")
    elif isinstance(result, bool):
        cell.setAttribute("t", "b")
    elif cell.getAttribute("t") != "b" or result not in (0, 1):
        cell.setAttribute("t", "n")
    add(cell, "v", NOT_XML.sub("", result) if isinstance(result, str) else digits(result))


def _set_result_aside(cell: Element) -> None:
    for stored in children(cell, "v"):
        cell.replaceChild(document_of(cell).createComment(set_aside(stored.toxml())), stored)


def _unmerge(sheet: Element, cells: Mapping[Place, Element], edits: Collection[Place]) -> None:
    """A covered cell that is edited comes out, in the style of the one that covered it."""
    for holder in children(sheet, "mergeCells"):
        for element in children(holder, "mergeCell"):
            merge = merge_of(element.getAttribute("ref"))
            inside = [at for at in edits if at[0] in merge.rows and at[1] in merge.columns]
            if set(inside) - {merge.corner}:
                holder.removeChild(element)
                for place in inside if merge.corner in cells else ():
                    cells[place].setAttribute("s", cells[merge.corner].getAttribute("s") or "0")
        holder.setAttribute("count", str(left := len(children(holder, "mergeCell"))))
        if not left:
            sheet.removeChild(holder)


def _add_cell(
    sheet: Element, rows: dict[int, Element], cells: dict[Place, Element], at: Place
) -> None:
    row, column = at
    if row not in rows:
        below = [number for number in rows if number > row]
        holder = children(sheet, "sheetData")[0]
        added = add(holder, "row", r=str(row + 1))
        rows[row] = holder.insertBefore(added, rows[min(below)] if below else None)
    later = [place for place in cells if place[0] == row and place[1] > column]
    cell = add(rows[row], "c", r=f"{get_column_letter(column + 1)}{row + 1}")
    cells[at] = rows[row].insertBefore(cell, cells[min(later)] if later else None)


def _change(sheet: Element, changes: Changes, marker: _Marker | None) -> None:
    rows, cells = _cells_of(sheet)
    for place, result in changes.results.items():
        _store_result(cells[place], result)
    for place in changes.stale & cells.keys():
        _set_result_aside(cells[place])
    for place in sorted(changes.edits.keys() - cells.keys()):
        _add_cell(sheet, rows, cells, place)
    _unmerge(sheet, cells, changes.edits)
    for place, value in changes.edits.items():
        cell = cells[place]
        for formula in children(cell, "f"):
            if formula.getAttribute("t") == "shared" and formula.firstChild:
                _unshare(formula, cell, cells)
        _fill_in(cell, value)
        if marker:
            cell.setAttribute("s", str(marker.marked(int(cell.getAttribute("s") or 0))))


def patched(data: bytes, changes: Mapping[str, Changes]) -> bytes:
    """`changes` are by the sheet's part of the package."""
    if not changes:
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        infos = package.infolist()
        files = {info.filename: package.read(info) for info in infos}
    edited = any(changed.edits for changed in changes.values())
    marker = _Marker(files[_STYLES]) if _STYLES in files and edited else None
    for part, changed in changes.items():
        _change(sheet := root_of(files[part]), changed, marker)
        files[part] = document_of(sheet).toxml("UTF-8")
    if marker:
        files[_STYLES] = document_of(marker.root).toxml("UTF-8")
    # Excel takes a list of formulas that is out of date for damage, and rebuilds a missing one.
    if files.pop(_CHAIN, None):
        for name in {"[Content_Types].xml", "xl/_rels/workbook.xml.rels"} & files.keys():
            files[name] = re.sub(rb"<[^<>]*calcChain[^<>]*/>", b"", files[name])
    if book := files.get("xl/workbook.xml"):  # formulas may depend on the new values
        book = re.sub(rb"""\sfullCalcOnLoad=["'][^"']*["']""", b"", book)
        files["xl/workbook.xml"] = re.sub(rb"<(\w+:)?calcPr\b", rb'\g<0> fullCalcOnLoad="1"', book)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        for info in infos:
            if info.filename in files:
                package.writestr(info, files.pop(info.filename))
    return out.getvalue()
