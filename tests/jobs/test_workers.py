"""The processes that run a study's jobs: sharing work, crashing, and being stopped."""

import io
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from evenhand.jobs.channel import Channel, Message
from helpers import (
    COIN_GAME,
    EVENHAND,
    evenhand,
    run_study,
    tables,
    write_study,
)

# While the file `trap` exists, a worker that plays notes its id there, and does as the test says.
TRAPPED_GAME = """
import os, signal, sys, time
from pathlib import Path

TRAP = Path(__file__).with_name("trap")

def spring():
    if TRAP.exists() and sys.argv[0].endswith("worker.py"):
        TRAP.write_text(str(os.getpid()))
        {}
""" + COIN_GAME.replace("state.moves += 1", "state.moves += 1; spring()")
STUDY = {"kind": "tournament", "game": "coin.py", "bots": ["random", "lookahead"], "games": 20}
STUDY |= {"replays": False}
HANG = "time.sleep(600)"
DEAFEN = "signal.signal(signal.SIGINT, signal.SIG_IGN)"  # as compiled code is
# Windows sends Ctrl-C to all that share a console, so this joins the run's.
PRESS_CTRL_C = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""
PATIENCE = 120  # seconds; it runs out only in a test that fails


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def living(processes):
    """Their ids, other than of those that only wait to be reaped."""
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process.pid)
    return found


def workers_of(run):
    found = []
    for child in run.children(recursive=True):
        with suppress(psutil.Error, OSError):  # it is only just starting
            if "evenhand.jobs.worker" in child.cmdline():
                found.append(child)
    return found


def press_ctrl_c(run):
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(run.pid)], check=True)
    else:
        os.killpg(run.pid, signal.SIGINT)


def set_trap(folder, action):
    (folder / "coin.py").write_text(TRAPPED_GAME.format(action))
    (folder / "trap").touch()
    write_study(folder, STUDY)


@pytest.fixture
def start(here):
    """Starts `evenhand run` as a shell would, in a process group or a console of its own."""
    started = []
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW}
    else:
        apart = {"start_new_session": True}
        apart["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)

    def started_run():
        command = [*EVENHAND, "run", "study.yaml", "-j", "2"]
        started.append(psutil.Popen(command, stderr=subprocess.PIPE, text=True, **apart))
        return started[-1]

    yield started_run
    for run in started:
        with suppress(psutil.NoSuchProcess):
            for process in [*workers_of(run), run]:
                process.kill()
        run.stderr.close()
        run.wait()


def assert_goes_on_to_the_usual_results(folder):
    (folder / "trap").unlink()
    evenhand("run", "study.yaml", "-j", 1)
    resumed = tables(folder / "results/study")
    shutil.rmtree(folder / "results")
    run_study(folder, STUDY)
    assert tables(folder / "results/study") == resumed


def test_no_worker_outlives_a_run_that_is_killed(here, start):
    set_trap(here, HANG)
    process = start()
    wait_until((here / "trap").read_text)
    workers = workers_of(process)
    assert int((here / "trap").read_text()) in living(workers)
    process.kill()
    wait_until(lambda: not living(workers))
    assert_goes_on_to_the_usual_results(here)


@pytest.mark.parametrize("first", ["pass", DEAFEN], ids=["heard", "unheard"])
def test_ctrl_c_stops_every_job_and_says_how_to_go_on(here, start, first):
    set_trap(here, f"{first}; TRAP.with_name('ready').touch(); {HANG}")
    process = start()
    wait_until((here / "ready").exists)
    workers = workers_of(process)
    press_ctrl_c(process)
    errors = process.communicate(timeout=PATIENCE)[1]
    assert errors == "Stopped. Give the same command again to go on from here.\n"
    assert process.returncode == 130 and workers and not living(workers)


def test_ctrl_c_while_the_workers_load_gives_no_traceback(here, start):
    set_trap(here, HANG)
    process = start()
    wait_until(lambda: len(workers_of(process)) > 1)
    press_ctrl_c(process)
    assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 130


def test_a_worker_that_crashes_gives_one_message(here):
    set_trap(here, "os._exit(9)")
    done = evenhand("run", "study.yaml", "-j", 2, check=False)
    where, why = done.stderr.splitlines()
    assert done.returncode == 1 and where.startswith("The study failed in ")
    assert "a game or bot crashed it" in why


def test_what_a_game_prints_does_not_reach_the_workers_pipes(here):
    set_trap(here, "TRAP.unlink(); print('[\"ended\", []]', repr(sys.stdin.read()))")
    done = evenhand("run", "study.yaml", "-j", 1)
    assert "[\"ended\", []] ''" in done.stderr
    assert (here / "results/study/report.html").exists()


def test_a_message_arrives_whole_or_not_at_all():
    message, sent = Message("shares", [b"a\nb", b"", bytes(range(256))]), io.BytesIO()
    Channel(io.BytesIO(), sent).send(message)
    assert Channel(io.BytesIO(sent.getvalue()), sent).receive() == message
    for size in range(len(sent.getvalue())):
        with pytest.raises(EOFError):
            Channel(io.BytesIO(sent.getvalue()[:size]), sent).receive()
