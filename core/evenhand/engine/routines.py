"""Compiled code that is called by address, from either tier. So it is compiled only once, and not
again inside every kernel that uses it."""

from collections.abc import Callable
from functools import cache
from inspect import signature

import numpy as np

from evenhand.engine import pointers
from evenhand.engine.lowered import lowered
from evenhand.engine.native import native
from evenhand.protocol.kernels import can_compile, kernel
from evenhand.protocol.records import Finder, R

Wholes = tuple[int | np.int64, ...]
_BY_ADDRESS: dict[int, Callable[[Wholes], int]] = {}


@cache
def routine(records: Finder[R], method: Callable[..., int]) -> int:
    """The address of a `@kernel` method that takes whole numbers and gives one."""
    if not can_compile():
        _BY_ADDRESS[id(method)] = lambda given: method(
            records.at(int(given[0])), *map(int, given[1:])
        )
        return id(method)
    code = native(method, records.kind, *[int] * (len(signature(method).parameters) - 1))
    _BY_ADDRESS[code.address] = code.run
    return code.address


@kernel
def _call(address: int, arguments: tuple[int, ...]) -> int:
    return pointers.call(address, arguments)


@lowered(_call)
def run(address: int, arguments: Wholes) -> int:
    """The first argument is the record's address. In compiled code, all must be 64-bit integers."""
    return _BY_ADDRESS[address](arguments)
