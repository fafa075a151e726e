"""Keeping edits to those that a designer would believe."""

import math
import re
from dataclasses import replace

import numpy as np

from evenhand.protocol.design import Cell
from evenhand.protocol.records import Array
from evenhand.sheets import vocabulary

USUAL_SHARE = 0.25
EARLIEST_YEAR, LATEST_YEAR = 1000, 2100
_DATE = re.compile(
    r"(?<!per )(?<!pro )(?<!por )(?<!/)\b(year|date|datum|fecha|a[ñn]o|ann[ée]e|anno|jaar)\b"
    r"|(?<!pro )(?<!/)\b\w*(jahr|datum|jahrgang)\b|\b(born|died|founded|released|discovered|dob)\b",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r".+\W(number|no\.?|nr\.?|code|id)|\w+nummer", re.IGNORECASE)


def is_fixed_fact(column: str, values: Array) -> bool:
    """Whether a column holds years, dates or identifiers, of which no nearby value is as true."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", column).strip()
    if _DATE.search(name) or _IDENTIFIER.fullmatch(name) or vocabulary.LABEL.fullmatch(column):
        return True
    if len(values) < 4 or (values % 1).any() or not (values % 10).any():
        return False  # round numbers such as 1200 and 1850 are ratings
    years = (values >= EARLIEST_YEAR) & (values <= LATEST_YEAR)
    return bool(years.mean() >= 0.9 and values.max() <= LATEST_YEAR)


def _round_step(value: float, reach: float, step: float) -> float:
    """For the ends of a range: a person would write 560, and not 562.5."""
    coarse = 10.0 ** math.floor(math.log10(min(abs(value) / 30, reach / 5) or step))
    return coarse if coarse > step and abs(coarse / step - round(coarse / step)) < 1e-9 else step


def _inwards(low: float, high: float, step: float) -> tuple[float, float]:
    least, most = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return round(least * step, 9), round(most * step, 9)


def narrowed(cell: Cell, value: float, span: float, share: float) -> Cell:
    """Within a share both of its value and of its column's `span`, or else within one step."""
    if cell.categorical or cell.group or cell.low >= cell.high:
        return cell
    reach = max(share * min(abs(value), span), cell.step)
    low, high = max(cell.low, value - reach), min(cell.high, value + reach)
    if cell.step:
        fine = _inwards(low, high, cell.step)
        low, high = _inwards(low, high, _round_step(value, reach, cell.step))
        # Near its column's end, a value may have no round number on that side.
        low, high = low if low < value else fine[0], high if high > value else fine[1]
    if low > high:
        low = high = value
    return replace(cell, low=min(low, value), high=max(high, value))


def by_column(cells: list[Cell], values: Array) -> dict[str, Array]:
    columns = np.array([cell.column for cell in cells])
    return {str(name): values[columns == name] for name in dict.fromkeys(columns)}
