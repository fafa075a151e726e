"""Taking a results folder: one live run at a time, and never a file that is the user's."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.errors import InputError
from evenhand.studies.layout import Results

_LOCKS: dict[Path, FileLock] = {}


def stored(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def claimed(results: Results) -> list[str]:
    """The files that studies have claimed here. The summary has them too, if the cache is gone."""
    summary = stored(results.folder / "summary.json")
    listed = summary.get("files", []) if summary.get("format") == "summary" else []
    return [*stored(results.plan_file).get("owned", []), *listed]


def hold(results: Results) -> None:
    """Lock a results folder until this process ends. The system frees it even after `kill -9`."""
    path = results.cache.resolve() / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _LOCKS.setdefault(path, FileLock(path, thread_local=False)).acquire(timeout=0)
    except Timeout:
        fix = "Wait for it to end, or choose another folder with --out."
        raise InputError("another run is writing these results", fix, results.folder) from None


def refuse_to_overwrite(results: Results, names: Iterable[str], inputs: set[Path]) -> None:
    owned = claimed(results)
    for name in names:
        path = results.folder / name
        if path.resolve() in inputs:
            fix = "Copy it elsewhere and name the copy, or choose another folder with --out."
            raise InputError("is an input of this study, which would overwrite it", fix, path)
        if path.exists() and name not in owned:
            fix = "Move it, or choose another folder with --out."
            raise InputError("was not written by a study, and would be overwritten", fix, path)
