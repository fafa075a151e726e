"""The driver protocol: whatever plays whole games."""

import time
from collections.abc import Sequence

from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.rows import Rows


class Driver:
    """Plays one match, at any tables of one game. A game names its own as `driver = MyDriver`.

    It is made when the match is first played, and closed when that is no longer needed.
    """

    def __init__(self, table: Game, match: Match) -> None:
        self.match = match

    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Rows
    ) -> None:
        """Play games `first` to `first + count - 1` at each table, with that table's seed.

        A game's result must depend on nothing but its table, match, seed and number.
        """
        raise NotImplementedError

    @classmethod
    def plays(cls, match: Match) -> bool:
        """By default, matches with no conditions. The game's own rules play the rest."""
        return match == Match(match.bots, match.rotate)

    def close(self) -> None:
        """Let go of what it started."""

    def clock(self) -> float:
        """Seconds, on the clock by which the cost of its games is measured."""
        return time.perf_counter()

    @classmethod
    def seconds_per_action(cls, table: Game, match: Match) -> float:
        """For a simple game and bot. It sizes jobs, and must be the same on every machine."""
        return 5e-6
