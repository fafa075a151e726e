import ast
import errno
import gc
import inspect
import json
import os
import re
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core import codegen, event

from evenhand import kernel, load_game
from evenhand.engine import library, linking, lowering
from evenhand.engine.native import native
from helpers import ROOT, evenhand, play

USUAL_CACHE = os.environ["EVENHAND_CACHE"]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))


def test_this_numba_is_understood():
    assert linking.is_understood()


def test_every_private_name_in_use_is_looked_for_first():
    used = {
        node.attr if isinstance(node, ast.Attribute) else node.name
        for module in (library, lowering)
        for node in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(node, ast.Attribute)
        or (module is library and isinstance(node, ast.FunctionDef))
    }
    private = {name for name in used if re.match("_[a-z]", name)}
    own = {"_finalize_as_helper", "_is_helper", "_callees_first"}
    assert private - own <= {*linking._OF_CODEGEN, *linking._OF_LIBRARY}


# Numba as a later release might be: the edit is made to its source as it is imported.
EDITED_NUMBA = """
import sys
from importlib.machinery import SourceFileLoader as Loader

old, new = sys.argv[1:]
usual = Loader.get_code

def get_code(self, name):
    if name.startswith("numba.") and old in (source := self.get_source(name)):
        return compile(source.replace(old, new), self.path, "exec")
    return usual(self, name)

Loader.get_code = get_code
from evenhand import load_game
from evenhand.engine import linking
from helpers import play

print(play(load_game("pig"), "random", games=50).rows.tolist(), linking.is_understood())
"""


def test_a_numba_that_has_renamed_a_private_method_plays_the_same_games():
    command = [sys.executable, "-c", EDITED_NUMBA, "_get_module_for_linking", "_module_to_link"]
    done = subprocess.run(command, cwd=ROOT / "tests", text=True, capture_output=True)
    uncompiled = play(load_game("pig"), "random", games=50, compiled=False)
    assert done.stdout == f"{uncompiled.rows.tolist()} False\n", done.stderr


def test_a_numba_whose_private_method_takes_other_arguments_is_not_understood(monkeypatch):
    usual = codegen.JITCPUCodegen._module_pass_manager

    def changed(self, **options):
        if sys._getframe(1).f_globals is vars(library):  # Numba's own calls changed with it
            raise TypeError("unexpected keyword argument")
        return usual(self, **options)

    monkeypatch.setattr(codegen.JITCPUCodegen, "_module_pass_manager", changed)
    monkeypatch.setattr(linking, "is_understood", linking.is_understood.__wrapped__)
    assert not linking.is_understood()
    assert native(kernel(lambda number: number + 17), int).run((1,)) == 18


def test_numbas_own_switch_plays_the_same_games_uncompiled(tmp_path):
    command = ["simulate", "top_trumps", "--bot", "rank", "--bot", "lookahead", "--games", 20]
    done = evenhand(*command, "--json", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert not any(tmp_path.iterdir())
    compiled = evenhand(*command, "--json", env=os.environ | {"EVENHAND_CACHE": USUAL_CACHE})
    assert json.loads(done.stdout)["seats"] == json.loads(compiled.stdout)["seats"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no flock")
@pytest.mark.parametrize("refusal", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_machine_code_is_kept_where_files_cannot_be_locked(refusal, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(refusal, os.strerror(refusal))

    monkeypatch.setattr("fcntl.flock", refuse)
    assert native(kernel(lambda number: number + refusal), int).run((0,)) == refusal
    assert len(list(tmp_path.rglob("*.nbc"))) == 1 and gc.isenabled()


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
    monkeypatch.setattr(lowering, "INLINE_BELOW", len(long_caller.__code__.co_code))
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
