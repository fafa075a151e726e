"""`run` and `prune`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import warn
from evenhand.cli.running import run_studies
from evenhand.errors import InputError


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
    from evenhand.cli.folders import folder_for_study
    from evenhand.pipeline.headline import reported_in
    from evenhand.report.faults import fault_warnings

    folder = out or folder_for_study(study)
    run_studies([study], folder, jobs, profile, extra or ())
    if reported := reported_in(folder):
        warn(reported.summary.warnings + fault_warnings(reported.summary.faults, briefly=True))
        print(f"{reported.headline.text()}\n\nReport: {folder / 'report.html'}".lstrip())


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
    try:
        paths = [path for results in studies for path in pruning.unused(results)]
        paths += pruning.old_code(days)
        size = sum(map(pruning.size_of, paths))
        if not dry_run:
            pruning.remove(paths)
    except OSError as error:
        fix = "Make its folder writable, or name only other folders."
        raise InputError(f"cannot be pruned ({error.strerror})", fix, error.filename) from None
    print(
        f"{'Would free' if dry_run else 'Freed'} {size / 1e6:.1f} MB in {len(paths)} cache entries."
    )
