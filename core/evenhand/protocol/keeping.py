"""Undoing what a bot does to a state that it was only meant to look at.

The bot gets the state itself: a copy would be slower, and its cards would not be the game's own.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection
from enum import Enum
from functools import cache
from operator import is_
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from evenhand.protocol.params import Plugin
from evenhand.protocol.records import Array, Packed

_ATOMS = frozenset({int, float, bool, str, bytes, type(None), range})
_NO_PART = (type, ModuleType, FunctionType, MethodType, Enum, Plugin, np.generic)
_UNSET = object()


def _same(now: Collection[object], before: Collection[object]) -> bool:
    return len(now) == len(before) and all(map(is_, now, before))


def _differs(now: object, before: object) -> bool:
    """A move that is tried and taken back may leave an equal number that is another object."""
    try:
        return now is not before and bool(now != before)
    except ValueError:  # arrays
        return True


@cache
def _slots(cls: type) -> list[str]:
    members = (item for base in cls.__mro__ for item in vars(base).items())
    return [name for name, value in members if type(value).__name__ == "member_descriptor"]


def _undo_items(items: list[object] | deque[object], before: list[object]) -> bool:
    if _same(items, before):
        return False
    changed = _differs(list(items), before)
    items.clear()
    items.extend(before)
    return changed


def _undo_set(items: set[object], before: set[object]) -> bool:
    if changed := items != before:
        items.clear()
        items.update(before)
    return changed


def _undo_entries(entries: dict[object, object], before: dict[object, object]) -> bool:
    if _same(entries.values(), before.values()) and _same(entries, before):
        return False
    grown = len(entries) != len(before) and not isinstance(entries, defaultdict)  # by a look
    changed = grown or any(_differs(entries.get(k, _UNSET), v) for k, v in before.items())
    entries.clear()
    for key, value in before.items():  # a Counter's own `update` would add
        entries[key] = value
    return changed


def _undo_attributes(attributes: dict[str, object], before: dict[str, object]) -> bool:
    """New and private ones may be what the game has worked out, and are no fault."""
    if _same(attributes.values(), before.values()):
        return False
    changed = any(_differs(attributes.get(k, _UNSET), v) for k, v in before.items() if k[0] != "_")
    attributes.clear()
    attributes.update(before)
    return changed


def _undo_slots(thing: object, before: dict[str, object]) -> bool:
    changed = False
    for name, value in before.items():
        if (now := getattr(thing, name, _UNSET)) is not value:
            changed |= name[0] != "_" and _differs(now, value)
            object.__setattr__(thing, name, value)
    return changed


def _undo_array(array: Array, before: Array) -> bool:
    if changed := array.tobytes() != before.tobytes():
        array[...] = before
    return changed


class Kept:
    """The contents of every container in a state, as they are now."""

    def __init__(self, state: object) -> None:
        self._parts: list[tuple[Callable[[Any, Any], bool], object, object, bool]] = []
        self._seen: set[int] = set()
        self._waiting = [(state._bytes if isinstance(state, Packed) else state, True)]
        while self._waiting:
            self._keep(*self._waiting.pop())

    def _keep(self, thing: object, public: bool) -> None:
        if (identity := id(thing)) in self._seen:
            return
        self._seen.add(identity)
        inside: Collection[object] = ()
        if isinstance(thing, list | deque):
            self._parts.append((_undo_items, thing, inside := list(thing), public))
        elif isinstance(thing, dict):
            self._parts.append((_undo_entries, thing, dict(thing), public))
            inside = thing.values()
        elif isinstance(thing, set):
            self._parts.append((_undo_set, thing, inside := set(thing), public))
        elif isinstance(thing, tuple | frozenset):
            inside = thing
        elif isinstance(thing, np.ndarray | bytearray):
            array = np.asarray(thing) if isinstance(thing, bytearray) else thing
            self._parts.append((_undo_array, array, array.copy(), public))
            inside = array.ravel() if array.dtype.hasobject else ()
        elif not isinstance(thing, _NO_PART):
            self._keep_object(thing, public)
        if not _ATOMS.issuperset(map(type, inside)):
            self._waiting += [(each, public) for each in inside if type(each) not in _ATOMS]

    def _keep_object(self, thing: object, public: bool) -> None:
        members = dict(getattr(thing, "__dict__", ()))
        if hasattr(thing, "__dict__"):
            self._parts.append((_undo_attributes, vars(thing), members, public))
        cls: type = type(thing)
        if names := _slots(cls):
            slots = {name: getattr(thing, name) for name in names if hasattr(thing, name)}
            self._parts.append((_undo_slots, thing, slots, public))
            members = members | slots
        for name, each in members.items():
            if type(each) not in _ATOMS:
                self._waiting.append((each, public and name[0] != "_"))

    def restore(self) -> bool:
        """Put all back, in place. Gives whether the state had been changed."""
        changed = False
        for undo, thing, before, public in self._parts:
            changed |= undo(thing, before) and public
        return changed
