"""Reads a table's columns as numbers, and says what to do about those that are not."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from evenhand.errors import MOST_LISTED, InputError
from evenhand.sheets.cells import average
from evenhand.sheets.columns import Column
from evenhand.sheets.faults import MOST_SHOWN, Kind, advice, handle, mending, summed_up
from evenhand.sheets.figures import Figures
from evenhand.sheets.layout import Layout
from evenhand.sheets.numbers import quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.roles import Roles


def _first(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_SHOWN} more" if len(names) > MOST_SHOWN else ""
    return ", ".join(names[:MOST_SHOWN]) + more


class Checker:
    def __init__(self, layout: Layout, roles: Roles, options: Options) -> None:
        self._layout, self._roles, self._options = layout, roles, options
        self._columns = roles.columns
        self._figures: dict[tuple[int, bool], Figures] = {}

    def place(self, row: int, column: Column) -> str:
        across = "row" if self._layout.turned else "column"
        return f"{self._layout.row_name(self._layout.rows[row])}, {across} '{column.name}'"

    @cached_property
    def _usual_mark(self) -> str:
        cells = (quantity(text) for c in self._columns if c.numeric for text in c.texts)
        marks = {next(iter(cell.readings)) for cell in cells if cell and len(cell.readings) == 1}
        return marks.pop() if len(marks) == 1 else self._layout.sheet.decimal

    def figures(self, column: Column, forced: bool = False) -> Figures:
        """`forced` reads it as if `read.numbers` named it."""
        layout, key = self._layout, (column.index, forced or column.index in self._roles.forced)
        if key not in self._figures:
            merged = [n for n, row in enumerate(layout.rows) if (row, key[0]) in layout.merged]
            found = Figures(column.texts, self._options, self._usual_mark, key[1], merged)
            self._figures[key] = found
        return self._figures[key]

    def played(self, asked_for: Collection[int] = ()) -> list[Column]:
        """The columns of numbers that a game has named, or else all that it is likely to play."""
        numeric = [column for column in self._columns if column.numeric]
        return [c for c in numeric if (c.index in asked_for if asked_for else not c.copies)]

    def errors(
        self, columns: Sequence[Column], lead: str = "", optional: bool = True
    ) -> list[InputError]:
        """Their faults, with one fix for all. `optional` if a game can do without a column."""
        faulty = [column for column in columns if self.figures(column).faults]
        fix = lead + " ".join([*self._advice(faulty), *self._ways_round(faulty, optional)])
        found, layout = [], self._layout
        for column in faulty:
            for cause, (row, *others) in summed_up(self.figures(column).faults):
                names = [layout.row_name(layout.rows[n]).rpartition(", ")[2] for n in others]
                cause += f" (also {_first(names)})" if others else ""
                found.append(InputError(cause, fix, layout.sheet.path, self.place(row, column)))
        return found

    def _advice(self, faulty: Sequence[Column]) -> list[str]:
        words = (
            column.texts[fault.row]
            for column in faulty
            for fault in self.figures(column).faults
            if fault.kind is Kind.WORD
        )
        word = next((word for word in words if len(word) < 20 and "," not in word), "")
        kinds = {fault.kind for column in faulty for fault in self.figures(column).faults}
        spread = [c for c in faulty if not self.figures(c, forced=True).faults]
        return advice(kinds, word, [handle(c, self._columns) for c in spread], self._options)

    def _ways_round(self, faulty: Sequence[Column], optional: bool) -> Iterator[str]:
        """Leaving out the faulty rows or columns."""
        played, options = self.played(), self._options
        rows = {fault.row for column in faulty for fault in self.figures(column).faults}
        bare = [row for row in sorted(rows) if not any(quantity(c.texts[row]) for c in played)]
        if 0 < len(bare) <= min(MOST_LISTED, len(self._layout.rows) - 2):
            skip = options.also("skip", *(self._layout.rows[row] + 1 for row in bare))
            yield f"If rows with no number are no items, give {skip}."
        spare = [c for c in faulty if c.numeric and c.index not in self._roles.forced]
        if optional and 0 < len(spare) < len(played):
            ignore = options.also("ignore", *(handle(c, self._columns) for c in spare))
            yield f"To leave out the column{'s' * (len(spare) > 1)}, give {ignore}."
            if self._roles.naming is None and spare[0] is self._columns[0]:
                name = option("name", spare[0].name)
                yield f"If '{spare[0].name}' holds names, give {name}."

    def doubts(self, read: Collection[int], asked_for: Collection[int]) -> list[str]:
        """About columns. Those that a game has `read` as numbers, or named, need no guess."""
        found: list[str] = []
        reasons = self._roles.unsure
        for column in self._columns:
            if column.index in read:
                found += self._doubts_of_numbers(column)
            elif column.index in reasons and column.index not in asked_for:
                found.append(f"'{column.name}' {reasons[column.index]}. {self._to_play(column)}")
            elif column.copies and not asked_for:
                found.append(
                    f"'{column.name}' is read as a number of copies, and is not played: each row"
                    f" is one item. {self._to_play(column)}"
                )
        return found

    def _doubts_of_numbers(self, column: Column) -> Iterator[str]:
        figures = self.figures(column)
        if words := [f"'{word[:40]}'" for word in dict.fromkeys(figures.stand_ins)]:
            value = f"{self._options.missing:.12g}"
            yield f"In '{column.name}', read.missing gives {value} to {_first(words)}."
        first: dict[float, str] = {}
        for text, number in zip(column.texts, figures.numbers, strict=True):
            if len(text) > 15 and text.isdecimal() and first.setdefault(number.value, text) != text:
                yield (
                    f"In '{column.name}', {first[number.value]} and {text} are read as equal: a"
                    " number keeps only its first 15 digits."
                )
                break

    def _to_play(self, column: Column) -> str:
        """The options that make a column quantities, with any that its cells then need."""
        faults = self.figures(column, forced=True).faults
        more = mending({fault.kind for fault in faults}, self._options)
        if more is None or not any(quantity(text) or average(text) for text in column.texts):
            return "To have it read as numbers, write plain ones."
        given = " ".join([self._options.also("numbers", handle(column, self._columns)), *more])
        how = "numbers, by their averages" if any(map(average, column.texts)) else "numbers"
        return f"To have it read as {how}, give {given}."
