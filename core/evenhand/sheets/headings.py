"""Headers of two rows or more, in which a heading stands over several columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.sheets import vocabulary
from evenhand.sheets.grid import YEAR, Grid, known, mostly_numbers, says_ways
from evenhand.sheets.numbers import quantity

MOST_TITLES, MOST_ROWS, SAMPLE = 10, 4, 200


@dataclass(frozen=True)
class Stacked:
    rows: list[int]
    names: list[str]


def _spread(rows: Grid) -> Grid:
    """Each heading over all of its columns: those to its right that have one further down."""
    spread = [list(row) for row in rows]
    for level, row in enumerate(spread[:-1]):
        under = [any(cells) for cells in zip(*rows[level + 1 :], strict=True)]
        for column in range(1, len(row)):
            starts = any(upper[column] for upper in rows[: level + 1])
            if not starts and under[column] and under[column - 1]:
                row[column] = row[column - 1]
    return spread


def _names(rows: Grid) -> list[str]:
    """The lowest heading, after as many of those above it as it needs to make sense."""
    paths = [list(dict.fromkeys(filter(None, cells))) for cells in zip(*_spread(rows), strict=True)]
    names = [path.pop() if path else "" for path in paths]
    for _ in rows[1:]:
        counts = Counter(names)
        for column, (name, path) in enumerate(zip(names, paths, strict=True)):
            bare = (quantity(name) and not YEAR.fullmatch(name)) or vocabulary.PART.fullmatch(name)
            if path and (counts[name] > 1 or bare):
                names[column] = f"{path.pop()} {name}"
    return names


def _goes_on(top: Sequence[str], under: Sequence[str], body: Grid) -> bool:
    """Whether `under` names the columns that `top` leaves without a name of their own."""
    columns = list(zip(*body, strict=True))
    used = [c for c, cells in enumerate(columns) if any(cells)]
    numeric = [c for c in used if mostly_numbers(columns[c])]
    headed = [c for c, cell in enumerate(top) if cell]
    gaps = {c for c in used if c > headed[0] and top[c] in ("", top[c - 1]) and known([under[c]])}
    if not gaps or headed[-1] <= used[0]:  # a title
        return False
    first = next((c for c in used if c not in numeric), used[0])
    unnamed = bool(top[first]) and under[first] in ("", top[first])
    sure = unnamed or any(map(vocabulary.NAME.fullmatch, under))
    if numbers := {c for c in numeric if quantity(under[c])}:
        return sure and all(c in gaps or c + 1 in gaps for c in numbers)
    figures = [under[c] for c in numeric]
    if says_ways("", figures) and not any(map(vocabulary.PART.fullmatch, figures)):
        return False
    return sure or not gaps.isdisjoint(numeric)


def stacked_header(grid: Grid, rows: Sequence[int]) -> Stacked | None:
    """`rows` are those that hold something."""
    for start, row in enumerate(rows[:MOST_TITLES]):
        found = Stacked([row], grid[row])
        for at in range(start + 1, min(start + MOST_ROWS, len(rows) - 1)):
            # A middle row may leave the gaps for the one below it to fill.
            waiting = [grid[each] for each in rows[start + len(found.rows) : at + 1]]
            under = [next(filter(None, cells), "") for cells in zip(*waiting, strict=True)]
            body = [grid[below] for below in rows[at + 1 : at + SAMPLE]]
            if _goes_on(found.names, under, body):
                stack = list(rows[start : at + 1])
                found = Stacked(stack, _names([grid[each] for each in stack]))
            elif under[0] or any(map(quantity, under)):
                break
        if len(found.rows) > 1:
            return found
        widest = max(sum(map(bool, grid[each])) for each in rows[:SAMPLE])
        if 2 * sum(map(bool, grid[row])) > widest:  # a plain header, or an item
            break
    return None
