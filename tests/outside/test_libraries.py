"""OpenSpiel's and PettingZoo's games. benchmarks/libraries.py tries them all."""

import sys

import numpy as np
import pytest

from evenhand import InputError, load_game
from helpers import play

INSTALLED = "the library is not installed; .ci/run installs it"
# In random tic-tac-toe, the chances that the first player wins, draws and loses.
NOUGHTS = np.array([737, 160, 363]) / 1260


@pytest.fixture
def pyspiel():
    return pytest.importorskip("pyspiel", reason=INSTALLED)


@pytest.fixture
def classic():
    pytest.importorskip("rlcard", reason=INSTALLED)


def assert_noughts(game):
    first = play(game, "random", games=1500).points[:, 0]
    assert np.allclose([(first == each).mean() for each in (1, 0.5, 0)], NOUGHTS, atol=0.045)


@pytest.mark.parametrize("name", ["connect_four", "kuhn_poker", "matrix_rps", "pig(winscore=10)"])
def test_open_spiels_games_conform(pyspiel, cli, name):
    assert cli("verify", "open_spiel", "--set", f"name={name}", "--games", 3)[0] == 0


def exact_return(state):
    """Of the first seat, in random play."""
    if state.is_terminal():
        return state.returns()[0]
    moves = state.legal_actions()
    odds = (
        state.chance_outcomes() if state.is_chance_node() else [(m, 1 / len(moves)) for m in moves]
    )
    return sum(chance * exact_return(state.child(move)) for move, chance in odds)


@pytest.mark.parametrize("name", ["kuhn_poker", "kuhn_poker(players=3)", "first_sealed_auction"])
def test_random_play_has_the_return_that_open_spiels_tree_gives(pyspiel, name):
    scores = play(load_game("open_spiel", name=name), "random", games=4000).scores[:, 0]
    exact = exact_return(pyspiel.load_game(name).new_initial_state())
    assert abs(scores.mean() - exact) < 3.5 * scores.std() / 4000**0.5


def test_a_search_plays_an_open_game_and_is_refused_a_hidden_one(pyspiel):
    assert_noughts(game := load_game("open_spiel", name="tic_tac_toe"))
    assert (
        play(game, "mcts:playouts=50", "random", games=30, rotate=False).points[:, 0].mean() > 0.85
    )
    with pytest.raises(InputError, match="would see it"):
        play(load_game("open_spiel", name="kuhn_poker"), "mcts", games=1)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("conect_four", "connect_four"), ("mfg_garnet", "mean.field"), ("misere", "needs parameters")],
)
def test_other_games_are_refused_with_the_reason(pyspiel, name, reason):
    with pytest.raises(InputError, match=reason):
        load_game("open_spiel", name=name)


@pytest.mark.parametrize("name", ["tictactoe", "leduc_holdem", "rps"])
def test_pettingzoos_games_conform(classic, cli, name):
    assert cli("verify", "pettingzoo", "--set", f"name={name}", "--games", 2)[0] == 0


def test_pettingzoos_tic_tac_toe_has_the_exact_odds(classic):
    assert_noughts(load_game("pettingzoo", name="tictactoe"))


def test_a_missing_library_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r"\[open_spiel\]"):
        load_game("open_spiel", name="never_loaded")
