"""CSV and other delimited text. Each cell's place is kept, so a copy differs only in its edits."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import encoded
from evenhand.sheets.numbers import quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Place, Sheet, check_size, guarded, unguarded

ALIGNED = "  "  # two or more spaces, as between columns typed to line up
_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}  # a comma loses ties
_RARE = {"\uff0c": "commas", "\u060c": "commas", ALIGNED: "spaces", ":": "colons", " ": "spaces"}
_NAMED_ROW = re.compile(r"^\S.{0,80} [-\d.]+ [-\d.]+ *\r?$", re.MULTILINE)
_WORDS = re.compile(r'[^\W\d]"?,+"?[^\W\d]')
Field = tuple[str, int, int]
"""A cell's text, and where it starts and ends in the file."""


class _Unclosed(ValueError):
    pass


@cache
def _pattern(separator: str) -> re.Pattern[str]:
    gap = {" ": r"[ \t]++", ALIGNED: r"[ \t]{2,}+|\t"}.get(separator, re.escape(separator))
    plain = rf"(?:(?!{gap})[^\r\n])*+" if separator.isspace() else rf"[^{gap}\r\n]*+"
    pad = "" if " " in separator else " *+"
    return re.compile(
        rf' *+(?:(?P<quoted>"(?:[^"]++|"")*+"){pad}|(?P<plain>(?!"){plain})'
        rf'|(?P<loose>"[^"\r\n]*+"{plain}))'  # as in: "Iron" Mike
        rf"(?:(?P<end> *+(?:\r\n|\r|\n|\Z))|{gap})"
    )


def _rows(
    text: str, separator: str, at: int = 0, limit: Path | None = None
) -> Iterator[list[Field]]:
    pattern = _pattern(separator)
    row: list[Field] = []
    while at < len(text) or row:
        if not (found := pattern.match(text, at)):
            raise _Unclosed
        if found["quoted"]:
            row.append((found["quoted"][1:-1].replace('""', '"'), *found.span("quoted")))
        else:
            kind = "loose" if found["loose"] else "plain"
            cell = found[kind].rstrip(" ")
            row.append((cell, found.start(kind), found.start(kind) + len(cell)))
        at = found.end()
        if limit:
            check_size(limit, 0, len(row), 0)
        if found["end"] is not None:
            yield row
            row = []


def _regularity(sample: str, separator: str) -> float:
    """The share of rows that have the commonest number of cells. `csv.Sniffer` trips on titles."""
    rows: list[list[str]] = []
    try:
        for row in islice(_rows(sample, separator), 200):
            if any(cells := [cell for cell, *_ in row]):
                rows.append(cells)
    except _Unclosed:
        rows.append([""])
    widths = Counter(len(row) for row in rows if len(row) > 1)
    usual = max(widths, key=widths.__getitem__, default=0)
    with_notes = sum(row[usual : usual + 1] == [""] for row in rows if usual)
    return (widths[usual] + min(with_notes, widths[usual])) / max(len(rows), 1)


def _separator(sample: str) -> str:
    usual = {each: _regularity(sample, each) for each in _NAMES}
    best = max(usual, key=usual.__getitem__)
    # Commas that are only further down may be decimal marks, unless they part a header's words.
    top = sample.strip().splitlines()[:5] or [""]
    commas = "," in top[0] or any(_WORDS.search(line) for line in top)
    if usual[best] >= 0.5 and (best != "," or commas):
        return best
    rare = (each for each in _RARE if _regularity(sample, each) > max(0.8, usual[best]))
    return next(rare, best if usual[best] else " " if _NAMED_ROW.search(sample) else ",")


@dataclass
class Delimited(Sheet):
    text: str = ""
    separator: str = ","
    encoding: str = "utf-8"
    fields: list[list[Field]] = field(default_factory=list)

    def _written(self, cell: str, was_quoted: bool) -> str:
        special = self.separator in cell or re.search('["\r\n]', cell)
        quoted = was_quoted or special or (" " in self.separator and not cell)
        return '"' + cell.replace('"', '""') + '"' if quoted else cell

    @property
    def drops_rows(self) -> bool:
        return True

    def _line_start(self, at: int) -> int:
        while at and self.text[at - 1] == " ":
            at -= 1
        return at

    def without(self, rows: Collection[int]) -> bytes:
        starts = [self._line_start(row[0][1]) for row in self.fields]
        spans = enumerate(pairwise([*starts, len(self.text)]))
        lines = [self.text[start:end] for row, (start, end) in spans if row not in rows]
        return encoded(self.text[: starts[0]] + "".join(lines), self.encoding, self.data)

    def edited(self, cells: Mapping[Place, str]) -> bytes:
        pieces, at, widths = [], 0, {row: column + 1 for row, column in sorted(cells)}
        for number, row in enumerate(self.fields):
            for column, (old, start, end) in enumerate(row):
                new = cells.get((number, column), old)
                if re.search(r"\w", new) and not quantity(new) and new[:1] != "'":
                    new = guarded(new)
                if new != old:
                    pieces += [self.text[at:start], self._written(new, end - start > len(old))]
                    at = end
            for column in range(len(row), widths.get(number, 0)):
                new = self._written(guarded(cells.get((number, column), "")), False)
                pieces += [self.text[at : row[-1][2]], self.separator, new]
                at = row[-1][2]
        return encoded("".join(pieces) + self.text[at:], self.encoding, self.data)


def _with_names_whole(rows: list[list[Field]], text: str) -> list[list[Field]]:
    """Where spaces separate, words that make a row longer than the header are one name."""
    width = next((len(row) for row in rows if len(row) > 1), 0)
    joined = []
    for row in rows:
        extra = len(row) - width
        if width and extra > 0 and all(quantity(cell) for cell, *_ in row[extra + 1 :]):
            start, end = row[0][1], row[extra][2]
            row = [(text[start:end], start, end), *row[extra + 1 :]]
        joined.append(row)
    return joined


def _unpadded(text: str) -> str:
    """A spreadsheet that takes whole lines for cells pads them with its own separator."""
    lines = [line for line in text[:65_536].splitlines()[:200] if line.strip(",;\t ")]
    for pad in ";,\t":
        cells = [line.rstrip(pad) for line in lines if line.endswith(pad)]
        whole = [c for c in cells if pad not in c and any(other in c for other in _NAMES)]
        if lines and len(whole) >= 0.8 * len(lines):
            # Spaces keep each cell's place, and are no part of it.
            return re.sub(rf"(?<!{pad}){pad}++(?![^\r\n])", lambda run: " " * len(run[0]), text)
    return text


def _unclosed(path: Path, text: str, separator: str, row: int) -> InputError:
    fix = 'Close each quote, and write a quote inside a quoted cell twice ("").'
    for other, name in _NAMES.items():
        with suppress(_Unclosed):
            if other != separator and all(len(cells) > 1 for cells in _rows(text.strip(), other)):
                word = "tab" if other == "\t" else other
                fix += f" If {name} separate the cells, give {option('separator', word)}."
    return InputError("cannot be split into cells", fix, path, f"row {row}")


def read_delimited(path: Path, text: str, encoding: str, options: Options) -> Delimited:
    declared = re.match(r'"?sep=(.)"?(?:\r\n|\r|\n)', text, re.IGNORECASE)
    start = declared.end() if declared else 0
    bare = _unpadded(text)
    separator = options.separator or (declared[1] if declared else _separator(bare[:65_536]))
    fields: list[list[Field]] = []
    cells = 0
    try:
        for row in _rows(bare, separator, start, path):
            fields.append(row)
            cells += len(row)
            check_size(path, len(fields), len(row), cells)
    except _Unclosed:
        raise _unclosed(path, text[:65_536], separator, len(fields) + 1) from None
    if separator == " ":
        fields = _with_names_whole(fields, text)
    grid = [[unguarded(cell) for cell, *_ in row] for row in fields]
    form = f"{encoding} text separated by {(_NAMES | _RARE).get(separator, repr(separator))}"
    sheet = Delimited(path, grid, path.suffix or ".csv", form, "." if separator == "," else "")
    sheet.text, sheet.separator, sheet.encoding, sheet.fields = text, separator, encoding, fields
    return sheet


def new_csv(rows: Iterable[Sequence[str]], separator: str = ",", encoding: str = "utf-8") -> bytes:
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([guarded(cell) for cell in row] for row in rows)
    return encoded(text.getvalue(), encoding)
