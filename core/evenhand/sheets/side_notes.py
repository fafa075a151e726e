"""Notes and small tables that stand beside the table, with an empty column between."""

from collections.abc import Sequence
from itertools import groupby
from statistics import median

from evenhand.sheets.grid import YEAR, Grid, mostly_numbers
from evenhand.sheets.numbers import quantity

ALIGNED = 0.8  # the share of rows that two parts of one table have in common


def _filled(grid: Grid, columns: Sequence[int]) -> dict[int, int]:
    """How many of these columns each row fills, if any."""
    counts = (sum(bool(cells[column]) for column in columns) for cells in grid)
    return {row: count for row, count in enumerate(counts) if count}


def _belongs(grid: Grid, block: list[int], main: list[int], filled: dict[int, int]) -> bool:
    """Whether a block is more of the table, past a column that was left empty for looks."""
    rows = _filled(grid, block).keys()
    items = {row for row, count in filled.items() if count >= min(2, len(main))} or set(filled)
    top = grid[min(rows)]
    figures = [top[c] for c in block if quantity(top[c]) and not YEAR.fullmatch(top[c])]
    if figures and min(rows) <= min(items) and not any(quantity(top[c]) for c in main):
        return False  # a label and its value, where the table has its header
    if len(rows & items) >= ALIGNED * len(items):
        return block < main or len(rows & filled.keys()) >= ALIGNED * len(rows)
    # A column that few items fill runs down the table, where notes gather at its top.
    numbers = mostly_numbers(grid[row][block[0]] for row in rows)
    return numbers and rows <= filled.keys() and max(rows) > median(items)


def side_notes(grid: Grid) -> list[int]:
    """Their columns."""
    used = [any(cells) for cells in zip(*grid, strict=True)]
    blocks = [list(run) for full, run in groupby(range(len(used)), used.__getitem__) if full]
    if len(blocks) < 2:
        return []
    main = max(blocks, key=lambda block: sum(_filled(grid, block).values()))
    filled = _filled(grid, main)
    notes = (b for b in blocks if b is not main and not _belongs(grid, b, main, filled))
    return [column for block in notes for column in block]
