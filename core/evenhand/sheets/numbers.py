"""Numbers as people type them: either decimal mark, thousands marks, signs."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

_GROUPS = r"[1-9]\d{{0,2}}(?:[{marks}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:{_GROUPS.format(marks=other)}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d{1,3})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans("\u2212\u2013\u2019\u2032\u201d\u201c", "--''\"\"")


@dataclass(frozen=True)
class Number:
    value: float
    decimals: int
    given: bool = True
    """False where the cell holds no number of its own: it is empty, merged, or dice."""
    denominator: int = 1
    """4 where the cell says 3/4."""
    blank: bool = False
    """Whether the cell is empty, and the user has not said what that stands for."""


def readings(text: str) -> dict[str, Number]:
    """What the text means under each decimal mark with which it is a number."""
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).strip().removeprefix("'")
    found = {}
    for mark, form in _FORMS.items():
        if len(text) < 40 and form.fullmatch(text):
            plain = re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, ".")
            if plain.count(".") < 2 and math.isfinite(float(plain)):
                decimals = -int(Decimal(plain).normalize().as_tuple().exponent)
                found[mark] = Number(float(plain), max(decimals, 0))
    return found


def spelled(value: float, mark: str = ".") -> str:
    """The shortest text that reads back as exactly this value, with no exponent."""
    return format(Decimal(repr(float(value) + 0.0)).normalize(), "f").replace(".", mark)


def legible(digits: str) -> str:
    """With an exponent, if `readings` would find it too long."""
    return digits if len(digits) < 30 else repr(float(digits))


def places(value: float) -> int:
    return len(spelled(value).partition(".")[2])


_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CHF|JPY)"
_QUANTITY = re.compile(
    r"(?P<about>(?:[~≈<>≤≥]|ca?\.|approx\.?|about|AD)"
    rf" ?)?(?P<sign>[+-]?)(?P<currency>{_CURRENCY} ?)?"
    r"(?P<digits>[+-]?[.,]?\d(?:[\d.,' ]*\d)?(?:\.$)?(?:[eE][+-]?\d+)?)"
    r"(?P<unit>\+? ?(?:(?:[^\W\d_]|[%‰°$€£¥₹₩₽★'\"])(?:[^\W\d_]|[ ./°$€£¥]){0,24}[23]?)?"
    r"(?: ?/ ?\d+ ?[a-z]{0,3})?)(?P<remark>\*{0,3}|\[\w{1,3}\])"
)
_CLOCK = re.compile(r"\d{1,3}(:[0-5]\d){1,2}(\.\d{1,3})?", re.ASCII)
_FEET = re.compile(r"(\d{1,3}) ?(?:'|ft\.?) ?(\d{1,2}(?:\.\d)?) ?(?:\"|in\.?)?", re.ASCII)
_FRACTION = re.compile(
    r"(?P<sign>-?)(?:(?P<whole>\d{1,9}) )?(?P<over>\d{1,3}) ?[/\u2044] ?(?P<under>\d{1,3})"
    r"(?P<unit>[^\d/\u2044]*)"
)
CLOCK, FEET = "(clock)", "(feet and inches)"


@dataclass(frozen=True)
class Quantity:
    """A number with what stands round it, such as `$1,200` or `30,000 BC`."""

    readings: dict[str, Number]
    digits: str = ""
    before: str = ""
    after: str = ""
    """The unit, with any space before it."""

    @property
    def unit(self) -> str:
        return self.after.strip("+ ")


class Exact(str):
    """A number that its file stores as one, so that its decimal mark is not in doubt."""

    shown: int | None = None
    """The decimals that its cell's format shows."""


def _sure(value: float, decimals: int) -> dict[str, Number]:
    return dict.fromkeys(".,", Number(value, decimals))


def quantity(text: str) -> Quantity | None:
    if not isinstance(text, Exact):
        return _typed(text) if len(text) < 60 else None
    digits = text.removesuffix("%")
    decimals = min(places(float(digits)), 99 if text.shown is None else text.shown)
    return Quantity(_sure(float(digits), decimals), digits, after=text[len(digits) :])


def _plain(text: str) -> str:
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞⁰¹²³⁴-⁹])", " ", text)  # or 1½ would become 11/2
    plain = unicodedata.normalize("NFKC", spaced).translate(_LOOKALIKES).strip()
    return plain.removeprefix("'").replace("''", '"')


def fraction(text: str) -> Quantity | None:
    """`3/4`, `1 1/2` or `1½`, with any unit."""
    parts = _FRACTION.fullmatch(_plain(text))
    if not parts or not int(parts["under"]) or not (like := _typed(f"1{parts['unit']}")):
        return None
    value = round(int(parts["whole"] or 0) + int(parts["over"]) / int(parts["under"]), 9)
    number = Number(-value if parts["sign"] else value, places(value), True, int(parts["under"]))
    return Quantity(dict.fromkeys(".,", number), after=like.after)


@lru_cache(100_000)
def _typed(text: str) -> Quantity | None:
    plain = _plain(text)
    # A lone 3/4 may be a score, so it is left to its column.
    if re.search(r"\u2044|^-?\d+ \d+/\d|^\d+/\d+ ?[\"']", plain):
        return fraction(text)
    if _CLOCK.fullmatch(plain):
        seconds = sum(float(part) * 60**n for n, part in enumerate(reversed(plain.split(":"))))
        return Quantity(_sure(round(seconds, 3), len(plain.partition(".")[2])), plain, after=CLOCK)
    if not readings(plain) and (tall := _FEET.fullmatch(plain)):
        inches = int(tall[1]) * 12 + float(tall[2])
        return Quantity(_sure(inches, places(inches)), plain, after=FEET)
    if owed := re.fullmatch(r"\(([^-()]+)\)", plain):  # an accountant's minus
        plain = f"-{owed[1]}"
    parts = _QUANTITY.fullmatch(plain)
    if not parts or not (found := readings(parts["sign"] + parts["digits"])):
        return None
    after = parts["unit"]
    if len(found) > 1 and re.fullmatch(r" ?B\.?C\.?(E\.?)?", after):  # years have no thousandths
        found = dict.fromkeys(".,", max(found.values(), key=lambda number: number.value))
    if "²" in text or "³" in text:  # NFKC made them digits
        after = after.translate(str.maketrans("23", "²³"))
    return Quantity(found, parts["sign"] + parts["digits"], parts["currency"] or "", after)
