"""Finding a design's values in its table, by the names of their rows and columns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.sheets.columns import Column
from evenhand.sheets.formulas.tree import Address
from evenhand.sheets.table_view import TableView

_NUMBERED = re.compile(r".* \(card (\d+)\)|card (\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Placed:
    addresses: list[Address]
    """The cells in which a value may be."""
    scale: float | None = None
    """The value over its one cell's stored number; None if it is not simply that number."""


def _rows(view: TableView, names: Sequence[str]) -> dict[str, list[int]]:
    """The rows that each name may stand for, by the column of text that has most of the names."""
    table, wanted = view.table, {name.casefold() for name in names}
    choices = [table.names, *(column.texts for column in table.columns if not column.numeric)]
    texts = max(choices, key=lambda texts: len(wanted & {text.casefold() for text in texts}))
    alike = defaultdict(list)
    for row, text in enumerate(texts):
        alike[text.casefold()].append(row)
    found = {}
    for name in set(names):
        rows = alike[name.casefold()]
        if not rows and (numbered := _NUMBERED.fullmatch(name)):
            row = int(numbered[1] or numbered[2]) - 1
            rows = [row] if 0 <= row < len(table) else []
        found[name] = [row for row in rows if texts[row] == name] or rows or list(range(len(table)))
    return found


def _columns(view: TableView, titles: set[str]) -> dict[str, list[Column]]:
    """The columns that each title may stand for: its namesake, or those that have none."""
    columns, found = view.table.columns, {}
    for title in titles:
        alike = [column for column in columns if column.name.casefold() == title.casefold()]
        found[title] = [column for column in alike if column.name == title] or alike
    taken = {column.index for each in found.values() for column in each}
    spare = [c for c in columns if c.index not in taken and c.texts != view.table.names]
    likely = [column for column in view.played if column in spare] or spare or columns
    return {title: each or likely for title, each in found.items()}


def placed(view: TableView, values: Sequence[tuple[str, str, float]]) -> list[Placed]:
    """Each value comes with the names of its row and its column."""
    rows = _rows(view, [name for name, _, _ in values])
    columns = _columns(view, {title for _, title, _ in values})
    for title in [title for title, several in columns.items() if len(several) > 1]:
        # A column under another name, such as Defense for Defence, is known by its numbers.
        own = [(rows[name][0], value) for name, other, value in values if other == title]
        fitting = [c for c in columns[title] if all(view.scale(row, c, v) for row, v in own)]
        if fitting and len(own) > max(len(view.table) / 2, 2):  # a few may fit by chance
            columns[title] = fitting
    found = []
    for name, title, value in values:
        cells = [(row, column) for row in rows[name] for column in columns[title]]
        scale = view.scale(*cells[0], value) if len(cells) == 1 else None
        found.append(Placed([view.address(*cell) for cell in cells], scale))
    return found
