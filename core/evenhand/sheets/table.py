"""A file understood as named columns of text or numbers, with a row per item."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from evenhand.errors import InputError, located
from evenhand.files import decoded, read_bytes, write_bytes
from evenhand.sheets.books.package import OLD_OFFICE, ZIP
from evenhand.sheets.checker import Checker
from evenhand.sheets.columns import Column
from evenhand.sheets.delimited import new_csv, read_delimited
from evenhand.sheets.excerpt import Excerpt
from evenhand.sheets.figures import Figures
from evenhand.sheets.json_sheet import read_json
from evenhand.sheets.layout import Layout
from evenhand.sheets.numbers import CLOCK, FEET, Exact, Number, quantity, spelled
from evenhand.sheets.options import Options, option, requested
from evenhand.sheets.roles import Roles
from evenhand.sheets.sheet import Sheet, Unworked
from evenhand.sheets.workbook import edited_grids, read_grids, read_workbook

MAX_WARNINGS = 12
Edits = Mapping[tuple[int, int], str | float]


def _encoding_doubt(data: bytes, text: str, encoding: str) -> str:
    """A short table is little evidence of its code page, so the guess is shown with a sample."""
    word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text)
    fix = "save the file as UTF-8"
    other = "cp1250" if encoding == "cp1252" else "cp1252"
    if "\ufffd" not in data.decode(other, "replace"):
        fix += f", or name its encoding, as in {option('encoding', other)}"
    sample = f", which gives '{word[0]}'" if word else ""
    return f"The text was read as {encoding}{sample}. If that looks wrong, {fix}."


def _read_sheet(path: Path, data: bytes, options: Options) -> Sheet:
    """The content decides the type, as names often mislead."""
    if data.startswith((ZIP, OLD_OFFICE)):
        return read_workbook(path, data, options)
    text, encoding = decoded(data, path, options.encoding)
    looks = re.match(r'\s*(\{\s*"|\[\s*[\[{])', text)
    if looks or (path.suffix.lower() in (".json", ".jsonl") and text.strip()):
        sheet: Sheet = read_json(path, text, encoding, options)
    else:
        sheet = read_delimited(path, text, encoding, options)
    sheet.data = data
    if not (options.encoding or encoding.startswith("utf")):
        sheet.doubts.append(_encoding_doubt(data, text, encoding))
    return sheet


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, list):
        return ",".join(map(str, cell))
    return spelled(cell) if isinstance(cell, float) else str(cell)


class Table:
    """Reads CSV, text, a workbook or JSON as people save it, and writes copies like it."""

    def __init__(self, sheet: Sheet, options: Options) -> None:
        self._sheet, self._options, self._layout = sheet, options, Layout(sheet, options)
        self.path, self.suffix = sheet.path, sheet.suffix
        self._figures: dict[int, Figures] = {}
        self._asked_for: set[int] = set()
        self._words: set[int] = set()
        self._rows = self._layout.rows
        roles = Roles(sheet, self._layout, options)
        self.columns, self._naming = roles.columns, roles.naming
        self._checker = Checker(self._layout, roles, options)
        self._doubts = sheet.doubts + self._layout.doubts + roles.doubts
        if roles.faults:
            cells = self._checker.errors(self._checker.played(), "If these are played: ")
            raise InputError.together([*roles.faults, *cells])

    @classmethod
    def read(cls, path: Path) -> Self:
        options = requested()
        with located(path):
            return cls(_read_sheet(path, read_bytes(path), options), options)

    @classmethod
    def read_words(cls, path: Path) -> Self:
        """A second table that a game needs, all of text and with a header. It takes no options."""
        options = Options(header=1, layout="rows", blanks=True)
        with located(path):
            return cls(_read_sheet(path, read_bytes(path), options), options)

    @classmethod
    def _read_declared(cls, path: Path, words: Iterable[str], beside: Iterable[str] = ()) -> Self:
        """For a design that knows what blank cells mean, and which columns hold `words`."""
        options = replace(requested(), blanks=True, beside=tuple(beside))
        with located(path):
            table = cls(_read_sheet(path, read_bytes(path), options), options)
        titles = {title.casefold() for title in words}
        table._words = {c.index for c in table.columns if c.name.casefold() in titles}
        return table

    @staticmethod
    def grids(path: Path) -> dict[str, list[list[str]]]:
        """Each visible sheet of a workbook as rows of text, for files that are not one table."""
        return read_grids(path, read_bytes(path))

    @staticmethod
    def edited_grids(
        path: Path, edits: Mapping[str, Mapping[tuple[int, int], str | float]]
    ) -> bytes:
        """A copy of a workbook with new, marked values, by sheet and (row, column)."""
        texts = {
            title: {at: v if isinstance(v, str) else Exact(spelled(v)) for at, v in cells.items()}
            for title, cells in edits.items()
        }
        return edited_grids(path, read_bytes(path), texts)

    @staticmethod
    def write_new(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Write a plain CSV file, in which text stays text when a spreadsheet opens it."""
        write_bytes(path, new_csv([header, *([_text(cell) for cell in row] for row in rows)]))

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def names(self) -> list[str]:
        """Each row's name; empty where it has none."""
        return [str(text) for text in self._naming.texts] if self._naming else [""] * len(self)

    @property
    def quantities(self) -> list[Column]:
        """The columns of numbers, but for any that gives each item's number of copies."""
        return self._checker.played()

    def named(self, wanted: Mapping[str, Sequence[str]]) -> list[Column]:
        """The columns with these titles, in any case, or with one of the others listed for each."""
        known = {column.name.casefold(): column for column in self.columns}
        found, faults = [], []
        for title, others in wanted.items():
            if present := [known[name] for name in (title.casefold(), *others) if name in known]:
                found.append(present[0])
            else:
                fix = f"Name the columns {', '.join(wanted)}."
                faults.append(InputError(f"has no column '{title}'", fix, self.path))
        if faults:
            raise InputError.together(faults)
        self._asked_for.update(column.index for column in found)
        return found

    def distinct(self, column: Column) -> list[str]:
        """A column of names, or an error that lists those that are missing or repeated."""
        names, seen, faults = [str(text) for text in column.texts], {""}, []
        for row, name in enumerate(names):
            if name in seen:
                cause = f"'{name}' is listed twice" if name else "the name is missing"
                faults.append(self.error(row, column, cause, "Give each a name of its own."))
            seen.add(name)
        if faults:
            raise InputError.together(faults)
        return names

    def _distinct_names(self) -> list[str]:
        if self._naming is None or self._naming.index in self._asked_for | self._words:
            fix = f"Add one headed Name, or say which it is, as in {option('name', 'Card')}."
            raise InputError("has no column of names", fix, self.path)
        return self.distinct(self._naming)

    def error(self, row: int, column: Column, cause: str, fix: str) -> InputError:
        """An error that names a cell as a spreadsheet shows it."""
        return InputError(cause, fix, self.path, self._checker.place(row, column))

    def _figures_of(self, column: Column) -> Figures:
        """A column's faults come with those of the other columns that the game will want."""
        if (figures := self._checker.figures(column)).faults:
            wanted = self._checker.played(self._asked_for - self._words)
            wanted = sorted([*wanted, *[column] * (column not in wanted)], key=lambda c: c.index)
            raise InputError.together(self._checker.errors(wanted, optional=not self._asked_for))
        self._figures[column.index] = figures
        return figures

    def numbers(self, column: Column) -> list[Number]:
        """Every cell of a column as a number, or an error that lists the faulty cells."""
        return self._figures_of(column).numbers

    def unit(self, column: Column) -> str:
        """What a column's numbers are in, if the file says."""
        stated = self._stated_unit(column)
        currency = next(
            (q.before.strip() for q in map(quantity, column.texts) if q and q.before), ""
        )
        unit = self._figures_of(column).unit
        return (
            " ".join(filter(None, [{CLOCK: "s", FEET: "in"}.get(unit, unit), currency])) or stated
        )

    def shown(self, row: int, column: Column, value: float) -> str:
        """A value as a cell would show it, with the unit that the file states for its column."""
        figures, text = self._figures_of(column), column.texts[row]
        if value != figures.numbers[row].value:
            text = figures.spell(row, value)
        elif isinstance(text, Exact) and text.shown is not None:
            text = f"{value:.{text.shown}f}{figures.unit}"
        cell = quantity(text)
        bare = cell and not (cell.unit or cell.before)
        return f"{text} {self._stated_unit(column) if bare else ''}".strip()

    def _stated_unit(self, column: Column) -> str:
        return self._layout.units.get(column.index) or self._sheet.units.get(column.name, "")

    def notes(self, remarks: Mapping[str, str] | None = None) -> list[str]:
        """How the file and each column were read. `remarks` add to what is said of numbers."""
        header = self._layout.header
        where = "no header" if header is None else f"the header in {self._layout.row_name(header)}"
        notes = [f"Read as {self._sheet.form}{'' if self._sheet.keyed else f', with {where}'}."]
        accounts = (
            f"{c.name}: {self._account(c, (remarks or {}).get(c.name))}." for c in self.columns
        )
        return [*notes, *self._layout.notes, *accounts]

    def _account(self, column: Column, remark: str | None) -> str:
        if column is self._naming:
            return "the names"
        if column.index not in self._figures:
            if column.numeric and column.index not in self._words:
                return "copies" if column.copies else "numbers"
            return "labels, not quantities" if column.label else "text"
        figures, unit = self._figures[column.index], self.unit(column)
        values = [number.value for number in figures.numbers]
        text = f"{min(values):.12g} to {max(values):.12g} {unit}".strip()
        text += f", {remark}" if remark else ""
        for shown, number in zip(column.texts, figures.numbers, strict=True):
            plain = spelled(number.value)
            if shown.replace(" ", "") not in (plain, plain + unit):
                text += f"; '{shown}' is {number.value:.12g}"
                break
        stored = sum(
            self._layout.place(r, column.index) in self._sheet.formulas for r in self._rows
        )
        return text + f"; {stored} from formulas" * bool(stored)

    def warnings(self) -> list[str]:
        """Each guess that was made, with the option that overrides it."""
        doubts = self._doubts + self._checker.doubts(self._figures.keys(), self._asked_for)
        more = len(doubts) - MAX_WARNINGS
        return doubts[:MAX_WARNINGS] + [f"And {more} more such guesses."] * (more > 0)

    def write(self, path: Path, edits: Edits | None = None) -> None:
        """Write a copy. `edits` gives new values by (row, `Column.index`).

        A formula stays, and follows the edits, unless it is given a value that it does not yield.
        """
        self._refuse_own(path)
        write_bytes(path, self._edited(edits))

    @property
    def rows_suffix(self) -> str:
        """The file type that `write_rows` writes."""
        return self.suffix if self._drops_rows else ".csv"

    @property
    def _drops_rows(self) -> bool:
        return self._sheet.drops_rows and not (self._layout.turned or self._options.skip)

    def write_rows(self, path: Path, rows: Iterable[int], edits: Edits | None = None) -> None:
        """Write a copy with only these items, in the file's order. `edits` are as for `write`."""
        self._refuse_own(path)
        kept = sorted(set(rows))
        if not kept or kept[0] < 0 or kept[-1] >= len(self):
            cause = f"has no item {kept[0 if kept[0] < 0 else -1]}" if kept else "no item is chosen"
            raise InputError(cause, f"Choose among 0 to {len(self) - 1}.", self.path)
        whole = self._read_again(self.path, self._edited(edits)) if edits else self
        wanted = whole._excerpt(kept)
        for data in wanted.files(self._drops_rows):
            with suppress(InputError):
                copy = self._read_again(path, data)
                if len(copy) == len(kept) and copy._excerpt(range(len(kept))).reads_as(wanted):
                    write_bytes(path, data)
                    return
        cause = f"these {len(kept)} items would be read differently without the rest"
        fix = f"Choose more, or say which columns are played with {option('numbers', 'A,B')}."
        raise InputError(cause, fix, self.path)

    def _excerpt(self, rows: Sequence[int]) -> Excerpt:
        figures = {}
        for column in self.columns:
            # A design may leave a column of faulty numbers unread.
            if column.numeric and not self._checker.figures(column).faults:
                figures[column.index] = self._checker.figures(column)
        return Excerpt(self._layout, self._options, self.columns, figures, rows)

    def _read_again(self, path: Path, data: bytes) -> "Table":
        return Table(_read_sheet(path, data, self._options), self._options)

    def _refuse_own(self, path: Path) -> None:
        if path.exists() and self.path.exists() and path.samefile(self.path):
            raise InputError(
                "is the file that was read", "Write the copy under another name.", path
            )

    def _spaced_as(self, row: int, index: int, text: str) -> str:
        """A cell's new text, with the line breaks of its old one if they have as many words."""
        line, column = self._layout.place(self._rows[row], index)
        old, words = "".join(self._sheet.grid[line][column : column + 1]), text.split()
        if len(old.split()) != len(words):
            return text
        return re.sub(r"\S+", lambda _: words.pop(0), old)

    def _edited(self, edits: Edits | None) -> bytes:
        cells, by_index = {}, {column.index: column for column in self.columns}
        for row, name in enumerate(self._naming.texts if self._naming else ()):
            if isinstance(name, Unworked):  # it was read as a name, so it stays one
                cells[self._layout.place(self._rows[row], self._naming.index)] = str(name)  # type: ignore[union-attr]
        for (row, index), value in (edits or {}).items():
            if isinstance(value, str):
                text = value
            elif by_index[index].numeric or index in self._figures:
                text = self._figures_of(by_index[index]).spell(row, float(value))
            else:
                text = Exact(spelled(value))
            cells[self._layout.place(self._rows[row], index)] = text
        return self._sheet.edited(cells)
