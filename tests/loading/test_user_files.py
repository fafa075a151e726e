"""Users' bots are kept apart: from one another, from the state, and from chance."""

import random
import sys

import numpy as np
import pytest

from evenhand import Play, load_game
from evenhand.loading.entrants import load_entrants
from evenhand.loading.plugins import load_bot
from evenhand.protocol.faults import collecting
from helpers import COIN_GAME, SMALL_PLAYTEST, evenhand, play, write_study

BOT = """import copy, importlib, os, random, sys
import numpy as np
from evenhand import Bot, kernel
{top}
class Student(Bot):
    def choose(self, game, state, moves):
        {code}
"""
IMPORTS = {
    "at the top": ("import strategy", "return strategy.MOVE", "strategy.py"),
    "in a move": ("", "import strategy; return strategy.MOVE", "strategy.py"),
    "by name": ("", "return importlib.import_module('strategy').MOVE", "strategy.py"),
    "a package": ("from plans.deep import MOVE", "return MOVE", "plans/deep.py"),
    "its own path": (
        "sys.path.insert(0, os.path.dirname(__file__) + '/lib'); import strategy",
        "return strategy.MOVE",
        "lib/strategy.py",
    ),
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def bot_file(path, code, top=""):
    write(path, BOT.format(top=top, code=code))
    return str(path)


@pytest.fixture
def coin(here):
    write(here / "game/coin.py", COIN_GAME)
    return load_game("game/coin.py")


def played(game, *specs, games=20):
    with collecting() as log:
        return play(game, *specs, games=games, rotate=False), log.json()


@pytest.mark.parametrize("way", IMPORTS)
def test_two_students_helpers_of_one_name_never_meet(coin, here, way):
    top, code, helper = IMPORTS[way]
    specs, path = [], list(sys.path)
    for name, move in (("alice", 0), ("bob", 1)):
        write(here / name / helper, f"MOVE = {move}")
        specs.append(bot_file(here / name / "bot.py", code, top))
    fixed = [bot_file(here / f"{move}.py", f"return {move}") for move in (0, 1)]
    games, faults = played(coin, *specs)
    assert not faults and np.array_equal(games.scores, played(coin, *fixed)[0].scores)
    assert sys.path == path and not {"strategy", "plans"} & sys.modules.keys()


def test_a_student_who_forgot_a_helper_does_not_get_anothers(coin, here):
    write(here / "class/alice/tricks.py", "MOVE = 1")
    write(here / "class/handout.py", "MOVE = 0")
    for name, module in {"alice": "tricks", "bob": "tricks", "ann": "handout"}.items():
        bot_file(here / "class" / name / "bot.py", "return MOVE", f"from {module} import MOVE")
    entrants = load_entrants(["class"], coin)
    assert list(map(str, entrants.bots)) == ["alice/bot.py", "ann/bot.py"]
    assert "No module named 'tricks'" in entrants.absent["bob/bot.py"] and not entrants.helpers


def test_a_bot_shares_its_games_modules_unless_it_has_its_own(here):
    write(here / "game/pieces.py", "class Pawn: MOVE = 0")
    write(here / "game/coin.py", COIN_GAME + "    from pieces import Pawn\n")
    game = load_game("game/coin.py")
    write(here / "b/pieces.py", "class Pawn: MOVE = 1")
    code = "import pieces; return int(pieces.Pawn is not game.Pawn)"
    bots = [bot_file(here / name / "bot.py", code) for name in ("game", "a", "b")]
    assert [Play(game).ask(bot) for bot in bots] == [0, 0, 1]
    assert sys.modules["pieces"].Pawn is game.Pawn


def test_two_games_helpers_of_one_name_never_meet(here):
    from evenhand.pipeline.planning import Planner

    for number in (1, 2):
        write(here / f"{number}/numbers_of.py", f"SIZE = {number}")
        write(here / f"{number}/coin.py", COIN_GAME + "    from numbers_of import SIZE\n")
        sources = Planner(write_study(here / str(number), SMALL_PLAYTEST))._sources
        assert number == load_game(f"{number}/coin.py").SIZE
        assert here / f"{number}/numbers_of.py" in sources


def test_a_bot_that_is_called_directly_still_finds_its_helper(coin, here):
    write(here / "a/called_directly.py", "MOVE = 1")
    bot = load_bot(bot_file(here / "a/bot.py", "import called_directly as c; return c.MOVE"), coin)
    assert bot.choose(coin, None, [0, 1]) == 1


@pytest.mark.parametrize(
    "code, cause",
    [
        ("copy.copy(state).totals[self.seat] += 50; return 0", "changed the state"),
        (
            "game.apply(state, 1, type('C', (), {'dice': copy.copy(self.rng)})); return 0",
            "changed the state",
        ),
        ("moves.append(7); return 7", "chose 7, and its moves were [0, 1]"),
    ],
)
def test_changing_the_state_or_the_moves_is_a_fault_that_harms_nothing(coin, here, code, cause):
    games, (fault,) = played(coin, bot_file(here / "cheat.py", code), "random")
    loser, _ = played(coin, bot_file(here / "loser.py", "return None"), "random")
    assert cause in fault["cause"] and (fault["line"], fault["count"]) == (7, 40)
    assert np.array_equal(games.scores, loser.scores)


def test_a_bot_may_sort_its_moves_and_a_listener_may_not_change_the_state(coin, here):
    code = "return moves.pop()\n    def hear(self, game, state, *_): state.totals[self.seat] = 99"
    games, (fault,) = played(coin, bot_file(here / "bot.py", code), "random")
    assert fault["function"] == "hear" and games.scores.max() <= 12


def test_a_compiled_entrant_is_refereed_too(here):
    code = "state.become(self.spare); return moves[0]"
    source = BOT.format(top="@kernel", code=code) + (
        "    @classmethod\n    def memory(cls, game): return {'spare': game.state}\n"
    )
    write(here / "class/cheat.py", source)
    game = load_game("tic_tac_toe")
    (cheat, _) = load_entrants(["class", "random"], game).bots
    games, (fault,) = played(game, "random", cheat)
    assert "changed the state" in fault["cause"] and not games.unfinished.any()


def test_the_global_generators_repeat_and_are_handed_back(coin, here):
    code = "return int(random.random() + np.random.random() + LUCK > 1.5)"
    found = []
    for name in "ab":
        spec = bot_file(here / name / "bot.py", code, "LUCK = random.random()")
        before = random.getstate(), np.random.get_state()[1:3]
        found.append(played(coin, spec)[0].scores)
        assert random.getstate() == before[0] and np.random.get_state()[2] == before[1][1]
        random.random(), np.random.random()
    assert np.array_equal(*found)
    assert np.array_equal(play(coin, spec, first=12, games=8, rotate=False).scores, found[0][12:])


def test_a_bot_that_ends_a_simulation_is_named(coin, here):
    bot_file(here / "bot.py", "os._exit(0)")
    done = evenhand("simulate", "game/coin.py", "--bot", "bot.py", cwd=here, check=False)
    assert done.returncode == 2 and "bot.py, line 7: os._exit() ended" in done.stderr


def test_a_lone_folder_may_be_named_as_a_bot_is(coin, here):
    for name in "ab":
        bot_file(here / f"random/{name}.py", "return 0")
    assert list(map(str, load_entrants(["random"], coin).bots)) == ["a.py", "b.py"]
    assert str(load_entrants(["random", "mcts"], coin).bots[0]) == "random"
