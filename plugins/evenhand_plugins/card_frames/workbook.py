"""A workbook to start from: the cards, every rules option, and the wordings that are known."""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from evenhand import Game, Table, param
from evenhand_plugins.card_frames import phrases

RULES, HELP = "Rules", "Help"
WIDEST = 80
_ADVICE = (
    "Cards has a row for each card. In Rules, an option with no value keeps its default.",
    "Phrases gives your own wordings a meaning. N stands for a number in both columns.",
    "A card's text may use these wordings, with other numbers and targets:",
)
Row = Sequence[object]


def options_of(game: Game) -> list[Row]:
    declared = inspect.getmembers(type(game), lambda each: isinstance(each, type(param(0))))
    return [(k, getattr(game, k), each.help) for k, each in declared if k != "phrases"]


def _cell(value: object) -> object:
    return int(value) if isinstance(value, str) and re.fullmatch(r"-?\d{1,9}", value) else value


def write_workbook(
    path: Path,
    cards: Table,
    options: Iterable[Row],
    own: Mapping[str, str],
    wordings: Iterable[str],
) -> None:
    from openpyxl import Workbook  # it is slow to load
    from openpyxl.styles import Font

    sheets: dict[str, list[Row]] = {
        "Cards": [*zip(*([column.name, *column.texts] for column in cards.columns), strict=True)],
        RULES: [("Option", "Value", "Meaning"), *options],
        phrases.SHEET: [phrases.TITLES, *((k, v or phrases.NOTHING) for k, v in own.items())],
        HELP: [[line] for line in ("How to fill it in", *_ADVICE, *wordings)],
    }
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([None if value == "" else _cell(value) for value in row])
        for cells in sheet.columns:
            widest = max(len(str(cell.value or "")) for cell in cells)
            sheet.column_dimensions[cells[0].coordinate[:-1]].width = min(widest + 3, WIDEST)
            cells[0].font = Font(bold=True)
            for cell in (cell for cell in cells if isinstance(cell.value, str)):
                # Or "+1 card", typed in later, would be taken for a formula.
                cell.data_type, cell.number_format = "s", "@"  # type: ignore[misc]
        sheet.freeze_panes = "A2"
    book.save(path)
