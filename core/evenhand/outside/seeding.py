"""Whether an engine's games follow their seeds. If not, its intervals and its cache would lie."""

from collections.abc import Callable

import numpy as np

from evenhand.loading.plugins import load_bot
from evenhand.outside.drivers import orders_for
from evenhand.outside.engine import Request
from evenhand.outside.game import EngineGame
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.records import Array

REPEATED, MOST_ALIKE = 12, 200
_EXCUSE = "If that cannot be, write `seeded: false`."
Player = Callable[[Match, int, int, int], Array]
"""Gives the rows of a match's games, for a seed, the first game and their count."""


def check_seeding(table: EngineGame, play: Player, seed: int = 1) -> None:
    manifest = table._manifest
    if not manifest.seeded:
        return
    whole = "games" in manifest.offers
    match = Match([load_bot(table.default_bot if whole else Game.default_bot, table)])
    rows, half = play(match, seed, 0, REPEATED), REPEATED // 2
    # In another order, which also shows what is carried over from one game to the next.
    again = np.vstack([play(match, seed, first, half) for first in (half, 0)][::-1])
    request: Request = {"do": "steps", "steps": [{"do": "setup", **table._setup}]}
    if len(differing := np.flatnonzero((rows != again).any(axis=1))):
        if whole:
            request = next(orders_for(table, match, seed, differing[0], rows[:1])).request()
        fix = f"Draw all its chance from the seed, and keep nothing between games. {_EXCUSE}"
        raise table._engine.failure(request, "ignores its seed: a game came out two ways", fix)
    while whole and (rows == rows[0]).all():
        if len(rows) >= MOST_ALIKE:
            request = next(orders_for(table, match, seed, 0, rows)).request()
            cause = f"seems to ignore its seed: {len(rows)} of them gave the same result"
            fix = f"Start each game's chance from its seed, and give its `length`. {_EXCUSE}"
            raise table._engine.failure(request, cause, fix)
        rows = np.vstack(
            [rows, play(match, seed, len(rows), min(len(rows), MOST_ALIKE - len(rows)))]
        )
