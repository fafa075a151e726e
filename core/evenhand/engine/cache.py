"""The folder in which compiled code, and all else that serves every study, is kept."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("EVENHAND_CACHE") or user_cache_path("evenhand")) / "compiled"


@contextmanager
def one_at_a_time(folder: Path) -> Iterator[None]:
    """Parallel jobs wait for one to fill it. Where files cannot be locked, each does its own."""
    with ExitStack() as stack:
        with suppress(OSError):  # a marker file in its place would outlive a job that is killed
            stack.enter_context(FileLock(folder / "lock", fallback_to_soft=False))
        yield
