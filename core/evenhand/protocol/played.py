"""What comes back from play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import (
    NO_SIDE,
    UNFINISHED,
    Teams,
    declared_scoring,
    even_share,
    has_rivals,
    points_for_place,
    points_for_score,
    side_by_seat,
)
from evenhand.protocol.records import Array
from evenhand.protocol.rows import (
    ACTIONS,
    SCORES,
    WINNER,
    WINNING_SIDES,
    first_metric,
    own_standings,
)


@cache
def _points_by_winners(sides: tuple[int, ...]) -> Array:
    """A row for each set of winning sides, and a column for each seat, given its side."""
    count = max(sides) + 1
    return np.array([[points_for_place(w, s, count) for s in sides] for w in range(1 << count)])


@dataclass(frozen=True)
class Played:
    """The results of some games. Every array has one row per game."""

    game: Game = field(repr=False)
    rows: Array = field(repr=False)
    shifts: Array = field(repr=False)
    """The seat of the first bot."""
    tables: Sequence[Game] = field(default=(), repr=False)
    """In a search, the rows come from each of these in turn."""

    @staticmethod
    def gain(played: Sequence["Played"]) -> Array:
        """From the games of `Match.for_gain`: the bot's points, less the other's in its place."""
        game = played[0].game
        usual = played[1].first_bot if len(played) > 1 else even_share(game) or 1 / game.players
        return played[0].first_bot - usual

    @staticmethod
    def worth(played: Sequence["Played"]) -> Array:
        """From the games of `Match.for_parts`, a column per part: the points lost without it."""
        points = np.column_stack([games.first_bot for games in played])
        copies = [table.copies or [1] for table in played[0].tables]
        return (points[:, ::2] - points[:, 1::2]) / np.repeat(copies, len(points) // len(copies), 0)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def scores(self) -> Array:
        """A column per seat."""
        return self.rows[:, SCORES : SCORES + self.game.players]

    @property
    def _decided(self) -> Array:
        return np.not_equal(self.rows[:, WINNING_SIDES], NO_SIDE)

    @property
    def _points_for_places(self) -> Array:
        by_winners = _points_by_winners(tuple(side_by_seat(self.game)))
        return by_winners.take(self.rows[:, WINNING_SIDES].astype(np.intp), axis=0)

    @property
    def wins(self) -> Array:
        """A column per seat: True for an outright win, its own or its team's."""
        alone = np.left_shift(1, side_by_seat(self.game))
        return np.equal(self.rows[:, WINNING_SIDES, None], alone)

    @property
    def win_shares(self) -> Array:
        """A column per seat: 1 for a win, a half for a first place that two share, 0 for a draw."""
        return np.where(self._decided[:, None], self._points_for_places, 0.0)

    @property
    def unfinished(self) -> Array:
        return np.equal(self.rows[:, WINNER], UNFINISHED)

    @property
    def draws(self) -> Array:
        """Finished with all sides level. A loss by a side with no rival is not a draw."""
        return ~self._decided & ~self.unfinished & has_rivals(self.game)

    @property
    def points(self) -> Array:
        """A column per seat: its share of the win or of a draw, or its score on a scale to 1."""
        if not declared_scoring(self.game):
            return self._points_for_places
        stakes = [table._evenhand_stakes for table in self.tables or [self.game]]
        worst, best = np.repeat([(s.worst, s.best) for s in stakes], len(self) // len(stakes), 0).T
        return self._best_of_side(points_for_score(self.scores, worst[:, None], best[:, None]))

    def _best_of_side(self, by_seat: Array) -> Array:
        sides = Teams.of(self.game).sides
        if len(sides) == self.game.players:
            return by_seat
        best = np.column_stack([by_seat[:, side].max(axis=1) for side in sides])
        return best[:, side_by_seat(self.game)]

    @property
    def standings(self) -> Array:
        """A column per seat, in which higher is better. Ratings go by this order.

        The winners come first, and then each side by its best seat. Between two sides, nobody is
        ahead in a game that nobody won.
        """
        players, sides = self.game.players, Teams.of(self.game).sides
        own = self._best_of_side(own_standings(self.rows, players))
        if declared_scoring(self.game):
            return own
        return np.where(self.win_shares > 0, np.inf, 0.0 if len(sides) == 2 else own)

    @property
    def actions(self) -> Array:
        """The length of each game."""
        return self.rows[:, ACTIONS]

    @property
    def metrics(self) -> Array:
        """A column for each of the game's metrics."""
        start = first_metric(self.game.players)
        return self.rows[:, start : start + len(self.game.metrics)]

    @property
    def first_bot(self) -> Array:
        """The first bot's points in each game."""
        return self.points[np.arange(len(self)), self.shifts]

    def by_bot(self, by_seat: Array) -> Array:
        """Reorder columns per seat, such as `wins`, into columns per bot of the line-up."""
        players = self.game.players
        seats = (np.arange(players)[:, None] + np.arange(players)) % players
        starts = np.arange(0, len(self) * players, players)[:, None]
        return by_seat.take(seats.take(self.shifts, axis=0) + starts)


def side_standings(played: Played) -> Array:
    """`standings`, with a column per side."""
    return played.standings[:, [side[0] for side in Teams.of(played.game).sides]]
