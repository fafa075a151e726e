"""From a study file to its runs, and to the plan that the DAG follows."""

import hashlib
import json
import os
import uuid
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.files import read_bytes, write_bytes, write_json
from evenhand.sheets.yaml_file import YamlFile
from evenhand.studies import sweeps, tasks
from evenhand.studies.claims import clear_outdated, hold, refuse_to_overwrite, stored
from evenhand.studies.layout import CACHE_VERSION, COMMON_FILES, REPLAYS, Results
from evenhand.studies.lots import Setting, house_runs
from evenhand.studies.plugin_run import PluginRun
from evenhand.studies.run import Run, open_run, run_class
from evenhand.studies.schema import validated
from evenhand.studies.sources import drop_stale_bytecode, file_digest, report_sources


class Plan:
    """A study, checked in full. Nothing is written until `commit`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings: list[Setting] = []
        self._sources: dict[Path, str] = {}
        self._libraries: dict[str, str] = {}
        self._designs: dict[str, tuple[str, bytes]] = {}
        self._files: dict[str, None] = dict.fromkeys(COMMON_FILES)
        self._tasks: dict[str, tasks.Planned] = {}
        file = YamlFile(path)
        with file.blame():
            kind = run_class(file.data, path.parent)
            self._kind, self.stages, self._data = kind, kind.stages, file.data
            # Swept keys may fill in required ones, so only `runs` and `sweep` are checked here.
            outline = {key: file.data.get(key) for key in ("kind", "runs", "sweep")}
            study = validated(kind.model, outline | {"game": ""})
            plain = {key: value for key, value in file.data.items() if key not in ("sweep", "runs")}
            if "game" not in study.sweep:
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
        if not isinstance(run, self._kind):
            cause = f"{run.game.name} has a {run.study.kind} study of its own"
            raise InputError(cause, "Give it a study file of its own.")
        self._note_files(run)
        if isinstance(run, PluginRun):
            for each in (run, *(type(run)(run.study, run.folder, n) for n in range(1, repeats))):
                self._tasks |= tasks.planned(each, len(self.settings))
            repeats = 0  # it needs no lots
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
        self._files |= dict.fromkeys([*run.files(), *[REPLAYS] * run.study.replays])
        if (name := run.study.design) and name not in self._designs:
            data = read_bytes(self.path.parent / name)
            self._designs[name] = hashlib.sha256(data).hexdigest()[:20] + Path(name).suffix, data

    def commit(self, results: Results) -> None:
        """Take the results folder for this process, and write what the DAG needs."""
        inputs = {(self.path.parent / name).resolve() for name in (self.path.name, *self._designs)}
        refuse_to_overwrite(results, self._files, inputs | set(self._sources))
        try:
            hold(results)
            clear_outdated(results, self._files, inputs | set(self._sources))
            for name, data in self._designs.values():
                copy = results.cache / "designs" / name
                if not copy.exists() or copy.read_bytes() != data:
                    write_bytes(copy, data)
            homes = house_runs(results, self.settings, self.stages)
            # Relative, so that the pair of folders can be moved, or mounted elsewhere.
            folder = os.path.relpath(self.path.resolve().parent, results.folder.resolve())
            files = {str(path): digest for path, digest in self._sources.items()}
            drop_stale_bytecode(self._sources)
            write_json(results.sources_file, {"folder": folder, "files": files})
            self._stamp(results, homes)
        except OSError as error:
            fix = "Free some space, or choose another folder with --out."
            raise InputError(f"cannot be written ({error.strerror})", fix, results.folder) from None

    def _stamp(self, results: Results, homes: dict[str, str]) -> None:
        """Rewrite the plan only if the results would differ: they depend on it."""
        plan = {
            "format_version": CACHE_VERSION,
            "name": self.path.stem,
            "study": self._data,
            "owned": sorted(self._files),
            "versions": self._libraries,
            "report": report_sources().digest,
            "lots": sorted(set(homes.values())),
            "tasks": list(self._tasks),
            "settings": [
                {"point": s.point, "study": s.study, "runs": [[homes[k], k] for k in s.keys]}
                for s in self.settings
            ],
        }
        before = stored(results.plan_file)
        same = before.get("tasks") == plan["tasks"]
        plan["batches"] = tasks.batches(results, self._tasks) or (before["batches"] if same else {})
        # Snakemake itself notices a lost report or summary, but not these.
        summarised = (results.folder / "summary.json").exists()
        reported = (results.folder / "report.html").exists()
        missing = {name for name in self._files if not (results.folder / name).exists()}
        lost = summarised and bool(missing if reported else missing - {"report.html", "charts"})
        if lost or json.dumps(plan | {"stamp": before.get("stamp")}) != json.dumps(before):
            write_json(results.plan_file, plan | {"stamp": uuid.uuid4().hex})
