"""Numbers as people type them: either decimal mark, thousands marks, signs."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

_GROUPS = r"[1-9]\d{{0,2}}(?:[{marks}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:{_GROUPS.format(marks=other)}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d{1,3})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})


@dataclass(frozen=True)
class Number:
    value: float
    decimals: int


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
