"""Which cells a reference stands for: `B2`, `Costs!A:A`, a defined name, or a table's column."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from openpyxl.utils import range_boundaries

from evenhand.sheets.formulas.tree import Address, Area

_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_CELLS = re.compile(r"[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}|\d+:\d+")
_HEADING = r"\[([^][#']+)\]"
_WHOLE_COLUMN = re.compile(rf"([^][]+){_HEADING}")
_THIS_ROW = re.compile(rf"([^][]+)\[\[#this row\], ?{_HEADING}(?::{_HEADING})?\]")


def area_of(sheet: str, cells: str) -> Area | None:
    cells = cells.replace("$", "").upper()
    if not _CELLS.fullmatch(cells):
        return None
    left, top, right, bottom = range_boundaries(cells)
    top, bottom = sorted((top or 1, bottom or _LAST_ROW))
    left, right = sorted((left or 1, right or _LAST_COLUMN))
    return Area(sheet, top - 1, left - 1, bottom - 1, right - 1)


@dataclass(frozen=True)
class NamedTable:
    """A range that is formatted as a table, whose columns formulas call by their headings."""

    body: Area
    headings: Sequence[str]


class References:
    """`names` are by sheet, which is empty for the whole book, and name. Keys are in lower case."""

    def __init__(
        self,
        titles: Iterable[str],
        names: Mapping[tuple[str, str], str],
        tables: Mapping[str, NamedTable],
    ) -> None:
        self._titles = {title.lower(): title for title in titles}
        self._names, self._tables = names, tables

    def resolve(self, origin: Address, text: str) -> Area | None:
        if "[" in text:
            return self._in_table(origin, text.lower())
        for scope in (origin[0].lower(), ""):
            if target := self._names.get((scope, text.lower())):
                moves = re.search(r"[!:][^$]|[A-Z]\d", target.rpartition("'")[2])
                return None if moves else self._plain(origin[0], target)
        return self._plain(origin[0], text)

    def _plain(self, sheet: str, text: str) -> Area | None:
        title, _, cells = text.rpartition("!")
        if title.startswith("'"):
            title = title[1:-1].replace("''", "'")
        found = self._titles.get(title.lower()) if title else sheet
        return area_of(found, cells) if found else None

    def _in_table(self, origin: Address, text: str) -> Area | None:
        this_row = _THIS_ROW.fullmatch(text)
        parts = this_row or _WHOLE_COLUMN.fullmatch(text)
        if not parts or not (table := self._tables.get(parts[1])):
            return None
        headings = [heading for heading in parts.groups()[1:] if heading]
        if not set(headings) <= set(table.headings):
            return None
        columns = [table.body.left + table.headings.index(heading) for heading in headings]
        area = table.body._replace(left=min(columns), right=max(columns))
        return area._replace(top=origin[1], bottom=origin[1]) if this_row else area
