"""Sparing Numba the machine code of helpers, which only ever run linked into an entry.

Left alone, it links, optimises and assembles each helper together with all that the helper calls,
so a game's rules would be compiled again for every level of calls above them.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from importlib import import_module
from typing import Any

import numba
from numba.extending import register_jitable

from evenhand.engine.hints import SHORT_LOOPS

# Numba's private names that this file and `library` rely on.
_OF_CODEGEN = (
    "_add_module",
    "_data_layout",
    "_engine",
    "_function_pass_manager",
    "_library_class",
    "_module_pass_manager",
    "_tm",
)
_OF_LIBRARY = (
    "_codegen",
    "_final_module",
    "_finalize_dynamic_globals",
    "_finalized",
    "_get_module_for_linking",
    "_linking_libraries",
    "_optimize_final_module",
    "_optimize_functions",
)


def _put_off_blas() -> None:
    """Numba imports SciPy's linear algebra only to see that it is there, as it always is here."""
    if "numba.np.arraymath" not in sys.modules:
        with suppress(ImportError, AttributeError):
            algebra: Any = import_module("numba.np.linalg")
            ensure, algebra.ensure_blas = algebra.ensure_blas, lambda: None
            try:
                import_module("numba.np.arraymath")
            finally:
                algebra.ensure_blas = ensure


@contextmanager
def _with_our_library() -> Iterator[None]:
    from numba.core.registry import cpu_target

    from evenhand.engine.library import Library

    maker = cpu_target.target_context.codegen()
    before, maker._library_class = maker._library_class, Library
    try:
        yield
    finally:
        maker._library_class = before


def _has_private_names() -> bool:
    """A method that Numba has renamed raises nothing: ours is never called, and LLVM aborts."""
    from numba.core.registry import cpu_target

    maker = cpu_target.target_context.codegen()
    wanted = ((maker, _OF_CODEGEN), (maker.create_library("probe"), _OF_LIBRARY))
    return all(hasattr(owner, name) for owner, names in wanted for name in names)


def _passes_trial() -> bool:
    """On functions of its own, as Numba keeps every helper that it has once compiled."""

    @register_jitable(no_cfunc_wrapper=True)
    def inner(number: int) -> int:
        return number

    @register_jitable(no_cfunc_wrapper=True)
    def outer(number: int) -> int:
        return inner(number)

    def entry(number: int) -> int:
        return outer(number)

    SHORT_LOOPS.add(entry.__qualname__)
    with _with_our_library():
        return numba.njit("int64(int64)", no_cfunc_wrapper=True)(entry)(7) == 7


@cache
def is_understood() -> bool:
    """Whether this Numba is arranged as expected. One that is not only takes longer."""
    try:
        return _has_private_names() and _passes_trial()
    except Exception:
        return False


@contextmanager
def helpers_left_unassembled() -> Iterator[None]:
    _put_off_blas()
    with _with_our_library() if is_understood() else nullcontext():
        yield
