"""Having an engine play whole games with its own bots."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from evenhand.errors import InputError
from evenhand.files import write_json
from evenhand.outside.engine import Engine, Request, line_of
from evenhand.outside.flights import wait_for
from evenhand.outside.results import fault_in, write_results
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array

KEPT_GAMES = 50_000


@dataclass
class Order:
    """Some games at one table with one line-up, and the rows that they are to fill."""

    table: Game
    setup: Request
    bots: list[str]
    seeds: list[int]
    rows: Array
    gifts: list[list[list[str]]] | None = None
    """By game and seat."""
    lines: list[bytes] = field(default_factory=list)
    """The answers so far."""

    def request(self, start: int = 0) -> Request:
        gifts = {"gifts": self.gifts[start:]} if self.gifts else {}
        return {"do": "play", "bots": self.bots, "seeds": self.seeds[start:], **gifts, **self.setup}

    @cached_property
    def line(self) -> bytes:
        return line_of(self.request())

    @property
    def key(self) -> str:
        return hashlib.sha256(self.line).hexdigest()[:24]

    @property
    def lacking(self) -> int:
        return len(self.seeds) - len(self.lines)

    def rest(self) -> bytes:
        return line_of(self.request(len(self.lines))) if self.lines else self.line


class WholeGames:
    """If the engine fails, the latest results are saved, and no later run plays them again."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: list[Order] = []
        self._latest: deque[tuple[str, list[bytes]]] = deque()
        self._held = 0

    @cached_property
    def _saved(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._engine.folder.glob("games-*.json"):
            with suppress(OSError, ValueError):
                if self._engine.digest not in path.name:
                    path.unlink()
                for key, lines in json.loads(path.read_bytes()).items():
                    found[key] = max(lines, found.get(key, []), key=len)
        return found

    def play(self, orders: Sequence[Order], afresh: bool = False) -> None:
        for order in orders if self._saved and not afresh else ():
            order.lines = [line.encode() for line in self._saved.get(order.key, ())]
        self._waiting += orders
        wait_for(self.send)

    def send(self) -> None:
        orders, self._waiting = self._waiting, []
        try:
            if self._engine.manifest.by_files:
                self._by_files([order for order in orders if order.lacking])
            for order in orders:
                if order.lacking and not self._engine.manifest.by_files:
                    order.lines += self._engine.ask(order.rest(), order.lacking)
                self._take(order)
        except InputError:
            self._save()
            raise

    def _by_files(self, orders: Sequence[Order]) -> None:
        lines = self._engine.ask_by_files([order.rest() for order in orders]) if orders else []
        for order in orders:
            count = order.lacking
            order.lines, lines = order.lines + lines[:count], lines[count:]

    def _take(self, order: Order) -> None:
        if write_results(order.lines, order.seeds, order.table, order.rows):
            self._keep(order.key, order.lines)
            return
        pairs = zip(order.lines, order.seeds, strict=False)
        faults = ((n, fault_in(line, seed, order.table)) for n, (line, seed) in enumerate(pairs))
        sound, fault = next((pair for pair in faults if pair[1]), (len(order.lines), ""))
        self._keep(order.key, order.lines[:sound])
        if fault:
            raise self._engine.unreadable(order.request(sound), order.lines[sound], fault)
        raise self._engine.failure(order.request(sound))

    def _keep(self, key: str, lines: list[bytes]) -> None:
        self._latest.append((key, lines))
        self._held += len(lines)
        while self._held > KEPT_GAMES and len(self._latest) > 1:
            self._held -= len(self._latest.popleft()[1])

    def _save(self) -> None:
        games = {key: [line.decode() for line in lines] for key, lines in self._latest if lines}
        with suppress(OSError):
            path = self._engine.folder / f"games-{self._engine.digest}-{os.getpid()}.json"
            write_json(path, games)
