"""A column's cells as numbers in one unit, and new numbers written as its cells are."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from evenhand.sheets import units, vocabulary
from evenhand.sheets.cells import HALVES, quantities
from evenhand.sheets.faults import Fault, Kind
from evenhand.sheets.numbers import (
    CLOCK,
    FEET,
    Exact,
    Number,
    Quantity,
    legible,
    places,
    readings,
    spelled,
)
from evenhand.sheets.options import Options
from evenhand.sheets.sheet import Unworked

_SIGNS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}
_SIGNS |= {"1/8": "⅛", "3/8": "⅜", "5/8": "⅝", "7/8": "⅞"}


class Figures:
    """`numbers` is empty if there are `faults`."""

    def __init__(
        self,
        texts: Sequence[str],
        options: Options,
        usual_mark: str,
        averages: bool = False,
        merged: Collection[int] = (),
    ) -> None:
        self._texts, self._options, self._words = texts, options, dict(options.words)
        self._cells = {
            row: cell
            for row, cell in quantities(texts, averages).items()
            if texts[row].casefold() not in self._words
        }
        self.faults: list[Fault] = []
        self.stand_ins: list[str] = []
        """The words that got the value which is meant for empty cells."""
        for row, text in enumerate(texts):
            if row not in self._cells and text.casefold() not in self._words:
                self._check_missing(row, text)
        self._mark = self._decimal_mark(usual_mark)
        self.unit, self._worth = self._common_unit()
        self.numbers = [] if self.faults else [self._number(row) for row in range(len(texts))]
        for row in merged if self.numbers else ():
            self.numbers[row] = replace(self.numbers[row], given=False)

    def _fault(self, row: int, cause: str, kind: Kind) -> None:
        self.faults.append(Fault(row, cause, kind))

    def _check_missing(self, row: int, text: str) -> None:
        empty = vocabulary.MISSING.fullmatch(text)
        if isinstance(text, Unworked):
            self._fault(row, f"the formula {text[:60]} has no stored value", Kind.UNWORKED)
        elif self._options.missing is None and not self._is_blank(text):
            cause = f"'{text[:60]}' is not a number" if text else "the cell is empty"
            self._fault(row, cause, Kind.EMPTY if empty else Kind.WORD)
        elif not empty:
            self.stand_ins.append(text)

    def _is_blank(self, text: str) -> bool:
        unsaid = self._options.missing is None and text not in self._words
        return self._options.blanks and unsaid and text in vocabulary.BLANKS

    def _decimal_mark(self, usual: str) -> str:
        """The column's own cells decide, then the option, then the rest of the file."""
        marks = {".", ","}
        for row, cell in self._cells.items():
            if marks & cell.readings.keys():
                marks &= cell.readings.keys()
            else:
                cause = f"'{self._texts[row]}' has another decimal mark than the cells above it"
                self._fault(row, cause, Kind.BOTH_MARKS)
        if len(marks) == 1 or self._options.decimal:
            return marks.pop() if len(marks) == 1 else self._options.decimal
        ragged = usual and any(usual not in cell.digits for cell in self._cells.values())
        for row, cell in self._cells.items():
            point, comma = (spelled(cell.readings[mark].value) for mark in ".,")
            # Beside whole numbers, 1.500 is unlikely to be one and a half, whatever the rest says.
            odd = ragged and usual in cell.digits and cell.digits.endswith("0")
            if point != comma and (odd or not usual):
                cause = f"'{self._texts[row]}' could be {point} or {comma}"
                self._fault(row, cause, Kind.EITHER_MARK)
        return usual or "."

    def _common_unit(self) -> tuple[str, dict[str, float]]:
        cells = list(self._cells.values())
        if cells and self._options.units != "ignore":
            if found := units.factors(cells):
                return found
            forms = {row: (c.before.strip(), units.key(c.unit)) for row, c in self._cells.items()}
            usual = Counter(forms.values()).most_common(1)[0][0]
            model = self._texts[next(row for row in forms if forms[row] == usual)]
            for row in (row for row in forms if forms[row] != usual):
                cause = f"'{self._texts[row]}' is in another unit than '{model}'"
                self._fault(row, cause, Kind.UNITS)
        return "", {cell.unit: 1.0 for cell in cells}

    def _number(self, row: int) -> Number:
        if not (cell := self._cells.get(row)):
            value = self._words.get(self._texts[row].casefold(), self._options.missing or 0.0)
            return Number(value, 0, given=False, blank=self._is_blank(self._texts[row]))
        number, worth = cell.readings[self._mark], self._worth[cell.unit]
        if worth == 1:
            return number
        value = float(f"{number.value * worth:.12g}")
        return Number(value, min(places(value), number.decimals + 3), number.given)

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
        digits = self._fraction(abs(value)) or self._digits(abs(value), like.digits)
        return "-" * (value < 0) + like.before + digits + after

    def _fraction(self, value: float) -> str:
        """Empty unless the column has fractions, and the value is a simple one."""
        models = [t for t, n in zip(self._texts, self.numbers, strict=True) if n.denominator > 1]
        whole, rest = divmod(value, 1)
        for under in HALVES if models and rest else ():
            over = round(rest * under)
            if round(whole + over / under, 9) == value:
                part, start = f"{over}/{under}", f"{whole:.0f}" if whole else ""
                if part in _SIGNS and "/" not in models[0]:
                    return start + _SIGNS[part]
                return f"{start} {part}".strip()
        return ""

    def _digits(self, value: float, like: str) -> str:
        if "e" in (short := legible(spelled(value))):
            return short.replace(".", self._mark)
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
