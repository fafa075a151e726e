"""Compiling a kernel for given argument types, once per machine."""

import gc
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from evenhand.engine import hints
from evenhand.engine.cache import cache_folder, one_at_a_time
from evenhand.engine.verified import is_checked
from evenhand.errors import InputError
from evenhand.loading.provenance import is_users
from evenhand.protocol.kernels import Reach
from evenhand.protocol.records import Record

_SELF_CONTAINED = "self-contained"
_BASIC_SYMBOL = re.compile(
    r"llvm\..*|NRT_\w+|numba_\w+|Py\w+|_Py_(None|True|False)Struct|mem\w+|log|exp|pow"
)
_DISPATCHERS: list[Any] = []  # each frees its machine code when it goes
_target: Any = None
_cast: Any = None


def _entry(arguments: Any) -> Any:
    # Copied for each kernel with `_target` and `_cast` bound. Records arrive as addresses, so the
    # cached signature holds only plain types and needs no closure.
    return _target(*_cast(arguments))


@cache
def _glue_source() -> tuple[str, ...]:
    names = ("lane_lowering.py", "lanes.py", "library.py", "linking.py", "lowering.py")
    return tuple(Path(__file__).with_name(name).read_text("utf-8") for name in names)


@cache
def _processor() -> str:
    """With a folder for each, Numba has one file to write there, and a race cannot mix two up."""
    from llvmlite import binding
    from numba import config

    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell them on every processor
        features = binding.get_host_cpu_features().flatten()
    return f"{binding.get_host_cpu_name()} {features} {config.CPU_NAME} {config.CPU_FEATURES}"


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record)


class Native:
    """Machine code for one kernel. `run` takes one tuple: records by address, the rest by value.

    An argument type is a record class, `int`, or an example of an array.
    """

    def __init__(
        self, function: FunctionType, kinds: tuple[Any, ...], short_loops: bool, threads: bool
    ) -> None:
        import numba

        from evenhand.engine import lane_lowering, lowering  # noqa: F401

        plain = [numba.int64 if k is int or _is_record(k) else numba.typeof(k) for k in kinds]
        glue = (_glue_source(), _processor(), short_loops, threads)
        flags = (numba.__version__, np.__version__, numba.config.BOUNDSCHECK, str(numba.config.OPT))
        reach = Reach(function, tuple(filter(_is_record, kinds)), str(plain), glue, flags)
        checks = [is_checked(file) if is_users(file) else None for file in reach.files]
        digest = Reach(reach.digest, tuple(checks)).digest
        for helper in reach.functions:
            lowering.teach_function(helper)
        for finder in reach.finders:
            lowering.teach_finder(finder)
        wanted = tuple(
            lowering.record_type(kind) if _is_record(kind) else given
            for kind, given in zip(kinds, plain, strict=True)
        )
        entry = lowering.renamed(
            _entry,
            digest,
            _target=function,
            _cast=lowering.caster(wanted),
        )
        if short_loops:
            hints.SHORT_LOOPS.add(entry.__qualname__)
        if threads:
            hints.UNLOCKED.add(entry.__qualname__)
        signature = (numba.types.BaseTuple.from_types(plain),)
        try:
            self._compiled = compiled = _load_or_compile(entry, signature, cache_folder() / digest)
        except numba.core.errors.NumbaError as error:
            raise _explained(error) from error
        self.run = compiled.entry_point
        self.address: int = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def _load_or_compile(entry: FunctionType, signature: Any, folder: Path) -> Any:
    import numba

    from evenhand.engine.linking import helpers_left_unassembled

    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # pruning goes by last use
        with one_at_a_time(folder):
            if (folder / _SELF_CONTAINED).exists() and (found := _load_quickly(entry, signature)):
                return found
            with helpers_left_unassembled():
                compiled = _compile(entry, signature, cache=True)
            with suppress(AttributeError):
                if _is_self_contained(compiled):
                    (folder / _SELF_CONTAINED).touch()
            return compiled
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # a cache that is damaged, full or read-only costs only time
        shutil.rmtree(folder, ignore_errors=True)
        return _compile(entry, signature, cache=False)
    finally:
        numba.config.CACHE_DIR = before


def _compile(entry: FunctionType, signature: Any, cache: bool) -> Any:
    import numba

    with _no_collection():
        nogil = entry.__qualname__ in hints.UNLOCKED
        compiler = numba.njit([signature], cache=cache, nogil=nogil, no_cfunc_wrapper=True)
        _DISPATCHERS.append(compiler(entry))
    return _DISPATCHERS[-1].overloads[signature]


@contextmanager
def _no_collection() -> Iterator[None]:
    """Numba makes millions of objects, which Python would search for garbage again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _is_self_contained(compiled: Any) -> bool:
    """Whether it links only to symbols that exist before Numba has loaded its compiler."""
    module = compiled.library._final_module
    wanted = [v.name for v in (*module.functions, *module.global_variables) if v.is_declaration]
    return all(_BASIC_SYMBOL.fullmatch(name) for name in wanted)


def _load_quickly(entry: FunctionType, signature: Any) -> Any:
    """From the cache, without the second that Numba takes to import all that it can compile."""
    try:
        from numba.core import caching, registry, runtime

        context = registry.cpu_target.target_context
        runtime.rtsys.initialize(context)
        return caching.FunctionCache(entry)._load_overload(signature, context)
    except (ImportError, AttributeError, TypeError):  # a Numba that is arranged otherwise
        return None


def _explained(error: Exception) -> InputError:
    """The innermost cause in Numba's nested report, and the line of the author's code."""
    plain = re.sub(r"\x1b\[[\d;]*m", "", str(error))  # Numba colours it if colorama is installed
    lines = [line.strip() for line in plain.splitlines() if line.strip()]
    starts = [i for i, line in enumerate(lines[:-1]) if "Failed in nopython mode" in line]
    inner = lines[starts[-1] + 1 :] if starts else lines
    file, _, number = next((x for x in inner if x.startswith('File "')), "").partition('", line ')
    return InputError(
        f"cannot be compiled: {inner[0].rstrip('.:')}",
        "Mark helpers with @kernel, use only numbers, records and arrays, and keep := out of "
        "conditions; or remove @kernel from the class.",
        file.removeprefix('File "') or None,
        f"line {number.rstrip(':')}" if number else None,
    )


_EXAMPLES = {"vector": np.zeros(0), "integers": np.zeros(0, np.int64), "matrix": np.zeros((0, 0))}


@cache
def native(
    function: Any, *kinds: Any, tuned_by: type | None = None, threads: bool = False
) -> Native:
    """`function` compiled. Arrays are named: "vector", "matrix" (float64), "integers".

    `tuned_by` is the game or bot whose play it runs. One that sets `short_loops = True` has its
    loops neither unrolled nor vectorised. With `threads`, other threads run while it does.
    """
    short_loops = getattr(tuned_by, "short_loops", False) is True
    return Native(
        function, tuple(_EXAMPLES.get(kind, kind) for kind in kinds), short_loops, threads
    )
