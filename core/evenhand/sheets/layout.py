"""Which row of a grid is its header, and which rows are items."""

from collections.abc import Mapping
from itertools import pairwise, product

from evenhand.errors import InputError
from evenhand.sheets import units, vocabulary
from evenhand.sheets.grid import (
    RULE,
    YEAR,
    Grid,
    known,
    letters,
    mostly_numbers,
    past_titles,
    tidy,
)
from evenhand.sheets.headings import stacked_header
from evenhand.sheets.numbers import quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.orientation import lies_sideways
from evenhand.sheets.sheet import Merge, Place, Sheet, check_size
from evenhand.sheets.side_notes import side_notes

LAST_ROWS = 6  # where a row named `Average` is no item


class Layout:
    """`grid` is the sheet's, tidied, and turned if need be so that each item is a row."""

    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.sheet, self._options = sheet, options
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self.lower_wins: dict[int, bool] = {}
        self.units: dict[int, str] = {}
        width = max(map(len, sheet.grid), default=0)
        check_size(sheet.path, 0, 0, width * len(sheet.grid) // 4)
        self.grid = [[*map(tidy, row), *[""] * (width - len(row))] for row in sheet.grid]
        self.merged: set[Place] = set()
        """The items' cells that share one value."""
        self.aside = [] if sheet.keyed else side_notes(self.grid)
        """The columns of notes beside the table."""
        self._stack: list[int] = []
        notes = self._swap_notes([[""] * len(self.aside)] * len(self.grid))
        self.turned = options.layout == "columns"
        if not self.turned:
            self._join_header()
        if not (options.layout or sheet.keyed):
            self._choose_way()
        if self.aside:
            ends = dict.fromkeys(map(letters, (self.aside[0], self.aside[-1])))
            self.notes.append(f"Notes beside the table, not played: column {' to '.join(ends)}.")
        if self.turned:
            titles = 0 if sheet.keyed else min(past_titles(self.grid), default=0)
            self.grid[:titles] = [[""] * width] * titles
            self.grid = [list(column) for column in zip(*self.grid, strict=True)]
            self.notes.append("Each column is an item.")
            self.aside, self._stack = [], []
            self._join_header()
        self.header, self.rows = self._split()
        self._fill_merges()
        self._set_remarks_aside()
        if self.aside:
            self._swap_notes(notes)
        if not self.rows:
            raise InputError("has no rows", "Write a header, then one row per item.", sheet.path)

    def place(self, row: int, column: int) -> Place:
        """Where a cell of `grid` is in the sheet."""
        return (column, row) if self.turned else (row, column)

    def row_name(self, row: int) -> str:
        return f"column {letters(row)}" if self.turned else self.sheet.row_name(row)

    def _swap_notes(self, others: Grid) -> Grid:
        """The notes are taken out while the table is found, and then put back."""
        notes = [[cells[column] for column in self.aside] for cells in self.grid]
        for cells, new in zip(self.grid, others, strict=True):
            for column, text in zip(self.aside, new, strict=True):
                cells[column] = text
        return notes

    def _choose_way(self) -> None:
        self.turned, sure = lies_sideways(self.grid)
        if not sure:
            way, other = ("column", "rows") if self.turned else ("row", "columns")
            self.doubts.append(
                f"Each {way} is read as an item. If it is the other way round, give"
                f" {option('layout', other)}."
            )

    def _join_header(self) -> None:
        """A header of several rows becomes one, in the last of them."""
        given, skip = self._options.header, self._options.skip
        if self.sheet.keyed or given == 0:
            return
        rows = [r for r, cells in enumerate(self.grid) if not all(map(RULE.fullmatch, cells))]
        found = stacked_header(self.grid, [row for row in rows if row + 1 not in skip])
        if found and (given is None or given - 1 in found.rows):
            self._stack = found.rows
            for row in found.rows:
                self.grid[row] = [""] * len(found.names)
            self.grid[found.rows[-1]] = found.names
            self.notes.append(f"The header starts in {self.row_name(found.rows[0])}.")

    def _fill_merges(self) -> None:
        """Each item gets the value that is merged across it. A heading stays in its one cell."""
        grid, items = self.grid, set(self.rows)
        merges = [Merge(*merge[::-1]) if self.turned else merge for merge in self.sheet.merged]
        own = {row: sum(map(bool, grid[row])) for row in items if merges}
        covered = {
            place: merge.corner
            for merge in merges
            if merge.corner[0] in items and (len(merge.rows) > 1 or own[merge.corner[0]] > 1)
            for place in product(*merge)
            if place[0] in items and place != merge.corner
        }
        if covered:
            self._join_tall_items(covered)
        for (row, column), (top, left) in covered.items():
            grid[row][column] = grid[top][left]
            self.merged |= {(row, column), (top, left)}

    def _join_tall_items(self, covered: Mapping[Place, Place]) -> None:
        """An item whose name is merged down may go on in the next row, with more text."""
        heads = [] if self.header is None else self.grid[self.header]
        named = [c for c, head in enumerate(heads) if vocabulary.NAME.fullmatch(head)]
        first = [c for c, cell in enumerate(self.grid[self.rows[0]]) if cell and not quantity(cell)]
        column = (named or first or [0])[0]
        under = [row for row in self.rows if covered.get((row, column), (row, 0))[0] < row]
        more = {
            row
            for row in under
            if not any(quantity(t) for c, t in enumerate(self.grid[row]) if (row, c) not in covered)
        }
        self.rows = [row for row in self.rows if row not in more]
        if more:
            where = self.row_name(min(more))
            self.doubts.append(f"Left out as more of the item above: {where}, and any like it.")
        if named and (twice := [row for row in under if row not in more]):
            self.doubts.append(
                f"The name in {self.row_name(twice[0])} is merged with the one above, yet it is"
                " read as an item of its own. To leave out all such rows, give"
                f" {self._options.also('skip', *(row + 1 for row in twice))}."
            )

    def _split(self) -> tuple[int | None, list[int]]:
        given, skip = self._options.header, self._options.skip
        rows = [r for r, cells in enumerate(self.grid) if any(cells) and r + 1 not in skip]
        if self.sheet.keyed and given is None:
            return 0, rows[1:]
        if self._stack:
            return self._stack[-1], [row for row in rows if row > self._stack[-1]]
        if given:
            if given - 1 not in rows:
                raise InputError(
                    f"has no header in row {given}", "Correct read.header.", self.sheet.path
                )
            return given - 1, [row for row in rows if row >= given]
        titles, rows = rows, past_titles(self.grid, skip)
        if rows and (titles := [row for row in titles if row < rows[0]]):
            self.notes.append(f"Titles, not read: down to {self.row_name(titles[-1])}.")
        if len(rows) < 2 or (given is None and self._heads(rows[0], rows[1:])):
            return next(iter(rows), None), rows[1:]
        if given is None and not self._options.columns:
            used = (
                c for c, cells in enumerate(zip(*self.grid, strict=True)) if any(cells[rows[0] :])
            )
            names = ",".join(map(letters, sorted([*used, *self.aside])))
            top = list(filter(None, self.grid[rows[0]]))
            header = f" If it is the header, give {option('header', rows[0] + 1)}."
            self.doubts.append(
                f"No header was found, so {self.row_name(rows[0])} is read as an item."
                + (header if len(set(top)) == len(top) else "")
                + f" To name the columns, give {option('columns', names)}."
            )
        return None, rows

    def _heads(self, row: int, below: list[int]) -> bool:
        """Whether a row names the columns, rather than being like the rows below it."""
        columns = [[self.grid[r][c] for r in below[:200]] for c in range(len(self.grid[row]))]
        pairs = [(h, c) for h, c in zip(self.grid[row], columns, strict=True) if mostly_numbers(c)]
        over = known(head for head, _ in pairs)
        if not over or any(vocabulary.NAME.fullmatch(cell) for cell in self.grid[row]):
            return True
        for head, cells in pairs:
            own, others = quantity(head), [q for q in map(quantity, cells) if q]
            bare = own and own.unit and not any(q.unit for q in others)  # as in `100m`
            if head in over and (
                not own or (bare and units.key(own.unit) not in units.BEFORE_CHRIST)
            ):
                return True
        first = next(
            cell for cell, below in zip(self.grid[row], columns, strict=True) if any(below)
        )
        if not first or vocabulary.ITEM.fullmatch(first):
            return True
        years = all(map(YEAR.fullmatch, over)) and all(a < b for a, b in pairwise(over))
        return years and not any(all(map(YEAR.fullmatch, cells)) for _, cells in pairs)

    def _total(self, row: int, rows: list[int]) -> str:
        """The label of a row that sums others up; empty for an item."""
        label = next((cell for cell in self.grid[row] if cell and not quantity(cell)), "")
        last = rows[-LAST_ROWS:]
        ends_group = not any(map(any, self.grid[row + 1 : row + 2]))
        if vocabulary.GRAND_TOTAL.fullmatch(label) or (label.lower() == "total" and ends_group):
            return label
        if row not in last or row == rows[0]:
            return ""
        # Under a gap, and with fewer cells than an item, as in: Average attack, 5.5
        apart = any(not any(self.grid[above - 1]) for above in last if rows[0] < above <= row)
        short = sum(map(bool, self.grid[row])) < sum(map(bool, self.grid[rows[0]]))
        named = vocabulary.TOTAL.fullmatch(label) and row in last[-3:]
        return label if named or (apart and short and vocabulary.STATISTIC.match(label)) else ""

    def _set_remarks_aside(self) -> None:
        """Keep only the items: no rules, units, ways of winning, headings or totals."""
        grid, rows = (
            self.grid,
            [r for r in self.rows if not all(map(RULE.fullmatch, self.grid[r]))],
        )
        width = range(len(grid[0]) if rows else 0)
        numeric = [c for c in width if mostly_numbers(grid[row][c] for row in rows[:200])]
        used = [c for c in width if 2 * sum(bool(grid[row][c]) for row in rows) > len(rows)]
        stack = [list(map(tidy, self.sheet.grid[row])) for row in self._stack if not self.turned]
        self.rows = []
        for row in rows:
            cells = grid[row]
            label = next((cells[c] for c in width if cells[c] and c not in numeric), "")
            figures = [cells[c] for c in numeric]
            if any(map(quantity, figures)):
                if total := self._total(row, rows):
                    self.doubts.append(f"Left out as totals: {self.row_name(row)}, '{total}'.")
                    continue
                # A card game has no ways of winning, but may well have a 1/1 Twin that costs 1.
                are_signs = set(figures) <= {"1", "-1", "+1", ""} and not self._options.blanks
                if not (are_signs and vocabulary.WAY_HEADING.search(label)):
                    self.rows.append(row)
                    continue
            ways = {c: vocabulary.lower_wins(cells[c], expected=True) for c in numeric}
            said = {c: way for c, way in ways.items() if way is not None}
            said = {c: way for c, way in said.items() if cells[c] != "-" or "+" in figures}
            heads = [] if self.header is None else grid[self.header]
            if cells == heads or cells in stack:
                self.notes.append(f"The header is repeated in {self.row_name(row)}.")
            elif (
                said
                and (known(figures) or vocabulary.about_winning(label))
                and all(c in said for c in numeric if known([cells[c]]))
            ):
                self.lower_wins = said | self.lower_wins
                self.notes.append(f"Which way wins is in {self.row_name(row)}.")
            elif (
                known(figures)
                and not self.rows
                and (not label or vocabulary.REMARK.fullmatch(label))
            ):
                # Among units, `min` is minutes.
                self.lower_wins = {c: said[c] for c in said if len(cells[c]) > 3} | self.lower_wins
                self.units = {c: cells[c] for c in numeric if 0 < len(cells[c]) < 10} | self.units
                self.notes.append(f"Units or descriptions are in {self.row_name(row)}.")
            elif sum(map(bool, cells)) == 1 and len(used) > 2 and not self.sheet.keyed:
                text = next(filter(None, cells))[:40]
                self.doubts.append(
                    f"Left out as a heading or note: {self.row_name(row)}, '{text}'."
                )
            else:
                self.rows.append(row)
