"""A game that breaks the protocol gets one message, never a figure, a traceback or a hang."""

import signal
from functools import partial

import pytest

from evenhand.testing import hangs
from helpers import COIN_GAME

SCORE = "state.totals[seat] + self.bonus * seat"
CROWDED = """
from evenhand import OVER, Game, Record, kernel

class State(Record):
    moves: int

@kernel
class Crowded(Game):
    state = State
    def turn(self, state): return OVER if state.moves else 0
    def legal(self, state, moves): moves.extend(range(1500))
    def apply(self, state, action, chance): state.moves += 1
    def score(self, state, seat): return 0
"""


def refusal(cli, *arguments):
    code, out, errors = cli(*arguments, "--games", 20)
    assert (code, out, errors.count("\n")) == (2, "", 1), errors
    return errors


@pytest.mark.parametrize(
    "command",
    [
        ["simulate"],
        ["evaluate", "--objective", "seat_balance"],
        ["tournament", "--bot", "random", "--bot", "random:deviation=0.5"],
    ],
)
def test_a_score_that_is_no_number(cli, here, command):
    (here / "coin.py").write_text(COIN_GAME.replace(SCORE, "float('nan') if seat else 1"))
    assert "coin.py: score() of coin gave nan for seat 1" in refusal(cli, *command, "coin.py")


def test_a_score_or_metric_that_has_no_mean(cli, here):
    (here / "a.py").write_text(COIN_GAME.replace(SCORE, "float('inf') if seat else 1"))
    metric = "    metrics = ('luck',)\n    def measure(self, state, out): out[0] = float('nan')\n"
    (here / "b.py").write_text(COIN_GAME + metric)
    assert "gave inf for a score" in refusal(cli, "simulate", "a.py")
    assert "gave nan for luck" in refusal(cli, "simulate", "b.py")


def test_more_moves_than_compiled_code_can_list(cli, here):
    (here / "crowded.py").write_text(CROWDED)
    assert "listed 1,500 actions, over the limit of 1,024" in refusal(cli, "simulate", "crowded.py")


@pytest.mark.parametrize(
    "line, method, interrupts",
    [
        ("state.moves += 1", "apply", signal.default_int_handler),
        ("return state.moves % 2", "mover", signal.SIG_IGN),  # as in a shell's background job
    ],
)
def test_verify_names_the_method_that_does_not_return(
    cli, here, monkeypatch, request, line, method, interrupts
):
    request.addfinalizer(
        partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupts))
    )
    monkeypatch.setattr(hangs, "PATIENCE_SECONDS", 0.2)
    (here / "coin.py").write_text(COIN_GAME.replace(line, "while True: pass"))
    code, out, _ = cli("verify", "coin.py")
    assert code == 1 and out.count(f"{method}() had not returned") == 1 and "Not tried" in out
