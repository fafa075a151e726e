import json
import os

import pytest

from evenhand import OVER, Game, InputError, Record, kernel, load_game
from evenhand.engine.native import _explained
from evenhand.protocol.kernels import Reach
from helpers import evenhand, play

GAME = """
from evenhand import OVER, Game, Record, kernel
from prizes import prize

class State(Record):
    done: bool

@kernel
class Once(Game):
    state = State
    players = 1

    def turn(self, state):
        return OVER if state.done else 0

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        state.done = True

    def score(self, state, seat):
        return prize()
"""
PRIZES = "from evenhand import kernel\nPRIZE = {}\n@kernel\ndef prize():\n    return PRIZE\n"


def test_machine_code_follows_a_callee_in_another_file_and_survives_damage(tmp_path):
    cache = tmp_path / "cache"
    env = os.environ | {"EVENHAND_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    (tmp_path / "once.py").write_text(GAME)

    def score(prize):
        (tmp_path / "prizes.py").write_text(PRIZES.format(prize))
        done = evenhand("simulate", "once.py", "--games", 2, "--json", cwd=tmp_path, env=env)
        return json.loads(done.stdout)["seats"][0]["score"]["mean"]

    def stored():
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nbc")}

    assert (score(3), score(4)) == (3, 4)
    before = stored()
    assert score(3) == 3
    assert stored() == before != {}
    for path in before:
        path.write_bytes(path.read_bytes()[:100])
    assert score(4) == 4


def test_the_digest_covers_closures_and_ignores_comments():
    def made(source, constant):
        space = {"kernel": kernel}
        exec(f"def make(n):\n    return kernel(lambda: {source})", space)
        return Reach(space["make"](constant)).digest

    assert made("n + 1", 2) == made("n + 1  # a remark\n", 2)
    assert len({made("n + 1", 2), made("n + 1", 3), made("n + 2", 2)}) == 3


def unmarked():
    return 1


class Blank(Record):
    pass


@kernel
class Uncompilable(Game):
    state = Blank

    def turn(self, state):
        return OVER * unmarked()

    legal = apply = score = turn


def test_code_that_cannot_be_compiled_is_named_with_its_line():
    with pytest.raises(
        InputError, match=r"test_compiling.py, line \d+: cannot be compiled.*unmarked"
    ):
        play(load_game(Uncompilable), "random")


def test_numbas_colours_stay_out_of_that_message():
    report = '\x1b[1mUntyped global name\x1b[0m\n\x1b[1m\nFile "game.py", line 8:\x1b[0m'
    error = _explained(Exception(report))
    assert str(error).startswith("game.py, line 8: cannot be compiled: Untyped global name.")
