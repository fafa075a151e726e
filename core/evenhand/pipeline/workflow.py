"""What the Snakefile needs to know: which studies there are, and each job's inputs and cores."""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

from evenhand.errors import InputError
from evenhand.pipeline.allocations import Allocations, Settings
from evenhand.pipeline.headline import reported_in
from evenhand.pipeline.layout import EARLIER, Results
from evenhand.pipeline.plan import Batch

QUIET_SECONDS = 10
EARLY_WORKERS = 2  # more would be wasted on a small study
Wildcards = Mapping[str, str]


class Workflow(Settings, Protocol):
    """As much of Snakemake's as is read here."""

    is_main_process: bool
    local_exec: bool
    cores: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _for_rules(path: Path) -> str:
    """Snakemake matches a path to the rules' outputs as text, and those have forward slashes."""
    return path.as_posix()


def _group_of(batch: Batch) -> str | None:
    """A `pick` shares a cluster's allocation with the `evaluate` just before it."""
    depths = {"evaluate": batch.depth, "pick": batch.depth - 1}
    return f"judge_{depths[batch.step]}" if batch.step in depths else None


class Studies:
    """Either the studies of config.yaml, or those that a command has planned in this folder.

    Then the wildcard `study` is empty, or is the subfolder of the study's playtest.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Workflow) -> None:
        self.single = bool(config.get("planned"))
        self._planned = ["", f"{EARLIER}/"][: int(config.get("planned", 0))]
        self._groups: dict[str, list[str]] = config.get("studies", {})
        self._workflow = workflow
        self._known: dict[str, Results] = {}
        self._announced = time.monotonic()
        self.prefix = "{study}" if self.single else "results/{study}/"
        self.names = f"(?:{EARLIER}/)?" if self.single else "[^/]+"
        self.allocations = Allocations(workflow)
        self._group_sizes: dict[str, Counter[str | None]] = {}

    @property
    def _cores(self) -> int | None:
        """None on a cluster."""
        local = self._workflow.is_main_process and self._workflow.local_exec
        return min(self._workflow.cores, usable_cores()) if local else None

    def early_workers(self) -> int:
        """How many should load while the studies of config.yaml are planned."""
        return 0 if self.single else min(self._cores or 0, EARLY_WORKERS)

    def _path(self, name: str) -> Path:
        listed = [Path(path) for group in self._groups.values() for path in group]
        found = {path for path in listed if path.stem == name}
        if len(found) > 1:
            raise InputError(f"two studies are named {name}", "Rename one.", "config/config.yaml")
        return found.pop() if found else Path("config/studies") / f"{name}.yaml"

    def _results(self, name: str) -> Results:
        """Plans on first use, so that only the studies that were asked for are read and locked."""
        if name in self._known:
            return self._known[name]
        results = self._known[name] = Results(Path(self.prefix.format(study=name)))
        if self._workflow.is_main_process and not self.single:
            from evenhand.pipeline.planning import Planner

            try:
                Planner(self._path(name)).commit(results, self._cores)
            except InputError as error:
                print(f"Error: {error}", file=sys.stderr, flush=True)
                os._exit(2)  # Snakemake would wrap any exception in a traceback
        return results

    def reports(self, group: str) -> Callable[[Wildcards], list[str]]:
        def planned(wildcards: Wildcards) -> list[str]:
            names = self._planned or [Path(p).stem for p in self._groups.get(group, [])]
            return [_for_rules(self._results(name).folder / "report.html") for name in names]

        return planned

    def of(self, wildcards: Wildcards) -> Results:
        return self._results(wildcards["study"])

    def quoted(self, wildcards: Wildcards) -> list[str]:
        """The reports whose findings this study's own report repeats."""
        earlier = [] if wildcards["study"] else self._planned[1:]
        return [f"{folder}report.html" for folder in earlier]

    def batches_before(self, wildcards: Wildcards) -> list[str]:
        results = self.of(wildcards)
        needs = results.plan.batches[wildcards["batch"]].needs
        return [_for_rules(results.batch(name)) for name in needs]

    def cores(self, threads: int) -> int:
        """How many may work at once in this process. A cluster's job has only its own."""
        return self._workflow.cores if self._cores else threads

    def own_code(self, wildcards: Wildcards) -> str:
        """The study's name, if it runs Python files of the user's that other studies may not."""
        names_a_file = ".py" in str(self.of(wildcards).plan.study)
        return wildcards["study"] if names_a_file and not self.single else ""

    def report_written(self, wildcards: Wildcards) -> None:
        """A playtest's verdict is a first finding of the study that it runs beside."""
        if self.single and wildcards["study"] and (study := reported_in(self.of(wildcards).folder)):
            print(f"From the playtest: {study.headline.verdict}", file=sys.__stderr__, flush=True)

    def job_ended(self) -> None:
        """Say now and then how far all the studies are. Snakemake's own stream may be a log."""
        if self._cores and time.monotonic() > self._announced + QUIET_SECONDS:
            self._announced = time.monotonic()
            jobs = [
                (batch.seconds, results.batch(name).exists())
                for results in list(self._known.values())
                for name, batch in results.plan.batches.items()
            ]
            done = sum(seconds for seconds, ended in jobs if ended) / sum(s for s, _ in jobs)
            if 0.01 < done < 0.95:  # the summary and the report are not in the guess
                print(f"About {done:.0%} done.", file=sys.__stderr__, flush=True)

    def all_batches(self, wildcards: Wildcards) -> list[str]:
        results = self.of(wildcards)
        return [_for_rules(results.batch(name)) for name in results.plan.batches]

    def plan_file(self, wildcards: Wildcards) -> str:
        return _for_rules(self.of(wildcards).plan_file)

    def _batch(self, wildcards: Wildcards) -> Batch | None:
        """The summary and the report have none."""
        name = wildcards.get("batch")
        return self.of(wildcards).plan.batches[name] if name else None

    def _sharing(self, wildcards: Wildcards) -> tuple[str | None, int]:
        """A job's group on a cluster, and the most jobs that can be in it."""
        if batch := self._batch(wildcards):
            if (study := wildcards["study"]) not in self._group_sizes:
                batches = self.of(wildcards).plan.batches.values()
                self._group_sizes[study] = Counter(map(_group_of, batches))
            group = _group_of(batch)
            size = self._group_sizes[study][group]
        else:
            group, size = "summarise", 2 * (len(self._planned) or 1)
        return (group, size) if group and self.allocations.can_share(size) else (None, 1)

    def group(self, wildcards: Wildcards) -> str | None:
        return self._sharing(wildcards)[0]

    def _runtime(self, wildcards: Wildcards, attempt: int) -> int | None:
        batch = self._batch(wildcards)
        seconds = batch.seconds if batch else 0
        return self.allocations.minutes(seconds, attempt, self._sharing(wildcards)[1])

    @property
    def resources(self) -> dict[str, Callable[[Wildcards, int], int | None]]:
        """Of every rule that a cluster runs."""
        return {} if self.allocations.left_to_user else {"runtime": self._runtime}
