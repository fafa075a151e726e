"""A column's cells as numbers in one unit, and new numbers written as its cells are."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from evenhand.errors import InputError
from evenhand.sheets import units, vocabulary
from evenhand.sheets.numbers import (
    CLOCK,
    FEET,
    Exact,
    Number,
    Quantity,
    places,
    quantity,
    readings,
    spelled,
)
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Unworked

Blame = Callable[[int, str, str], InputError]
"""An error from a row, a cause and a fix."""
_EITHER_MARK = f"Give {option('decimal', 'point')} or {option('decimal', 'comma')}."


class Figures:
    def __init__(
        self, name: str, texts: Sequence[str], options: Options, usual_mark: str, blame: Blame
    ) -> None:
        self._name, self._texts, self._options, self._blame = name, texts, options, blame
        self._cells = {row: cell for row, text in enumerate(texts) if (cell := quantity(text))}
        self.missing = [row for row in range(len(texts)) if row not in self._cells]
        for row in self.missing:
            self._check_missing(row)
        self._mark = self._decimal_mark(usual_mark)
        self.unit, self._worth = self._common_unit()
        self.numbers = [self._number(row) for row in range(len(texts))]

    def _check_missing(self, row: int) -> None:
        text = self._texts[row]
        aside = f"leave the column out with {option('ignore', self._name)}"
        if isinstance(text, Unworked):
            fix = "Open the file in a spreadsheet program and save it again."
            raise self._blame(row, f"the formula {text[:60]} has no stored value", fix)
        if not vocabulary.MISSING.fullmatch(text):
            raise self._blame(row, f"'{text[:60]}' is not a number", f"Write a number, or {aside}.")
        if self._options.missing is None:
            cause = f"'{text}' is not a number" if text else "the cell is empty"
            fix = f"Write a number, give such cells one with {option('missing', 0)}, or {aside}."
            raise self._blame(row, cause, fix)

    def _decimal_mark(self, usual: str) -> str:
        """The column's own cells decide, then the option, then the rest of the file."""
        marks = {".", ","}
        for row, cell in self._cells.items():
            if not marks & cell.readings.keys():
                cause = f"'{self._texts[row]}' has another decimal mark than the cells above it"
                raise self._blame(row, cause, "Use one decimal mark throughout.")
            marks &= cell.readings.keys()
        if len(marks) == 1 or self._options.decimal:
            return marks.pop() if len(marks) == 1 else self._options.decimal
        ragged = usual and any(usual not in cell.digits for cell in self._cells.values())
        for row, cell in self._cells.items():
            point, comma = (spelled(cell.readings[mark].value) for mark in ".,")
            # Beside whole numbers, 1.500 is unlikely to be one and a half, whatever the rest says.
            odd = ragged and usual in cell.digits and cell.digits.endswith("0")
            if point != comma and (odd or not usual):
                raise self._blame(
                    row, f"'{self._texts[row]}' could be {point} or {comma}", _EITHER_MARK
                )
        return usual or "."

    def _common_unit(self) -> tuple[str, dict[str, float]]:
        cells = list(self._cells.values())
        if self._options.units == "ignore":
            return "", {cell.unit: 1.0 for cell in cells}
        if found := units.factors(cells):
            return found
        forms = {row: (c.before.strip(), units.key(c.unit)) for row, c in self._cells.items()}
        (usual, _), *_, (odd, _) = Counter(forms.values()).most_common()
        first, other = (next(row for row in forms if forms[row] == form) for form in (usual, odd))
        cause = f"'{self._texts[other]}' is in another unit than '{self._texts[first]}'"
        fix = f"Use one unit, or take the numbers as they stand with {option('units', 'ignore')}."
        raise self._blame(other, cause, fix)

    def _number(self, row: int) -> Number:
        if not (cell := self._cells.get(row)):
            return Number(self._options.missing or 0.0, 0, given=False)
        number, worth = cell.readings[self._mark], self._worth[cell.unit]
        value = float(f"{number.value * worth:.12g}")
        return number if worth == 1 else Number(value, min(places(value), number.decimals + 3))

    def _model(self, row: int, value: float) -> Quantity:
        """The cell whose unit and style a new value takes: its own, if that can hold it."""
        cells = [*([self._cells[row]] if row in self._cells else ()), *self._cells.values()]
        if min(self._worth.values(), default=1) < 0:
            era = [cell for cell in cells if (self._worth[cell.unit] < 0) == (value < 0)]
            return era[0] if era else Quantity({})
        fitting = (
            cell
            for cell in cells
            if places(float(f"{value / self._worth[cell.unit]:.13g}")) <= places(value) + 3
        )
        return next(fitting, Quantity({}, after=f" {self.unit}".rstrip()))

    def spell(self, row: int, value: float) -> str:
        like = self._model(row, value)
        worth = self._worth.get(like.unit, 1)
        value = value if worth == 1 else float(f"{value / worth:.13g}")
        old = self._texts[row] if row in self._cells else self._texts[next(iter(self._cells), row)]
        if isinstance(old, Exact) and like.unit == old[len(old.rstrip("%")) :]:
            return Exact(spelled(value) + like.unit)
        if like.unit == FEET:
            return f"{int(value // 12)}'{spelled(round(value % 12, 6))}\""
        if like.unit == CLOCK:
            minutes, (whole, point, rest) = (
                int(value // 60),
                spelled(round(value % 60, 3)).partition("."),
            )
            hours = f"{minutes // 60}:{minutes % 60:02}" if like.digits.count(":") > 1 else minutes
            return f"{hours}:{whole:0>2}{point}{rest}"
        after = like.after
        if units.key(after) in ("st", "nd", "rd", "th"):
            endings = {} if value % 100 // 10 == 1 else {1.0: "st", 2.0: "nd", 3.0: "rd"}
            after = endings.get(value % 10, "th")
        return "-" * (value < 0) + like.before + self._digits(abs(value), like.digits) + after

    def _digits(self, value: float, like: str) -> str:
        whole, _, fraction = spelled(value).partition(".")
        typed = [c.digits for r, c in self._cells.items() if not isinstance(self._texts[r], Exact)]
        shown = {len(digits.partition(self._mark)[2]) for digits in typed}
        if len(shown) == 1 and "e" not in like.lower():  # the column pads its decimals
            fraction = fraction.ljust(shown.pop(), "0")
        for digits in (like, *typed):
            if len(start := digits.partition(self._mark)[0].lstrip("+-")) > 3:
                grouping = re.search(r"[.,' ]", start)
                whole = f"{int(whole):,}".replace(",", grouping[0]) if grouping else whole
                break
        text = whole + self._mark * bool(fraction) + fraction
        unclear = fraction and len({number.value for number in readings(text).values()}) > 1
        return text + "0" * bool(unclear)  # 1.234 might be read again as a thousand and more
