"""Resuming a long search. It starts again from the top, and is given the answers that it had."""

import hashlib
from collections.abc import Callable

import numpy as np

from evenhand.pipeline.checkpoints import Checkpoint, announce_resume

_DIGEST = 8


class Logbook:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self._next = checkpoint, 0
        self._entries: list[bytes] = []
        if saved := checkpoint.load():
            self._entries = [
                part.tobytes() for part in np.split(saved["bytes"], saved["ends"][:-1])
            ]
            announce_resume(f"batch {len(self._entries):,}")

    def answer(self, question: bytes, work: Callable[[], bytes]) -> bytes:
        digest, entries = hashlib.sha256(question).digest()[:_DIGEST], self._entries
        # On another machine, rounding may lead the search elsewhere.
        if self._next >= len(entries) or not entries[self._next].startswith(digest):
            entries[self._next :] = [digest + work()]
            if self._checkpoint.due:
                joined = np.frombuffer(b"".join(entries), np.uint8)
                self._checkpoint.save({"bytes": joined, "ends": np.cumsum(list(map(len, entries)))})
        self._next += 1
        return entries[self._next - 1][_DIGEST:]
