"""How often a sweep raises a false alarm, and how often it misses what is there."""

import io
import json
import tempfile
from collections.abc import Mapping
from contextlib import redirect_stderr
from pathlib import Path

import numpy as np
import yaml
from common import ROOT

from evenhand.pipeline.aggregate import aggregate
from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.work import work
from evenhand.protocol.estimates import ALPHA
from evenhand.protocol.summary import Comparison
from evenhand.stats.factorial import effect_over_runs
from evenhand.web.telling import write_showcases

SEEDS = 100
GAMES = 800
TRIALS = 2000
PLAYTEST = {
    "kind": "playtest",
    "game": str(ROOT / "benchmarks/skirmish.py"),
    "games": GAMES,
    "skills": [],
    "ladder": False,
    "replays": False,
}
IDLE = {"rules.burnt": [0, 1], "rules.mirrored": [False, True]}
REAL = {"rules.armed": [False, True], "rules.open_ground": [False, True]}


def summary_of(keys: Mapping[str, object]) -> dict[str, object]:
    """By the pipeline's own steps, in this process."""
    with tempfile.TemporaryDirectory() as name, redirect_stderr(io.StringIO()):
        study, out = Path(name) / "study.yaml", Path(name) / "out"
        study.write_text(yaml.safe_dump(keys))
        Planner(study).commit(Results(out))
        results = Results(out)
        for batch in results.plan.batches:
            work(results, batch)
        aggregate(results, write_showcases)
        return json.loads((out / "summary.json").read_bytes())


def swept(sweep: object, seed: int) -> Comparison:
    summary = summary_of(PLAYTEST | {"sweep": sweep, "seed": seed})
    return Comparison.model_validate(summary["comparison"])


def found_in(comparison: Comparison) -> set[tuple[str, str]]:
    """What matters, each with its figure."""
    tests = {(e.setting, e.figure): e.test for e in comparison.by_setting}
    tests |= {("pairing", pair.figure): pair.test for pair in comparison.interactions}
    return {key for key, test in tests.items() if test and test.matters}


def show(what: str, cases: list[bool]) -> None:
    print(f"  {what:<66} {sum(cases):>4} of {len(cases):<5,} {np.mean(cases):6.1%}", flush=True)


def playtests() -> None:
    print(f"Sweeps of 2 by 2 settings, with {GAMES} games each:")
    idle = [found_in(swept(IDLE, seed)) for seed in range(SEEDS)]
    show("false alarms, on any figure, setting or pairing", [bool(each) for each in idle])
    real = [found_in(swept(REAL, seed)) for seed in range(SEEDS)]
    for name, what in (("rules.armed", "an effect of 4.4"), ("pairing", "an interaction of 2.9")):
        show(f"{what} points of win rate is missed", [(name, "win_rate/0") not in r for r in real])


def searches() -> None:
    print("Sweeps of searches, on drawn figures that no setting changes:")
    rng = np.random.default_rng(0)
    for runs in (2, 3, 6):
        shape = TRIALS, 2, runs
        drawn = {"smooth": rng.normal(size=shape), "3 or 4": rng.integers(3, 5, shape) * 1.0}
        for name, trials in drawn.items():
            alarms = [effect_over_runs(trial).p < ALPHA for trial in trials]
            show(f"false alarms with {runs} runs, of a figure that is {name}", alarms)


if __name__ == "__main__":
    playtests()
    searches()
