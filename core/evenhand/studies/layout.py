"""Where a study's files are. The Snakefile asks this, so it only reads small JSON files.

OUT/report.html, summary.json, ...      results, under stable names
OUT/.evenhand/plan.json                    the present study's settings, and each run's lot
OUT/.evenhand/lots/KEY/                    some runs that share jobs, named by a digest of them
OUT/.evenhand/tasks/KEY                    the result of one task of a plugin's study
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

CACHE_VERSION = 1
SUMMARY = ("summary", 1)
REPLAYS = "replays"
PLAYTEST = "playtest"  # where `evenhand balance` puts the playtest that its report quotes
COMMON_FILES = ("report.html", "summary.json", "results.parquet", "charts")


@dataclass(frozen=True)
class Lot:
    folder: Path

    @property
    def manifest_file(self) -> Path:
        return self.folder / "lot.json"

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """Its `runs` (key, study and repeat of each), `stages`, and `shards` per step."""
        return json.loads(self.manifest_file.read_bytes())

    @property
    def stages(self) -> list[str]:
        return self.manifest["stages"]

    def shards(self, step: str) -> range:
        return range(self.manifest["shards"][step])

    def cases(self, stage: str) -> list[Path]:
        if stage == "front":
            return [self.folder / f"front.cases.{n}.parquet" for n in self.shards("optimise")]
        return [self.folder / f"{stage}.cases.parquet"]

    def history(self) -> list[Path]:
        shards = self.shards("optimise") if "front" in self.stages else ()
        return [self.folder / f"history.{n}.parquet" for n in shards]

    def tallies(self, stage: str) -> list[Path]:
        return [self.folder / f"{stage}.tallies.{n}.parquet" for n in self.shards(stage)]

    def scores(self, stage: str) -> Path:
        return self.folder / f"{stage}.scores.parquet"

    def results(self) -> list[Path]:
        """All that the summary reads."""
        each = [path for stage in self.stages for path in (*self.cases(stage), self.scores(stage))]
        return each + self.history()

    def checkpoint(self, run: str) -> Path:
        return self.folder / "checkpoints" / f"{run}.ckpt"


@dataclass(frozen=True)
class Results:
    folder: Path

    @property
    def cache(self) -> Path:
        return self.folder / ".evenhand"

    @property
    def plan_file(self) -> Path:
        return self.cache / "plan.json"

    @property
    def sources_file(self) -> Path:
        """The digest of each source file at planning time, and the study's folder."""
        return self.cache / "sources.json"

    @cached_property
    def plan(self) -> dict[str, Any]:
        return json.loads(self.plan_file.read_bytes())

    def lot(self, key: str) -> Lot:
        return Lot(self.cache / "lots" / key)

    def lots(self) -> list[Lot]:
        """Those that the present study uses."""
        return [self.lot(key) for key in self.plan["lots"]]

    def task(self, key: str) -> Path:
        return self.cache / "tasks" / key

    def batch(self, name: str) -> Path:
        """An empty file, which says that a batch of tasks is done."""
        return self.cache / "batches" / f"{name}.done"

    def stored_lots(self) -> list[Lot]:
        return [Lot(path.parent) for path in sorted(self.cache.glob("lots/*/lot.json"))]
