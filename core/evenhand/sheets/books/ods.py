"""An OpenDocument workbook's cells.

Libraries give only its values: not its merged cells, percentages or formulas. They also spell
out repeated cells before their number can be checked.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from evenhand.sheets.books.tab import Tab, Value
from evenhand.sheets.sheet import Merge, Place, check_size

CONTENT = "content.xml"
OLD_VALUES = "urn:evenhand:old-values"
"""The namespace that keeps a formula's old value where only Evenhand reads it."""
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_IN_FORMULA = re.compile(r'"[^"]*+"|\[([^][]++)\]|;')


def _reference(text: str) -> str:
    """`$Costs.A1:.B2` as Excel writes it: `Costs!A1:B2`."""
    found = re.fullmatch(r"\$?('.+?'|[^.']*)\.([$\w]+)(?::\$?(?:\1)?\.([$\w]+))?", text[:500])
    if not found:
        return "Unknown"  # a name that is not defined, and so may stand for any cell
    return f"{found[1]}!".lstrip("!") + ":".join(filter(None, found.groups()[1:]))


def _formula(text: str) -> str:
    def excel(part: re.Match[str]) -> str:
        return _reference(part[1]) if part[1] else "," if part[0] == ";" else part[0]

    return "=" + _IN_FORMULA.sub(excel, text.partition("=")[2])


def _words(element: Element) -> str:
    if element.tag in (_TEXT + "s", _TEXT + "tab", _TEXT + "line-break"):
        return "\n" if element.tag.endswith("break") else " "
    return (element.text or "") + "".join(_words(part) + (part.tail or "") for part in element)


def _number_format(number: float, percent: bool, shown: str) -> str:
    """The one that gives the digits that the cell shows."""
    number, digits = number * (100 if percent else 1), re.sub(r"\D", "", shown)
    fitting = (n for n in range(10) if re.sub(r"\D", "", f"{number:.{n}f}") == digits)
    if (decimals := next(fitting, None)) is None:
        return "0%" if percent else "General"
    return f"{0:.{decimals}f}" + "%" * percent


def _value(cell: Element) -> tuple[Value, str]:
    """With its number format, if it has one."""
    old = f"{{{OLD_VALUES}}}"
    facts = {key.replace(old, _OFFICE): value for key, value in cell.attrib.items()}
    kind = facts.get(_OFFICE + "value-type")
    shown = "\n".join(map(_words, cell.findall(_TEXT + "p")))
    if kind == "float" and shown in ("TRUE", "FALSE"):  # as LibreOffice converts them
        return shown == "TRUE", ""
    if kind in ("float", "currency", "percentage"):
        number = float(facts[_OFFICE + "value"])
        return number, _number_format(number, kind == "percentage", shown)
    if kind == "boolean":
        return facts[_OFFICE + "boolean-value"] == "true", ""
    if kind == "date":
        return datetime.fromisoformat(facts[_OFFICE + "date-value"]).replace(tzinfo=None), ""
    if kind == "time" and (parts := _DURATION.fullmatch(facts[_OFFICE + "time-value"])):
        days, hours, minutes, seconds = (float(part or 0) for part in parts.groups()[1:])
        length = timedelta(days, seconds, hours=hours, minutes=minutes)
        return (-length, "") if parts[1] else (length, "" if length.days else "hh:mm:ss")
    return facts.get(_OFFICE + "string-value") or shown, ""


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", 1)), 1)


def _cells(table: Element) -> Iterator[tuple[range, range, Element]]:
    """Each cell with the rows and the columns in which it is repeated."""
    rows = range(0)
    for row in table.iter(_TABLE + "table-row"):
        rows, columns = range(rows.stop, rows.stop + _count(row, "rows-repeated")), range(0)
        for cell in row:
            columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
            yield rows, columns, cell


def _merge(cell: Element, place: Place) -> list[Merge]:
    (top, left), size = place, (_count(cell, "rows-spanned"), _count(cell, "columns-spanned"))
    return [Merge(range(top, top + size[0]), range(left, left + size[1]))] * (size != (1, 1))


def _names(holder: Element) -> dict[str, str]:
    return {
        named.get(_TABLE + "name", ""): _reference(named.get(_TABLE + "cell-range-address", ""))
        for named in holder.findall(f"{_TABLE}named-expressions/{_TABLE}named-range")
    }


def read_ods(path: Path, data: bytes) -> list[Tab]:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        root = fromstring(package.read(CONTENT))
    hidden = {
        style.get(_STYLE + "name")
        for style in root.iter(_STYLE + "style")
        if any(part.get(_TABLE + "display") == "false" for part in style)
    }
    (book,) = root.iter(_OFFICE + "spreadsheet")
    tabs, filled = [], 0
    for table in book.findall(_TABLE + "table"):
        tab = Tab(table.attrib[_TABLE + "name"], table.get(_TABLE + "style-name") not in hidden)
        tab.names = _names(book) | _names(table)
        for rows, columns, cell in _cells(table):
            (value, form), formula = _value(cell), cell.get(_TABLE + "formula")
            if value == "" and not formula:
                continue
            filled += len(rows) * len(columns)
            check_size(path, rows.stop, columns.stop, filled)
            for place in product(rows, columns):
                if value != "" or len(cell):  # or else a formula that was never worked out
                    tab.values[place], tab.formats[place] = value, form
                tab.merged += _merge(cell, place)
                if formula:
                    tab.formulas[place] = _formula(formula)
                if f"{{{OLD_VALUES}}}value-type" in cell.attrib:
                    tab.stale.add(place)
        tabs.append(tab)
    return tabs
