"""A user's whole wait, beside that with the first release. Both are installed afresh, by `make`."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import ROOT

RELEASE = "d202824"
README = ".venv/bin/evenhand balance config/designs/animals.csv --game top_trumps --max-edits 20"
ONE_SEARCH = ".venv/bin/evenhand run config/studies/top_trumps_close.yaml"
PLAY = ".venv/bin/evenhand simulate top_trumps --bot greedy --games 3000000"
SEEDS = (1, 2, 3)


def exported(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


def seconds(folder: Path, line: str, cold: bool = False) -> float:
    """With no results yet; and if `cold`, with no compiled code either."""
    for name in ["results", ".snakemake", *(["cache"] if cold else [])]:
        shutil.rmtree(folder / name, ignore_errors=True)
    own = {k: v for k, v in os.environ.items() if not k.endswith(("_THREADS", "BYTECODE"))}
    own["EVENHAND_CACHE"], started = str(folder / "cache"), time.monotonic()
    subprocess.run(line.split(), cwd=folder, env=own, check=True, capture_output=True)
    return time.monotonic() - started


def raw_pair(folder: Path) -> list[float]:
    """Two simulations at once, and one after the other."""
    started = time.monotonic()
    with ThreadPoolExecutor() as threads:
        list(threads.map(seconds, [folder] * 2, [PLAY] * 2))
    return [time.monotonic() - started, seconds(folder, PLAY) + seconds(folder, PLAY)]


def show(what: str, pairs: list[list[float]]) -> None:
    first, second = (statistics.mean(each) for each in zip(*pairs, strict=True))
    print(f"  {what:<44} {first:6.1f} s {second:6.1f} s  {second / first:5.2f}x", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        both = exported(RELEASE, Path(name, "old")), exported("HEAD", Path(name, "new"))
        print(f"{RELEASE}, and the last commit:")
        installs = [seconds(each, "make .venv/base") for each in both]
        studies = [seconds(each, "make", cold=True) for each in both]
        show("make, in a new clone", [[a + b for a, b in zip(installs, studies, strict=True)]])
        show("  without its pip install", [studies])
        show(
            "The README's command, with an empty cache", [[seconds(f, README, True) for f in both]]
        )
        rows = [
            [seconds(each, f"{README} --seed {seed}") for each in both]
            + [seconds(both[1], f"taskset -c 0 {README} --seed {seed}")]
            for seed in SEEDS
        ]
        show(f"  with code compiled, over {len(SEEDS)} seeds", [row[:2] for row in rows])
        print("The last commit on two cores, and on one:")
        show("The README's command, with code compiled", [row[1:] for row in rows])
        lines = ONE_SEARCH, f"taskset -c 0 {ONE_SEARCH}"
        pairs = [[seconds(both[1], line) for line in lines] for _ in range(2)]
        show("One long search, top_trumps_close, twice", pairs)
        show("The machine's best: two unrelated commands", [raw_pair(both[1]) for _ in SEEDS])
