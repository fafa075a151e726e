"""A planned study as a job sees it: its runs, and their results."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.pipeline.layout import Results
from evenhand.pipeline.run import Run, open_run
from evenhand.pipeline.sources import file_digest
from evenhand.pipeline.store import Store
from evenhand.protocol.summary import Point


class Workspace:
    """It can read the results of the `batches` that are named."""

    def __init__(self, results: Results, batches: Iterable[str] = ()) -> None:
        self.results, self.plan = results, results.plan
        self.store = Store(map(results.batch, batches), results.cache)
        sources = json.loads(results.sources_file.read_bytes())
        self._folder = (results.folder.resolve() / sources["folder"]).resolve()
        self._files: dict[str, str] = sources["files"]
        self._last: dict[tuple[int, int], Run] = {}

    def run(self, setting: int, repeat: int) -> Run:
        if (setting, repeat) not in self._last:
            planned = self.plan.settings[setting]
            study = dict(planned.study)
            if planned.design:
                study["design"] = str(self.results.design(planned.design).resolve())
            self._last = {(setting, repeat): open_run(study, self._folder, repeat)}
        return self._last[setting, repeat]

    def finished(self, setting: int, repeat: int) -> "Finished":
        return Finished(self, self.run(setting, repeat))

    def settings(self) -> Iterator["Repeats"]:
        for setting, planned in enumerate(self.plan.settings):
            runs = [self.finished(setting, repeat) for repeat in range(self.plan.runs)]
            yield Repeats(setting + 1, planned.point, runs)

    def check_sources(self) -> None:
        """A result made by edited code must not be stored under the old code's key."""
        for path, digest in self._files.items():
            if file_digest(Path(path)) != digest:
                cause = "changed while the study was running"
                raise InputError(cause, "Run the study again.", path)


class Finished(Mapping[str, Any]):
    """A run's results by the names of its tasks. Each is read when it is asked for."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run = workspace, run

    def __getitem__(self, name: str) -> Any:
        task = self.run.named_tasks[name]
        return self.workspace.store.result(task, self.run.keys[task])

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
    runs: list[Finished]
