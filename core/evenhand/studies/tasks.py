"""The tasks of a plugin's study: each result has a file of its own, and a batch shares a job."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.progress import Progress
from evenhand.protocol.study_kind import Result, Task
from evenhand.studies.checkpoints import Checkpoint
from evenhand.studies.layout import Results
from evenhand.studies.lots import JOB_SECONDS, MAX_SHARDS
from evenhand.studies.plugin_run import PluginRun
from evenhand.studies.steps import Workspace, share

_DATA = "data as JSON"


@dataclass(frozen=True)
class Planned:
    run: tuple[int, int]
    """The setting and repeat that can do it."""
    seconds: float
    needs: list[str]


def planned(run: PluginRun, setting: int) -> dict[str, Planned]:
    return {
        key: Planned((setting, run.repeat), task.seconds, [run.key(t) for t in task.needs()])
        for key, task in run.tasks.items()
    }


def batches(results: Results, tasks: Mapping[str, Planned]) -> dict[str, Any]:
    """Jobs for the tasks that have no sound result yet, by name: their `tasks` and `needs`."""
    depths: dict[str, int] = {}
    waves: dict[int, list[str]] = defaultdict(list)
    for key, task in tasks.items():
        if Checkpoint(results.task(key)).load() is None:
            depths[key] = max(
                (depths[need] + 1 for need in task.needs if need in depths), default=0
            )
            waves[depths[key]].append(key)
    found: dict[str, Any] = {}
    homes: dict[str, str] = {}
    for _, keys in sorted(waves.items()):
        costs = [tasks[key].seconds + 1e-3 for key in keys]
        jobs = min(len(keys), MAX_SHARDS, math.ceil(sum(costs) / JOB_SECONDS))
        for job in range(jobs):
            mine = [keys[index] for index in share(costs, job, jobs)]
            name = hashlib.sha256("".join(mine).encode()).hexdigest()[:20]
            needs = {homes[need] for key in mine for need in tasks[key].needs if need in homes}
            found[name] = {"tasks": {key: tasks[key].run for key in mine}, "needs": sorted(needs)}
            homes |= dict.fromkeys(mine, name)
            results.batch(name).unlink(missing_ok=True)
    return found


def read_result(results: Results, key: str) -> Result:
    if (arrays := Checkpoint(results.task(key)).load()) is None:
        fix = "Run the study again: it will be made anew."
        raise InputError("is damaged", fix, results.task(key))
    return json.loads(arrays.pop(_DATA).tobytes()) | arrays


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a task cannot return a {type(value).__name__}; give arrays or JSON data")


def _stored(result: Result) -> Result:
    arrays = {name: value for name, value in result.items() if isinstance(value, np.ndarray)}
    data = json.dumps({k: v for k, v in result.items() if k not in arrays}, default=_plain)
    return arrays | {_DATA: np.frombuffer(data.encode(), np.uint8)}


def open_planned(workspace: Workspace, setting: int, repeat: int) -> PluginRun:
    run = workspace.run(workspace.results.plan["settings"][setting]["study"], repeat)
    assert isinstance(run, PluginRun)
    return run


def _done(argument: Any, run: PluginRun, results: Results) -> Any:
    if isinstance(argument, list):
        return [_done(item, run, results) for item in argument]
    return read_result(results, run.key(argument)) if isinstance(argument, Task) else argument


def work(results: Results, batch: str) -> None:
    """Results are stored one by one, so a job that is killed loses only its present task."""
    workspace, runs = Workspace(results), {}
    workspace.check_sources()
    progress = Progress(f"{results.plan['name']}: playing", in_place=False)
    tasks = results.plan["batches"][batch]["tasks"]
    for done, (key, (setting, repeat)) in enumerate(tasks.items(), 1):
        file = Checkpoint(results.task(key), workspace.check_sources)
        if file.load() is None:
            if (setting, repeat) not in runs:
                runs = {(setting, repeat): open_planned(workspace, setting, repeat)}
            run = runs[setting, repeat]
            task = run.tasks[key]
            file.save(_stored(task.method(*_done(list(task.arguments), run, results))))
        progress(done / len(tasks))
    write_bytes(results.batch(batch), b"")


class TaskResults(Mapping[str, Result]):
    """A run's results by the names of its tasks. Each is read when asked for."""

    def __init__(self, results: Results, run: PluginRun) -> None:
        self._results, self._run = results, run

    def __getitem__(self, name: str) -> Result:
        return read_result(self._results, self._run.key(self._run.named[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._run.named)

    def __len__(self) -> int:
        return len(self._run.named)
