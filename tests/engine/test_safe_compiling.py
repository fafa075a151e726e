"""What a user's slips look like, with the index checks that they get and not the tests' own."""

import json
import os
import time

import pytest

from evenhand.engine.verified import is_checked
from helpers import evenhand

GAME = """
from evenhand import OVER, Game, Record, array, kernel, param

class State(Record):
    life = array("uint8", 2)
    done: bool

@kernel
class Once(Game):
    state = State
    place: int = param(0, 0, 9)
    harm: int = param(0, 0, 9)

    def turn(self, state):
        return OVER if state.done else 0

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        state.life[self.place] = 2
        state.life[0] -= self.harm
        state.done = True

    def score(self, state, seat):
        return int(state.life[seat]) - int(state.life[0])
"""
DESIGNED = """
import numpy as np
from evenhand import OVER, Cell, Design, Game

class Sheet(Design):
    @classmethod
    def sample(cls, game):
        return cls()

    def describe(self):
        return {}

    def cells(self):
        return [Cell("A", "Size", 0, 9)]

    def values(self):
        return np.ones(1)

    def with_values(self, values):
        return Sheet()

class Slip(Game):
    state, design_type, default_bot = list, Sheet, "random"

    def turn(self, state):
        return OVER if state else 0

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        state.append(action)

    def score(self, state, seat):
        return seat
"""


def line_of(source, words):
    return next(n for n, line in enumerate(source.splitlines(), 1) if words in line)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "once.py").write_text(GAME)
    env = {key: value for key, value in os.environ.items() if key != "NUMBA_BOUNDSCHECK"}
    return lambda *arguments: evenhand(*arguments, cwd=tmp_path, env=env, check=False)


@pytest.mark.parametrize("command", ["simulate", "learn"])
def test_a_bad_index_is_caught_with_its_line(run, command):
    done = run(command, "once.py", "--set", "place=7")
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert f"once.py, line {line_of(GAME, 'self.place]')}" in done.stderr


def test_index_checks_end_with_a_pass_and_return_with_an_edit(run, tmp_path):
    file, checked = tmp_path / "once.py", is_checked.__wrapped__
    file.write_text(f"{GAME}# {tmp_path} {time.time()}\n")  # the cache outlasts a run of tests
    assert checked(str(file))
    assert "without index checks" in run("verify", "once.py", "--bot", "random").stdout
    assert not checked(str(file))
    file.write_text(file.read_text() + "# edited\n")
    assert checked(str(file))


def test_a_difference_of_unsigned_numbers_may_be_negative(run):
    seats = json.loads(run("simulate", "once.py", "--json").stdout)["seats"]
    assert [seat["score"]["mean"] for seat in seats] == [0, -2]


def test_a_number_that_wraps_round_is_named(run):
    place = f"once.py, line {line_of(GAME, '-= self.harm')}: a number leaves the range"
    assert place in run("simulate", "once.py", "--set", "harm=3").stderr
    done = run("verify", "once.py", "--set", "harm=3", "--bot", "random")
    assert done.returncode == 1 and place in done.stdout


@pytest.mark.parametrize(
    ("right", "wrong", "at", "words"),
    [
        ("np.ones(1)", "[1]", "def values", "values() of Sheet gave the list [1]"),
        ("return Sheet()", "pass", "def with_values", "with_values() of Sheet gave None"),
        ("return cls()", "cls()", "@classmethod", "sample() of Sheet gave None"),
        ("np.ones(1)", "self.sizes", "self.sizes", "values() raised AttributeError"),
    ],
)
def test_a_slip_in_a_design_gets_a_message_with_its_line(cli, here, right, wrong, at, words):
    source = DESIGNED.replace(right, wrong)
    (here / "slip.py").write_text(source)
    (here / "study.yaml").write_text("kind: balance\ngame: slip.py\n")
    code, _, errors = cli("run", "study.yaml")
    assert code == 2 and f"slip.py, line {line_of(source, at)}" in errors and words in errors


def test_a_method_that_was_left_out_is_named(cli, here):
    (here / "slip.py").write_text(DESIGNED)
    code, _, errors = cli("convert", "slip.py", "--out", "sheet.csv")
    assert code == 2 and "slip.py: Sheet has no write()" in errors


def test_verify_names_a_description_that_cannot_be_stored(cli, here):
    (here / "slip.py").write_text(DESIGNED.replace("return {}", "return {1}"))
    code, out, _ = cli("verify", "slip.py", "--bot", "random")
    assert code == 1 and "describe() of Sheet gave the set {1}" in out
