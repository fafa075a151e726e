"""Sparing Numba the machine code of helpers, which only ever run linked into an entry.

Left alone, it links, optimises and assembles each helper together with all that the helper calls,
so a game's rules would be compiled again for every level of calls above them.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from llvmlite import binding
from numba import config
from numba.core import codegen, registry

NOT_INLINED: set[str] = set()
"""Names of helpers that stay functions. Numba's own option for this is inherited by their callees,
which would then be compiled twice: once with it and once without."""
SHORT_LOOPS: set[str] = set()
"""Names of entries whose loops end before unrolling or vectors would repay their set-up."""

_PYTHON_WRAPPER = "_ZN7cpython"
# Numba's private names that this file relies on.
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
    "_final_module",
    "_finalize_dynamic_globals",
    "_finalized",
    "_get_module_for_linking",
    "_linking_libraries",
    "_optimize_final_module",
    "_optimize_functions",
)


class _Library(codegen.JITCodeLibrary):
    """One function's code. If it has no wrapper for Python to call, it is a helper."""

    is_helper = False

    def add_ir_module(self, module: Any) -> None:
        if self.name in NOT_INLINED:
            for function in module.functions:
                function.attributes.discard("alwaysinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """As Numba does, except that it sets up passes even for mere declarations."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        if self.name not in SHORT_LOOPS:
            super()._optimize_final_module()
            return
        inlining, builder = self._codegen._module_pass_manager(opt=0, cost="cheap")
        inlining.run(self._final_module, builder)
        tuning = binding.create_pipeline_tuning_options(speed_level=int(config.OPT))
        tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)

    def get_pointer_to_function(self, name: str) -> int:
        wants_wrapper = name.startswith(_PYTHON_WRAPPER) and not self._finalized
        if wants_wrapper and all(each.name != name for each in self._final_module.functions):
            self._finalize_as_helper()
        return 0 if self.is_helper else int(super().get_pointer_to_function(name))

    def _finalize_as_helper(self) -> None:
        self._finalize_dynamic_globals()
        # Numba goes on to store a pointer in the helper's one variable, so that must exist.
        variables = [v for v in self._final_module.global_variables if "NumbaEnv" in v.name]
        self._codegen._add_module(binding.parse_assembly("\n".join(map(str, variables))))
        self._codegen._engine.finalize_object()
        self.is_helper = self._finalized = True

    def _get_module_for_linking(self) -> Any:
        if not self.is_helper:
            return self.own_module()
        whole, callees = self.own_module().clone(), list(_callees_first(self, {}))[:-1]
        for library in reversed(callees):  # the linker takes only what is already called for
            helper = _is_helper(library)
            module = library.own_module() if helper else library._get_module_for_linking()
            whole.link_in(module, preserve=True)
        return whole

    def own_module(self) -> Any:
        """A helper's lacks its callees."""
        return super()._get_module_for_linking()


def _is_helper(library: Any) -> bool:
    return isinstance(library, _Library) and library.is_helper


def _callees_first(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    if library not in found:
        for callee in library._linking_libraries if _is_helper(library) else ():
            _callees_first(callee, found)
        found[library] = None
    return found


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


def is_understood(maker: Any) -> bool:
    """Whether this Numba is arranged as expected. One that is not only takes longer."""
    wanted = ((maker, _OF_CODEGEN), (maker.create_library("probe"), _OF_LIBRARY))
    return all(hasattr(owner, name) for owner, names in wanted for name in names)


@contextmanager
def helpers_left_unassembled() -> Iterator[None]:
    _put_off_blas()
    maker = registry.cpu_target.target_context.codegen()
    if not is_understood(maker):
        yield
        return
    before, maker._library_class = maker._library_class, _Library
    try:
        yield
    finally:
        maker._library_class = before
