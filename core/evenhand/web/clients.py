"""A signed-in person or remote bot, and its connection, which may come and go."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from typing import Any, Literal

MAX_BACKLOG = 32_000_000  # characters that a client has not yet read


class Link:
    """One connection's outgoing messages. Sending never waits, so no client holds up a game."""

    def __init__(self) -> None:
        self.client: Client | None = None
        self._queue: asyncio.Queue[str | None] = asyncio.Queue()
        self._backlog = 0
        self.closed = False

    def send(self, message: dict[str, Any]) -> None:
        if not self.closed:
            text = json.dumps(message, separators=(",", ":"))
            self._backlog += len(text)
            self._queue.put_nowait(text)
            if self._backlog > MAX_BACKLOG:
                self.close()

    def close(self) -> None:
        """End the connection, after what was already sent."""
        self.closed = True
        self._queue.put_nowait(None)

    async def next(self) -> str | None:
        text = await self._queue.get()
        self._backlog -= len(text or "")
        return text


@dataclass(eq=False)
class Client:
    name: str
    kind: Literal["person", "bot"]
    link: Link | None = None
    left_at: float = field(default_factory=time.monotonic)
    """When it last lost its connection."""

    def disconnect(self) -> None:
        self.link, self.left_at = None, time.monotonic()

    def send(self, type: str, /, **fields: Any) -> None:
        if self.link:
            self.link.send({"type": type, **fields})
