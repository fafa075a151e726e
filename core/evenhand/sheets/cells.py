"""Cells that only their column can explain: `3/4` or `8/10`, dice and ranges."""

import math
import re
from collections.abc import Sequence

from evenhand.sheets.numbers import Number, Quantity, fraction, places, quantity

HALVES = (2, 3, 4, 8, 16)  # what fractions are written in; scores are out of 5, 10 or 100
_SLASHED = re.compile(r"-?(\d{1,3}) ?/ ?(\d{1,3})(?!\d)")
_DICE = re.compile(r"(\d{1,3})? ?[dw](\d{1,3})(?: ?([+-]) ?(\d{1,3}))?", re.IGNORECASE)
_END = r"(\d{1,9}(?:\.\d\d?)?)"
_RANGE = re.compile(rf"{_END} ?(?:[-\u2013\u2014]|to|bis) ?{_END}(\D*)")


def _are_fractions(texts: Sequence[str]) -> bool:
    """And not scores such as 8/10, or pairs such as an attack and a defence of 4/2."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _SLASHED.match(text))]
    if not pairs or any(under < 2 or math.gcd(over, under) > 1 for over, under in pairs):
        return False
    others = any(quantity(text) and not _SLASHED.match(text) for text in texts)
    unders = {under for _, under in pairs}
    if len(unders) == 1 and not unders <= set(HALVES):
        return others and all(over == 1 for over, _ in pairs)
    return others or all(over < under for over, under in pairs)


def average(text: str) -> Quantity | None:
    """What dice such as `2d6+1` give, or the middle of a range such as `2-4`."""
    if dice := _DICE.fullmatch(text):
        value = int(dice[1] or 1) * (int(dice[2]) + 1) / 2 + int(f"{dice[3] or ''}{dice[4] or 0}")
        unit = ""
    elif (ends := _RANGE.fullmatch(text)) and (upper := quantity(ends[2] + ends[3])):
        value, unit = round((float(ends[1]) + float(ends[2])) / 2, 3), upper.after
    else:
        return None
    return Quantity(dict.fromkeys(".,", Number(value, places(value), given=False)), after=unit)


def quantities(texts: Sequence[str], averages: bool = False) -> dict[int, Quantity]:
    """By row, the cells of a column that are numbers."""
    fractions, found = _are_fractions(texts), {}
    for row, text in enumerate(texts):
        cell = (average(text) if averages else None) or (fraction(text) if fractions else None)
        if cell := cell or quantity(text):
            found[row] = cell
    return found
