"""Having another process play users' bots, so that one which crashes it costs only itself."""

import atexit
import multiprocessing
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from ctypes import c_char
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from evenhand.engine.measuring import Meter
from evenhand.engine.notes import Notes, pass_on
from evenhand.errors import InputError
from evenhand.kinds.tournament.ring import Entries, Request, serve
from evenhand.kinds.tournament.round_robin import CONTEST, RoundRobin
from evenhand.loading.entrants import Entrants, runs_users_code
from evenhand.loading.reads import READS
from evenhand.pipeline.store import add_notes, decode
from evenhand.protocol.beacon import SIZE, Beacon, Running
from evenhand.protocol.clock import WAITING
from evenhand.protocol.game import Game
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array

LOOK_SECONDS = 0.25
SPARE_SECONDS = 5  # beyond those after which a bot's own process should have stopped it
COMPILED_SECONDS = 120  # for one call of a compiled bot, which may have to be compiled first


@dataclass
class Crash(Exception):
    running: Running | None
    game: int
    what: str


def _patience(running: Running) -> float:
    if running.limit is None:
        return COMPILED_SECONDS
    return WAITING * running.limit + SPARE_SECONDS if running.limit else float("inf")


class _Ring:
    """The process. It stays from one request to the next."""

    live: "_Ring | None" = None

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        memory, (self._connection, theirs) = context.RawArray(c_char, SIZE), context.Pipe()
        self._beacon = Beacon(memoryview(memory))
        self._process = context.Process(target=serve, args=(theirs, memory, READS.wanted))
        os.environ.setdefault("PYTHONHASHSEED", "0")  # a bot may go through a set of words
        self._process.start()
        theirs.close()
        atexit.register(self.end)

    def end(self) -> None:
        _Ring.live = None
        self._connection.close()
        self._process.join(LOOK_SECONDS)  # for a game's own driver to close
        self._process.kill()
        self._process.join()

    def _wait(self) -> None:
        calls, since = -1, 0.0
        while not self._connection.poll(LOOK_SECONDS):
            if not self._process.is_alive():  # its own children may hold the pipe open
                raise EOFError
            if calls != (calls := self._beacon.calls()):
                since = time.monotonic()
                continue
            with suppress(ValueError):  # it has just moved on
                running, game = self._beacon.read()
                if running and time.monotonic() > since + _patience(running):
                    raise Crash(running, game, "hung, and could not be stopped")

    def answer(self, request: Request) -> bytes:
        try:
            self._connection.send_bytes(request.model_dump_json().encode())
            self._wait()
            return self._connection.recv_bytes()
        except (EOFError, OSError):
            self.end()
            raise Crash(*self._beacon.read(), "ended the whole process") from None
        except BaseException:
            self.end()
            raise


def _asked(request: Request) -> Array | None:
    """The rows of each match. None if there are none, or if the game raised an error."""
    _Ring.live = _Ring.live or _Ring()
    if not (answer := _Ring.live.answer(request)):
        return None
    result = cast(dict[str, object], decode(answer))
    READS.add(
        {Path(path): digest for path, digest in cast(dict[str, str], result["reads"]).items()}
    )
    add_notes(notes := Notes(), answer)
    pass_on(notes)
    return cast(Array | None, result.get("rows"))


def _unexplained() -> InputError:
    cause = "the process that plays the games ended, though no bot was running"
    return InputError(cause, "Run `evenhand verify` on the game, or free some memory.")


_SIFTED: dict[str, dict[Path, str]] = {}


def _crashers(entries: Entries) -> dict[Path, str]:
    """The files that must not be loaded here."""
    found = _SIFTED.get(
        key := entries.model_dump_json(include={"here", "folder", "bots", "game"}), {}
    )
    while key not in _SIFTED:
        try:
            _asked(Request(entries=entries.model_copy(update={"crashers": found})))
            _SIFTED[key] = found
        except Crash as crash:
            if not crash.running:
                raise _unexplained() from None
            found[Path(crash.running.file)] = f"{crash.what} while it was loading"
    return found


class Arena(Meter):
    """A round robin's meter. Built-in bots alone play in this process."""

    def __init__(self, game: Game, entries: Entries) -> None:
        self._apart = runs_users_code(entries.bots, game, entries.folder)
        self._entries = entries.model_copy(
            update={"crashers": _crashers(entries) if self._apart else {}}
        )
        self._closely = False
        self.entrants: Entrants = self._entries.entrants(game)
        self.round_robin = RoundRobin(game, self.entrants.bots)
        super().__init__(game, {CONTEST: self.round_robin})

    def played(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int
    ) -> dict[str, list[Played]]:
        (table,), (seed,) = tables, seeds
        if not self._apart or (rows := self._rows_from_ring(seed, first, count)) is None:
            return super().played(tables, seeds, first, count)
        return {CONTEST: [Played(table, own, np.zeros(count, int)) for own in rows]}

    def _rows_from_ring(self, seed: int, first: int, count: int) -> Array | None:
        forfeits = self.round_robin.forfeits
        request = Request(entries=self._entries, seed=seed, first=first, count=count)
        while True:
            request.forfeits, request.closely = sorted(forfeits), self._closely
            try:
                return _asked(request)
            except Crash as crash:
                if (running := crash.running) and running.bot not in forfeits:
                    place = (
                        f"{running.function}(), at {Path(running.file).name}, line {running.line}"
                    )
                    forfeits[running.bot] = f"in game {crash.game} it {crash.what}, in {place}"
                elif self._closely:
                    raise _unexplained() from None
                else:  # it may have been a compiled bot, which nothing watches
                    self._closely = True
