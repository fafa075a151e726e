"""From a study file to runs, and from runs to lots: the units that are cached and become jobs."""

import hashlib
import json
import math
import os
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.errors import InputError
from evenhand.files import read_bytes, write_bytes, write_json
from evenhand.studies import sweeps
from evenhand.studies.integrity import drop_damaged
from evenhand.studies.layout import CACHE_VERSION, COMMON_FILES, Lot, Results
from evenhand.studies.run import Run, open_run, run_class
from evenhand.studies.schema import validated
from evenhand.studies.sources import drop_stale_bytecode, file_digest, report_sources
from evenhand.studies.yaml_file import YamlFile

# A job spends about two seconds starting, so it should have several times that to do.
JOB_SECONDS = 12.0
LOT_SECONDS = 40.0
RUN_SECONDS = 0.05  # the bookkeeping of even the shortest run
MAX_SHARDS = 64
_LOCKS: dict[Path, FileLock] = {}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Setting:
    point: dict[str, Any]
    study: dict[str, Any]
    """As the user wrote it, but with the sweep applied and the design's copy in its place."""
    keys: list[str]
    """One for each repeat."""
    seconds: dict[str, float]


class Plan:
    """A study, checked in full. Nothing is written until `commit`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings: list[Setting] = []
        self._sources: dict[Path, str] = {}
        self._libraries: dict[str, str] = {}
        self._designs: dict[str, tuple[str, bytes]] = {}
        self._files: dict[str, None] = dict.fromkeys(COMMON_FILES)
        file = YamlFile(path)
        with file.blame():
            kind = run_class(file.data)
            self.stages, self._data = kind.stages, file.data
            # Swept keys may fill in required ones, so only `runs` and `sweep` are checked here.
            outline = {key: file.data.get(key) for key in ("kind", "runs", "sweep")}
            study = validated(kind.model, outline | {"game": ""})
            plain = {key: value for key, value in file.data.items() if key not in ("sweep", "runs")}
            if study.sweep and "game" not in study.sweep:
                plain = kind.spelled_out(plain, path.parent)
            for point in sweeps.points(study.sweep, study.runs):
                self._add(sweeps.applied(plain, point), point, study.runs)

    def _add(self, data: dict[str, Any], point: dict[str, Any], repeats: int) -> None:
        try:
            run = open_run(data, self.path.parent)
        except InputError as error:
            if point:
                error.cause += (
                    f" (in the sweep, at {', '.join(f'{k}={v}' for k, v in point.items())})"
                )
                if (key := ".".join(map(str, error.keys))) in point:
                    error.keys = ("sweep", key)
            raise
        self._note_files(run)
        if run.study.design:
            data = data | {"design": self._designs[run.study.design][0]}
        fingerprint = run.fingerprint()
        keys = [f"{fingerprint}-{repeat}" for repeat in range(repeats)]
        self.settings.append(Setting(point, data, keys, run.guess_seconds()))

    def _note_files(self, run: Run[Any]) -> None:
        for sources in {sources.digest: sources for sources in run.sources()}.values():
            self._sources |= sources.files
            self._libraries |= sources.libraries
        self._sources |= {path.resolve(): file_digest(path) for path in run.data_files()}
        self._files |= dict.fromkeys(run.files())
        if (name := run.study.design) and name not in self._designs:
            data = read_bytes(self.path.parent / name)
            self._designs[name] = hashlib.sha256(data).hexdigest()[:20] + Path(name).suffix, data

    def commit(self, results: Results) -> None:
        """Take the results folder for this process, and write what the DAG needs."""
        owned = _owned(results)
        self._refuse_to_overwrite(results, owned)
        try:
            hold(results)
            for name, data in self._designs.values():
                copy = results.cache / "designs" / name
                if not copy.exists() or copy.read_bytes() != data:
                    write_bytes(copy, data)
            homes = self._house_runs(results)
            # Relative, so that the pair of folders can be moved, or mounted elsewhere.
            folder = os.path.relpath(self.path.resolve().parent, results.folder.resolve())
            files = {str(path): digest for path, digest in self._sources.items()}
            drop_stale_bytecode(self._sources)
            write_json(results.sources_file, {"folder": folder, "files": files})
            self._stamp(results, homes, owned)
        except OSError as error:
            fix = "Free some space, or choose another folder with --out."
            raise InputError(f"cannot be written ({error.strerror})", fix, results.folder) from None

    def _refuse_to_overwrite(self, results: Results, owned: list[str]) -> None:
        inputs = {self.path.resolve(), *((self.path.parent / n).resolve() for n in self._designs)}
        for name in self._files:
            path = results.folder / name
            if path.resolve() in inputs | set(self._sources):
                fix = "Copy it elsewhere and name the copy, or choose another folder with --out."
                raise InputError("is an input of this study, which would overwrite it", fix, path)
            if path.exists() and name not in owned:
                fix = "Move it, or choose another folder with --out."
                raise InputError("was not written by a study, and would be overwritten", fix, path)

    def _house_runs(self, results: Results) -> dict[str, str]:
        """The lot of each run: one that has it already, or else a new one."""
        wanted = {key: (s, n) for s in self.settings for n, key in enumerate(s.keys)}
        homes: dict[str, str] = {}
        for lot in sorted(_intact(results), key=lambda lot: not _finished(lot)):
            keys = [run["key"] for run in lot.manifest["runs"]]
            missing = [key for key in keys if key in wanted and key not in homes]
            if missing:
                drop_damaged(lot)
            # An unfinished lot is taken up again only if none of its work would be wasted.
            if _finished(lot) or len(missing) == len(keys):
                homes |= dict.fromkeys(missing, lot.folder.name)
        new = [(key, *wanted[key]) for key in wanted if key not in homes]
        for runs in _batches(new):
            name = _digest([key for key, _, _ in runs])
            write_json(results.lot(name).manifest_file, self._manifest(runs))
            homes |= {key: name for key, _, _ in runs}
        return homes

    def _manifest(self, runs: list[tuple[str, Setting, int]]) -> dict[str, Any]:
        shards = {}
        for step in runs[0][1].seconds:
            seconds = sum(setting.seconds[step] for _, setting, _ in runs)
            # A search is one piece of work, while games can be split by range.
            most = len(runs) if step == "optimise" else MAX_SHARDS
            shards[step] = max(1, min(most, round(seconds / JOB_SECONDS)))
        return {
            "format_version": CACHE_VERSION,
            "stages": self.stages,
            "shards": shards,
            "runs": [{"key": key, "study": s.study, "repeat": n} for key, s, n in runs],
        }

    def _stamp(self, results: Results, homes: dict[str, str], owned: list[str]) -> None:
        """Rewrite the plan only if the results would differ: they depend on it."""
        plan = {
            "format_version": CACHE_VERSION,
            "name": self.path.stem,
            "study": self._data,
            "owned": sorted({*owned, *self._files}),
            "versions": self._libraries,
            "report": report_sources().digest,
            "lots": sorted(set(homes.values())),
            "settings": [
                {"point": s.point, "study": s.study, "runs": [[homes[k], k] for k in s.keys]}
                for s in self.settings
            ],
        }
        before = _stored(results.plan_file)
        # Snakemake itself notices a lost report or summary, but not these.
        summarised = (results.folder / "summary.json").exists()
        reported = (results.folder / "report.html").exists()
        missing = {name for name in self._files if not (results.folder / name).exists()}
        lost = summarised and bool(missing if reported else missing - {"report.html", "charts"})
        if lost or json.dumps(plan | {"stamp": before.get("stamp")}) != json.dumps(before):
            write_json(results.plan_file, plan | {"stamp": uuid.uuid4().hex})


def _stored(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def _owned(results: Results) -> list[str]:
    """The files that studies have claimed here. The summary has them too, if the cache is gone."""
    summary = _stored(results.folder / "summary.json")
    listed = summary.get("files", []) if summary.get("format") == "summary" else []
    return [*_stored(results.plan_file).get("owned", []), *listed]


def hold(results: Results) -> None:
    """Lock a results folder until this process ends. The system frees it even after `kill -9`."""
    path = results.cache.resolve() / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _LOCKS.setdefault(path, FileLock(path, thread_local=False)).acquire(timeout=0)
    except Timeout:
        fix = "Wait for it to end, or choose another folder with --out."
        raise InputError("another run is writing these results", fix, results.folder) from None


def _intact(results: Results) -> Iterator[Lot]:
    for lot in results.stored_lots():
        try:
            keys = [run["key"] for run in lot.manifest["runs"]]
            intact = (
                lot.manifest["format_version"] == CACHE_VERSION and _digest(keys) == lot.folder.name
            )
        except (ValueError, KeyError, TypeError):
            intact = False
        if intact:
            yield lot
        else:
            shutil.rmtree(lot.folder)


def _finished(lot: Lot) -> bool:
    return all(path.exists() for path in lot.results())


def _batches(runs: list[tuple[str, Setting, int]]) -> Iterator[list[tuple[str, Setting, int]]]:
    """Consecutive runs, in lots of about equal cost. A long run has a lot to itself."""
    costs = [min(sum(s.seconds.values()) + RUN_SECONDS, LOT_SECONDS) for _, s, _ in runs]
    share = sum(costs) / max(1, math.ceil(sum(costs) / LOT_SECONDS))
    lots: dict[int, list[tuple[str, Setting, int]]] = {}
    spent = 0.0
    for run, cost in zip(runs, costs, strict=True):
        lots.setdefault(int((spent + cost / 2) / share), []).append(run)
        spent += cost
    yield from lots.values()
