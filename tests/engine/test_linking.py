import gc

import numba
import numpy as np
import pytest
from numba.core import event, registry

from evenhand import kernel
from evenhand.engine import linking, lowering
from evenhand.engine.native import native


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))


def test_this_numba_has_every_private_name_that_linking_relies_on():
    assert linking.is_understood(registry.cpu_target.target_context.codegen())


def test_a_numba_that_lacks_one_still_compiles(monkeypatch):
    monkeypatch.setattr(linking, "_OF_LIBRARY", ("_renamed_since",))
    assert native(kernel(lambda number: number + 17), int).run((1,)) == 18
    assert gc.isenabled()


@kernel
def shared(number):
    return number * 3


@kernel
def long_caller(number):
    return shared(number) + shared(number + 1) + shared(number + 2) + shared(number + 3)


@kernel
def short_caller(number):
    return shared(number) + long_caller(number)


def test_a_helper_is_compiled_once_whether_or_not_its_callers_are_inlined(monkeypatch):
    monkeypatch.setattr(lowering, "_INLINE_BELOW", len(long_caller.__code__.co_code))
    with event.install_recorder("numba:compile") as recorder:
        assert native(short_caller, int).run((1,)) == short_caller(1)
    names = [e.data["dispatcher"].py_func.__name__ for _, e in recorder.buffer if e.is_start]
    assert names.count("shared") == 1


@numba.njit
def own_total(values):
    return np.cumsum(values)[-1]


@kernel
def calls_own(values):
    return own_total(values) + np.dot(values, values)


def test_an_authors_own_numba_code_works_inside_a_kernel_and_outside_it():
    values = np.arange(4.0)
    assert native(calls_own, "vector").run((values,)) == 20
    assert own_total(values) == 6
    assert numba.njit(lambda given: np.cumsum(given)[-2])(values) == 3


@kernel
def evens(numbers):
    count = 0
    for index in range(len(numbers)):
        count += numbers[index] % 2 == 0
    return count


def test_short_loops_give_the_same_result_from_less_machine_code():
    class Short:
        short_loops = True

    usual, short = native(evens, "integers"), native(evens, "integers", tuned_by=Short)
    assert usual.run((np.arange(101),)) == short.run((np.arange(101),)) == 51
    assert len(short._compiled.library.get_llvm_str()) <= len(
        usual._compiled.library.get_llvm_str()
    )
