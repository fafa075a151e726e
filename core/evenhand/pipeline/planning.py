"""From a study file to its runs, and to the plan that the DAG follows."""

import hashlib
import sys
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.files import read_bytes, write_bytes, write_json
from evenhand.pipeline import sweeps
from evenhand.pipeline.batching import Wanted, batches, shares_of
from evenhand.pipeline.claims import Claims
from evenhand.pipeline.data_files import DataFiles
from evenhand.pipeline.keys import Inputs, extended_key, task_keys
from evenhand.pipeline.layout import CHARTS, COMMON_FILES, REPLAYS, Results, path_from
from evenhand.pipeline.locking import hold
from evenhand.pipeline.lookup import chosen_kind
from evenhand.pipeline.plan import PACES, Batch, Plan, Setting, Unit, unit_name
from evenhand.pipeline.records import records
from evenhand.pipeline.run import Run, open_run
from evenhand.pipeline.sources import drop_stale_bytecode, file_digest, report_sources
from evenhand.protocol.summary import Point
from evenhand.protocol.tasks import Task
from evenhand.sheets.rules_file import read_rules
from evenhand.sheets.yaml_file import YamlFile


class Planner:
    """A study, checked in full. Nothing is written until `commit`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.wanted: dict[str, Wanted] = {}
        """By the names of their results, each after those that it needs."""
        self.settings: list[Setting] = []
        self._sources: dict[Path, str] = {}
        self._libraries: dict[str, str] = {}
        self._designs: dict[str, tuple[str, bytes]] = {}
        self._files: dict[str, None] = dict.fromkeys(COMMON_FILES)
        file = YamlFile(path)
        with file.blame():
            self._chosen, self._data = chosen_kind(file.data, path.parent), file.data
            self._outline, settings = sweeps.expanded(self._chosen, file.data, path.parent)
            for point, data in settings:
                self._add(data, point)

    def _open(self, data: dict[str, Any], point: Point, repeat: int) -> Run:
        try:
            run = open_run(data, self.path.parent, repeat)
        except InputError as error:
            if point:
                error.cause += f" (in the sweep, at {sweeps.described(point)})"
                if (key := ".".join(map(str, error.keys))) in point:
                    error.keys = ("sweep", key)
            raise
        if type(run.kind) is not self._chosen.kind:
            cause = f"{run.game.name} has a {run.study.kind} study of its own"
            raise InputError(cause, "Give it a study file of its own.")
        return run

    def _add(self, data: dict[str, Any], point: Point) -> None:
        name, given = data.get("design"), data.get("rules") or {}
        if isinstance(name, str) and (beside := read_rules(self.path.parent / name)):
            # Jobs read a copy of the design, which has no file of rules beside it.
            data = data | {"rules": beside | given} if isinstance(given, dict) else data
        setting = Setting(point=point, study=data, design=None, keys=[])
        for repeat in range(self._outline.runs):
            run = self._open(data, point, repeat)
            inputs = run.inputs()
            keys = task_keys(inputs, repeat, run.tasks)
            setting.keys.append(list(keys.values()))
            self._want(keys, repeat)
        self._note_files(run, inputs)
        setting.design = self._designs[run.study.design][0] if run.study.design else None
        self.settings.append(setting)

    def _want(self, keys: dict[Task, str], repeat: int) -> None:
        for task, key in keys.items():
            needs = [
                unit_name(keys[need], share, shares_of(need))
                for need in task.needs()
                for share in range(shares_of(need))
            ]
            depth = max((self.wanted[need].depth + 1 for need in needs), default=0)
            shares = shares_of(task)
            for share in range(shares):
                unit = Unit(key, share, shares, len(self.settings), repeat)
                wanted = Wanted(unit, task.step, depth, task.seconds / shares, needs)
                self.wanted.setdefault(unit.name, wanted)

    def _note_files(self, run: Run, inputs: Inputs) -> None:
        for sources in inputs.code:
            self._sources |= sources.files
            self._libraries |= sources.libraries
        self._sources |= {path.resolve(): file_digest(path) for path in inputs.files}
        self._files |= dict.fromkeys(run.kind.files())
        if run.study.replays:
            self._files[REPLAYS] = None
        if (name := run.study.design) and name not in self._designs:
            data = read_bytes(self.path.parent / name)
            self._designs[name] = hashlib.sha256(data).hexdigest()[:20] + Path(name).suffix, data

    @property
    def _inputs(self) -> set[Path]:
        named = {(self.path.parent / name).resolve() for name in (self.path.name, *self._designs)}
        return named | set(self._sources)

    def check(self, results: Results) -> None:
        """Refuse a folder in which the study would overwrite a file of the user's."""
        Claims(results).check(self._files, self._inputs)

    def commit(self, results: Results, cores: int | None = None) -> None:
        """Take the results folder for this process, and write what the DAG needs.

        Jobs are sized for so many local cores, or else for a cluster.
        """
        self.check(results)
        if self._chosen.notice:
            print(f"Note: {self._chosen.notice}", file=sys.stderr)
        try:
            hold(results)
            Claims(results).take(self._files, self._inputs)
            for name, data in self._designs.values():
                copy = results.design(name)
                if not copy.exists() or copy.read_bytes() != data:
                    write_bytes(copy, data)
            folder = path_from(results.folder, self.path.resolve().parent)
            files = {str(path): digest for path, digest in self._sources.items()}
            drop_stale_bytecode(self._sources)
            reads = DataFiles(results, self.path.resolve().parent)
            sources = {"folder": folder, "files": files, "reads": reads.digests}
            write_json(results.sources_file, sources)
            if changes := reads.changes():
                self._key_by(changes)
            self._write_plan(results, cores)
        except OSError as error:
            fix = "Free some space, or choose another folder with --out."
            raise InputError(f"cannot be written ({error.strerror})", fix, results.folder) from None

    def _key_by(self, facts: object) -> None:
        """Have every task's key depend on these too."""

        def renamed(name: str) -> str:
            key, dot, share = name.partition(".")
            return extended_key(key, facts) + dot + share

        for setting in self.settings:
            setting.keys = [list(map(renamed, keys)) for keys in setting.keys]
        self.wanted = {
            renamed(name): replace(
                each,
                unit=each.unit._replace(key=renamed(each.unit.key)),
                needs=list(map(renamed, each.needs)),
            )
            for name, each in self.wanted.items()
        }

    def _batches(
        self, results: Results, before: Plan | None, cores: int | None
    ) -> dict[str, Batch]:
        done = {
            name: path.stem
            for path in results.stored_batches()
            for name, _ in records(path, check=True)
        }
        found = batches(self.wanted, done, before.batches if before else {}, cores)
        for name, batch in found.items():
            if any(unit.name not in done for unit in batch.units):  # a file of that name is damaged
                results.output(batch.step, name).unlink(missing_ok=True)
        return found

    def _lost_results(self, results: Results) -> bool:
        """Snakemake itself notices a lost report or summary, but not the other files."""
        missing = {name for name in self._files if not (results.folder / name).exists()}
        if "report.html" in missing:
            missing -= {"report.html", CHARTS}
        elif not results.headline_file.exists():
            missing.add(results.headline_file.name)
        return bool(missing) and "summary.json" not in missing

    def _write_plan(self, results: Results, cores: int | None) -> None:
        """Only if the results would differ, since they depend on it."""
        before = results.readable_plan()
        plan = Plan(
            name=self.path.stem,
            study=self._data,
            sweep=list(self._outline.sweep),
            runs=self._outline.runs,
            settings=self.settings,
            owned=sorted(self._files),
            versions=self._libraries,
            report=report_sources().digest,
            batches=self._batches(results, before, cores),
            paces=PACES,
            stamp=before.stamp if before else "",
        )
        same = before is not None and plan.model_dump_json() == before.model_dump_json()
        if not same or self._lost_results(results):
            plan.stamp = uuid.uuid4().hex
            write_bytes(results.plan_file, plan.model_dump_json().encode())
