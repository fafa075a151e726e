"""Compiling a kernel for given argument types, once per machine."""

import os
import shutil
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from evenhand.engine.kernels import Reach
from evenhand.engine.records import Record
from evenhand.errors import InputError

_target: Any = None
_cast: Any = None


def _entry(arguments: Any) -> Any:
    # Copied for each kernel with `_target` and `_cast` bound. Records arrive as addresses, so the
    # cached signature holds only plain types and needs no closure.
    return _target(*_cast(arguments))


def cache_folder() -> Path:
    return Path(os.environ.get("EVENHAND_CACHE") or user_cache_path("evenhand")) / "compiled"


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record)


class Native:
    """Machine code for one kernel. `run` takes one tuple: records by address, the rest by value.

    An argument type is a record class, `int`, or an example of an array.
    """

    def __init__(self, function: FunctionType, kinds: tuple[Any, ...]) -> None:
        import numba

        from evenhand.engine import lowering

        plain = [numba.int64 if k is int or _is_record(k) else numba.typeof(k) for k in kinds]
        glue = Path(lowering.__file__).read_text()
        flags = (numba.__version__, np.__version__, numba.config.BOUNDSCHECK, str(numba.config.OPT))
        reach = Reach(function, tuple(filter(_is_record, kinds)), str(plain), glue, flags)
        for helper in reach.functions:
            lowering.teach_function(helper)
        wanted = tuple(
            lowering.record_type(kind) if _is_record(kind) else given
            for kind, given in zip(kinds, plain, strict=True)
        )
        entry = lowering.renamed(
            _entry,  # type: ignore[arg-type]
            reach.digest,
            _target=function,
            _cast=lowering.caster(wanted),
        )
        signature = (numba.types.BaseTuple.from_types(plain),)
        try:
            self._dispatcher = _compile(entry, signature, cache_folder() / reach.digest)
        except numba.core.errors.NumbaError as error:
            raise _explained(error) from error
        compiled = self._dispatcher.overloads[signature]
        self.run = compiled.entry_point
        self.address: int = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def _compile(entry: FunctionType, signature: Any, folder: Path) -> Any:
    import numba

    def cached() -> Any:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
        try:
            return numba.njit([signature], cache=True, no_cfunc_wrapper=True)(entry)
        finally:
            numba.config.CACHE_DIR = before  # type: ignore[attr-defined]

    try:
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # pruning goes by last use
        with FileLock(folder / "lock"):  # parallel jobs wait for one compile
            return cached()
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # a cache that is damaged, full or read-only costs only time
        shutil.rmtree(folder, ignore_errors=True)
        return numba.njit([signature], no_cfunc_wrapper=True)(entry)


def _explained(error: Exception) -> InputError:
    """The innermost cause in Numba's nested report, and the line of the author's code."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    starts = [i for i, line in enumerate(lines[:-1]) if "Failed in nopython mode" in line]
    inner = lines[starts[-1] + 1 :] if starts else lines
    file, _, number = next((x for x in inner if x.startswith('File "')), "").partition('", line ')
    return InputError(
        f"cannot be compiled: {inner[0].rstrip('.:')}",
        "Mark helpers with @kernel and use only numbers, records and arrays, "
        "or remove @kernel from the class.",
        file.removeprefix('File "') or None,
        f"line {number.rstrip(':')}" if number else None,
    )


_EXAMPLES = {"vector": np.zeros(0), "integers": np.zeros(0, np.int64), "matrix": np.zeros((0, 0))}


@cache
def native(function: Any, *kinds: Any) -> Native:
    """`function` compiled. Arrays are named: "vector", "matrix" (float64), "integers"."""
    return Native(function, tuple(_EXAMPLES.get(kind, kind) for kind in kinds))
