"""`run` and `prune`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from evenhand.errors import InputError, unknown
from evenhand.pipeline.layout import Results
from evenhand.pipeline.sources import CORE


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


def run(
    study: Annotated[Path, typer.Argument(metavar="STUDY.yaml")],
    extra: Annotated[list[str] | None, typer.Argument(metavar="[-- SNAKEMAKE ARGS]")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "-j", "--jobs", min=1, metavar="N", help="Jobs at once; by default one per core."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default results/STUDY.")
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="slurm, cluster-generic, or a Snakemake profile's folder."
        ),
    ] = None,
) -> None:
    """Run a study. What is already in its cache is not run again."""
    from evenhand.pipeline.planning import Planner

    results = Results(out or Path("results", study.stem))
    arguments = ["--profile", _profile(profile)] if profile else []
    if jobs or not profile:
        arguments += ["--jobs", str(jobs or os.cpu_count() or 1)]
    Planner(study).commit(results)
    for log in results.cache.glob("logs/*.log"):
        log.unlink()

    from snakemake.cli import main as snakemake

    root = workflow_folder()
    arguments += [
        "--snakefile",
        str(root / "Snakefile"),
        "--directory",
        str(results.folder.resolve()),
    ]
    arguments += [
        "--workflow-profile",
        str(root / "profiles" / "default"),
        "--quiet",
        "rules",
        "host",
        "reason",
    ]
    here = Path.cwd()
    try:
        snakemake(["all", *arguments, "--config", "planned=True", *(extra or ())])
    except SystemExit as ending:
        os.chdir(here)
        if ending.code:
            _explain_failure(results)
            raise
    if (report := results.folder / "report.html").exists():
        print(f"Report: {report}")


def _explain_failure(results: Results) -> None:
    """End with the cause, which Snakemake's own account of the failure buries."""
    for log in results.cache.glob("logs/*.log"):
        if message := log.read_text().strip():
            if message.startswith("Bad input: "):
                raise InputError(message.removeprefix("Bad input: ").removesuffix("."))
            print(f"\nThe study failed in {log.stem}:\n{message}", file=sys.stderr)
            return


def prune(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="Studies' results; by default all in results/."),
    ] = None,
    days: Annotated[
        float, typer.Option(min=0, help="Also remove compiled code unused for this long.")
    ] = 30,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Remove from the cache what the studies, as they last ran, do not use."""
    from evenhand.pipeline import pruning

    studies = [
        found
        for folder in folders or [Path("results")]
        for found in pruning.studies_in(folder, bool(folders))
    ]
    paths = [path for results in studies for path in pruning.unused(results)] + pruning.old_code(
        days
    )
    size = sum(map(pruning.size_of, paths))
    if not dry_run:
        pruning.remove(paths)
    print(
        f"{'Would free' if dry_run else 'Freed'} {size / 1e6:.1f} MB in {len(paths)} cache entries."
    )
