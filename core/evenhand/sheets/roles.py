"""What each column of a sheet is called, and whether it holds names, labels or quantities."""

from collections import Counter
from collections.abc import Mapping, Sequence

from evenhand.errors import MOST_LISTED, InputError, unknown
from evenhand.sheets import columns, vocabulary
from evenhand.sheets.columns import Column
from evenhand.sheets.delimited import Delimited
from evenhand.sheets.faults import handle
from evenhand.sheets.layout import Layout
from evenhand.sheets.numbers import quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Sheet

SAMPLE = 2000  # rows that show what a column holds


class Roles:
    """The `columns`, the one `naming` the rows, `doubts` about each guess, and `faults` of shape.

    Rows with too many cells are dropped from the layout, so that the rest can still be checked.
    """

    def __init__(self, sheet: Sheet, layout: Layout, options: Options) -> None:
        self._sheet, self._layout, self._options, self._rows = sheet, layout, options, layout.rows
        self.doubts: list[str] = []
        self.faults: list[InputError] = []
        self.unsure: dict[int, str] = {}
        """Why a column is not read as quantities, where it may hold them."""
        self._check_widths()
        names = self._column_names()
        self._named, self.forced, self._ignored = (
            self._chosen(wanted, names)
            for wanted in ([options.name] * bool(options.name), options.numbers, options.ignore)
        )
        self.columns: list[Column] = []
        for index, name in names.items():
            self.columns.append(self._column(index, name))
        named = [column for column in self.columns if column.index in self._named]
        inside = [column for column in self.columns if column.index not in layout.aside]
        self.naming = named[0] if named else columns.naming_column(inside)
        self.doubts += filter(None, map(self._quantity_doubt, self.columns))

    def _check_widths(self) -> None:
        """A row that is longer or, with no header, shorter than the rest has its cells shifted."""
        sheet, header = self._sheet, self._layout.header
        if not isinstance(sheet, Delimited) or self._layout.turned:
            return
        usual = Counter(len(sheet.grid[row]) for row in self._rows).most_common(1)[0][0]
        width = usual if header is None else len(sheet.grid[header])
        past = sorted(set(range(width, len(self._layout.grid[0]))) - set(self._layout.aside))
        shifted = {
            row: "more" if len(sheet.grid[row]) > width else "fewer"
            for row in self._rows
            if any(self._layout.grid[row][column] for column in past)
            or (header is None and len(sheet.grid[row]) < width)
        }
        fix = f"Give each row the same cells, with quotes round any that holds '{sheet.separator}'."
        if len(shifted) <= min(MOST_LISTED, len(self._rows) - 2):
            skip = self._options.also("skip", *(row + 1 for row in shifted))
            fix += f" To leave out such rows, give {skip}."
        for row, more in shifted.items():
            cause = f"has {more} cells than the {'other rows' if header is None else 'header'}"
            self.faults.append(InputError(cause, fix, sheet.path, sheet.row_name(row)))
        self._rows[:] = [row for row in self._rows if row not in shifted]
        if not self._rows:
            raise InputError.together(self.faults)

    def _column_names(self) -> dict[int, str]:
        grid, header, given = self._layout.grid, self._layout.header, self._options.columns
        heads = [""] * len(grid[0]) if header is None else grid[header]
        used = [
            n for n, head in enumerate(heads) if head or any(grid[row][n] for row in self._rows)
        ]
        if given and len(given) != len(used):
            cause = f"has {len(used)} columns, but read.columns names {len(given)}"
            raise InputError(cause, "Name each one.", self._sheet.path)
        names: dict[int, str] = {}
        twice = []
        for n, name in zip(used, given or [str(heads[n]) for n in used], strict=True):
            names[n] = name = name or f"column {n + 1}"
            while list(names.values()).count(names[n]) > 1:
                names[n] += f" {n + 1}"
            if names[n] != name and n not in self._layout.aside:
                twice.append(name)
        listed = ",".join(name.replace(",", "") or str(n + 1) for n, name in names.items())
        fix = f"Rename one, or name them all with {option('columns', listed)}."
        for name in twice:
            cause, place = f"two columns are named '{name}'", self._layout.row_name(header or 0)
            self.faults.append(InputError(cause, fix, self._sheet.path, place))
        return names

    @staticmethod
    def _chosen(wanted: Sequence[str], names: Mapping[int, str]) -> set[int]:
        """The columns that an option names, or numbers from 1."""
        known = {str(index + 1): index for index in names}
        known |= {name.casefold(): index for index, name in names.items()}
        for name in wanted:
            if name.casefold() not in known:
                raise unknown("column", name, names.values())
        return {known[name.casefold()] for name in wanted}

    def _column(self, index: int, name: str) -> Column:
        layout = self._layout
        texts = [layout.grid[row][index] for row in self._rows]
        lower = layout.lower_wins.get(index, self._sheet.lower_wins.get(name))
        if lower is None and " " in name.strip("↓▼") + " " * (name[-1] in "↓▼"):
            lower = vocabulary.lower_wins(name)
        if index in self.forced or index in self._named:
            return Column(name, index, texts, index in self.forced, False, bool(lower))
        numbers = not vocabulary.NAME.fullmatch(name) and columns.holds_numbers(texts[:SAMPLE])
        if index in layout.aside:
            if numbers and not (quantity(name) or index in self._ignored or self._unnamed(index)):
                self.unsure[index] = "is read as notes beside the table"
            return Column(name, index, texts, False, False)
        label = numbers and (index in self._ignored or self._is_label(index, name, texts))
        aside = index in self._ignored or name in self._sheet.labels or not self.columns
        if not (numbers or aside) and columns.partly_numbers(name, texts[:SAMPLE]):
            odd = next((text for text in texts if text and not quantity(text)), "")
            self.unsure[index] = f"is read as text, for cells such as '{(odd or max(texts))[:40]}'"
        numeric = numbers and not label
        copies = numeric and bool(vocabulary.COPIES.fullmatch(name)) and columns.are_small(texts)
        return Column(name, index, texts, numeric, label, bool(lower), copies)

    def _quantity_doubt(self, column: Column) -> str:
        if not column.numeric or column.copies or column.index in self.forced:
            return ""
        if len(column.texts) > 7 and set(column.texts) == {"0", "1"}:
            perhaps = "flag"
        elif len(column.texts) > 7 and set(column.texts) == {"0"}:
            perhaps = "filler"  # LibreOffice's .xls files have 0 for some formulas' text
        elif vocabulary.TOTAL.fullmatch(column.name):
            perhaps = "sum"
        elif vocabulary.COPIES.fullmatch(column.name):
            perhaps = "number of copies"
        else:
            return ""
        doubt = f"'{column.name}' is read as a quantity"
        if sum(other.numeric for other in self.columns) < 2:
            return f"{doubt}, though it may be only a {perhaps}."
        ignore = self._options.also("ignore", handle(column, self.columns))
        return f"{doubt}. If it is only a {perhaps}, give {ignore}."

    def _unnamed(self, index: int) -> bool:
        header = self._layout.header
        return not (header is None or self._options.columns or self._layout.grid[header][index])

    def _is_label(self, index: int, name: str, texts: list[str]) -> bool:
        unnamed = self._unnamed(index)
        counts = columns.counts_rows(texts) and not self.columns
        if vocabulary.LABEL.fullmatch(name) or (counts and (unnamed or name.lower() == "card")):
            return True
        guessed = unnamed or (counts and len(texts) > 4) or columns.is_padded(texts)
        named = vocabulary.PERHAPS_LABEL.fullmatch(name) and columns.are_small(texts)
        if guessed or named or name in self._sheet.labels:
            self.unsure[index] = "is read as labels, not quantities"
            return True
        return False
