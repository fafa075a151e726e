"""The row of numbers that a driver fills in for each game."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.protocol.game import Game
from evenhand.protocol.kernels import kernel
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import NO_SIDE, NOBODY, UNFINISHED, Scored, State, ending, upward
from evenhand.protocol.records import Array

UNNAMED_KINDS = 64  # action use is counted for this many actions of a game that names none

# After these columns come each seat's score, each seat's standing and the metrics. A watched match
# ends with, for each kind of action, the gains that bots put on it, and how often it was taken
# and open.
WINNER, WINNING_SIDES, ACTIONS, CHOICES, LEAD_CHANGES, HALFWAY_LEADER, CUT_OFF, SCORES = range(8)
# CUT_OFF has the parts of an endless chain of effects: each one's number plus 1, in 11 bits.
CUT_PARTS, PART_BITS = 4, 11


def kinds_of_action(game: Game) -> int:
    return len(game.actions) or UNNAMED_KINDS


@kernel
def first_metric(players: int) -> int:
    return SCORES + 2 * players


def own_standings(rows: Array, players: int) -> Array:
    """A column per seat: its score or place, turned so that higher is better."""
    return rows[:, SCORES + players : first_metric(players)]


def row_width(game: Game, match: Match | None = None) -> int:
    watched = 3 * kinds_of_action(game) if match and match.watched else 0
    return first_metric(game.players) + len(game.metrics) + watched


@kernel
def write_ending(game: Scored[State], state: State, over: bool, actions: int, row: Array) -> None:
    winner, sides = ending(game, state) if over else (UNFINISHED, NO_SIDE)
    row[WINNER], row[WINNING_SIDES], row[ACTIONS] = winner, sides, actions
    row[CUT_OFF] = game._evenhand_cut_off(state)
    for seat in range(game.players):
        row[SCORES + seat] = game.score(state, seat)
        row[SCORES + game.players + seat] = game._evenhand_standing(state, seat)


@dataclass(frozen=True)
class Rows:
    """Where a driver puts its games: those at the first table, then at the second, and so on."""

    array: Array
    _tables: Sequence[Game]

    def put(
        self,
        index: int,
        scores: Sequence[float],
        *,
        actions: int = 0,
        metrics: Sequence[float] = (),
        winner: int | None = None,
        places: Sequence[float] | None = None,
    ) -> None:
        """One game. `winner` and `places` are for a game that has `winner` or `place` methods."""
        table = self._tables[index * len(self._tables) // len(self.array)]
        if len(scores) != table.players or len(metrics) != len(table.metrics):
            raise ValueError(f"give {table.players} scores and {len(table.metrics)} metrics")
        row, start = self.array[index], first_metric(table.players)
        write_ending(_Reported(table, scores, winner, places), None, True, actions, row)
        row[start : start + len(metrics)] = metrics


class _Reported:
    """A game that was played elsewhere, in the shape that `write_ending` reads."""

    def __init__(
        self,
        table: Game,
        scores: Sequence[float],
        winner: int | None,
        places: Sequence[float] | None,
    ) -> None:
        self.players, self._evenhand_stakes = table.players, table._evenhand_stakes
        self._evenhand_names_winner = winner is not None
        self._scores, self._winner, self._places = scores, winner, places

    def score(self, state: None, seat: int) -> float:
        return self._scores[seat]

    def winner(self, state: None) -> int:
        return NOBODY if self._winner is None else self._winner

    def _evenhand_cut_off(self, state: None) -> int:
        return 0

    def _evenhand_standing(self, state: None, seat: int) -> float:
        if self._places is not None:
            return -self._places[seat]
        return upward(self._evenhand_stakes, self._scores[seat])
