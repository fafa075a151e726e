"""Playing a match with whichever driver suits it."""

import weakref
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from evenhand.engine.bringing import as_seated, has_decks
from evenhand.engine.compiled_driver import CompiledDriver
from evenhand.engine.gifts import Gifted
from evenhand.engine.misfits import look_at
from evenhand.engine.python_driver import PythonDriver
from evenhand.engine.secrecy import secrets_are_inferred
from evenhand.errors import InputError
from evenhand.protocol.bot import hears, trusted
from evenhand.protocol.driver import Driver
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.match import Match
from evenhand.protocol.params import opted_in
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, Packed, class_of
from evenhand.protocol.rows import Rows, row_width

BLOCK = 16_384  # games held in memory at once
_STARTED: set[Driver] = set()


def driver_for(game: Game, match: Match, compiled: bool, by_rules: bool = False) -> type[Driver]:
    """With `by_rules`, one that plays by the game's own methods."""
    if outside := getattr(class_of(game), "_evenhand_driver", None):
        return outside(game, match, by_rules)
    own = opted_in(class_of(game), "driver", Driver)
    if own and not (by_rules or isinstance(match, Gifted)) and own.plays(match):
        return own
    if not (compiled and all(is_kernel(type(bot)) and trusted(bot) for bot in match.bots)):
        return PythonDriver
    if any(hears(type(bot)) for bot in match.bots) and secrets_are_inferred(game):
        return PythonDriver
    return CompiledDriver


def _close(driver: Driver) -> None:
    if driver in _STARTED:
        _STARTED.remove(driver)
        driver.close()


def close_drivers() -> None:
    """For a process that is about to end without Python's own clearing up."""
    for driver in list(_STARTED):
        _close(driver)


class Runner:
    """Plays one match at tables made by `table_for`."""

    def __init__(self, table: Game, match: Match, by_rules: bool = False) -> None:
        self.match = match
        self.seconds = 0.0
        """Time spent in play alone, by the driver's clock."""
        for bot in match.bots:
            bot._evenhand_get_ready()
        self._driver = driver_for(table, match, isinstance(table, Packed), by_rules)(table, match)
        if type(self._driver).close is not Driver.close:
            _STARTED.add(self._driver)
            weakref.finalize(self, _close, self._driver)

    def play(self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int) -> Played:
        """Games `first` to `first + count - 1` at each table in turn, each table with its seed."""
        game = tables[0]
        rows = np.zeros((len(tables) * count, row_width(game, self.match)))
        started = self._driver.clock()
        if has_decks(self.match) and self.match.rotate:
            self._play_with_decks(tables, seeds, first, rows.reshape(len(tables), count, -1))
        else:
            seated = tables
            if has_decks(self.match):
                seated = [as_seated(table, self.match, 0) for table in tables]
            self._driver.play(seated, seeds, first, count, Rows(rows, seated))
        self.seconds += self._driver.clock() - started
        players = game.players if self.match.rotate else 1
        played = Played(game, rows, _shifts(first % players, count, players, len(tables)), tables)
        _refuse_no_number(played, first, count)
        look_at(played)
        return played

    def _play_with_decks(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, rows: Array
    ) -> None:
        """Decks belong to a table, so bots that change seats play each game at another."""
        for table, seed, own in zip(tables, seeds, rows, strict=True):
            seated = [as_seated(table, self.match, number) for number in range(table.players)]
            for start in range(len(own)):
                at = [seated[(first + start) % table.players]]
                self._driver.play(at, [seed], first + start, 1, Rows(own[start:][:1], at))


def _refuse_no_number(played: Played, first: int, count: int) -> None:
    """Such a score is neither ahead nor behind, and every figure would be silently wrong."""
    if np.isnan(played.scores).any():
        row, seat = np.argwhere(np.isnan(played.scores))[0]
        cause = (
            f"score() of {played.game.name} gave nan for seat {seat} in game {first + row % count}"
        )
        file = getattr(class_of(played.game), "_file", None)
        raise InputError(cause, "Have it give a number.", file)


@lru_cache(16)
def _shifts(first: int, count: int, players: int, tables: int) -> Array:
    shifts = np.tile(np.arange(first, first + count) % players, tables)
    shifts.flags.writeable = False
    return shifts


def blocks(first: int, count: int, size: int = BLOCK) -> Iterator[tuple[int, int]]:
    """Cut a range of games into (first, count) pieces."""
    for start in range(first, first + count, size):
        yield start, min(size, first + count - start)


def seconds_per_game(game: Game, match: Match, length: float | None = None) -> float:
    """It sizes jobs and default numbers of games.

    It is a rough guess, the same on every machine; only an outside engine's is measured.
    """
    if measured := getattr(class_of(game), "_evenhand_seconds", None):
        return measured(game, match)
    length = length or game.usual_length
    effort = sum(bot.effort(length) for bot in match.bots) / len(match.bots)
    each = driver_for(game, match, is_kernel(class_of(game))).seconds_per_action(game, match)
    return length * game.effort * effort * each * (2 if match.watched else 1)


def affordable(seconds: float, each: float, least: int = 100, most: int = 100_000) -> int:
    """A round number of games that takes about this long: the default where a study gives none."""
    games = min(most, max(least, seconds / max(each, 1e-9)))
    return int(float(f"{games:.0e}"))
