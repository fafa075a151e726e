"""Messages between Snakemake's process and a worker, over a pair of pipes."""

import json
from dataclasses import dataclass
from typing import IO, Literal, NamedTuple


class Message(NamedTuple):
    kind: Literal["job", "spare", "shares", "answers", "ended"]
    parts: list[bytes]


@dataclass(frozen=True)
class Channel:
    incoming: IO[bytes]
    outgoing: IO[bytes]

    def send(self, message: Message) -> None:
        head = json.dumps([message.kind, [len(part) for part in message.parts]])
        self.outgoing.writelines([head.encode(), b"\n", *message.parts])
        self.outgoing.flush()

    def receive(self) -> Message:
        """Raises EOFError once the other end has gone."""
        if not (head := self.incoming.readline()).endswith(b"\n"):
            raise EOFError
        kind, sizes = json.loads(head)
        parts = [self.incoming.read(size) for size in sizes]
        if [len(part) for part in parts] != sizes:
            raise EOFError
        return Message(kind, parts)
