"""What the Snakefile needs to know: which studies there are, and each job's inputs and cores."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

from evenhand.errors import InputError
from evenhand.pipeline.headline import reported_in
from evenhand.pipeline.layout import EARLIER, Results

QUIET_SECONDS = 10
Wildcards = Mapping[str, str]


class Workflow(Protocol):
    """As much of Snakemake's as is read here."""

    is_main_process: bool
    local_exec: bool
    cores: int


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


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

    @property
    def _cores(self) -> int | None:
        """None on a cluster."""
        local = self._workflow.is_main_process and self._workflow.local_exec
        return min(self._workflow.cores, usable_cores()) if local else None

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
            return [str(self._results(name).folder / "report.html") for name in names]

        return planned

    def of(self, wildcards: Wildcards) -> Results:
        return self._results(wildcards["study"])

    def quoted(self, wildcards: Wildcards) -> list[str]:
        """The reports whose findings this study's own report repeats."""
        earlier = [] if wildcards["study"] else self._planned[1:]
        return [f"{folder}report.html" for folder in earlier]

    def batches_before(self, wildcards: Wildcards) -> list[Path]:
        results = self.of(wildcards)
        return [results.batch(name) for name in results.plan.batches[wildcards["batch"]].needs]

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

    def group(self, wildcards: Wildcards) -> str:
        """A `pick` shares a cluster's allocation with the `evaluate` just before it."""
        batch = self.of(wildcards).plan.batches[wildcards["batch"]]
        return f"judge_{batch.depth - 1 if batch.step == 'pick' else batch.depth}"

    def all_batches(self, wildcards: Wildcards) -> list[Path]:
        results = self.of(wildcards)
        return [results.batch(name) for name in results.plan.batches]
