"""What each column of a sheet is called, and whether it holds names, labels or quantities."""

from collections import Counter
from collections.abc import Mapping, Sequence

from evenhand.errors import InputError, unknown
from evenhand.sheets import columns, vocabulary
from evenhand.sheets.columns import Column
from evenhand.sheets.delimited import Delimited
from evenhand.sheets.layout import Layout
from evenhand.sheets.numbers import quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Sheet

SAMPLE = 2000  # rows that show what a column holds


class Roles:
    """The `columns`, the one `naming` the rows, and `doubts` about each guess."""

    def __init__(self, sheet: Sheet, layout: Layout, options: Options) -> None:
        self._sheet, self._layout, self._options, self._rows = sheet, layout, options, layout.rows
        self.doubts: list[str] = []
        self._check_widths()
        names = self._column_names()
        self._named, self._forced, self._ignored = (
            self._chosen(wanted, names)
            for wanted in ([options.name] * bool(options.name), options.numbers, options.ignore)
        )
        self.columns: list[Column] = []
        for index, name in names.items():
            self.columns.append(self._column(index, name))
        named = [column for column in self.columns if column.index in self._named]
        self.naming = named[0] if named else columns.naming_column(self.columns)

    def _check_widths(self) -> None:
        """A row that is longer or, with no header, shorter than the rest has its cells shifted."""
        sheet, header = self._sheet, self._layout.header
        if not isinstance(sheet, Delimited) or self._layout.turned:
            return
        usual = Counter(len(sheet.grid[row]) for row in self._rows).most_common(1)[0][0]
        width = usual if header is None else len(sheet.grid[header])
        for row in self._rows:
            if any(self._layout.grid[row][width:]) or (
                header is None and len(sheet.grid[row]) < width
            ):
                more = "more" if len(sheet.grid[row]) > width else "fewer"
                fix = (
                    f"Put quotes round any cell that holds '{sheet.separator}', or leave the row"
                    f" out with {option('skip', row + 1)}."
                )
                cause = f"has {more} cells than the {'other rows' if header is None else 'header'}"
                raise InputError(cause, fix, self._sheet.path, sheet.row_name(row))

    def _column_names(self) -> dict[int, str]:
        grid, header, given = self._layout.grid, self._layout.header, self._options.columns
        heads = [""] * len(grid[0]) if header is None else grid[header]
        used = [
            n for n, head in enumerate(heads) if head or any(grid[row][n] for row in self._rows)
        ]
        if given and len(given) != len(used):
            cause = f"has {len(used)} columns, but read.columns names {len(given)}"
            raise InputError(cause, "Name each one.", self._sheet.path)
        names = given or [str(heads[n]) or f"column {n + 1}" for n in used]
        for name, count in Counter(names).items():
            if count > 1:
                fix = f"Rename one, or name them all with {option('columns', 'A,B,C')}."
                place = self._layout.row_name(header or 0)
                raise InputError(f"two columns are named '{name}'", fix, self._sheet.path, place)
        return dict(zip(used, names, strict=True))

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
        if index in self._forced or index in self._named:
            return Column(name, index, texts, index in self._forced, False, bool(lower))
        numbers = not vocabulary.NAME.fullmatch(name) and columns.holds_numbers(texts[:SAMPLE])
        label = numbers and (index in self._ignored or self._is_label(index, name, texts))
        aside = index in self._ignored or name in self._sheet.labels or not self.columns
        if not (numbers or aside) and columns.partly_numbers(name, texts[:SAMPLE]):
            odd = next((text for text in texts if text and not quantity(text)), texts[0])
            self.doubts.append(
                f"'{name}' is read as text, for cells such as '{odd[:40]}'. To have it read as"
                f" numbers, give {option('numbers', name)}."
            )
        flags = len(texts) > 7 and set(texts) == {"0", "1"}
        if numbers and not label and (flags or vocabulary.TOTAL.fullmatch(name)):
            self.doubts.append(
                f"'{name}' is read as a quantity. If it is only a {'flag' if flags else 'sum'},"
                f" give {option('ignore', name)}."
            )
        return Column(name, index, texts, numbers and not label, label, bool(lower))

    def _is_label(self, index: int, name: str, texts: list[str]) -> bool:
        header = self._layout.header
        unnamed = (
            header is not None
            and not self._options.columns
            and not self._layout.grid[header][index]
        )
        counts = columns.counts_rows(texts) and not self.columns
        if vocabulary.LABEL.fullmatch(name) or (counts and (unnamed or name.lower() == "card")):
            return True
        guessed = unnamed or (counts and len(texts) > 4) or columns.is_padded(texts)
        if guessed or name in self._sheet.labels:
            self.doubts.append(
                f"'{name}' is read as labels, not quantities. If it holds quantities, give"
                f" {option('numbers', name)}."
            )
            return True
        return False
