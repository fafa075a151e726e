"""The DAG's steps on one lot. Each reads and writes the files that the Snakefile declares."""

import heapq
import json
import math
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.measuring import Figures, Meter, exact_values
from evenhand.engine.runner import blocks
from evenhand.errors import InputError
from evenhand.progress import Progress, Report
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.faults import FaultLog, collecting
from evenhand.studies import store
from evenhand.studies.checkpoints import Checkpoint
from evenhand.studies.layout import Results
from evenhand.studies.run import Case, Run, Scores, open_run
from evenhand.studies.sources import file_digest

PIECE_SECONDS = 1.0
MAX_PIECES = 256


class Workspace:
    """A planned study as a job sees it."""

    def __init__(self, results: Results) -> None:
        self.results = results
        sources = json.loads(results.sources_file.read_bytes())
        self._folder = (results.folder.resolve() / sources["folder"]).resolve()
        self._files: dict[str, str] = sources["files"]

    def run(self, study: dict[str, Any], repeat: int) -> Run[Any]:
        if study.get("design"):
            copy = self.results.cache.resolve() / "designs" / study["design"]
            study = study | {"design": str(copy)}
        return open_run(study, self._folder, repeat)

    def check_sources(self) -> None:
        """A result made by edited code must not be stored under the old code's key."""
        for path, digest in self._files.items():
            if file_digest(Path(path)) != digest:
                raise InputError(
                    "changed while the study was running", "Run the study again.", path
                )


@dataclass(frozen=True)
class _Work:
    """Some games of one case."""

    run: str
    case: Case
    meter: Meter
    first: int
    count: int

    @property
    def seconds(self) -> float:
        return self.meter.guess_seconds(self.count)


def share(costs: list[float], shard: int, shards: int) -> list[int]:
    """This shard's items: the dearest first, each to the shard that has least so far."""
    loads, mine = [(0.0, number) for number in range(shards)], []
    for index in sorted(range(len(costs)), key=lambda index: -costs[index]):
        load, number = heapq.heappop(loads)
        heapq.heappush(loads, (load + costs[index], number))
        mine += [index] * (number == shard)
    return sorted(mine)


def _part(progress: Report, start: float, size: float) -> Report:
    return lambda done: progress(start + size * done)


class Steps:
    def __init__(self, results: Results, key: str) -> None:
        self._workspace, self._lot = Workspace(results), results.lot(key)
        entries = self._lot.manifest["runs"]
        self._runs = {e["key"]: self._workspace.run(e["study"], e["repeat"]) for e in entries}
        self._name = results.plan["name"]
        # A lot may hold runs of an earlier study too, whose sources the plan does not vouch for.
        planned = {run for setting in results.plan["settings"] for _, run in setting["runs"]}
        for run in self._runs.keys() - planned:
            if not run.startswith(self._runs[run].fingerprint()):
                cause = "holds runs whose code has changed, so it cannot be made again"
                raise InputError(cause, "Remove it, and run the study again.", self._lot.folder)
        self._workspace.check_sources()

    def generate(self) -> None:
        cases = {key: run.generate() for key, run in self._runs.items()}
        self._workspace.check_sources()
        store.write_cases(self._lot.cases("start")[0], cases)

    def _work(self, key: str, cases: list[Case]) -> Iterator[_Work]:
        """A run's games in pieces whose bounds depend on that run alone, so results do too."""
        for case in cases:
            for games, meter in self._runs[key].meters(case).items():
                pieces = min(MAX_PIECES, math.ceil(meter.guess_seconds(games) / PIECE_SECONDS))
                ranges = blocks(0, games, math.ceil(games / pieces)) if games else [(0, 0)]
                yield from (_Work(key, case, meter, *span) for span in ranges)

    def simulate(self, stage: str, shard: str) -> None:
        cases = store.read_cases(self._lot.cases(stage))
        work = [piece for key in self._runs for piece in self._work(key, cases[key])]
        costs = [piece.seconds + 1e-4 for piece in work]
        mine = share(costs, int(shard), len(self._lot.shards(stage)))
        progress = Progress(f"{self._name}: playing", in_place=False)
        total, done = sum(costs[index] for index in mine), 0.0
        pieces: list[store.Piece] = []
        faults: store.Faults = defaultdict(FaultLog)
        seated: Any = None
        for index in mine:
            piece = work[index]
            if piece.case is not seated:
                seated, table = piece.case, self._runs[piece.run].table(piece.case)
            if piece.count:
                report = _part(progress, done / total, costs[index] / total)
                with collecting(faults[piece.run]):
                    tallies = piece.meter.tallies(
                        table, seated.seed, piece.first, piece.count, report
                    )
            else:
                tallies = {
                    label: Tally(0, exact_values(objective, [table]), np.zeros(1))
                    for label, objective in piece.meter.objectives.items()
                }
            pieces += [(piece.run, seated.name, k, piece.first, v) for k, v in tallies.items()]
            done += costs[index]
        self._workspace.check_sources()
        store.write_tallies(self._lot.tallies(stage)[int(shard)], pieces, faults)

    def evaluate(self, stage: str) -> None:
        tallies = store.read_tallies(self._lot.tallies(stage))
        scores: dict[str, Scores] = defaultdict(lambda: defaultdict(dict))
        for key, cases in sorted(store.read_cases(self._lot.cases(stage)).items()):
            run = self._runs[key]
            for case, label in ((each, label) for each in cases for label in each.games):
                measure, tally = run.measures(case)[label], tallies[key, case.name, label]
                if isinstance(measure, Figures):
                    figures = measure.figures(run.game, tally)
                elif tally.count:
                    figures = {label: measure.estimate(tally)}
                else:
                    figures = {label: Estimate.exact(tally.sums[0])}
                if broken := [name for name, e in figures.items() if not math.isfinite(e.mean)]:
                    cause = f"{broken[0]} came out as {figures[broken[0]].mean}"
                    raise InputError(cause, "Have the game or objective give a finite number.")
                scores[key][case.name] |= figures
        self._workspace.check_sources()
        store.write_scores(
            self._lot.scores(stage), scores, store.read_faults(self._lot.tallies(stage))
        )

    def optimise(self, shard: str) -> None:
        cases = store.read_cases(self._lot.cases("start"))
        scores = store.read_scores(self._lot.scores("start"))
        keys = list(self._runs)
        costs = [run.guess_seconds()["optimise"] for run in self._runs.values()]
        mine = [keys[i] for i in share(costs, int(shard), len(self._lot.shards("optimise")))]
        progress = Progress(f"{self._name}: searching", in_place=False)
        fronts, history = {}, {}
        for done, key in enumerate(mine):
            checkpoint = Checkpoint(self._lot.checkpoint(key), self._workspace.check_sources)
            report = _part(progress, done / len(mine), 1 / len(mine))
            run = self._runs.pop(key)  # frees its tables afterwards
            fronts[key], history[key] = run.optimise(cases[key], scores[key], checkpoint, report)
        self._workspace.check_sources()
        store.write_history(self._lot.history()[int(shard)], history)
        store.write_cases(self._lot.cases("front")[int(shard)], fronts)

    def pick(self) -> None:
        cases = store.read_cases(self._lot.cases("front"))
        scores = store.read_scores(self._lot.scores("front"))
        picked = {key: run.pick(cases[key], scores[key]) for key, run in self._runs.items()}
        self._workspace.check_sources()
        store.write_cases(self._lot.cases("final")[0], picked)
        shutil.rmtree(self._lot.checkpoint("").parent, ignore_errors=True)
