"""Numba's holder of one function's code, made to leave helpers unassembled.

It relies on Numba's private names, so `linking` imports it only once it has seen them all.
"""

from typing import Any

from llvmlite import binding
from numba import config
from numba.core import codegen

from evenhand.engine.hints import NOT_INLINED, SHORT_LOOPS

_PYTHON_WRAPPER = "_ZN7cpython"


class Library(codegen.JITCodeLibrary):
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
    return isinstance(library, Library) and library.is_helper


def _callees_first(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    if library not in found:
        for callee in library._linking_libraries if _is_helper(library) else ():
            _callees_first(callee, found)
        found[library] = None
    return found
