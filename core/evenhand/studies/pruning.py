"""Finding and removing what the caches no longer need."""

import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from evenhand.engine.native import cache_folder
from evenhand.errors import InputError
from evenhand.studies.claims import hold
from evenhand.studies.layout import Results


def studies_in(folder: Path, required: bool) -> list[Results]:
    """The folder itself, if a study wrote it, or else such folders inside it."""
    found = [
        Results(f) for f in (folder, *sorted(folder.glob("*"))) if Results(f).plan_file.is_file()
    ]
    if required and not found:
        raise InputError("holds no study's results", "Name a folder that a study wrote.", folder)
    return found


def unused(results: Results) -> list[Path]:
    """A lot goes when the study uses none of its runs. Refused while the study is running."""
    hold(results)
    lots = results.lots()
    studies = [entry["study"] for lot in lots for entry in lot.manifest["runs"]]
    studies += [setting["study"] for setting in results.plan["settings"]]
    keep = {lot.folder for lot in lots}
    keep |= {
        results.cache / "designs" / study["design"] for study in studies if study.get("design")
    }
    keep |= {
        *map(results.task, results.plan["tasks"]),
        *map(results.batch, results.plan["batches"]),
    }
    folders = ("lots", "designs", "tasks", "batches")
    stored = [path for name in folders for path in results.cache.glob(f"{name}/*")]
    partial = [path for lot in lots for path in lot.folder.rglob(".partial-*")]
    return (
        [path for path in stored if path not in keep]
        + partial
        + [*results.folder.glob(".partial-*")]
    )


def old_code(days: float) -> list[Path]:
    return [
        path
        for path in cache_folder().glob("*")
        if path.stat().st_mtime < time.time() - days * 86_400
    ]


def size_of(path: Path) -> int:
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file())


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
