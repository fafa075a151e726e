"""Where a study's files are. The Snakefile asks this, so it reads nothing but the plan.

OUT/report.html, summary.json, ...   results, under stable names
OUT/.evenhand/plan.json              the present study's settings and jobs
OUT/.evenhand/STEP/BATCH.results     what one job found, named by a digest of its tasks
"""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from evenhand.pipeline.plan import CACHE_VERSION, Plan
from evenhand.protocol.tasks import STEPS, Step

REPLAYS, CHARTS = "replays", "charts"
EARLIER = "playtest"  # the subfolder of a study that runs beside this one, and is quoted by it
COMMON_FILES = ("report.html", "summary.json", "results.parquet", CHARTS)


def path_from(folder: Path, path: Path) -> str:
    """Relative, so that the two can be moved together, or mounted elsewhere."""
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # they are on two drives
        return str(path)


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

    @property
    def reads(self) -> Path:
        """Jobs note here which files the game and the bots have read."""
        return self.cache / "reads"

    @property
    def headline_file(self) -> Path:
        return self.cache / "headline.json"

    @property
    def log_file(self) -> Path:
        """What Snakemake said in the last run."""
        return self.cache / "snakemake.log"

    @cached_property
    def plan(self) -> Plan:
        return Plan.model_validate_json(self.plan_file.read_bytes())

    def readable_plan(self) -> Plan | None:
        """As it is on disk now; None if there is none that this release can follow."""
        try:
            plan = Plan.model_validate_json(self.plan_file.read_bytes())
        except (OSError, ValidationError):
            return None
        return plan if plan.format_version == CACHE_VERSION else None

    def output(self, step: Step, batch: str) -> Path:
        return self.cache / step / f"{batch}.results"

    def batch(self, name: str) -> Path:
        return self.output(self.plan.batches[name].step, name)

    def journal(self, name: str) -> Path:
        """What a job has found so far. It becomes the batch's file when the job ends."""
        return self.batch(name).with_suffix(".journal")

    def stored_batches(self) -> list[Path]:
        return [path for step in STEPS for path in sorted((self.cache / step).glob("*.results"))]

    def checkpoint(self, key: str) -> Path:
        return self.cache / "checkpoints" / f"{key}.ckpt"

    def design(self, name: str) -> Path:
        return self.cache / "designs" / name
