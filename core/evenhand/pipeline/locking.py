"""One live run at a time in a folder of results."""

import atexit
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from evenhand.errors import InputError
from evenhand.pipeline.layout import Results

_HELD: dict[Path, BaseFileLock] = {}


def _taken(lock: BaseFileLock, results: Results) -> BaseFileLock:
    try:
        lock.acquire(timeout=0)
    except Timeout:
        fix = "Wait for it to end, or choose another folder with --out."
        if isinstance(lock, SoftFileLock):
            fix += f" If that run was killed, remove {lock.lock_file}."
        raise InputError("another run is writing these results", fix, results.folder) from None
    atexit.register(lock.release)
    return lock


def hold(results: Results) -> None:
    """Lock a results folder until this process ends. The system frees it even after `kill -9`."""
    path = results.cache.resolve() / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    if path in _HELD:
        return
    try:
        _HELD[path] = _taken(FileLock(path, thread_local=False, fallback_to_soft=False), results)
    except OSError:  # a cluster's file system may have no locks
        _HELD[path] = _taken(SoftFileLock(path.with_name("running"), thread_local=False), results)
