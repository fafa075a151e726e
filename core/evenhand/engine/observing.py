"""States, and what seats see of them, as JSON data."""

from collections.abc import Iterable, Mapping
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.protocol.game import Game
from evenhand.protocol.records import Packed, class_of, layout

_PLAIN = frozenset({int, float, str, bool, type(None)})


def observation(game: Game, state: Any, seat: int) -> Any:
    seen = game.observe(state, seat)
    return as_data(state if seen is None else seen)


def as_data(value: Any, inside: tuple[int, ...] = ()) -> Any:
    """Any state as JSON data. A reference back to what holds it becomes null."""
    if type(value) in _PLAIN:
        return value
    if type(value) is list and _PLAIN.issuperset(map(type, value)):
        return value[:]
    if isinstance(value, np.ndarray | np.generic):
        return as_data(value.tolist(), inside) if value.dtype == object else value.tolist()
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Enum | Path):
        return value.name
    if id(value) in inside:
        return None
    inside += (id(value),)
    if isinstance(value, Mapping):
        return {str(key): as_data(item, inside) for key, item in value.items()}
    if isinstance(value, Iterable):
        items = [as_data(item, inside) for item in value]
        return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    own = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    names = layout(class_of(value)).fields if isinstance(value, Packed) else own
    return {name: as_data(getattr(value, name), inside) for name in names}
