"""Taking a results folder: one live run at a time, and never a file that is the user's."""

import json
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.pipeline.layout import Results

WRITTEN = ".written"  # in a folder of results, lists the files that a study wrote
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


def remove_result(path: Path) -> None:
    """Remove a study's file, or those that it wrote into a folder."""
    if not path.is_dir():
        path.unlink(missing_ok=True)
        return
    index = path / WRITTEN
    for name in [*index.read_text().splitlines(), WRITTEN] if index.exists() else ():
        (path / Path(name).name).unlink(missing_ok=True)
    with suppress(OSError):
        path.rmdir()


def publish(made: Path, path: Path) -> None:
    """Put a file, or a folder's files, among the results. Each arrives whole."""
    if not made.is_dir():
        write_bytes(path, made.read_bytes())
        return
    remove_result(path)
    files = sorted(made.iterdir())
    write_bytes(path / WRITTEN, "\n".join(file.name for file in files).encode())
    for file in files:
        write_bytes(path / file.name, file.read_bytes())


def _with_folders(files: set[Path]) -> set[Path]:
    return files | {file.parent for file in files}


def clear_outdated(results: Results, names: Container[str], inputs: set[Path]) -> None:
    """Remove the files that an earlier study wrote and this one does not, unless it reads them."""
    read_from = _with_folders(inputs)
    for name in claimed(results):
        path = results.folder / name
        read = path.resolve() in read_from
        if name not in names and name == path.name != ".." and not read:
            remove_result(path)


def refuse_to_overwrite(results: Results, names: Iterable[str], inputs: set[Path]) -> None:
    owned, read_from = claimed(results), _with_folders(inputs)
    for name in names:
        path = results.folder / name
        if path.resolve() in read_from:
            fix = "Copy it elsewhere and name the copy, or choose another folder with --out."
            raise InputError("is an input of this study, which would overwrite it", fix, path)
        if path.exists() and name not in owned:
            fix = "Move it, or choose another folder with --out."
            raise InputError("was not written by a study, and would be overwritten", fix, path)
