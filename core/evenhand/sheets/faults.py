"""The cells of a table that are not numbers, and the reading options that would mend them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from evenhand.sheets.columns import Column
from evenhand.sheets.options import Options, option

MOST_SHOWN = 4  # causes in a column, and rows of a cause


class Kind(Enum):
    EMPTY = auto()
    WORD = auto()
    EITHER_MARK = auto()
    BOTH_MARKS = auto()
    UNITS = auto()
    UNWORKED = auto()


@dataclass(frozen=True)
class Fault:
    row: int
    cause: str
    kind: Kind


def summed_up(faults: Sequence[Fault]) -> Iterator[tuple[str, list[int]]]:
    """A column's faults as a few causes, each with its rows."""
    rows = defaultdict(list)
    for fault in faults:
        rows[fault.cause].append(fault.row)
    causes = list(rows.items())
    yield from causes[:MOST_SHOWN]
    if rest := causes[MOST_SHOWN:]:
        cause = rest[0][0] + (", among other faults" if len(rest) > 1 else "")
        yield cause, [row for _, some in rest for row in some]


def handle(column: Column, columns: Sequence[Column]) -> str:
    """How an option names a column: by its number, if its name would be split or mistaken."""
    alike = sum(other.name.casefold() == column.name.casefold() for other in columns)
    return str(column.index + 1) if "," in column.name or alike > 1 else column.name


def mending(kinds: set[Kind], options: Options) -> list[str] | None:
    """The options that mend such faults together; None if only an edit can."""
    if kinds & {Kind.BOTH_MARKS, Kind.UNWORKED}:
        return None
    remedies = {
        options.also("missing", 0): {Kind.EMPTY, Kind.WORD},
        option("decimal", "point"): {Kind.EITHER_MARK},
        option("units", "ignore"): {Kind.UNITS},
    }
    return [remedy for remedy, mended in remedies.items() if kinds & mended]


def advice(kinds: set[Kind], word: str, spread: Sequence[str], options: Options) -> list[str]:
    """A sentence for each kind of fault, with a faulty `word` and the columns of dice, if any."""
    found = []
    if kinds & {Kind.EMPTY, Kind.WORD}:
        own = f" A word may have its own, as in {options.also('missing', 0, f'{word}=1')}."
        found.append(
            f"Write a number, or give all such cells one with {options.also('missing', 0)}."
            + (own if word else "")
        )
    if spread:
        found.append(f"For averages of dice and ranges, give {options.also('numbers', *spread)}.")
    sentences = {
        Kind.EITHER_MARK: f"Give {option('decimal', 'point')} or {option('decimal', 'comma')}.",
        Kind.BOTH_MARKS: "Use one decimal mark throughout.",
        Kind.UNITS: (
            f"Use one unit, or take the numbers as they stand with {option('units', 'ignore')}."
        ),
        Kind.UNWORKED: "Open the file in a spreadsheet program and save it again.",
    }
    return found + [sentence for kind, sentence in sentences.items() if kind in kinds]
