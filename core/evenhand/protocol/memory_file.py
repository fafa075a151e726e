"""A bot's lasting memory as a file. It is JSON, so that reading one runs no code."""

import json
from collections.abc import Hashable, Mapping
from pathlib import Path

import numpy as np

from evenhand.errors import InputError
from evenhand.files import read_versioned, write_bytes

FORMAT, VERSION = "bot's memory", 1
_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}


def _encoded(value: object) -> object:
    """Subclasses are refused: a `defaultdict` that came back as a `dict` would fail in play."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        if isinstance(value, np.generic):
            return value.item()
        return {"array": [value.ravel().tolist(), value.dtype.name, value.shape]}
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) is list:
        return [_encoded(item) for item in value]
    if type(value) is dict:
        return {"dict": [[_encoded(key), _encoded(item)] for key, item in value.items()]}
    if isinstance(value, tuple | set | frozenset) and type(value) in _COLLECTIONS.values():
        return {type(value).__name__: [_encoded(item) for item in value]}
    fix = "Remember only numbers, text, NumPy arrays, and plain lists, tuples, sets and dicts."
    raise InputError(f"a memory that holds a {type(value).__name__} cannot be saved", fix)


def _decoded(stored: object) -> object:
    if isinstance(stored, list):
        return [_decoded(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((kind, items),) = stored.items()
    if kind == "array":
        values, dtype, shape = items
        return np.array(values, dtype).reshape(shape)
    if kind == "dict":
        return {_decoded(key): _decoded(item) for key, item in items}
    return _COLLECTIONS[kind](map(_decoded, items))


def read_memory(path: Path) -> dict[Hashable, object]:
    stored = read_versioned(path, FORMAT, VERSION)
    try:
        return {_decoded(key): _decoded(item) for key, item in stored["entries"]}
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(f"the {FORMAT} is damaged", "Save it again.", path) from None


def check_replaceable(path: Path) -> None:
    """Only an earlier memory may be overwritten."""
    if path.exists():
        try:
            read_versioned(path, FORMAT, VERSION)
        except InputError:
            raise InputError("would be overwritten", "Choose another name.", path) from None


def write_memory(path: Path, memory: Mapping[Hashable, object]) -> None:
    check_replaceable(path)
    entries = [[_encoded(key), _encoded(item)] for key, item in memory.items()]
    stored = {"format": FORMAT, "format_version": VERSION, "entries": entries}
    try:
        write_bytes(path, json.dumps(stored).encode())
    except OSError as error:
        cause = f"cannot be written ({error.strerror})"
        raise InputError(cause, "Choose another place.", path) from None
