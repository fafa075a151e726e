"""Planning studies, and having Snakemake run them."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

from evenhand.errors import InputError, unknown
from evenhand.jobs.workers import WORKERS
from evenhand.pipeline.allocations import CUT_OFF
from evenhand.pipeline.layout import EARLIER, Results
from evenhand.pipeline.sources import CORE
from evenhand.pipeline.workflow import EARLY_WORKERS, usable_cores

LAST_LINES = 25
INTERRUPTED = 130  # the exit code that a shell gives for Ctrl-C
MORE_TIME = (
    "If the scheduler cut it off, give the same command again to go on from here, or raise"
    " runtime or mem_mb in --default-resources."
)


def workflow_folder() -> Path:
    """Where the Snakefile and profiles are: in the package, or in a checkout's root."""
    return CORE / "_workflow" if (CORE / "_workflow").is_dir() else CORE.parents[1]


def _profile(name: str) -> str:
    packaged = {path.name: path for path in (workflow_folder() / "profiles").iterdir()}
    if (Path(name) / "config.yaml").is_file():
        return str(Path(name).resolve())
    if name not in packaged:
        raise unknown("profile", name, packaged)
    return str(packaged[name])


def _snakemake(results: Results, arguments: Sequence[str]) -> bool:
    from snakemake.cli import main

    root, here = workflow_folder(), Path.cwd()
    usual = ["--snakefile", str(root / "Snakefile"), "--directory", str(results.folder.resolve())]
    usual += ["--workflow-profile", str(root / "profiles" / "default")]
    with results.log_file.open("w", encoding="utf-8", buffering=1) as log, redirect_stderr(log):
        try:
            main(["all", *usual, *arguments])
        except SystemExit as ending:
            return not ending.code
        finally:
            os.chdir(here)
    return True


def run_studies(
    studies: Sequence[Path],
    folder: Path,
    jobs: int | None,
    profile: str | None = None,
    extra: Sequence[str] = (),
) -> None:
    """A study, and beside it perhaps a playtest, whose findings its report repeats."""
    from evenhand.pipeline.planning import Planner

    arguments = ["--profile", _profile(profile)] if profile else []
    cores = None if profile else jobs or usable_cores()
    if count := jobs or cores:
        arguments += ["--jobs", str(count)]
    planned = [Results(folder), Results(folder / EARLIER)][: len(studies)]
    try:
        WORKERS.start(1 if cores else 0)
        for study, results in zip(studies, planned, strict=True):
            Planner(study).commit(results, cores)
            for log in results.cache.glob("logs/*.log"):
                log.unlink()
        WORKERS.start(min(cores or 0, EARLY_WORKERS))
        if profile:
            print(f"Submitting jobs. {planned[0].log_file} follows them.", file=sys.stderr)
        arguments += ["--config", f"planned={len(planned)}", *extra]
        with WORKERS.interruptible():
            done = _snakemake(planned[0], arguments)
    except KeyboardInterrupt:
        print("Stopped. Give the same command again to go on from here.", file=sys.stderr)
        sys.exit(INTERRUPTED)
    finally:
        WORKERS.stop()
    if not done:
        _explain_failure(planned, on_cluster=bool(profile))
        sys.exit(1)


def _explain_failure(planned: Sequence[Results], on_cluster: bool) -> None:
    """By a job's own log, or else by the end of Snakemake's."""
    logs = [log for results in planned for log in results.cache.glob("logs/*.log")]
    said = [(log.stem, text) for log in logs if (text := log.read_text("utf-8")).strip()]
    job, message = min(said, key=lambda each: each[1] == CUT_OFF, default=("", ""))
    if message.startswith("Bad input: "):
        raise InputError(message.strip().removeprefix("Bad input: ").removesuffix("."))
    lines = planned[0].log_file.read_text("utf-8").splitlines()
    if message:
        print(f"The study failed in {job}:\n{message.strip()}", file=sys.stderr)
    else:
        heading = f"The study stopped. {planned[0].log_file} ends:"
        print(heading, *lines[-LAST_LINES:], sep="\n", file=sys.stderr)
    if on_cluster and message in ("", CUT_OFF) and any("Error in rule" in line for line in lines):
        print(MORE_TIME, file=sys.stderr)
