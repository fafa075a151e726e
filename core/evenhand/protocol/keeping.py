"""Undoing what a bot does to a state that it was only meant to look at.

The bot gets the state itself: a copy would be slower, and its cards would not be the game's own.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from enum import Enum
from functools import cache
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Literal, cast

import numpy as np

from evenhand.protocol.params import Plugin
from evenhand.protocol.records import Array, Packed


class Opaque:
    """A part of a state whose meaning never changes, though what it has looked up may."""

    __slots__ = ()


_ATOMS = frozenset({int, float, bool, str, bytes, type(None), range})
_NO_PART = (type, ModuleType, FunctionType, MethodType, Enum, Plugin, Opaque, np.generic)
_UNSET = object()
Container = list[object] | deque[object] | set[object] | dict[object, object]
Shape = Literal["items", "entries", "fixed", "array", "packed", "object", "no part"]
_SHAPES: dict[Shape, tuple[type, ...]] = {
    "items": (list, deque, set),
    "entries": (dict,),
    "fixed": (tuple, frozenset),
    "array": (np.ndarray, bytearray),
    "no part": _NO_PART,
    "packed": (Packed,),
}


@cache
def _shape(cls: type) -> Shape:
    return next((shape for shape, kinds in _SHAPES.items() if issubclass(cls, kinds)), "object")


@cache
def _slots(cls: type) -> list[str]:
    members = (item for base in cls.__mro__ for item in vars(base).items())
    return [name for name, value in members if isinstance(value, MemberDescriptorType)]


def _differs(now: object, before: object) -> bool:
    """A move that is tried and taken back may leave an equal number that is another object."""
    try:
        return now is not before and bool(now != before)
    except ValueError:  # an array has been replaced
        return True


def _refill(container: Container, before: Container) -> None:
    container.clear()
    if isinstance(container, dict) and isinstance(before, dict):
        for key, value in before.items():  # a Counter's own `update` would add
            container[key] = value
    elif isinstance(container, set):
        container.update(before)
    elif not isinstance(container, dict):
        container.extend(before)


class Kept:
    """The contents of every container in a state, as they are now."""

    def __init__(self, state: object) -> None:
        self._containers: list[Container] = []
        self._copies: list[Container] = []
        self._arrays: list[tuple[Array, Array]] = []
        self._slotted: list[tuple[object, str, object]] = []
        self._attributes: list[dict[str, object]] = []
        waiting, seen = [state], set()
        for thing in waiting:  # it grows on the way
            if (identity := id(thing)) not in seen:
                seen.add(identity)
                waiting += [each for each in self._keep(thing) if type(each) not in _ATOMS]

    def _keep(self, thing: object) -> Iterable[object]:
        """Gives what it holds."""
        cls: type = type(thing)
        shape = _shape(cls)
        if shape == "object":
            return self._keep_object(thing, _slots(cls))
        if shape == "items" or shape == "entries":
            container = cast(Container, thing)
            self._containers.append(container)
            self._copies.append(container.copy())
            return container.values() if isinstance(container, dict) else container
        if shape == "array" or shape == "packed":
            array = np.asarray(thing._bytes if isinstance(thing, Packed) else thing)
            self._arrays.append((array, array.copy()))
            return array.ravel() if array.dtype.hasobject else ()
        return cast(Iterable[object], thing) if shape == "fixed" else ()

    def _keep_object(self, thing: object, slots: list[str]) -> list[object]:
        attributes = getattr(thing, "__dict__", {})
        self._containers.append(attributes)
        self._copies.append(attributes.copy())
        self._attributes.append(attributes)
        held = [*attributes.values()]
        for name in slots:
            if (value := getattr(thing, name, _UNSET)) is not _UNSET:
                self._slotted.append((thing, name, value))
                held.append(value)
        return held

    def restore(self) -> bool:
        """Put all back, in place. Gives whether the state had been changed."""
        arrays = [pair for pair in self._arrays if pair[0].tobytes() != pair[1].tobytes()]
        slots = [n for thing, n, old in self._slotted if _differs(getattr(thing, n, _UNSET), old)]
        if not (arrays or slots or _differs(self._containers, self._copies)):  # as nearly always
            return False
        pairs = list(zip(self._containers, self._copies, strict=True))
        changed = any(_differs(*pair) and self._matters(*pair) for pair in pairs)
        # All of them, since one may hold an equal copy of another that has changed.
        for container, before in pairs:
            _refill(container, before)
        for array, copy in arrays:
            array[...] = copy
        for thing, name, value in self._slotted:
            object.__setattr__(thing, name, value)
        return changed or bool(arrays) or any(not name.startswith("_") for name in slots)

    def _matters(self, container: Container, before: Container) -> bool:
        """New and private attributes may hold what the game works out when it is asked."""
        private = (v for each in self._attributes for k, v in each.items() if k.startswith("_"))
        if any(container is value for value in private):
            return False
        if not (isinstance(container, dict) and isinstance(before, dict)):
            return True
        names = list(before)
        if any(container is attributes for attributes in self._attributes):
            names = [name for name in names if not str(name).startswith("_")]
        elif not isinstance(container, defaultdict):  # which grows by a look
            return True
        return any(_differs(container.get(name, _UNSET), before[name]) for name in names)
