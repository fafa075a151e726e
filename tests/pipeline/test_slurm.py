"""Both cluster profiles, on a real one-node Slurm."""

import os
import re
import subprocess

import pytest

from engines import dice
from helpers import COIN_GAME, ROOT, SMALL_BALANCE, evenhand, run_study, tables, write_study

pytestmark = pytest.mark.skipif(
    "EVENHAND_TEST_SLURM" not in os.environ, reason="run it under .ci/with-slurm"
)
PROFILES = ["slurm", "cluster-generic"]
STUDY = {"kind": "tournament", "game": "coin.py", "bots": ["random", "lookahead"], "games": 20}
STUDY |= {"replays": False}
# The first job that loads it while the file `trap` exists does as the test says.
TRAPPED_GAME = """
import os, subprocess, time
from pathlib import Path

TRAP = Path(__file__).with_name("trap")
if "SLURM_JOB_ID" in os.environ and TRAP.exists():
    TRAP.unlink()
    {}
"""


def submit(folder, profile, *options, check=True):
    quick = ["--seconds-between-status-checks", 1]
    quick += ["--slurm-init-seconds-before-status-checks", 1] * (profile == "slurm")
    command = ["run", "study.yaml", "--profile", profile, "--out", "out", "--", *quick, *options]
    return evenhand(*command, cwd=folder, check=check)


def jobs_of(folder):
    """The state and the minutes of each job, by Slurm's own account, the first first."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format=%T|%l|%Z"]
    found = []
    for line in subprocess.check_output(command, text=True).splitlines():
        state, limit, place = line.split("|")
        if place.startswith(f"{folder}/"):
            hours, minutes, _ = map(int, f"0:{limit}".split(":")[-3:])
            found.append((state, 60 * hours + minutes))
    return found


def set_trap(folder, action):
    (folder / "coin.py").write_text(TRAPPED_GAME.format(action) + COIN_GAME)
    (folder / "trap").touch()
    write_study(folder, STUDY)


def test_an_engine_plays_on_the_cluster_as_it_does_here(tmp_path):
    dice(tmp_path)
    run_study(tmp_path, {"kind": "tournament", "game": "game.yaml", "games": 50})
    submit(tmp_path, "slurm")
    assert tables(tmp_path / "out") == tables(tmp_path / "results/study")


@pytest.mark.parametrize("profile", PROFILES)
def test_the_manuals_example_keeps_to_its_time_and_gives_the_local_results(tmp_path, profile):
    """Its partition refuses a job that asks for more. With no retries, each asks for its most."""
    manual = (ROOT / "docs/clusters.md").read_text("utf-8")
    options, named = re.search(r"--profile slurm -- (.* runtime=(\d+))\n", manual).groups()
    retries = ["--retries", 0] * (profile != "slurm")
    folder = tmp_path / "Zoë's study"
    folder.mkdir()
    run_study(folder, SMALL_BALANCE)
    submit(folder, profile, *options.split(), *retries)
    assert tables(folder / "out") == tables(folder / "results/study")
    minutes = [minutes for _, minutes in jobs_of(folder)]
    assert 0 < len(minutes) < 11  # eleven steps, some of them grouped
    assert max(minutes) == int(named) if retries else max(minutes) < int(named)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_job_that_is_cut_off_is_submitted_again_with_more_time(tmp_path, profile):
    own_slurm = {"SLURM_CONF": os.environ["SLURM_CONF"]}  # Snakemake's plugin drops it
    cancel = (
        f"subprocess.run(['scancel', os.environ['SLURM_JOB_ID']], env=os.environ | {own_slurm})"
    )
    set_trap(tmp_path, f"{cancel}; time.sleep(600)")
    submit(tmp_path, profile, "--until", "generate")
    (state, minutes), again = jobs_of(tmp_path)
    assert state != "COMPLETED" and again == ("COMPLETED", 4 * minutes)


def test_a_job_that_fails_on_bad_input_is_not(tmp_path):
    set_trap(tmp_path, "raise ValueError('the die has no sides')")
    done = submit(tmp_path, "slurm", check=False)
    assert done.returncode == 2 and "the die has no sides" in done.stderr
    assert [state for state, _ in jobs_of(tmp_path)] == ["FAILED"]
