"""One job: running a batch's tasks, and storing their results."""

import json
import sys
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from evenhand.engine.notes import Notes, noting, unnoted
from evenhand.pipeline.batching import JOB_SECONDS, share_of, shares_of
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.pipeline.crew import Helpers
from evenhand.pipeline.layout import Results
from evenhand.pipeline.plan import Unit
from evenhand.pipeline.records import Journal
from evenhand.pipeline.run import Run
from evenhand.pipeline.store import add_notes, encode, member_name
from evenhand.pipeline.workspace import PlannedRun, Workspace
from evenhand.progress import Progress, Report, part_of, silent
from evenhand.protocol.tasks import Round, Task

FLUSH_SECONDS = 1.0  # the sources are checked before each, which takes some milliseconds


def _resolved(argument: object, planned: PlannedRun) -> object:
    if isinstance(argument, list):
        return [_resolved(item, planned) for item in argument]
    return planned.result(argument) if isinstance(argument, Task) else argument


class _Job:
    def __init__(self, results: Results, name: str, helpers: Helpers | None) -> None:
        self._helpers = helpers
        self._results, self._name, self._batch = results, name, results.plan.batches[name]
        self._workspace = Workspace(results, self._batch.needs)
        self._workspace.check_sources()
        self._journal = Journal(results.journal(name))
        self._flushed = time.monotonic()

    def do_all(self) -> None:
        doing = "working" if self._batch.step == "optimise" else "playing"
        progress: Report = silent  # short jobs count towards the study's own progress
        if self._batch.seconds > JOB_SECONDS:
            progress = Progress(f"{self._results.plan.name}: {doing}", in_place=False)
        units = self._batch.units
        try:
            for done, unit in enumerate(units):
                if unit.name not in self._journal.kept:
                    self._do(unit, part_of(progress, done / len(units), 1 / len(units)))
        finally:
            self._flush()
        self._journal.finish(self._results.batch(self._name))
        for unit in units:
            self._results.checkpoint(unit.key).unlink(missing_ok=True)

    def _do(self, unit: Unit, progress: Report) -> None:
        planned = self._workspace.planned(unit.setting, unit.repeat)
        run, task = planned.run, planned.tasks[unit.key]
        arguments = [_resolved(argument, planned) for argument in task.arguments]
        if isinstance(task, Round):
            assert unit.shares == shares_of(task), "a round's seconds must never vary"
            self._do_share(unit, run, task.method(*arguments), progress)
            return
        run.progress = progress
        if unit.setting == unit.repeat == 0:
            run.tell = partial(print, file=sys.stderr, flush=True)
        run.crew.hire(
            self._helpers, [str(self._results.folder.resolve()), unit.setting, unit.repeat]
        )
        path = self._results.checkpoint(unit.key)
        run.checkpoint = Checkpoint(path, self._workspace.check_sources)
        with noting() as notes:
            result = task.method(*arguments)
        self._keep(unit.name, encode(result, notes))
        progress(1)

    def _do_share(self, unit: Unit, run: Run, tasks: Mapping[str, Task], progress: Report) -> None:
        """Its own record comes last, and lists its tasks."""
        if any(isinstance(task, Round) or task.needs() for task in tasks.values()):
            raise TypeError("a round's tasks cannot wait for others; give those to the next Round")
        names = sorted(tasks)  # all shares must agree, even if they were listed from a set
        costs = [tasks[name].seconds for name in names]
        mine = {names[index] for index in share_of(costs, unit.share, unit.shares)}
        places = {name: place for place, name in enumerate(tasks) if name in mine}
        total, done, notes = sum(tasks[name].seconds for name in mine) or 1.0, 0.0, Notes()
        run.checkpoint = Checkpoint(None)
        for name in places:
            record, task = member_name(unit.key, name), tasks[name]
            run.progress = part_of(progress, done / total, task.seconds / total)
            if record in self._journal.kept:
                data = self._journal.kept[record].read()
            else:
                with noting() as own:
                    data = encode(task.method(*task.arguments), own)
                self._keep(record, data)
            add_notes(notes, data)
            done += task.seconds
            if task.seconds:  # the pace is taken from the first report, which must follow compiling
                run.progress(1)
        self._keep(unit.name, encode({"places": list(places.items())}, notes))

    def _keep(self, name: str, data: bytes) -> None:
        self._journal.add(name, data)
        if time.monotonic() > self._flushed + FLUSH_SECONDS:
            self._flush()

    def _flush(self) -> None:
        self._workspace.check_sources()
        self._journal.flush()
        self._flushed = time.monotonic()


def work(results: Results, batch: str, helpers: Helpers | None = None) -> None:
    _Job(results, batch, helpers).do_all()


class Helping:
    """Doing shares of another process's task. The run stays open from one to the next."""

    def __init__(self) -> None:
        self._workspaces: dict[str, Workspace] = {}

    def answer(self, request: bytes) -> bytes:
        """Empty if it failed."""
        head, _, share = request.partition(b"\n")
        (folder, setting, repeat), name = json.loads(head)
        try:
            if folder not in self._workspaces:
                self._workspaces[folder] = Workspace(Results(Path(folder)))
            workspace = self._workspaces[folder]
            with unnoted():
                answer = workspace.planned(setting, repeat).run.crew.answer(name, share)
            workspace.note_reads()
            return answer
        except Exception:
            return b""
