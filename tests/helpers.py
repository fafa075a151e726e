"""What several test files need."""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import yaml

from evenhand import Match, kernel
from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import estimates
from evenhand.engine.runner import Runner
from evenhand.kinds.balance.of_metagame.settings import reads_metagame
from evenhand.loading.plugins import load_bot, load_objective
from evenhand.pipeline.aggregate import aggregate
from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.reporting import page_of
from evenhand.pipeline.work import work
from evenhand.progress import silent
from evenhand.report.rendering import render
from evenhand.web.telling import write_showcases

ROOT = Path(__file__).parents[1]
AUDITED_GAMES = int(os.environ.get("EVENHAND_AUDITED_GAMES", 20_000))
EVENHAND = [sys.executable, "-m", "evenhand"]
SMALL_BALANCE = {
    "kind": "balance",
    "game": "top_trumps",
    "objectives": {"dominated_pairs": {"at_most": 5}, "closeness": {"bot": "rank"}},
    "optimizer": {"population": 10, "evaluations": 200},
    "fresh_games": 200,
    "final_games": 500,
    "compare_bots": [],
    "replays": False,
    "challenge": False,
}
COIN_GAME = """
from evenhand import OVER, Game, param

class State:
    def __init__(self):
        self.totals, self.moves = [0, 0], 0

class Coin(Game):
    state = State
    streams = ("dice",)
    default_bot = "random"
    bonus: int = param(0, 0, 1000)

    def turn(self, state):
        return self.mover(state) if state.moves < 4 else OVER

    def mover(self, state):
        return state.moves % 2

    def legal(self, state, moves):
        moves.extend([0, 1])

    def apply(self, state, action, chance):
        state.totals[self.mover(state)] += action + chance.dice.below(6)
        state.moves += 1

    def score(self, state, seat):
        return state.totals[seat] + self.bonus * seat
"""
SMALL_PLAYTEST = {"kind": "playtest", "game": "coin.py", "games": 200, "ladder": False}


@kernel
def require(holds):
    """For compiled code, which cannot run the asserts that pytest has rewritten."""
    if not holds:
        raise AssertionError("an invariant is broken")


def play(game, *specs, games=1000, seed=1, first=0, compiled=True, **conditions):
    table = table_for(game, compiled)
    match = Match([load_bot(spec, game) for spec in specs], **conditions)
    return Runner(table, match).play([table], [seed], first, games)


def measure(game, spec, games, seed=1):
    objectives = {"": load_objective(spec, game)}
    return estimates(table_for(game), objectives, games, seed, silent)[""]


def bears_out(estimate, truth):
    """Within twice its 95% interval: the interval itself misses for one seed in twenty."""
    ends = estimate if isinstance(estimate, dict) else estimate.json()
    return 2 * ends["low"] - ends["mean"] <= truth <= 2 * ends["high"] - ends["mean"]


def write_deck(path, rows, names=None):
    header = ",".join(["Name", *(f"c{n}" for n in range(len(rows[0])))])
    names = names or [f"card{n}" for n in range(len(rows))]
    lines = [",".join(map(str, [name, *row])) for name, row in zip(names, rows, strict=True)]
    path.write_text("\n".join([header, *lines]) + "\n")
    return path


def write_study(folder, study, name="study"):
    if study.get("game") == "coin.py" and not (folder / "coin.py").exists():
        (folder / "coin.py").write_text(COIN_GAME)
    if (
        study.get("kind") == "balance"
        and study.get("game") != "match3"
        and not reads_metagame(study, folder)
    ):
        # It trains eight bots, and changes no other figure.
        study = study | {"challenge": study.get("challenge", False)}
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(study, sort_keys=False, allow_unicode=True))
    return path


def run_batches(results):
    for batch in results.plan.batches:
        if not results.batch(batch).exists():
            work(results, batch)


def run_study(folder, study, name="study"):
    """The DAG's steps in this process, without Snakemake's start-up. Gives the summary."""
    out = folder / "results" / name
    Planner(write_study(folder, study, name)).commit(Results(out))
    run_batches(Results(out))
    aggregate(Results(out), write_showcases)
    return json.loads((out / "summary.json").read_text())


def report_on(folder, name="study"):
    """The HTML of the report on a `run_study`, without its charts."""
    return render(*page_of(folder / "results" / name), defaultdict(str))


def evenhand(*arguments, cwd=None, env=None, check=True):
    command = [*EVENHAND, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=env, encoding="utf-8", capture_output=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def rules_in(log):
    """The rule of each job that Snakemake says it finished."""
    found = re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", log)
    return sorted(rule for rule in found if rule != "all")


def rules_run(folder):
    """Those of the last `evenhand run` into this folder of results."""
    return rules_in(Results(folder).log_file.read_text())


def tables(folder):
    import polars as pl

    texts = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    summary = json.loads((folder / "summary.json").read_text())
    return texts, summary, pl.read_parquet((folder / "results.parquet").read_bytes()).rows()
