"""Sparing Numba the machine code of helpers, which only ever run linked into an entry.

Left alone, it optimises and assembles each helper together with all that the helper calls, so a
game's rules would be compiled again for every level of calls above them.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core import codegen

_HELPER = re.compile(r"(?!_entry_).*_[0-9a-f]{24}")  # as `lowering.renamed` names them
_STEPS = ("_optimize_final_module", "_finalize_final_module")


@contextmanager
def helpers_left_unassembled() -> Iterator[None]:
    library = getattr(codegen, "CPUCodeLibrary", None)
    if not all(hasattr(library, name) for name in (*_STEPS, "_finalize_dynamic_globals")):
        yield  # a Numba that is arranged otherwise only takes longer
        return
    optimise, assemble = (getattr(library, name) for name in _STEPS)

    def optimise_entry(self: Any) -> None:
        if not _HELPER.fullmatch(self.name):
            optimise(self)

    def assemble_entry(self: Any) -> None:
        if _HELPER.fullmatch(self.name):
            self._finalize_dynamic_globals()
            # Numba goes on to store a pointer in the helper's one variable, so that must exist.
            variables = [v for v in self._final_module.global_variables if "NumbaEnv" in v.name]
            self._codegen._add_module(binding.parse_assembly("\n".join(map(str, variables))))
            self._codegen._engine.finalize_object()
            self._finalized = True
        else:
            assemble(self)

    try:
        for name, step in zip(_STEPS, (optimise_entry, assemble_entry), strict=True):
            setattr(library, name, step)
        yield
    finally:
        for name, step in zip(_STEPS, (optimise, assemble), strict=True):
            setattr(library, name, step)
