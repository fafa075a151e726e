"""Which of the user's files have passed `verify`. The rest are compiled with index checks."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from evenhand.engine.cache import cache_folder
from evenhand.files import write_bytes
from evenhand.loading.provenance import is_users
from evenhand.protocol.kernels import Reach


def _mark(file: str) -> Path:
    digest = hashlib.sha256(Path(file).read_bytes()).hexdigest()[:24]
    return cache_folder() / f"verified-{digest}"


@cache
def is_checked(file: str) -> bool:
    """It stays the same while a process lasts, which keeps one compiled form of each function."""
    if not is_users(file):
        return False
    try:
        together = json.loads(_mark(file).read_bytes())
        return any(_mark(other).name != name for other, name in together.items())
    except (OSError, ValueError):
        return True


def users_files(*classes: type) -> set[str]:
    return set(filter(is_users, Reach(*classes).files))


def note_verified(files: set[str]) -> None:
    """An edit to any one of them brings the checks back for all."""
    with suppress(OSError):  # a cache that is full or read-only costs only time
        together = json.dumps({file: _mark(file).name for file in sorted(files)})
        for file in files:
            write_bytes(_mark(file), together.encode())
