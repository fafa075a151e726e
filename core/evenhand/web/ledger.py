"""Players, finished games and ratings, in SQLite. What it has confirmed survives a crash."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.engine.traces import Trace
from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.protocol.estimates import Estimate
from evenhand.stats.ratings import START, Elo
from evenhand.web import history
from evenhand.web.journal import PLAYING
from evenhand.web.protocol import Refusal

VERSION = 1
DATABASE, TRACES = "ratings.sqlite", "traces"
_SCHEMA = f"""
BEGIN;
CREATE TABLE players (
    folded TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, token_hash TEXT NOT NULL
);
CREATE TABLE games (
    id TEXT PRIMARY KEY, game TEXT NOT NULL, design TEXT NOT NULL, ended TEXT NOT NULL,
    file TEXT NOT NULL
);
CREATE TABLE unwritten (file TEXT PRIMARY KEY, trace BLOB NOT NULL);
CREATE TABLE ratings (
    game TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, rating REAL NOT NULL,
    games INTEGER NOT NULL, wins INTEGER NOT NULL, PRIMARY KEY (game, kind, name)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Entrant:
    """Who is rated: a "person", a remote "bot", a "house" bot, or the "design" that they face."""

    kind: str
    name: str
    standing: float
    won: bool
    side: int | None = None
    """Those on one side are not rated against each other."""


def _connect(path: Path, create: bool) -> sqlite3.Connection:
    try:
        database = sqlite3.connect(path, check_same_thread=False)
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute("PRAGMA journal_mode = WAL")
            database.executescript(_SCHEMA)
        elif version != VERSION:
            database.close()
            fix = "Upgrade Evenhand." if version > VERSION else "Choose another folder."
            raise InputError(f"has format version {version}; this release reads 1", fix, path)
        database.execute("PRAGMA synchronous = FULL")
    except sqlite3.Error as error:
        fix = "Restore it from a copy, or choose another folder."
        raise InputError(f"cannot be opened as a database ({error})", fix, path) from None
    return database


def _leaderboard(database: sqlite3.Connection, most: int) -> dict[str, list[dict[str, Any]]]:
    boards: dict[str, list[dict[str, Any]]] = {}
    for game, kind, name, rating, games, wins in database.execute(
        "SELECT * FROM ratings ORDER BY game, rating DESC, name"
    ):
        if len(board := boards.setdefault(game, [])) < most:
            row = {"name": name, "kind": kind, "rating": rating, "games": games, "wins": wins}
            board.append(row | {"win_rate": Estimate.share(wins, games).json()})
    return boards


def read_leaderboard(folder: Path) -> dict[str, list[dict[str, Any]]]:
    """It can be read while a server runs."""
    if not (folder / DATABASE).is_file():
        raise InputError("has no ratings", "Name the folder that `serve` used with --data.", folder)
    database = _connect(folder / DATABASE, create=False)
    try:
        return _leaderboard(database, 10**9)
    finally:
        database.close()


class Ledger:
    """Use it from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = FileLock(folder / "lock", timeout=0, thread_local=False)
        try:
            (folder / TRACES).mkdir(parents=True, exist_ok=True)
            (folder / PLAYING).mkdir(exist_ok=True)
            self._lock.acquire()
            self._database = _connect(folder / DATABASE, create=True)
            self._write_traces()
            history.prepare(self._database, folder / TRACES)
        except Timeout:
            fix = "Stop that one, or choose another folder with --data."
            raise InputError("another server is using this folder", fix, folder) from None
        except OSError as error:
            fix = "Choose another folder with --data."
            raise InputError(f"cannot be written ({error.strerror})", fix, folder) from None

    def close(self) -> None:
        self._database.close()
        self._lock.release()

    def sign_in(self, name: str, kind: str, token: str | None) -> tuple[str, str]:
        """The name as first spelled, and its token. A new name is given to whoever asks first."""
        token = token or secrets.token_urlsafe(24)
        digest = hashlib.sha256(token.encode()).hexdigest()
        query = "SELECT name, kind, token_hash FROM players WHERE folded = ?"
        if known := self._database.execute(query, [name.casefold()]).fetchone():
            if not secrets.compare_digest(known[2], digest) or known[1] != kind:
                raise Refusal("token", f"The name {name} belongs to someone else. Choose another.")
            return known[0], token
        with self._database:
            row = name.casefold(), name, kind, digest
            self._database.execute("INSERT INTO players VALUES (?, ?, ?, ?)", row)
        return name, token

    def save(self, trace: Trace, entrants: Sequence[Entrant]) -> list[tuple[float, float]]:
        """Store a game and rate its entrants, all or nothing. Gives each one's old and new rating.

        The trace is in the same transaction, and stays there until its file is whole.
        """
        stamp = trace["ended"][:19].replace(":", "").replace("T", "-")
        file = f"{stamp}-{trace['id']}.json"
        with self._database as database:
            row = trace["id"], trace["game"], trace["table"], trace["ended"], file
            database.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?)", row)
            database.execute(
                "INSERT INTO unwritten VALUES (?, ?)", (file, json.dumps(trace).encode())
            )
            history.note(database, trace)
            changes = self._rate(trace["game"], entrants)
        with suppress(OSError, sqlite3.Error):  # the next game, or the next start, tries again
            self._write_traces()
        return changes

    def _rate(self, game: str, entrants: Sequence[Entrant]) -> list[tuple[float, float]]:
        names = list(dict.fromkeys((e.kind, e.name) for e in entrants))
        query = "SELECT rating, games, wins FROM ratings WHERE game = ? AND kind = ? AND name = ?"
        old = [
            self._database.execute(query, (game, *name)).fetchone() or (START, 0, 0)
            for name in names
        ]
        elo = Elo([row[0] for row in old], [row[1] for row in old])
        numbers = [names.index((e.kind, e.name)) for e in entrants]
        teams = [-1 - n if e.side is None else e.side for n, e in enumerate(entrants)]
        elo.update(numbers, [e.standing for e in entrants], teams)
        for number, name in enumerate(names):
            wins = old[number][2] + any(e.won for e in entrants if (e.kind, e.name) == name)
            row = game, *name, elo.ratings[number], elo.games[number], wins
            self._database.execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)", row)
        return [(old[number][0], elo.ratings[number]) for number in numbers]

    def _write_traces(self) -> None:
        for file, trace in self._database.execute("SELECT * FROM unwritten").fetchall():
            write_bytes(self.folder / TRACES / Path(file).name, trace)
            with self._database:
                self._database.execute("DELETE FROM unwritten WHERE file = ?", [file])

    def trace_file(self, game_id: str) -> Path | None:
        row = self._database.execute("SELECT file FROM games WHERE id = ?", [game_id]).fetchone()
        return self.folder / TRACES / Path(row[0]).name if row else None

    def games_of(self, name: str) -> list[dict[str, object]]:
        return history.games_of(self._database, name)

    def leaderboard(self) -> dict[str, list[dict[str, Any]]]:
        return _leaderboard(self._database, 100)
