"""A planned study as a job sees it: its runs, and their results."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.pipeline.data_files import note_reads
from evenhand.pipeline.layout import Results
from evenhand.pipeline.plan import PACES
from evenhand.pipeline.run import Run, open_run
from evenhand.pipeline.sources import file_digest
from evenhand.pipeline.store import Store
from evenhand.protocol.summary import Point
from evenhand.protocol.tasks import Task


class Workspace:
    """It can read the results of the `batches` that are named."""

    def __init__(self, results: Results, batches: Iterable[str] = ()) -> None:
        self.results, self.plan = results, results.plan
        PACES.update(self.plan.paces)
        self.store = Store(map(results.batch, batches), results.cache)
        sources = json.loads(results.sources_file.read_bytes())
        self._folder = (results.folder.resolve() / sources["folder"]).resolve()
        self._files: dict[str, str] = sources["files"]
        self._reads: dict[str, str] = sources["reads"]
        self._last: dict[tuple[int, int], PlannedRun] = {}

    def planned(self, setting: int, repeat: int) -> "PlannedRun":
        if (setting, repeat) not in self._last:
            planned = self.plan.settings[setting]
            study = dict(planned.study)
            if planned.design:
                study["design"] = str(self.results.design(planned.design).resolve())
            run = open_run(study, self._folder, repeat)
            self._last = {(setting, repeat): PlannedRun(self, run, planned.keys[repeat])}
        return self._last[setting, repeat]

    def settings(self) -> Iterator["Repeats"]:
        for setting, planned in enumerate(self.plan.settings):
            runs = [self.planned(setting, repeat) for repeat in range(self.plan.runs)]
            yield Repeats(setting + 1, planned.point, runs)

    def note_reads(self) -> None:
        note_reads(self.results, self._folder, self._reads, self._files)

    def check_sources(self) -> None:
        """A result made by edited code must not be stored under the old code's key."""
        self.note_reads()
        for path, digest in self._files.items():
            if file_digest(Path(path)) != digest:
                cause = "changed while the study was running"
                raise InputError(cause, "Run the study again.", path)


class PlannedRun(Mapping[str, Any]):
    """A run, and its results by the names of its tasks. Each is read when it is asked for."""

    def __init__(self, workspace: Workspace, run: Run, keys: Sequence[str]) -> None:
        if len(keys) != len(run.tasks):
            cause = f"tasks() of the kind {run.kind.name} gave other tasks the second time"
            raise InputError(cause, "Have it depend on nothing but the study.")
        self.workspace, self.run = workspace, run
        self._keys = dict(zip(run.tasks, keys, strict=True))
        self.tasks = dict(zip(keys, run.tasks, strict=True))
        """By key."""

    def result(self, task: Task) -> object:
        return self.workspace.store.result(task, self._keys[task])

    def __getitem__(self, name: str) -> Any:
        return self.result(self.run.named_tasks[name])

    def __contains__(self, name: object) -> bool:
        return name in self.run.named_tasks

    def __iter__(self) -> Iterator[str]:
        return iter(self.run.named_tasks)

    def __len__(self) -> int:
        return len(self.run.named_tasks)


@dataclass(frozen=True)
class Repeats:
    """One setting of a sweep, with each of its runs."""

    number: int
    point: Point
    runs: list[PlannedRun]
