"""An entrant that crashes or freezes its process costs only itself."""

import json

import pytest

from evenhand.kinds.common import staged
from evenhand.kinds.tournament import arena
from helpers import COIN_GAME, run_study

BOT = """import ctypes, os, re
from evenhand import Bot, kernel
{top}
class Student(Bot):
    def choose(self, game, state, moves):
        {code}
"""
CRASHES = {
    "exit.py": "os._exit(0)",
    "interrupt.py": "raise KeyboardInterrupt",
    "segfault.py": "ctypes.string_at(0)",
    "frozen.py": "sum(range(10**15))",
}


def enter(folder, name, code, top=""):
    (folder / "class").mkdir(exist_ok=True)
    (folder / "class" / name).write_text(BOT.format(code=code, top=top))


@pytest.fixture
def room(here):
    (here / "coin.py").write_text(COIN_GAME)
    enter(here, "high.py", "return 1")
    enter(here, "low.py", "return 0")
    return here


def test_each_kind_of_crash_is_named_and_the_rest_are_rated(room, cli, monkeypatch):
    monkeypatch.setattr(arena, "SPARE_SECONDS", 1)
    command = ("tournament", "coin.py", "--games", 30, "--time-limit", 0.2, "--json")
    sound = json.loads(cli(*command, "--bot", "class/high.py", "--bot", "class/low.py")[1])
    for name, code in CRASHES.items():
        enter(room, name, code)
    enter(room, "early.py", "return 1", top="os._exit(0)")
    code, out, errors = cli(*command, "--bot", "class")
    assert code == 0, errors
    result = json.loads(out)
    assert set(result["forfeits"]) == set(CRASHES) and "forfeits" not in sound
    assert "exit.py forfeits: in game 0 it ended the whole process, in choose()" in errors
    assert "could not be stopped" in result["forfeits"]["frozen.py"]
    assert result["absent"] == {"early.py": "ended the whole process while it was loading."}
    assert [bot["name"] for bot in result["bots"][:2]] == ["high.py", "low.py"]
    shares = result["head_to_head"]
    assert shares["high.py"]["low.py"] == sound["head_to_head"]["class/high.py"]["class/low.py"]
    assert {shares["low.py"][name]["mean"] for name in CRASHES} == {1}


def test_a_late_crash_in_a_study_forfeits_every_game(room, monkeypatch):
    monkeypatch.setattr(staged, "PIECE_SECONDS", 0.02)
    enter(room, "late.py", "return os._exit(1) if self._referee.game == 250 else 1")
    study = {"kind": "tournament", "game": "coin.py", "bots": "class", "games": 300}
    summary = run_study(room, study)
    assert summary["forfeits"]["late.py"].startswith("in game 250 it ended")
    assert summary["head_to_head"]["late.py"]["low.py"]["mean"] == 0
    assert summary["bots"][-1]["name"] == "late.py"
    assert {bot for game in summary["replays"] for bot in game["bots"]} == {"high.py", "low.py"}


def test_replays_do_not_wait_for_hundreds_of_games_of_a_bot_that_hangs(room):
    enter(room, "low.py", "while True: pass")
    study = {"kind": "tournament", "game": "coin.py", "bots": "class", "games": 2}
    summary = run_study(room, study | {"time_limit": 0.01})
    assert {game["among"] for game in summary["replays"]} == {2}


def test_a_game_that_crashes_is_not_blamed_on_a_bot(room, cli):
    (room / "coin.py").write_text(COIN_GAME.replace("state.moves += 1", "__import__('os').abort()"))
    code, _, errors = cli("tournament", "coin.py", "--bot", "class", "--games", 2)
    assert code == 2 and "though no bot was running" in errors
