"""Marking code as compilable, and naming what it would compile to. Nothing here loads Numba."""

import hashlib
import inspect
import os
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from evenhand.protocol.records import Finder, Record, layout

T = TypeVar("T")
CONSTANTS = (bool, int, float, str, tuple, np.generic, np.ndarray)


def kernel(target: T) -> T:
    """Let a game or bot class, or a helper function that one calls, run compiled.

    It stays ordinary Python too: called directly, it runs uncompiled.
    """
    target._kernel = True  # type: ignore[attr-defined]
    return target


def is_kernel(target: Any) -> bool:
    """Whether it is marked. A subclass is not compiled unless it asks, or adds no code."""
    if not isinstance(target, type):
        return isinstance(target, FunctionType) and hasattr(target, "_kernel")
    for cls in target.__mro__:
        if "_kernel" in vars(cls):
            return True
        if any(isinstance(value, FunctionType) for value in vars(cls).values()):
            return False
    return False


def can_compile() -> bool:
    """Numba's own switch, read as Numba reads it: text that is no number leaves it off."""
    try:
        return not int(os.environ.get("NUMBA_DISABLE_JIT", "0"))
    except ValueError:
        return True


def members(cls: type) -> dict[str, Any]:
    """The methods and constants of a record class that compiled code may use."""
    return {
        name: value
        for name, value in inspect.getmembers(cls)
        if not name.startswith("__")
        and name not in layout(cls).fields
        and isinstance(value, (FunctionType, *CONSTANTS))
    }


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


class Reach:
    """Everything that some kernels and records refer to, and a digest of it all.

    Numba freezes callees and constants into machine code but notices only edits to the outermost
    file. This digest covers the live objects, so it changes exactly when the machine code would.
    """

    def __init__(self, *roots: Any) -> None:
        self.functions: list[FunctionType] = []
        self.records: list[type] = []
        self.finders: list[Finder[Any]] = []
        self.files: dict[str, None] = {}
        """Those that hold its functions and methods, in the order met."""
        self._hash = hashlib.sha256()
        self._seen: dict[int, int] = {}
        for root in roots:
            self._visit(root)
        self.digest = self._hash.hexdigest()[:24]

    def _note(self, *facts: Any) -> None:
        self._hash.update(repr(facts).encode())

    def _first(self, value: Any) -> bool:
        new = id(value) not in self._seen
        self._note(self._seen.setdefault(id(value), len(self._seen)))
        return new

    def _visit(self, value: Any) -> None:
        if is_kernel(value) and isinstance(value, FunctionType):
            if self._first(value):
                self.functions.append(value)
                self._function(value)
        elif isinstance(value, type) and issubclass(value, Record):
            if self._first(value):
                self.records.append(value)
                self._record(value)
        elif isinstance(value, FunctionType) and "_compiled_form" in vars(value):
            self.functions.append(value)
            self._visit(vars(value)["_compiled_form"])
        elif isinstance(value, FunctionType) and "_finder" in vars(value):
            self.finders.append(vars(value)["_finder"])
            self._visit(self.finders[-1].kind)
        elif isinstance(getattr(value, "py_func", None), FunctionType):  # Numba's own decorator
            if self._first(value):
                self._function(value.py_func)
        elif isinstance(value, np.ndarray):
            self._note(value.dtype, value.shape, value.tobytes())
        elif isinstance(value, tuple):
            self._note(len(value), getattr(value, "_fields", None))
            for item in value:
                self._visit(item)
        elif isinstance(value, frozenset):
            self._note(sorted(map(repr, value)))
        elif isinstance(value, (*CONSTANTS, np.dtype)) or value is None:
            self._note(value)
        elif isinstance(value, type) and hasattr(value, "__members__"):  # an enumeration
            self._note([(name, item.value) for name, item in value.__members__.items()])
        else:
            self._note(getattr(value, "__name__", type(value).__name__))

    def _record(self, cls: type) -> None:
        plan = layout(cls)
        self._note(cls.__name__, plan.offsets, plan.reset_size)
        for field in plan.fields.values():
            self._visit((field.kind, field.shape))
        for name, value in members(cls).items():
            self._note(name)
            if isinstance(value, FunctionType):
                self._function(value)
            else:
                self._visit(value)

    def _function(self, function: FunctionType) -> None:
        self.files[function.__code__.co_filename] = None
        self._visit(function.__defaults__)
        for cell in function.__closure__ or ():
            self._visit(cell.cell_contents)
        for code in _codes(function.__code__):
            self._note(code.co_code, code.co_names)
            self._visit(tuple(code.co_consts))
            self._names(function.__globals__, code.co_names, set())

    def _names(self, space: dict[str, Any], names: tuple[str, ...], opened: set[int]) -> None:
        opened.add(id(space))
        for name in names:
            value = space.get(name)
            if not isinstance(value, ModuleType):
                self._visit(value)
            elif value is not np and id(vars(value)) not in opened:
                self._note(value.__name__)
                # Which submodules are attributes depends on what else was imported.
                inner = {k: v for k, v in vars(value).items() if not isinstance(v, ModuleType)}
                self._names(inner, names, opened)
