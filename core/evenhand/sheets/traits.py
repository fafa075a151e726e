"""What a table says of its items beside their names: numbers, and words that several share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from evenhand.sheets import vocabulary
from evenhand.sheets.columns import Column
from evenhand.sheets.figures import Figures
from evenhand.sheets.lists import amount_in, is_blank, items_in
from evenhand.sheets.options import Options
from evenhand.sheets.table import Table

LONGEST_TAG = 3  # words; more make a sentence


def _words_in(item: str, known: set[str]) -> list[str]:
    """A line break between two keywords is read as a space."""
    return item.split() if known.issuperset(item.split()) else [item]


@dataclass
class Traits:
    stats: dict[str, list[float]] = field(default_factory=dict)
    tags: dict[tuple[str, str], list[bool]] = field(default_factory=dict)
    """By column and word, such as a faction or a keyword: which items have it."""

    def _add(self, column: Column, texts: Sequence[str]) -> None:
        if all(map(is_blank, texts)):
            return
        figures = Figures(texts, Options(blanks=True), ".")
        if not figures.faults:
            self.stats[column.name] = [number.value for number in figures.numbers]
            return
        items = [items_in(text) for text in texts]
        alone = {item for some in items for item in some}
        for row, some in enumerate(items):
            apart = [word for item in some for word in _words_in(item, alone)]
            for item in (item for item in apart if len(item.split()) <= LONGEST_TAG):
                if amount := amount_in(item):
                    name = f"{column.name}: {amount[0].lower()}"
                    self.stats.setdefault(name, [0.0] * len(texts))[row] += amount[1]
                else:
                    self.tags.setdefault((column.name, item), [False] * len(texts))[row] = True


def traits_in(table: Table, names: Sequence[str], left_out: Collection[str]) -> Traits:
    """Of the items with these names. Empty if the table lacks any."""
    rows, found = {name: row for row, name in enumerate(table.names)}, Traits()
    skipped = {title.casefold() for title in left_out}
    for column in table.columns if rows.keys() >= set(names) else ():
        idle = column.label or vocabulary.COPIES.fullmatch(column.name)
        if not (idle or column.texts == table.names or column.name.casefold() in skipped):
            found._add(column, [column.texts[rows[name]] for name in names])
    return found
