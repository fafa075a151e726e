"""A Top Trumps deck: a table with a row per card and a numeric column per category."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from evenhand import Array, Cell, Choosable, InputError, Picture, Table, unknown

MAX_CARDS = 1024
MAX_CATEGORIES = 32
SAMPLE = Path(__file__).parent / "samples" / "animals.csv"
ROUND_EVIDENCE = 8  # distinct values, which are all multiples of 5 by no chance
NEW_CARDS, NEW_CATEGORIES, NEW_RANGE = 30, 6, (0.0, 100.0)


@dataclass(frozen=True, eq=False)
class Deck(Choosable):
    names: list[str]
    categories: list[str]
    lower_wins: list[str]
    numbers: Array
    """Cards by categories."""
    ranges: list[tuple[float, float, float]]
    """Each category's least value, greatest value and step, which a search keeps to."""
    table: Table | None = None
    ignored: tuple[str, ...] = ()
    absent: frozenset[tuple[int, int]] = frozenset()
    """The cards and categories whose cells are empty, merged or dice. A search leaves them so."""
    rows: tuple[int, ...] | None = None
    """Where the cards are in the table, if they were chosen from it."""

    @classmethod
    def read(cls, path: Path, game: Any) -> Self:
        table = Table.read(path)
        if not (columns := table.quantities):
            fix = " ".join(["Add one for each category.", *table.warnings()])
            raise InputError("has no column of numbers", fix, path)
        ignored = []
        for what, size, limit in (
            ("cards", len(table), MAX_CARDS),
            ("categories", len(columns), MAX_CATEGORIES),
        ):
            if size > limit:
                raise InputError(f"has {size} {what}; the limit is {limit}", "Remove some.", path)
            if getattr(game, what) not in (None, size):
                ignored.append(f"The rules option {what} is ignored: the deck has {size}.")
        cells = [table.numbers(column) for column in columns]
        numbers = np.array([[cell.value for cell in column] for column in cells]).T
        steps = [
            _step(c, [n.decimals for n in each], [n.denominator for n in each])
            for c, each in zip(numbers.T, cells, strict=True)
        ]
        ranges = [(c.min(), c.max(), step) for c, step in zip(numbers.T, steps, strict=True)]
        names = [name or f"Card {row}" for row, name in enumerate(table.names, 1)]
        categories = [column.name for column in columns]
        stated = [column.name for column in columns if column.lower_wins]
        lower_wins = _lower_wins(stated if game.lower_wins is None else game.lower_wins, categories)
        absent = frozenset(
            (card, category)
            for category, column in enumerate(cells)
            for card, cell in enumerate(column)
            if not cell.given
        )
        return cls(names, categories, lower_wins, numbers, ranges, table, tuple(ignored), absent)

    @classmethod
    def sample(cls, game: Any) -> Self:
        """The animals, or, given a size, a deck of that size with random values."""
        if game.cards is None and game.categories is None:
            return cls.read(SAMPLE, game)
        deck = cls.blank(game)
        return deck.with_values(np.random.default_rng(0).uniform(*NEW_RANGE, deck.numbers.size))

    @classmethod
    def blank(cls, game: Any) -> Self:
        names = [f"Card {number + 1}" for number in range(game.cards or NEW_CARDS)]
        categories = [
            f"Category {number + 1}" for number in range(game.categories or NEW_CATEGORIES)
        ]
        numbers = np.zeros((len(names), len(categories)))
        ranges = [(*NEW_RANGE, 0.0)] * len(categories)
        return cls(names, categories, _lower_wins(game.lower_wins, categories), numbers, ranges)

    def write(self, path: Path) -> None:
        if self.table is None:
            cards = [[name, *row] for name, row in zip(self.names, self.numbers, strict=True)]
            Table.write_new(path, ["Name", *self.categories], cards)
            return
        columns, rows = self.table.quantities, self._rows
        edits = {
            (row, column.index): float(new)
            for column, values in zip(columns, self.numbers.T, strict=True)
            for row, new in zip(rows, values, strict=True)
            if self.table.numbers(column)[row].value != new
        }
        if self.rows:
            self.table.write_rows(path, rows, edits)
        else:
            self.table.write(path, edits)

    @property
    def suffix(self) -> str:
        return self.table.rows_suffix if self.table and self.rows else super().suffix

    @property
    def _rows(self) -> Sequence[int]:
        return self.rows or range(len(self.names))

    def items(self) -> list[str]:
        return self.unique_names

    def only(self, items: Sequence[int]) -> Self:
        places = {card: place for place, card in enumerate(items)}
        return replace(
            self,
            names=[self.names[card] for card in items],
            numbers=self.numbers[list(items)],
            absent=frozenset((places[c], category) for c, category in self.absent if c in places),
            rows=tuple(self._rows[card] for card in items),
        )

    def describe(self) -> dict[str, Any]:
        return {
            "cards": self.names,
            "categories": self.categories,
            "lower_wins": self.lower_wins,
            "values": self.numbers.tolist(),
        }

    @classmethod
    def restore(cls, described: dict[str, Any], game: Any) -> Self:
        numbers = np.array(described["values"], float)
        ranges = [(column.min(), column.max(), 0.0) for column in numbers.T]
        names, categories = described["cards"], described["categories"]
        return cls(names, categories, described["lower_wins"], numbers, ranges)

    def written(self, card: int) -> list[str]:
        """A card's values as its file spells them, with any unit that the file gives elsewhere."""
        if not (table := self.table):
            return [f"{value:.4g}" for value in self.numbers[card]]
        columns = table.quantities
        pairs = zip(columns, self.numbers[card].tolist(), strict=True)
        return [table.shown(self._rows[card], *pair) for pair in pairs]

    def edited(self, card: int) -> list[bool]:
        """Which of a card's values are not those of the file."""
        columns = self.table.quantities if self.table else []
        filed = [self.table.numbers(c)[self._rows[card]].value for c in columns if self.table]
        return (self.numbers[card] != (filed or self.numbers[card])).tolist()

    def pictures(self, game: Any) -> dict[str, Picture]:
        return dict(zip(self.unique_names, self.printed(game), strict=True))

    def printed(self, game: Any) -> list[Picture]:
        from evenhand_plugins.top_trumps.art import printed_card  # which imports this module

        return [printed_card(self, card) for card in range(len(self.names))]

    @property
    def unique_names(self) -> list[str]:
        twice = {name for name, count in Counter(self.names).items() if count > 1}
        return [f"{n} (card {i})" if n in twice else n for i, n in enumerate(self.names, 1)]

    def cells(self) -> list[Cell]:
        columns = list(zip(self.categories, self.ranges, strict=True))
        cells = [Cell(name, title, *span) for name in self.unique_names for title, span in columns]
        for card, category in self.absent:
            at, value = card * len(columns) + category, self.numbers[card, category]
            cells[at] = replace(cells[at], low=value, high=value)
        return cells

    def values(self) -> Array:
        return self.numbers.ravel()

    def with_values(self, values: Array) -> Self:
        return replace(self, numbers=np.reshape(values, self.numbers.shape))

    def warnings(self) -> list[str]:
        return [*super().warnings(), *self.ignored]

    def notes(self) -> list[str]:
        ways = {c: f"{'lower' if c in self.lower_wins else 'higher'} wins" for c in self.categories}
        notes = [f"{len(self.names)} cards and {len(self.categories)} categories."]
        notes += self.table.notes(ways) if self.table else [f"{k}: {v}." for k, v in ways.items()]
        if self.table and (others := [c.name for c in self.table.columns if c.name not in ways]):
            notes.append(f"Carried along, not played: {', '.join(others)}.")
        return notes


def _step(values: Array, places: list[int], denominators: list[int]) -> float:
    """A column's precision: its fractions', nine cells in ten's last decimal, or a round number."""
    if (parts := math.lcm(*denominators)) > 1:
        return 1 / parts
    decimals = sorted(places)[len(places) * 9 // 10]
    if not decimals and np.ptp(values) < ROUND_EVIDENCE:
        decimals = max(places)
    if decimals == 0 and len(set(values)) >= ROUND_EVIDENCE:
        return next(
            step
            for step in (1000.0, 100.0, 50.0, 10.0, 5.0, 1.0)
            if step == 1 or not (values % step).any()
        )
    return 10.0**-decimals if decimals < 7 else 0.0


def _lower_wins(wanted: list[str] | None, categories: list[str]) -> list[str]:
    wanted = list(wanted or ())
    for category in categories:  # the command line splits a name such as "Weight, kg" in two
        parts = [part.strip() for part in category.split(",")]
        if len(parts) > 1 and set(parts) <= set(wanted):
            wanted = [category, *(name for name in wanted if name not in parts)]
    for name in wanted:
        if name not in categories:
            raise unknown("lower_wins category", name, categories)
    return [category for category in categories if category in wanted]
