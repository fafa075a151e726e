"""Whether a table's items are its rows or its columns."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, pstdev

from evenhand.sheets import vocabulary
from evenhand.sheets.grid import YEAR, Grid, known, mostly_numbers, past_titles, says_ways
from evenhand.sheets.numbers import quantity

WIDE = 8  # with fewer columns of numbers than this, their sizes are no evidence of the layout


def _spread(lines: Iterable[Sequence[str]]) -> float:
    """How far the numbers along each line differ in their order of size, on average."""
    sizes = (
        [
            math.log10(abs(next(iter(q.readings.values())).value) + 1)
            for q in map(quantity, line)
            if q
        ]
        for line in lines
    )
    return fmean([pstdev(line) for line in sizes if len(line) > 1] or [0])


def _mixture(lines: Iterable[Sequence[str]]) -> int:
    """How many cells are words in a line of numbers, or numbers in a line of words."""
    kinds = ([bool(quantity(cell)) for cell in known(line)] for line in lines)
    return sum(min(sum(line), len(line) - sum(line)) for line in kinds)


def lies_sideways(grid: Grid) -> tuple[bool, bool]:
    """Whether each column is an item, and whether that is sure."""
    rows = [grid[row] for row in past_titles(grid)[:200]]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if len(rows) < 3 or len(columns) < 3:
        return False, True
    head, *rest = zip(*columns, strict=True)
    if any(says_ways(row[0], row[1:]) for row in rest[:3]):
        return False, True
    across, down = [row[1:] for row in rest], [column[1:] for column in columns[1:]]
    height, width = len(across), sum(map(mostly_numbers, down))
    if not width or all(map(YEAR.fullmatch, head[1:])):
        return False, True
    by_row, by_column = _spread(across), _spread(down)
    for label, *cells in columns:
        named = (not label or vocabulary.about_winning(label)) and says_ways("", cells)
        if says_ways(label, cells) and (named or width > height or 2 * by_row < by_column):
            return True, True
    mixed_rows, mixed_columns = _mixture(across), _mixture(down)
    if width > height and 4 * mixed_rows < mixed_columns >= width - 1:
        return True, True
    if width > height and width >= WIDE and 2 * by_row < by_column:
        return True, True
    if mixed_columns < mixed_rows:
        return False, True
    if 2 * by_column < by_row:
        return False, width < max(WIDE, 2 * height)
    if vocabulary.CATEGORY.fullmatch(head[0]) and width >= height:
        return True, True
    if width > height and width >= WIDE:
        return width >= 3 * height, False
    if width >= 4 and 0 < 3 * by_row < by_column:
        return width > height and by_column > 0.5, False
    return False, True
