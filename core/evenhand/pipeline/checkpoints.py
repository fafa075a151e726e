"""The state of a long search, saved now and then as plain arrays."""

import hashlib
import io
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from evenhand.files import write_bytes
from evenhand.protocol.records import Array

_HEADER = b"evenhand checkpoint 1\n"


def announce_resume(where: str) -> None:
    print(f"Resuming from a checkpoint at {where}", file=sys.stderr)


class Checkpoint:
    """A header, a SHA-256 digest, then an .npz archive. A damaged one is ignored."""

    def __init__(self, path: Path | None, check: Callable[[], None] = lambda: None) -> None:
        """`check` raises if the present state must not be kept."""
        self._path, self._check = path, check
        self._interval = float(os.environ.get("EVENHAND_CHECKPOINT_SECONDS", "5"))
        self._due = time.monotonic() + self._interval

    def load(self) -> dict[str, Array] | None:
        if self._path is None or not self._path.exists():
            return None
        data = self._path.read_bytes()
        start = len(_HEADER) + 32
        if data[:start] != _HEADER + self._digest(data[start:]):
            return None
        with np.load(io.BytesIO(data[start:]), allow_pickle=False) as archive:
            return dict(archive)

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, arrays: dict[str, Array]) -> None:
        if self._path:
            self._check()
            archive = io.BytesIO()
            np.savez(archive, allow_pickle=False, **arrays)
            write_bytes(self._path, _HEADER + self._digest(archive.getvalue()) + archive.getvalue())
        self._due = time.monotonic() + self._interval

    def _digest(self, payload: bytes) -> bytes:
        """It covers the file's name too, so one run's checkpoint cannot pass for another's."""
        return hashlib.sha256(str(self._path and self._path.name).encode() + payload).digest()
