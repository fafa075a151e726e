"""Changing and marking some cells of an OpenDocument workbook, in its own XML."""

import io
import zipfile
from bisect import bisect_right
from collections.abc import Mapping
from datetime import datetime, timedelta
from xml.dom.minidom import Element

from evenhand.files import NOT_XML
from evenhand.sheets.books.dom import MARK, add, children, clone, digits, document_of, root_of
from evenhand.sheets.books.ods import CONTENT, OLD_VALUES
from evenhand.sheets.books.tab import Changes
from evenhand.sheets.sheet import Place

_ROWS, _COLUMNS = "table:number-rows-repeated", "table:number-columns-repeated"
_SPANS = ("table:number-rows-spanned", "table:number-columns-spanned")
_VALUES = ("value-type", "value", "string-value", "boolean-value", "date-value", "time-value")
_STYLE, _DEFAULT_STYLE = "table:style-name", "table:default-cell-style-name"
_NAMESPACES = {
    "style": "urn:oasis:names:tc:opendocument:xmlns:style:1.0",
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0",
    "old": OLD_VALUES,
}
_DAY_ZERO = datetime(1899, 12, 30)


def _count(element: Element, key: str) -> int:
    return max(int(element.getAttribute(key) or 1), 1)


def _drop(element: Element, *keys: str) -> None:
    for key in filter(element.hasAttribute, keys):
        element.removeAttribute(key)


class _Runs:
    """Rows, columns or cells, of which one element may stand for many that are alike."""

    def __init__(self, elements: list[Element], key: str) -> None:
        self._elements, self._key, self._starts = elements, key, [0]
        for element in elements:
            self._starts.append(self._starts[-1] + _count(element, key))

    def at(self, index: int) -> Element | None:
        run = bisect_right(self._starts, index) - 1
        return self._elements[run] if run < len(self._elements) else None

    def alone(self, index: int, parent: Element, name: str) -> Element:
        """The element for this one only, which is split off or added to `parent` if need be."""
        if index >= self._starts[-1]:
            self._elements.append(add(parent, name))
            self._elements[-1].setAttribute(self._key, str(index + 1 - self._starts[-1]))
            self._starts.append(index + 1)
        for edge in (index, index + 1):
            run = bisect_right(self._starts, edge) - 1
            if self._starts[run] < edge:
                first = self._elements[run]
                rest = clone(first)
                first.setAttribute(self._key, str(edge - self._starts[run]))
                rest.setAttribute(self._key, str(self._starts[run + 1] - edge))
                holder = first.parentNode
                assert isinstance(holder, Element)
                holder.replaceChild(rest, first)
                holder.insertBefore(first, rest)
                self._elements.insert(run + 1, rest)
                self._starts.insert(run + 1, edge)
        return self._elements[bisect_right(self._starts, index) - 1]


class _Cells:
    def __init__(self, table: Element) -> None:
        self._table = table
        self._rows = _Runs(list(table.getElementsByTagName("table:table-row")), _ROWS)
        self._columns = _Runs(list(table.getElementsByTagName("table:table-column")), _COLUMNS)

    def __getitem__(self, place: Place) -> Element:
        row = self._rows.alone(place[0], self._table, "table-row")
        cells = _Runs(children(row, "table-cell", "covered-table-cell"), _COLUMNS)
        return cells.alone(place[1], row, "table-cell")

    def style(self, place: Place) -> str:
        holders = filter(None, [self._rows.at(place[0]), self._columns.at(place[1])])
        defaults = (holder.getAttribute(_DEFAULT_STYLE) for holder in holders)
        return self[place].getAttribute(_STYLE) or next(filter(None, defaults), "Default")

    def unmerge(self, edits: Mapping[Place, float | str]) -> None:
        """Where a covered cell is edited, so is the cell that covers it."""
        for top, left in sorted(edits):
            corner = self[top, left]
            height, width = (_count(corner, key) for key in _SPANS)
            if height * width == 1:
                continue
            inside = [at for at in edits if 0 <= at[0] - top < height and 0 <= at[1] - left < width]
            if len(inside) == 1:
                continue
            _drop(corner, *_SPANS)
            for place in inside:
                cell = self[place]
                cell.tagName = corner.tagName
                cell.setAttribute(_STYLE, self.style((top, left)))
                cell.setAttribute("office:value-type", corner.getAttribute("office:value-type"))


class _Marker:
    """Copies of cell styles, with the fill that marks a change."""

    def __init__(self, root: Element) -> None:
        found = children(root, "automatic-styles")
        self._holder = found[0] if found else add(root, "automatic-styles")
        root.insertBefore(self._holder, children(root, "body")[0])
        self._styles = {s.getAttribute("style:name"): s for s in children(self._holder, "style")}

    def marked(self, name: str) -> str:
        new = f"{name.removesuffix('-edited')}-edited"
        if new not in self._styles:
            if name in self._styles:
                style = self._holder.appendChild(clone(self._styles[name]))
            else:
                style = add(self._holder, "style:style")
                style.setAttribute("style:family", "table-cell")
                style.setAttribute("style:parent-style-name", name)
            style.setAttribute("style:name", new)
            if not (found := children(style, "table-cell-properties")):
                found = [add(style, "style:table-cell-properties")]
                style.childNodes.insert(0, style.childNodes.pop())  # the schema wants it first
            found[0].setAttribute("fo:background-color", f"#{MARK}")
            self._styles[new] = style
        return new


def _clear(cell: Element) -> None:
    _drop(cell, "calcext:value-type", *(f"{p}:{key}" for p in ("office", "old") for key in _VALUES))
    for paragraph in children(cell, "p"):
        cell.removeChild(paragraph)


def _store(cell: Element, value: float | str) -> None:
    """A number stays of its cell's kind. A spreadsheet program works out how it is shown."""
    kind = cell.getAttribute("office:value-type") or cell.getAttribute("old:value-type")
    if isinstance(value, str):
        kind, key, text = "string", "string-value", NOT_XML.sub("", value)
    elif kind == "time":
        minutes, seconds = divmod(round(abs(value) * 86_400, 3), 60)
        clock = f"{minutes // 60:.0f}H{minutes % 60:.0f}M{seconds:.3f}S"
        key, text = "time-value", f"{'-' * (value < 0)}PT{clock}"
    elif kind == "date":
        key, text = "date-value", (_DAY_ZERO + timedelta(value)).isoformat()
    elif kind == "boolean" and value in (0, 1):
        key, text = "boolean-value", str(bool(value)).lower()
    else:
        kind = kind if kind in ("percentage", "currency") else "float"
        key, text = "value", digits(value)
    _clear(cell)
    cell.setAttribute("office:value-type", kind)
    cell.setAttribute(f"office:{key}", text)
    add(cell, "text:p", f"{digits(float(text) * 100)}%" if kind == "percentage" else text)


def _set_result_aside(cell: Element) -> None:
    """LibreOffice shows a stored value however stale, and works a formula out if it has none."""
    old = {key: cell.getAttribute(f"office:{key}") for key in _VALUES}
    if old["value-type"]:
        _clear(cell)
        for key in filter(old.get, old):
            cell.setAttribute(f"old:{key}", old[key])


def patched(data: bytes, changes: Mapping[str, Changes]) -> bytes:
    """`changes` are by the sheet's title."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        files = {info: package.read(info) for info in package.infolist()}
        root = root_of(package.read(CONTENT))
    for prefix, namespace in _NAMESPACES.items():
        root.setAttribute(f"xmlns:{prefix}", namespace)
    marker = _Marker(root)
    for table in root.getElementsByTagName("table:table"):
        cells, changed = _Cells(table), changes.get(table.getAttribute("table:name"), Changes())
        for place, result in changed.results.items():
            _store(cells[place], result)
        for place in changed.stale:
            _set_result_aside(cells[place])
        cells.unmerge(changed.edits)
        for place, value in changed.edits.items():
            _drop(cells[place], "table:formula")
            _store(cells[place], value)
            cells[place].setAttribute(_STYLE, marker.marked(cells.style(place)))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as package:
        for info, content in files.items():
            edited = info.filename == CONTENT
            package.writestr(info, document_of(root).toxml("UTF-8") if edited else content)
    return out.getvalue()
