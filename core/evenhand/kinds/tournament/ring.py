"""The process in which users' bots play a tournament. It does as `arena` asks, until it ends."""

import os
import signal
import threading
from collections.abc import Sequence
from ctypes import Array, c_char
from functools import lru_cache
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, JsonValue

from evenhand.engine.bridge import table_for
from evenhand.engine.bringing import carrying, with_named_decks
from evenhand.engine.measuring import Meter
from evenhand.engine.notes import noting
from evenhand.engine.runner import close_drivers
from evenhand.kinds.tournament.round_robin import RoundRobin
from evenhand.loading.decks import with_pool
from evenhand.loading.entrants import Entrants, load_entrants, referee_closely
from evenhand.loading.plugins import open_game
from evenhand.loading.reads import READS
from evenhand.pipeline.store import encode
from evenhand.protocol.beacon import Beacon, Watched
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game


class Entries(BaseModel):
    """A game and its entrants, as the user named them."""

    here: Path = Field(default_factory=Path.cwd)
    folder: Path = Path()
    game: str
    design: str | None
    rules: dict[str, JsonValue]
    bots: list[str]
    decks: list[str] = []
    time_limit: float | None
    crashers: dict[Path, str] = {}
    """What each file did to the process while it loaded."""

    def entrants(self, game: Game) -> Entrants:
        """Each bot with each deck."""
        game, decks = with_named_decks(game, self.decks, self.folder)
        found = load_entrants(self.bots, game, self.folder, self.time_limit, self.crashers)
        if decks:
            found.bots = [carrying(bot, deck) for bot in found.bots for deck in decks]
        return found


class Request(BaseModel):
    entries: Entries
    count: int = 0
    """Of rounds. With none, the bots are only loaded."""
    seed: int = 0
    first: int = 0
    forfeits: list[str] = []
    closely: bool = False
    """Whether compiled bots are refereed too, which is slow."""


class StandIn(Bot):
    """Fills the seat of a bot that has forfeited, so that the others can play."""

    def choose(self, game: Game, state: object, moves: Sequence[int]) -> int:
        return game.neutral(state, moves, self.rng)


@lru_cache(1)
def _loaded(entries_json: str) -> tuple[Game, list[Bot]]:
    entries = Entries.model_validate_json(entries_json)
    game = open_game(entries.game, entries.design, entries.rules, entries.folder)
    return with_pool(game) if entries.decks else game, entries.entrants(game).bots


@lru_cache(1)
def _meter(entries_json: str, forfeits: tuple[str, ...], closely: bool) -> Meter:
    game, bots = _loaded(entries_json)
    seated = [referee_closely(bot) if closely else bot for bot in bots]
    for number, bot in enumerate(bots):
        if str(bot) in forfeits:
            seated[number] = StandIn()
            vars(seated[number])["_alias"] = str(bot)
    return Meter(table_for(game), {"": RoundRobin(game, seated)})


def _answer(request: Request) -> bytes:
    result: dict[str, object] = {}
    os.chdir(request.entries.here)
    with noting() as notes:
        _loaded(entries := request.entries.model_dump_json())
        if request.count:
            meter = _meter(entries, tuple(request.forfeits), request.closely)
            played = meter.played([meter.game], [request.seed], request.first, request.count)
            result["rows"] = np.stack([games.rows for games in played[""]])
    result["reads"] = {str(path): digest for path, digest in READS.found().items()}
    return encode(result, notes)


def _end_with_parent() -> None:
    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)


def serve(connection: Connection, memory: Array[c_char], note_reads: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # so any KeyboardInterrupt is a bot's own
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.dup2(2, 1)  # a bot may print
    import sys

    from evenhand.console import print_any_text

    sys.stdout = sys.stderr
    print_any_text()
    beacon = Watched.beacon = Beacon(memoryview(memory))
    READS.wanted = note_reads
    try:
        while True:
            request = Request.model_validate_json(connection.recv_bytes())
            try:
                answer = _answer(request)
            except Exception:
                if beacon.read()[0]:
                    raise
                answer = b""  # no bot's fault: the parent meets the error for itself
            print(end="", flush=True)
            connection.send_bytes(answer)
    finally:
        close_drivers()
        os._exit(1)
