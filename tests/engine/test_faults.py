"""A bot's illegal move, exception or endless loop costs it the move, and nothing else."""

import json
import signal
import threading
import time

import numpy as np
import pytest

from evenhand import Bot, kernel, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.pipeline.reporting import write_report
from evenhand.protocol.faults import FaultWarning, collecting
from evenhand.protocol.match import Match
from helpers import COIN_GAME, play, run_study

BOT = """import time
from evenhand import Bot

class Student(Bot):
    def choose(self, game, state, moves):
        {}
        return 1
"""
SLIPS = {
    "crash": ("1 / 0", "exception", "ZeroDivisionError"),
    "leave": ("raise SystemExit(3)", "exception", "SystemExit"),
    "recurse": ("self.choose(game, state, moves)", "exception", "RecursionError"),
    "wrong": ("return 7", "illegal move", "chose 7"),
    "nothing": ("return None", "illegal move", "chose None"),
    "real": ("return 1.0", "illegal move", "chose 1.0"),
    "array": ("return __import__('numpy').arange(2)", "illegal move", "chose array"),
    "spin": ("while True: pass", "time limit", "still running after 0.05 s"),
    "sleep": ("time.sleep(1000)", "time limit", "still running"),
}


@pytest.fixture
def coin(here):
    (here / "coin.py").write_text(COIN_GAME)
    return load_game("coin.py")


def faults_of(game, *specs, games=2):
    with collecting() as log:
        played = play(game, *specs, games=games)
    assert not played.unfinished.any()
    return log.json()


@pytest.mark.parametrize("slip", SLIPS)
def test_a_fault_is_counted_with_its_line(coin, here, slip):
    code, kind, cause = SLIPS[slip]
    (here / "bot.py").write_text(BOT.format(code))
    (fault,) = faults_of(coin, "bot.py:time_limit=0.05", "random")
    assert (fault["kind"], fault["file"], fault["line"], fault["count"]) == (kind, "bot.py", 6, 4)
    assert cause in fault["cause"]


def test_a_loop_that_swallows_every_exception_is_stopped_too(coin):
    class Stubborn(Bot):
        def choose(self, game, state, moves):
            while True:
                try:
                    while True:
                        time.time()
                except:  # noqa: E722
                    continue

    assert faults_of(coin, Stubborn(time_limit=0.02), "random")[0]["kind"] == "time limit"


def test_a_bot_that_hung_is_not_waited_for_again_until_the_next_game(coin):
    calls = []

    class Spinner(Bot):
        def choose(self, game, state, moves):
            calls.append(state.moves)
            while True:
                pass

    assert faults_of(coin, Spinner(time_limit=0.02), "random", games=3)[0]["count"] == 6
    assert calls == [0, 1, 0]


def test_a_loop_is_stopped_outside_the_main_thread(coin, here):
    (here / "bot.py").write_text(BOT.format("while True: time.time()"))
    found = []
    thread = threading.Thread(
        target=lambda: found.extend(faults_of(coin, "bot.py:time_limit=0.05", "random")),
        daemon=True,
    )
    thread.start()
    thread.join(60)
    assert [(fault["kind"], fault["line"]) for fault in found] == [("time limit", 6)]


def test_the_host_programs_alarm_handler_is_put_back(coin, here):
    (here / "bot.py").write_text(BOT.format("pass"))
    before = signal.getsignal(signal.SIGALRM)
    assert faults_of(coin, "bot.py") == []
    assert signal.getsignal(signal.SIGALRM) is before
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_a_fault_in_listening_costs_no_move(coin):
    class Deaf(Bot):
        def choose(self, game, state, moves):
            return 1

        def hear(self, game, state, seat, action):
            raise KeyError(seat)

    assert [fault["function"] for fault in faults_of(coin, Deaf(), "random")] == ["hear"]


def test_a_fault_outside_any_command_is_a_python_warning(coin, here):
    (here / "bot.py").write_text(BOT.format("1 / 0"))
    with pytest.warns(FaultWarning, match="bot.py lost a move"):
        play(coin, "bot.py", games=1)


def test_compiled_play_goes_on_after_a_fault_with_the_games_of_python():
    @kernel
    class Slipping(Bot):
        def choose(self, game, state, moves):
            return 99 if self.rng.below(40) == 0 else moves[self.rng.below(len(moves))]

    found = []
    for compiled in (True, False):
        table = table_for(load_game("tic_tac_toe"), compiled)
        with collecting() as log:
            played = Runner(table, Match([Slipping()])).play([table] * 3, [1, 2, 3], 5, 30)
        found.append((played.rows, log.json()))
    assert np.array_equal(found[0][0], found[1][0])
    assert found[0][1] == found[1][1] and 5 < found[0][1][0]["count"] < 40


def test_what_a_bot_prints_stays_out_of_the_json(coin, here, cli):
    (here / "bot.py").write_text(BOT.format("print('thinking'); 1 / 0"))
    code, out, err = cli("simulate", "coin.py", "--bot", "bot.py", "--games", 3, "--json")
    assert code == 0 and json.loads(out)["faults"][0]["count"] == 12
    assert "bot.py lost 12 moves (exception) in choose(), at bot.py, line 6" in err


def test_verify_fails_a_bot_with_a_fault(coin, here, cli):
    (here / "bot.py").write_text(BOT.format("return 7"))
    code, out, _ = cli("verify", "coin.py", "--bot", "bot.py")
    assert code == 1 and "line 6: illegal move" in out


@pytest.fixture
def students(coin, here):
    folder = here / "class"
    (folder / "dee").mkdir(parents=True)
    files = {
        "ann.py": BOT.format("pass"),
        "bo, b.py": BOT.format("return 0"),
        "cy.py": BOT.format("raise KeyError('<b>')"),
        "dee/bot.py": BOT.format("while True: pass"),
        "typo.py": "def (:\n",
        "quits.py": "raise SystemExit\n",
        "tools.py": "X = 1\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_a_class_tournament_rates_every_file_that_loads(students, here):
    study = {"kind": "tournament", "game": "coin.py", "bots": "class", "games": 8}
    summary = run_study(here, study | {"time_limit": 0.01})
    names = [bot["name"] for bot in summary["bots"]]
    assert (names[0], names[-1], len(names)) == ("ann.py", "bo, b.py", 4)
    lost = {(f["bot"], f["kind"], f["line"]): f["count"] for f in summary["faults"]}
    assert lost == {("cy.py", "exception", 6): 96, ("dee/bot.py", "time limit", 6): 96}
    assert list(summary["absent"]) == ["quits.py", "typo.py"]
    assert summary["absent"]["typo.py"].startswith("line 1, fails to load: SyntaxError")
    write_report(here / "results/study")
    page = (here / "results/study/report.html").read_text()
    assert (
        "cy.py, line 6" in page and "&lt;b&gt;" in page and "No bot was found in tools.py" in page
    )


def test_a_renamed_file_is_rated_under_its_new_name(students, here):
    (students / "dee/bot.py").unlink()
    study = {"kind": "tournament", "game": "coin.py", "bots": ["class", "random"], "games": 4}
    run_study(here, study)
    (students / "ann.py").rename(students / "anna.py")
    assert "anna.py" in run_study(here, study)["head_to_head"]


def test_the_command_takes_a_folder(students, cli):
    (students / "dee/bot.py").unlink()
    code, out, err = cli("tournament", "coin.py", "--bot", "class", "--games", 4)
    assert code == 0 and "cy.py, line 6" in out and "typo.py did not play" in err
