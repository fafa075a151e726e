"""Copying a plain state. A search does it for every playout, and `deepcopy` is most of its time."""

import copy
from functools import cache
from typing import Any

_ATOMS = frozenset({int, float, bool, str, bytes, type(None), range})


@cache
def _is_plain(cls: type) -> bool:
    """Whether its objects are wholly their `__dict__`, with no say in how they are copied."""
    own = (
        "__deepcopy__",
        "__slots__",
        "__new__",
        "__reduce__",
        "__reduce_ex__",
        "__getstate__",
        "__setstate__",
    )
    return cls is not object and not any(
        name in vars(base) for base in cls.__mro__[:-1] for name in own
    )


def copied(value: Any, memo: dict[int, Any]) -> Any:
    """What `copy.deepcopy` gives, with fast paths for lists, flat tuples and ordinary objects."""
    cls: type = type(value)
    if cls in _ATOMS or (cls is tuple and _ATOMS.issuperset(map(type, value))):
        return value
    if (identity := id(value)) in memo:
        return memo[identity]
    if cls is list:
        twin: Any = []
        memo[identity] = twin
        twin += value if _ATOMS.issuperset(map(type, value)) else [copied(v, memo) for v in value]
    elif _is_plain(cls):
        twin = memo[identity] = object.__new__(cls)
        vars(twin).update({name: copied(item, memo) for name, item in vars(value).items()})
    else:
        twin = copy.deepcopy(value, memo)
    return twin
