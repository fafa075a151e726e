"""Finding and removing what the caches no longer need."""

import re
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from evenhand.engine.cache import cache_folder
from evenhand.errors import InputError
from evenhand.pipeline.layout import Results
from evenhand.pipeline.locking import hold

_CUT_OFF = re.compile(r"\.partial-[0-9a-f]{12}(\.\w+)?")  # as `files.atomic` names them
_KEPT_WHOLE = ("logs", "reads")


def studies_in(folder: Path, required: bool) -> list[Results]:
    """The folder itself, if a study wrote it, or else such folders inside it."""
    found = [
        Results(f) for f in (folder, *sorted(folder.glob("*"))) if Results(f).plan_file.is_file()
    ]
    if required and not found:
        raise InputError("holds no study's results", "Name a folder that a study wrote.", folder)
    return found


def unused(results: Results) -> list[Path]:
    """A batch goes when the study uses none of its tasks. Refused while the study is running."""
    hold(results)
    keep: set[Path] = set()
    if plan := results.readable_plan():
        keep |= {results.batch(name) for name in plan.batches}
        keep |= {results.design(s.design) for s in plan.settings if s.design}
        unfinished = [name for name in plan.batches if not results.batch(name).exists()]
        keep |= {results.journal(name) for name in unfinished}
        keep |= {results.checkpoint(u.key) for name in unfinished for u in plan.batches[name].units}
    folders = [path for path in results.cache.iterdir() if path.is_dir()]
    stored = [path for each in folders if each.name not in _KEPT_WHOLE for path in each.iterdir()]
    cut_off = [path for path in results.folder.iterdir() if _CUT_OFF.fullmatch(path.name)]
    return [path for path in stored if path not in keep] + cut_off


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
