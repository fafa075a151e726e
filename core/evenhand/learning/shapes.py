"""A plain Python state as a fixed row of words, by a `Shape` that is worked out from examples."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from numbers import Real
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from evenhand.learning.columns import Column, Step, signed
from evenhand.protocol.params import Plugin

MAX_DEPTH, MAX_PARTS, MAX_SYMBOLS, MAX_ITEMS = 8, 512, 255, 1024
FIXED_POINT = 1024
_WORD = np.dtype("int64")
_LISTS = (list, tuple, deque, set, frozenset, np.ndarray, bytes, bytearray)
_WHOLE = frozenset({int, bool})


def _is_atom(value: object) -> bool:
    return value is None or isinstance(value, Real | str | Enum | np.generic)


def _items(value: object) -> Sequence[object]:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, set | frozenset):
        return sorted(value, key=_symbol)
    if isinstance(value, np.ndarray):
        return np.atleast_1d(value).tolist()
    return list(value) if isinstance(value, _LISTS) else ()


def _parts(value: object) -> Mapping[str, object]:
    if isinstance(value, _LISTS):
        return {str(index): item for index, item in enumerate(_items(value))}
    if isinstance(value, Mapping):
        return {_symbol(key): item for key, item in value.items()}
    if _is_atom(value) or isinstance(value, Plugin) or callable(value):
        return {}
    if hasattr(value, "__dict__"):
        return vars(value)
    names = (name for cls in type(value).__mro__ for name in getattr(cls, "__slots__", ()))
    return {name: getattr(value, name, None) for name in names}


def _symbol(value: object, depth: int = 2) -> str:
    """A name for a value that is the same in every process, as `repr` need not be."""
    if _is_atom(value):
        return str(value)
    inner = _parts(value).values() if depth else ()
    return f"({','.join(_symbol(part, depth - 1) for part in inner)})"


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    kind: Literal["value", "list", "parts", "items"]
    """`items` is a list of objects, and has a list for each of their parts."""
    parts: dict[str, "Shape"] = {}
    size: int = Field(default=1, ge=1, le=2 * MAX_ITEMS)
    """The most items that are read from a list."""
    varies: bool = False
    """Whether a list's length does."""
    symbols: list[str] | None = None
    """Where values are not numbers, those that have been seen."""
    scale: int = 1

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {symbol: code for code, symbol in enumerate(self.symbols or (), 1)}

    def _word(self, value: object) -> int:
        if self.symbols is not None:
            return self._codes.get(_symbol(value), 0)
        if isinstance(value, int | np.integer | np.bool_):
            return signed(int(value) * self.scale)
        number = float(value) * self.scale if isinstance(value, Real) else -1.0
        return round(max(-1e18, min(1e18, number)))

    def write(self, value: object, out: list[int]) -> None:
        if self.kind == "value":
            out.append(self._word(value))
        elif self.kind == "parts":
            found = _parts(value)
            for name, part in self.parts.items():
                part.write(found.get(name), out)
        elif self.kind == "items":
            each = [_parts(item) for item in _items(value)]
            for name, part in self.parts.items():
                part.write([found.get(name) for found in each], out)
        else:
            items = _items(value)[: self.size]
            out.append(len(items))
            as_they_are = self.symbols is None and self.scale == 1 and _are_small(items)
            out += items if as_they_are else map(self._word, items)  # type: ignore[arg-type]
            out += [0] * (self.size - len(items))

    def columns(self, path: tuple[Step, ...] = (), start: int = 0) -> Iterator[Column]:
        """In the order in which they are written."""
        if self.kind == "value":
            yield Column(path, start, _WORD)
        elif self.kind == "list":
            yield Column((*path, "length"), start, _WORD)
            yield Column(path, start + 8, _WORD, (self.size,), True, start if self.varies else None)
        for name, part in self.parts.items():
            yield from part.columns((*path, int(name) if name.isdecimal() else name), start)
            start += 8 * part.words

    @property
    def words(self) -> int:
        own = {"value": 1, "list": 1 + self.size}.get(self.kind, 0)
        return own + sum(part.words for part in self.parts.values())


def _are_small(items: Sequence[object]) -> bool:
    if not _WHOLE.issuperset(map(type, items)):
        return False
    return not items or (min(items) >= -(2**63) and max(items) < 2**63)  # type: ignore[type-var,operator]


def _coded(shape: Shape, values: Sequence[object]) -> Shape:
    if all(value is None or isinstance(value, Real | np.bool_) for value in values):
        fractions = any(isinstance(v, float | np.floating) and v % 1 for v in values)
        shape.scale = FIXED_POINT if fractions else 1
    else:
        shape.symbols = sorted(set(map(_symbol, values)))[:MAX_SYMBOLS]
    return shape


def _list_shape(lists: Sequence[Sequence[object]]) -> Shape:
    lengths, items = set(map(len, lists)), [item for each in lists for item in each]
    varies = len(lengths) > 1
    # Good play may make a list longer than chance did.
    size = max(1, min(MAX_ITEMS, max(lengths)) * (3 if varies else 2) // 2)
    if all(map(_is_atom, items)) or len(set(map(_symbol, items))) <= MAX_SYMBOLS:
        return _coded(Shape(kind="list", size=size, varies=varies), items)
    parts = {}
    for name in _names([_parts(item) for item in items]):
        values = [_parts(item).get(name) for item in items]
        parts[name] = _coded(Shape(kind="list", size=size, varies=varies), values)
    return Shape(kind="items", parts=parts)


def _names(found: Sequence[Mapping[str, object]]) -> list[str]:
    return list(dict.fromkeys(name for parts in found for name in parts))[:MAX_PARTS]


def shape_of(values: Sequence[object], outer: frozenset[int] = frozenset()) -> Shape:
    """From examples of one part of a state. `outer` has the objects that hold the first."""
    whole = [value for value in values if not _is_atom(value)]
    if not whole:
        return _coded(Shape(kind="value"), values)
    if len(outer) >= MAX_DEPTH or id(whole[0]) in outer:
        return Shape(kind="parts")
    if all(isinstance(value, _LISTS) for value in whole):
        lists = [_items(value) for value in whole]
        flat = all(_is_atom(item) for each in lists for item in each)
        if flat or len(set(map(len, lists))) > 1:
            return _list_shape(lists)
    found, inside = [_parts(value) for value in values], outer | {id(whole[0])}
    parts = {name: shape_of([each.get(name) for each in found], inside) for name in _names(found)}
    return Shape(kind="parts", parts={name: part for name, part in parts.items() if part.words})
