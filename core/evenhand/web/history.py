"""Each player's finished games, in the ledger's database."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evenhand.engine.traces import Trace, winners_in
from evenhand.errors import InputError
from evenhand.web.trace_file import read_trace

LISTED = 200
_SCHEMA = """
CREATE TABLE places (
    name TEXT NOT NULL, id TEXT NOT NULL, verdict TEXT NOT NULL, others TEXT NOT NULL,
    PRIMARY KEY (name, id)
)
"""


def _verdict(trace: Trace, seat: int) -> str:
    if seat in trace.get("forfeits", ()):
        return "forfeited"
    if "forfeits" not in trace and any(each["stand_in_moves"] for each in trace["seats"]):
        return "with a stand-in"  # such a trace does not say who lost by it
    if not trace["finished"]:
        return "unfinished"
    winners = trace.get("credited", winners_in(trace))
    if seat in winners:
        return "won"
    # With no winner, rivals share the point, and a side with no rival has lost.
    shared = all(trace["points"]) if trace.get("points") else len(trace["bots"]) > 1
    return "drawn" if shared and not winners else "lost"


def _places(trace: Trace) -> Iterator[tuple[str, str, str, str]]:
    for number, seat in enumerate(trace.get("seats", ())):
        if seat["kind"] != "house":
            others = [name for n, name in enumerate(trace["bots"]) if n != number]
            yield trace["bots"][number], trace["id"], _verdict(trace, number), json.dumps(others)


def note(database: sqlite3.Connection, trace: Trace) -> None:
    database.executemany("REPLACE INTO places VALUES (?, ?, ?, ?)", _places(trace))


def prepare(database: sqlite3.Connection, traces: Path) -> None:
    """A database without the table gets it, filled from its traces. Its version stays the same."""
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'places'").fetchone():
        return
    with database:
        database.execute("BEGIN")
        database.execute(_SCHEMA)
        for (file,) in database.execute("SELECT file FROM games").fetchall():
            with suppress(InputError):  # a trace that is gone has no replay to list
                note(database, read_trace(traces / Path(file).name))


def games_of(database: sqlite3.Connection, name: str) -> list[dict[str, object]]:
    """The latest first."""
    query = """
        SELECT id, game, design, ended, verdict, others FROM places JOIN games USING (id)
        WHERE name = ? ORDER BY games.rowid DESC LIMIT ?
    """
    return [
        {"id": id, "game": game, "design": design, "ended": ended, "verdict": verdict}
        | {"others": json.loads(others), "replay": f"replay/{id}"}
        for id, game, design, ended, verdict, others in database.execute(query, (name, LISTED))
    ]
