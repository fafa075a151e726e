"""What the Snakefile needs to know: which studies there are, and each job's input files."""

import os
import shlex
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.pipeline.layout import Results

_THREADS = "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 NUMBA_NUM_THREADS=1"
_PYTHON = shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}")
# -P keeps the working folder, which may hold anything, off the import path.
JOB = f"{_THREADS} {_PYTHON} -P -m evenhand.job {{log:q}}"


class Studies:
    """Either the studies of config.yaml, or the one that `evenhand run` has planned here."""

    def __init__(self, config: dict[str, Any], main_process: bool) -> None:
        self.single = bool(config.get("planned"))
        self._groups: dict[str, list[str]] = config.get("studies", {})
        self._plans = main_process and not self.single
        self.prefix = "" if self.single else "results/{study}/"
        self.folder = "." if self.single else "results/{wildcards.study:q}"
        self.results = cache(self._results)

    def _path(self, name: str) -> Path:
        listed = [Path(path) for group in self._groups.values() for path in group]
        found = {path for path in listed if path.stem == name}
        if len(found) > 1:
            raise InputError(f"two studies are named {name}", "Rename one.", "config/config.yaml")
        return found.pop() if found else Path("config/studies") / f"{name}.yaml"

    def _results(self, name: str | None) -> Results:
        """Plans on first use, so that only the studies that were asked for are read and locked."""
        results = Results(Path("results", name) if name else Path())
        if self._plans and name:
            from evenhand.pipeline.planning import Planner

            try:
                Planner(self._path(name)).commit(results)
            except InputError as error:
                print(f"Error: {error}", file=sys.stderr, flush=True)
                os._exit(2)  # Snakemake would wrap any exception in a traceback
        return results

    def reports(self, group: str) -> Callable[[Any], list[str]]:
        def planned(wildcards: Any) -> list[str]:
            names = [None] if self.single else [Path(p).stem for p in self._groups.get(group, [])]
            return [str(self.results(name).folder / "report.html") for name in names]

        return planned

    def of(self, wildcards: Any) -> Results:
        return self.results(wildcards.get("study"))

    def batches_before(self, wildcards: Any) -> list[Path]:
        results = self.of(wildcards)
        return [results.batch(name) for name in results.plan.batches[wildcards.batch].needs]

    def group(self, wildcards: Any) -> str:
        """A `pick` shares a cluster's allocation with the `evaluate` just before it."""
        batch = self.of(wildcards).plan.batches[wildcards.batch]
        return f"judge_{batch.depth - 1 if batch.step == 'pick' else batch.depth}"

    def all_batches(self, wildcards: Any) -> list[Path]:
        results = self.of(wildcards)
        return [results.batch(name) for name in results.plan.batches]
