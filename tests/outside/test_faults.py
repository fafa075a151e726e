"""An engine that misbehaves gets one message, keeps its finished games and leaves nothing."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from engines import dice, study, write_engine
from evenhand import InputError, load_game
from helpers import EVENHAND, play

LAST_WORDS = 'print("last words", file=sys.stderr, flush=True)'
FAULTS = {
    "crash": ("1 / 0", "ended with exit code 1 before it had answered"),
    "exit": ("sys.exit()", "ended with exit code 0"),
    "hang": ("time.sleep(600)", "gave no answer for 2 s"),
    "stray": ('print("Loading…".encode(), flush=True)', "printed a line that is no answer"),
    "no scores": ('del result["scores"]', "it lacks 'scores'"),
    "one score": ('result["scores"] = [1]', "a score for each of 2 seats"),
    "words": ('result["scores"] = ["won", "lost"]', "'scores.0' should be a valid number"),
    "nan": ('result["scores"][0] = float("nan")', "'scores.0' should be a finite number"),
    "no metric": ('result["metrics"] = {}', "it lacks the metric 'total'"),
    "other seed": ('result["seed"] += 1', "the answer for the seed"),
    "error": ('result = {"error": "No such level."}', "the engine says: No such level"),
}
BY_FILES = {"arguments": ["{request}", "{results}"]}


def alive(folder):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in map(int, (folder / "pids.log").read_text().split()) if runs(pid)]


def wait_until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("name", "keys"), [*((name, {}) for name in FAULTS), ("crash", BY_FILES), ("hang", BY_FILES)]
)
def test_a_fault_gets_one_message_with_its_request_and_the_engines_last_words(tmp_path, name, keys):
    fault, cause = FAULTS[name]
    path = dice(tmp_path, f"if played == 7: {LAST_WORDS}; {fault}", timeout=2, **keys)
    with pytest.raises(InputError) as raised:
        play(load_game(str(path)), "plain", games=10)
    message = str(raised.value)
    assert str(path) in message and cause in message and "last words" in message
    saved = Path(message.partition("It is in full in ")[2].splitlines()[0])
    assert len(json.loads(saved.read_text())["seeds"]) == 4  # from the game that failed
    assert not alive(tmp_path)


def test_games_that_ended_before_a_crash_are_not_played_again(tmp_path):
    path = dice(tmp_path, 'if played == 31 and os.path.exists("trap"): 1 / 0')
    (tmp_path / "trap").touch()
    code = "import evenhand as e; print(e.simulate(e.load_game('game.yaml'), 'plain', games=50))"
    run = [sys.executable, "-c", code.replace("games=50)", "games=50).rows()")]
    assert subprocess.run(run, cwd=tmp_path, capture_output=True).returncode
    (tmp_path / "trap").unlink()
    resumed = subprocess.check_output(run, cwd=tmp_path)
    assert (tmp_path / "played.log").read_text() == "20\n"
    (other := tmp_path / "other").mkdir()
    dice(other)
    assert resumed == subprocess.check_output(run, cwd=path.with_name("other"))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("scores[0] = random.random()", "ignores its seed: a game came out two ways"),
        ("scores[0] += played", "ignores its seed: a game came out two ways"),
        ('result.update(scores=[1, 0], metrics={"total": 1})', "200 of them gave the same result"),
    ],
)
def test_an_engine_that_ignores_its_seed_is_refused_by_verify_and_by_studies(
    here, cli, fault, cause
):
    dice(here, fault)
    code, out, _ = cli("verify", "game.yaml")
    assert code == 1 and out.count(cause) == 1
    code, _, errors = cli("run", study(here, kind="playtest"))
    assert code == 2 and cause in errors and "seeded: false" in errors


def test_one_that_says_it_is_unseeded_is_played(here, cli):
    dice(here, "scores[0] = 100 * random.random()", seeded=False)
    assert cli("verify", "game.yaml")[0] == 0


def test_verify_finds_an_engine_that_reads_its_own_file_or_hands_out_no_gifts(here, cli):
    fixed = 'result.update(scores=[seed % 7, seed % 5], metrics={"total": 0})'
    dice(here, fixed, offers=["games", "gifts"])
    code, out, _ = cli("verify", "game.yaml")
    assert code == 1 and "`design` of each request" in out and "No gift changed" in out


def test_a_program_that_is_missing_or_does_not_build_is_named(here, cli):
    path = dice(here, build=[sys.executable, "-c", "exit('line 3: no such type')"])
    code, _, errors = cli("simulate", "game.yaml")
    assert code == 2 and "could not be built" in errors and "line 3: no such type" in errors
    path.write_text("command: no-such-program engine.py\n")
    code, _, errors = cli("simulate", "game.yaml")
    assert code == 2 and "there is no program 'no-such-program'" in errors


@pytest.mark.skipif(sys.platform == "win32", reason="it needs process groups")
def test_nothing_outlives_a_command_that_is_killed(tmp_path):
    spawn = 'subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid'
    dice(tmp_path, f'print({spawn}, file=open("pids.log", "a"), flush=True); time.sleep(600)')
    command = subprocess.Popen([*EVENHAND, "simulate", "game.yaml"], cwd=tmp_path)
    wait_until(lambda: (tmp_path / "pids.log").exists() and len(alive(tmp_path)) == 2)
    command.kill()
    command.wait()
    wait_until(lambda: not alive(tmp_path))


STEPPER = """
import json, sys
for line in sys.stdin:
    steps = json.loads(line)["steps"]
    answers = [{"seat": None, "scores": [1, 0]} if "move" in s else START for s in steps]
    print(json.dumps({"steps": ANSWERS}), flush=True)
"""


@pytest.mark.parametrize("watched", [False, True])  # in waves, and game by game
@pytest.mark.parametrize(
    ("start", "answers", "cause"),
    [
        ({"seat": 2, "moves": [1]}, "answers", "'seat' must be from 0 to 1"),
        ({"seat": -1, "moves": [1]}, "answers", "'seat' must be from 0 to 1"),
        ({"seat": "0", "moves": [1]}, "answers", "'seat' must be from 0 to 1"),
        ({"seat": 0.5, "moves": [1]}, "answers", "'seat' must be from 0 to 1"),
        ({"moves": [1]}, "answers", "'seat' must be from 0 to 1"),
        ({"seat": 0, "moves": []}, "answers", "'moves' must list one or more"),
        ({"seat": 0, "moves": "ab"}, "answers", "'moves' must list one or more"),
        ({"seat": 0, "moves": [{"to": 1}]}, "answers", "'moves' must list one or more"),
        ({"seat": None}, "answers", "it lacks 'scores'"),
        ({"seat": 0, "moves": [1]}, "answers[1:]", "'steps' must list an object for each"),
        (None, "answers", "'steps' must list an object for each"),
    ],
)
def test_nonsense_in_steps_is_named(tmp_path, start, answers, cause, watched):
    code = STEPPER.replace("START", repr(start)).replace("ANSWERS", answers)
    game = load_game(str(write_engine(tmp_path, code, offers=["steps"])))
    with pytest.raises(InputError, match=cause):
        play(game, "random", games=5, watched=watched)
