"""The sheets of a workbook beside its table, such as one of rules options."""

from collections.abc import Collection, Iterator
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import read_bytes
from evenhand.sheets.books.package import OLD_OFFICE, ZIP
from evenhand.sheets.workbook import read_grids

RULES = "Rules"
_HEADERS = ("option", "rule", "rules option", "setting", "name")
Rows = list[list[str]]


def side_sheets(path: Path, titles: Collection[str]) -> dict[str, Rows]:
    """Those that it has of these, in any case. A file that is no workbook has none."""
    if not (titles and (data := read_bytes(path)).startswith((ZIP, OLD_OFFICE))):
        return {}
    grids = {title.strip().capitalize(): rows for title, rows in read_grids(path, data).items()}
    return {title: grids[title] for title in titles if title in grids}


def rules_in(path: Path) -> Iterator[tuple[str, str, str]]:
    """Each row's option, value and place. One with no value is skipped."""
    seen = set()
    for number, row in enumerate(side_sheets(path, [RULES]).get(RULES, ()), 1):
        name, value = (cell.strip() for cell in [*row, "", ""][:2])
        key, place = "_".join(name.casefold().split()), f"sheet '{RULES}', row {number}"
        if key in seen:
            raise InputError(f"'{name}' is set twice", "Keep one.", path, place)
        if name and value and name.casefold() not in _HEADERS:
            seen.add(key)
            yield key, value, place
