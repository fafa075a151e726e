"""The operators and functions that are worked out.

A number is an array with an entry for each set of edits, and an error is NaN. Whatever Excel and
LibreOffice disagree on, such as text in arithmetic, is `Unworkable`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from evenhand.sheets.formulas.tree import Unworkable

Numbers = NDArray[np.float64]
NOISE = 2.0**-48  # spreadsheets take numbers for equal that differ by less than this share


@dataclass(frozen=True)
class Block:
    """The numbers in a range, a row for each. Text and empty cells are left out."""

    numbers: Numbers


Value = Numbers | Block | str | None
"""None is an empty cell, and truth is 1 or 0."""


def _number(value: Value) -> Numbers:
    if isinstance(value, Block | str):
        raise Unworkable
    return np.zeros(()) if value is None else value


def stacked(rows: list[Numbers]) -> Numbers:
    if not rows:
        return np.zeros((0, 1))
    width = max(row.shape[1] for row in rows)
    return np.concatenate([np.broadcast_to(row, (len(row), width)) for row in rows])


def _gathered(values: tuple[Value, ...]) -> Numbers:
    return stacked(
        [v.numbers if isinstance(v, Block) else _number(v).reshape(1, -1) for v in values]
    )


def _add(a: Numbers, b: Numbers) -> Numbers:
    """Numbers that all but cancel give exactly 0."""
    total = a + b
    return np.where(np.abs(total) < NOISE * np.abs(a), 0.0, total)


def _whole(rounding: Callable[[Numbers], Numbers], x: Numbers) -> Numbers:
    """Noise in the last digit must not carry 2.9999999999999996 down to 2."""
    nearest = np.rint(x)
    return rounding(np.where(np.abs(x - nearest) < NOISE * np.abs(x), nearest, x))


def _to_digits(
    rounding: Callable[[Numbers], Numbers], shift: float, x: Numbers, digits: Numbers | float = 0.0
) -> Numbers:
    scale = 10.0 ** np.abs(np.trunc(digits))
    up, down = np.where(digits < 0, 1.0, scale), np.where(digits < 0, scale, 1.0)
    return np.sign(x) * _whole(rounding, np.abs(x) * up / down + shift) * down / up


def _power(base: Numbers, exponent: Numbers) -> Numbers:
    failed = np.isnan(base + exponent) | ((base == 0) & (exponent == 0))
    return np.where(failed, np.nan, base**exponent)


def _unless_error(x: Numbers, instead: Numbers) -> Numbers:
    return np.where(np.isnan(x), instead, x)


def _compare(holds: Callable[[Numbers, int], NDArray[np.bool_]], a: Value, b: Value) -> Numbers:
    if not (isinstance(a, str) or isinstance(b, str)):
        difference = _add(_number(a), -_number(b))
        return np.where(np.isnan(difference), np.nan, holds(difference, 0))
    if holds not in (np.equal, np.not_equal) or isinstance(a, Block) or isinstance(b, Block):
        raise Unworkable
    texts = ["" if v is None else v.lower() if isinstance(v, str) else None for v in (a, b)]
    return np.array(float((texts[0] == texts[1]) == (holds is np.equal)))


def _if(test: Value, yes: Value, no: Value = None) -> Value:
    truth = _number(test)
    if truth.ndim == 0 and not np.isnan(truth):  # no edit changes it, so a branch may be text
        chosen = yes if truth else no
        return chosen if isinstance(chosen, str) else _number(chosen)
    return np.where(np.isnan(truth), np.nan, np.where(truth != 0, _number(yes), _number(no)))


def _rank(value: Value, among: Value, rising: Value = None) -> Numbers:
    own, numbers = _number(value), _gathered((among,))
    ahead = np.where(_number(rising) != 0, numbers < own, numbers > own).sum(0)
    known = (numbers == own).any(0) & ~np.isnan(numbers).any(0)
    return np.where(known, ahead + 1.0, np.nan)


def _of_numbers(function: Callable[..., Numbers]) -> Callable[..., Value]:
    return lambda *values: function(*map(_number, values))


def _of_ranges(function: Callable[[Numbers], Numbers]) -> Callable[..., Value]:
    return lambda *values: function(_gathered(values))


_ARITHMETIC: dict[str, Callable[..., Numbers]] = {
    "+": _add,
    "-": lambda a, b: _add(a, -b),
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": _power,
    "POWER": _power,
    "MOD": lambda a, b: _add(a, -b * _whole(np.floor, a / b)),
    "ABS": lambda x: np.abs(x),
    "SIGN": lambda x: np.sign(x),
    "SQRT": lambda x: np.sqrt(x),
    "EXP": lambda x: np.exp(x),
    "LN": lambda x: np.log(x),
    "LOG10": lambda x: np.log10(x),
    "INT": partial(_whole, np.floor),
    "ROUND": partial(_to_digits, np.floor, 0.5),
    "ROUNDUP": partial(_to_digits, np.ceil, 0.0),
    "ROUNDDOWN": partial(_to_digits, np.floor, 0.0),
    "TRUNC": partial(_to_digits, np.floor, 0.0),
    "IFERROR": _unless_error,
    "NOT": lambda x: 1 - np.sign(np.abs(x)),
    "TRUE": lambda: np.ones(()),
    "FALSE": lambda: np.zeros(()),
}
OVER_RANGES: dict[str, Callable[[Numbers], Numbers]] = {
    "SUM": lambda rows: rows.sum(0),
    "AVERAGE": lambda rows: rows.sum(0) / len(rows),
    "COUNT": lambda rows: np.isfinite(rows).sum(0).astype(float),
    "MIN": lambda rows: rows.min(0) if len(rows) else np.zeros(1),
    "MAX": lambda rows: rows.max(0) if len(rows) else np.zeros(1),
    "PRODUCT": lambda rows: rows.prod(0) if len(rows) else np.zeros(1),
    "MEDIAN": lambda rows: np.median(rows, axis=0) if len(rows) else np.full(1, np.nan),
    "AND": lambda rows: np.sign(np.abs(rows)).min(0) if len(rows) else np.full(1, np.nan),
    "OR": lambda rows: np.sign(np.abs(rows)).max(0) if len(rows) else np.full(1, np.nan),
}
_COMPARISONS = {
    "=": np.equal,
    "<>": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _of_numbers(function) for name, function in _ARITHMETIC.items()},
    **{name: _of_ranges(function) for name, function in OVER_RANGES.items()},
    **{sign: partial(_compare, holds) for sign, holds in _COMPARISONS.items()},
    "IF": _if,
    "RANK": _rank,
    "RANK.EQ": _rank,
}


def called(name: str, arguments: list[Value]) -> Value:
    if name not in _FUNCTIONS:
        raise Unworkable
    try:
        result = _FUNCTIONS[name](*arguments)
    except TypeError:  # too many arguments, or too few
        raise Unworkable from None
    if isinstance(result, Block | str | None):
        return result
    return np.where(np.isinf(result), np.nan, result)
