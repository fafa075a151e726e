"""Figures as a designer reads them. An estimate may be an `Estimate`, or its JSON form."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.protocol.estimates import Estimate

Json = Mapping[str, Any]


def _decimals(estimate: Json, scale: float) -> int:
    """Enough to show the interval's width, and no more."""
    width = (estimate["high"] - estimate["low"]) * scale
    return min(4, max(0, math.ceil(-math.log10(width / 2)))) if width > 1e-9 else 0


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.4g}"


def exactly(value: float | str) -> str:
    """A design's own value: in full if it is short, and rounded if it is a long fraction."""
    if isinstance(value, str):
        return value
    text = f"{value:.12g}"
    return text if len(text) < 11 else f"{value:.2f}"


def interval(estimate: Estimate | Json, scale: float = 1, unit: str = "", sign: str = "") -> str:
    """As in "0.453 (0.451 to 0.455)"."""
    estimate = estimate.json() if isinstance(estimate, Estimate) else estimate
    mean = estimate["mean"] * scale
    if estimate["low"] is None or estimate["high"] is None:
        return f"{number(mean)}{unit} (too few games for an interval)"
    if estimate["high"] - estimate["low"] < 1e-9:
        return f"{sign if mean > 0 else ''}{number(mean)}{unit}"
    places = _decimals(estimate, scale)
    mean, low, high = (f"{estimate[k] * scale:{sign}z,.{places}f}" for k in ("mean", "low", "high"))
    return f"{mean}{unit} ({low} to {high})"


def limits(target: Json) -> str:
    """`between`, for a target in its JSON form."""
    return between(target["at_least"], target["at_most"], target.get("percent"))


def between(
    at_least: float | None, at_most: float | None, percent: Mapping[str, float] | None = None
) -> str:
    """As in "at most 0.55". `percent` has the ends that were given as shares of the baseline."""
    shares = percent or {}
    low, high = (
        number(value) + (f" ({shares[end]:g}% of yours)" if end in shares else "")
        for end, value in (("at_least", at_least), ("at_most", at_most))
    )
    if low and high:
        return f"{low} to {high}"
    if low:
        return f"at least {low}"
    return f"at most {high}" if high else ""


def percent(estimate: Estimate | Json) -> str:
    return interval(estimate, 100, "%")


def points(estimate: Estimate | Json) -> str:
    """A difference between two rates."""
    return interval(estimate, 100, " points", "+")


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def player(seat: int) -> str:
    """The one name for a seat."""
    return f"Player {seat + 1}"


def spaced(identifier: str) -> str:
    return identifier.replace("_", " ")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def rounded(*values: float, unit: str = "") -> list[str]:
    """For a sentence: to two digits, or as many more as tell the highest from the lowest."""
    size = max(map(abs, values))
    least = max(0, 1 - math.floor(math.log10(size))) if size else 0
    gap = max(values) - min(values)
    places = next((n for n in range(least, least + 4) if gap * 10**n >= 2), least)
    texts = [f"{value:z,.{places}f}" for value in values]
    if all(float(text.replace(",", "")).is_integer() for text in texts):
        texts = [text.partition(".")[0] for text in texts]
    return [text + unit for text in texts]


def rates(*shares: float) -> list[str]:
    """Shares as percentages, `rounded` together."""
    return rounded(*(100 * share for share in shares), unit="%")


def rate(share: float) -> str:
    return rates(share)[0]


def setting_value(value: object) -> str:
    """As it is written in a study or after --set."""
    if isinstance(value, list | tuple):
        return ", ".join(map(setting_value, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
