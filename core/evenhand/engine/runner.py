"""Playing a match with whichever driver suits it."""

import time
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from evenhand.engine.compiled_driver import CompiledDriver
from evenhand.engine.python_driver import PythonDriver, play_games
from evenhand.errors import InputError
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.match import Match, Played, row_width
from evenhand.protocol.records import Array, Packed, class_of

BLOCK = 16_384  # games held in memory at once


class Runner:
    """Plays one match at tables made by `table_for`."""

    def __init__(self, table: Game, match: Match) -> None:
        self.match = match
        self.seconds = 0.0
        """CPU time spent in play alone."""
        compiled = isinstance(table, Packed) and all(is_kernel(type(b)) for b in match.bots)
        self._driver = CompiledDriver(table, match) if compiled else PythonDriver(match)

    def play(self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int) -> Played:
        """Games `first` to `first + count - 1` at each table in turn, each table with its seed."""
        game = tables[0]
        rows = np.zeros((len(tables) * count, row_width(game, self.match)))
        started = time.process_time()
        stopped = self._driver.play(tables, seeds, first, count, rows)
        if stopped is not None:
            self._finish(tables, seeds, first, rows.reshape(len(tables), count, -1), stopped)
        self.seconds += time.process_time() - started
        players = game.players if self.match.rotate else 1
        return Played(game, rows, _shifts(first % players, count, players, len(tables)), tables)

    def _finish(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, rows: Array, stopped: int
    ) -> None:
        """Compiled code only stops at a fault. Python plays that game, and notes the cause."""
        table, done = divmod(stopped, rows.shape[1])
        for game, seed, own in zip(tables[table:], seeds[table:], rows[table:], strict=True):
            while done < len(own):
                own[done] = 0
                good = self._driver.play([game], [seed], first + done, len(own) - done, own[done:])
                if good is None:
                    break
                done += good
                own[done] = 0
                if not play_games(game, self.match, seed, first + done, own[done : done + 1]):
                    cause = f"game {first + done} of {game.name} broke a rule only when compiled"
                    raise InputError(cause, f"Run `evenhand verify {game.name}` to find out why.")
                done += 1
            done = 0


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
    """A rough guess, the same on every machine. It sizes jobs and default numbers of games."""
    length = length or game.usual_length
    compiled = is_kernel(class_of(game)) and all(is_kernel(type(bot)) for bot in match.bots)
    effort = sum(bot.effort(length) for bot in match.bots) / len(match.bots)
    return length * game.effort * effort * (4e-8 if compiled else 5e-6) * (1 + match.watched)
