"""A workbook's copy: its edits as the file stores them, and its formulas brought up to date."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, time, timedelta
from pathlib import Path

from openpyxl.utils.datetime import to_excel

from evenhand.sheets.books import ods_edits, xlsx_edits
from evenhand.sheets.books.package import filled_cells, opened, refusing_damage, suffix_of
from evenhand.sheets.books.tab import Changes
from evenhand.sheets.formulas.calculator import DAY, Results
from evenhand.sheets.formulas.reading import holds_formulas, read_formulas
from evenhand.sheets.formulas.tree import Address
from evenhand.sheets.numbers import CLOCK, Exact, quantity
from evenhand.sheets.sheet import Place


def _as_stored(text: str, old: object, epoch: datetime) -> float | str:
    """A time or a date stays a number of days, so that its format still shows it."""
    if isinstance(text, Exact):
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if isinstance(old, time | timedelta) and (clock := quantity(text)) and clock.unit == CLOCK:
        return clock.readings["."].value / DAY
    if isinstance(old, datetime):
        with suppress(ValueError, TypeError):  # not a date, or one with a time zone
            return float(to_excel(datetime.fromisoformat(text), epoch))  # type: ignore[no-untyped-call]
    return text


def copied(
    path: Path, original: bytes, data: bytes, edits: Mapping[str, Mapping[Place, str]]
) -> bytes:
    """`data` is the original as .xlsx. An .xls file cannot be written, so its copy is that."""
    values: dict[Address, float | str] = {}
    with opened(path, data) as book:
        parts = {sheet.title: sheet._worksheet_path for sheet in book.worksheets}
        for title, texts in edits.items():
            old = {place: cell.value for place, cell in filled_cells(path, book[title])}
            for place, text in texts.items():
                values[title, *place] = _as_stored(text, old.get(place), book.epoch)
    results = Results({}, set())
    if values and holds_formulas(data):
        results = read_formulas(path, data, values).recalculated(values)
    changes: dict[str, Changes] = defaultdict(Changes)
    for address, value in values.items():
        if address not in results.values:
            changes[address[0]].edits[address[1:]] = value
    for address, value in results.values.items():
        changes[address[0]].results[address[1:]] = value
    for address in results.unknown:
        changes[address[0]].stale.add(address[1:])
    with refusing_damage(path):
        if suffix_of(path, original) == ".ods":
            return ods_edits.patched(original, changes)
        return xlsx_edits.patched(data, {parts[title]: changes[title] for title in sorted(changes)})
