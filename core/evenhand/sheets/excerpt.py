"""Some of a table's items, as a file that reads as they do in the whole table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from evenhand.sheets.columns import Column, counts_rows
from evenhand.sheets.delimited import new_csv
from evenhand.sheets.figures import Figures
from evenhand.sheets.layout import Layout
from evenhand.sheets.numbers import CLOCK, FEET, quantity, readings, spelled
from evenhand.sheets.options import Options


@dataclass(frozen=True)
class Excerpt:
    layout: Layout
    options: Options
    columns: Sequence[Column]
    figures: Mapping[int, Figures]
    """By `Column.index`."""
    rows: Sequence[int]

    def reads_as(self, other: "Excerpt") -> bool:
        return self._meaning() == other._meaning()

    def _meaning(self) -> list[object]:
        """Empty columns do not count: JSON loses a key that no remaining item has."""
        found: list[object] = []
        for column in self.columns:
            if figures := self.figures.get(column.index):
                values = [figures.numbers[row].value for row in self.rows]
                found.append((column.name, column.lower_wins, values))
            elif any(column.texts[row] for row in self.rows):
                found.append((column.name, column.numeric))
        return found

    def files(self, own_bytes: bool) -> Iterator[bytes]:
        """Ways to write it, best first. Fewer rows can change the reader's guesses."""
        if own_bytes:
            kept = {self.layout.rows[row] for row in self.rows}
            yield self.layout.sheet.without(set(self.layout.rows) - kept)
        if not any(column.lower_wins for column in self.columns):
            yield self._plain(ways=False)
        yield self._plain(ways=True)  # which also leaves no doubt that each row is an item

    def _cell(self, column: Column, row: int) -> str:
        figures, text = self.figures.get(column.index), column.texts[row]
        if column.label and counts_rows(column.texts):  # with gaps, only zeros mark them as labels
            return text.zfill(len(column.texts[-1]) + 1)
        if not figures or not figures.numbers[row].given or figures.unit in (CLOCK, FEET):
            return str(text)
        digits = spelled(figures.numbers[row].value, self.options.decimal or ".")
        if len({number.value for number in readings(digits).values()}) > 1:
            digits += "0"  # 1.234 might be read as a thousand and more
        cell = quantity(text)
        return f"{cell.before if cell else ''}{digits} {figures.unit}".rstrip()

    def _plain(self, ways: bool) -> bytes:
        """Rows and columns stay wherever a reading option counts them to be."""
        layout, options = self.layout, self.options
        lines = [{c.index: self._cell(c, row) for c in self.columns} for row in self.rows]
        if ways:
            played = (column for column in self.columns if column.numeric)
            lines.insert(0, {c.index: "lower" if c.lower_wins else "higher" for c in played})
        if layout.header is not None:
            lines.insert(0, dict(enumerate(layout.grid[layout.header])))
        elif options.header is None:
            lines.insert(0, {column.index: column.name for column in self.columns})
        for blank in sorted({*range(1, options.header or 0), *options.skip}):
            if 0 < blank <= len(lines):
                lines.insert(blank - 1, {})
        width = self.columns[-1].index + 1
        grid = [[line.get(index, "") for index in range(width)] for line in lines]
        if options.layout == "columns":
            grid = [list(column) for column in zip(*grid, strict=True)]
        return new_csv(grid, options.separator or ",", options.encoding or "utf-8")
