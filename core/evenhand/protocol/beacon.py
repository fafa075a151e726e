"""Which bot is running just now, in memory that outlives a crash of the process."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

_HEAD = struct.Struct("<qqq")  # calls so far, the game, and the length of the rest
SIZE = 16_384


class Running(NamedTuple):
    bot: str
    function: str
    file: str
    line: int
    limit: float | None
    """CPU seconds: 0 for no limit, and None for compiled code."""

    def encoded(self) -> bytes:
        return json.dumps(self).encode()


class Beacon:
    def __init__(self, memory: memoryview) -> None:
        self._memory, self._calls = memory.cast("B"), 0

    def show(self, running: bytes = b"", game: int = 0) -> None:
        self._calls += 1
        self._memory[_HEAD.size : _HEAD.size + len(running)] = running
        _HEAD.pack_into(self._memory, 0, self._calls, game, len(running))

    def calls(self) -> int:
        return _HEAD.unpack_from(self._memory)[0]

    def read(self) -> tuple[Running | None, int]:
        """With the game's number. It is sound only while `calls` stands still."""
        _, game, length = _HEAD.unpack_from(self._memory)
        text = bytes(self._memory[_HEAD.size : _HEAD.size + length])
        return Running(*json.loads(text)) if text else None, game


class Watched:
    beacon: Beacon | None = None
    """Set in a process that another watches."""


@contextmanager
def showing(running: Running) -> Iterator[None]:
    """It stays on show if the block ends in a way that ends the process."""
    beacon = Watched.beacon or Beacon(memoryview(bytearray(SIZE)))
    beacon.show(running.encoded())
    try:
        yield
    except Exception:
        beacon.show()
        raise
    beacon.show()
