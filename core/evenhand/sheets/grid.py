"""What the rows and columns of a grid of text seem to hold."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from evenhand.sheets import vocabulary
from evenhand.sheets.numbers import Exact, quantity
from evenhand.sheets.sheet import Unworked

Grid = list[list[str]]
RULE = re.compile(r"[-=_:+*~. ]*")
YEAR = re.compile(r"(1[89]|2[01])\d\d")


def tidy(text: str) -> str:
    if isinstance(text, Exact | Unworked):
        return text
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.replace("\ufeff", "").replace("\u200b", "").split())


def letters(column: int) -> str:
    """A column's name in a spreadsheet: A, B, ... Z, AA."""
    return (letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)


def known(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not vocabulary.MISSING.fullmatch(cell)]


def mostly_numbers(cells: Iterable[str]) -> bool:
    filled = known(cells)
    return 2 * sum(bool(quantity(cell)) for cell in filled) >= max(len(filled), 1)


def says_ways(label: str, cells: Sequence[str]) -> bool:
    """Whether every filled cell says which way wins."""
    expected = vocabulary.about_winning(label) and not mostly_numbers(cells)
    said = (vocabulary.lower_wins(cell, expected) is not None for cell in known(cells))
    return bool(known(cells)) and all(said)


def past_titles(grid: Grid, skipped: Sequence[int] = ()) -> list[int]:
    """The rows that hold something, without the titles above the header."""
    filled = {
        row: sum(map(bool, cells))
        for row, cells in enumerate(grid)
        if not all(map(RULE.fullmatch, cells)) and row + 1 not in skipped
    }
    counts = Counter(filled.values())
    usual = max(counts, key=lambda count: counts[count] * count, default=0)
    rows, first = list(filled), 0
    while first < len(rows) and filled[rows[first]] < usual:
        count, under = filled[rows[first]], rows[first + 1 : first + 2]
        words = under and filled[under[0]] > count and not mostly_numbers(grid[under[0]][1:])
        heads = words and len(rows) - first > 2 and not any(map(quantity, grid[under[0]]))
        corner = count == 1 and usual == 2 and not grid[rows[first]][0]
        if corner and heads and not vocabulary.REMARK.fullmatch(grid[under[0]][0]):
            corner = says_ways(grid[under[0]][0], grid[under[0]][1:])
        if corner or not (count == 1 or 2 * count < usual or heads):
            break
        first += 1
    if len(rows) > first + 3:  # a title as wide as the header
        top, below, third = (grid[row] for row in rows[first : first + 3])
        apart = rows[first + 1] > rows[first] + 1 or top[0].startswith("# ")
        named = [any(map(vocabulary.NAME.fullmatch, cells)) for cells in (top, below)]
        label = next(filter(None, below))
        words = all(below[c] for c, cell in enumerate(third) if cell) and not any(
            map(quantity, below)
        )
        remark = vocabulary.REMARK.fullmatch(label) or says_ways(label, below[1:])
        first += bool(
            words
            and not remark
            and not named[0]
            and (apart or named[1])
            and any(map(quantity, third))
        )
    return rows[first:]
