"""How quick an engine is, measured once for each version of it."""

import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.files import write_json
from evenhand.loading.plugins import load_bot, open_game
from evenhand.outside.drivers import StepDriver, WholeDriver, driver_for, flies, orders_for
from evenhand.outside.game import EngineGame
from evenhand.outside.seeding import check_seeding
from evenhand.pipeline.plan import PACES
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.records import Array
from evenhand.protocol.rows import ACTIONS, Rows, row_width

ENOUGH_SECONDS, MOST_GAMES, GROWTH = 0.25, 4096, 4
# Anything quicker counts as this, so that its default numbers of games are the same everywhere.
QUICK_GAME, QUICK_MOVE = 1e-4, 1e-4
ROUND_TRIP = 2e-4
IN_STEPS, LENGTH = " in steps", " length"  # no bot's name has a space


def _rounded(seconds: float, least: float) -> float:
    """To 1, 3, 10 and so on."""
    return float(f"{10 ** (round(2 * math.log10(max(seconds, least))) / 2):.0e}")


def played_afresh(table: EngineGame, match: Match, seed: int, first: int, count: int) -> Array:
    rows = np.zeros((count, row_width(table, match)))
    if driver_for(table, match, False) is WholeDriver:
        table._whole_games.play(list(orders_for(table, match, seed, first, rows)), afresh=True)
    else:
        StepDriver(table, match).play([table], [seed], first, count, Rows(rows, [table]))
    return rows


def _timed(play: Callable[[int], Array]) -> tuple[float, Array]:
    """Seconds for a game, and the games. A batch's start, or the engine's, is no part of that."""
    play(1)
    count, before = 1, (0, 0.0)
    while True:
        started = time.perf_counter()
        rows = play(count)
        seconds = time.perf_counter() - started
        more = (seconds - before[1]) / (count - before[0])
        if count >= MOST_GAMES or (count > 1 and seconds > max(ENOUGH_SECONDS, 2 * before[1])):
            return more, rows
        count, before = count * GROWTH, (count, seconds)


def _measured(game: EngineGame) -> dict[str, float]:
    table, offers = table_for(open_game(type(game), None, {})), game._manifest.offers
    assert isinstance(table, EngineGame)
    check_seeding(table, partial(played_afresh, table))
    found, length = {}, 1.0

    def pace(match: Match) -> tuple[float, float]:
        seconds, rows = _timed(partial(played_afresh, table, match, 1, 0))
        return seconds, max(1.0, float(rows[:, ACTIONS].mean()))

    if "steps" in offers:
        match = Match([load_bot(Game.default_bot, table)], watched=True)
        seconds, length = pace(match)
        found[IN_STEPS] = _rounded(seconds / length, QUICK_MOVE)
        length = max(1.0, float(played_afresh(table, match, 1, 0, 4)[:, ACTIONS].mean()))
    for name in game._manifest.bots or [game.default_bot] * ("steps" not in offers):
        least = QUICK_GAME if "games" in offers else QUICK_MOVE * length
        found[name] = _rounded(pace(Match([load_bot(name, table)]))[0], least)
    return found | {LENGTH: length}


def paces(game: EngineGame) -> dict[str, float]:
    """A study's plan has them too, since all its jobs must agree, on whichever machine."""
    engine, manifest = game._engine, game._manifest
    key = " ".join([engine.digest, *manifest.offers, *manifest.bots, str(manifest.seeded)])
    if key not in PACES:
        path = engine.folder / "pace.json"
        with suppress(OSError, ValueError):
            PACES.update(json.loads(path.read_bytes()))
        if key not in PACES:
            PACES[key] = _measured(game)
            engine.close()
            write_json(path, {key: PACES[key]})
    return PACES[key]


def seconds_per_game(game: EngineGame, match: Match) -> float:
    known = paces(game)
    own = sum(known.get(bot.name, 0.0) for bot in match.bots) / len(match.bots)
    if driver_for(game, match, False) is WholeDriver:
        return own
    tried = sum(bot.effort(known[LENGTH]) for bot in match.bots) / len(match.bots)
    return own + known[LENGTH] * tried * (known[IN_STEPS] + (0 if flies(match) else ROUND_TRIP))
