"""The processes that run a study's jobs: sharing work, crashing, and being stopped."""

import io
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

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
PATIENCE = 60  # seconds; it runs out only in a test that fails


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def living(group):
    """The ids of a process group's members, other than those that only wait to be reaped."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, own_group = path.read_text().rpartition(")")[2].split()[:3]
            if int(own_group) == group and state != "Z":
                found.append(int(path.parent.name))
    return found


def set_trap(folder, action):
    (folder / "coin.py").write_text(TRAPPED_GAME.format(action))
    (folder / "trap").touch()
    write_study(folder, STUDY)


@pytest.fixture
def start(here):
    """Starts `evenhand run` as a shell would, in a process group of its own."""
    started = []

    def started_run():
        process = subprocess.Popen(
            [*EVENHAND, "run", "study.yaml", "-j", "2"],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield started_run
    for process in started:
        if living(process.pid):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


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
    assert int((here / "trap").read_text()) in living(process.pid)
    process.kill()
    wait_until(lambda: not living(process.pid))
    assert_goes_on_to_the_usual_results(here)


@pytest.mark.parametrize("first", ["pass", DEAFEN], ids=["heard", "unheard"])
def test_ctrl_c_stops_every_job_and_says_how_to_go_on(here, start, first):
    set_trap(here, f"{first}; TRAP.with_name('ready').touch(); {HANG}")
    process = start()
    wait_until((here / "ready").exists)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=PATIENCE)[1]
    assert errors == "Stopped. Give the same command again to go on from here.\n"
    assert process.returncode == 130 and not living(process.pid)


def test_ctrl_c_while_the_workers_load_gives_no_traceback(here, start):
    set_trap(here, HANG)
    process = start()
    wait_until(lambda: len(living(process.pid)) > 2)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 130


def test_a_worker_that_crashes_gives_one_message(here):
    set_trap(here, "os.kill(os.getpid(), signal.SIGKILL)")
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
