"""What is asked of a driver, and what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evenhand.errors import InputError
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import UNFINISHED, Game
from evenhand.protocol.records import Array

UNNAMED_KINDS = 64  # action use is counted for this many actions of a game that names none

# The columns of a game's row. The scores follow, then the metrics, then, for a watched match,
# for each kind of action, the gains that bots put on it, and how often it was taken and open.
WINNER, ACTIONS, CHOICES, LEAD_CHANGES, HALFWAY_LEADER, SCORES = range(6)


@dataclass(frozen=True)
class Match:
    """Who plays, and under which conditions. The conditions apply to the first bot.

    A list of bots that is shorter than the table repeats round it.
    """

    bots: Sequence[Bot]
    rotate: bool = True
    """In game `i`, bot `b` sits in seat `(b + i) % players`; otherwise always in seat `b`."""
    part: int = -1
    """A part that the first bot is given, or, without `held`, denied."""
    held: bool = True
    banned_action: int = -1
    """A kind of action that the first bot may take only when it has nothing else."""
    banned_part: int = -1
    watched: bool = False
    """Also count branching, action use and lead changes, which is slower."""

    @classmethod
    def against(cls, bot: Bot, others: Bot, game: Game) -> "Match":
        """One bot, with every other seat played by another."""
        return cls([bot, *[others] * (game.players - 1)])

    @classmethod
    def for_gain(cls, bot: Bot, others: Bot, game: Game) -> list["Match"]:
        """What `Played.gain` needs. A lone player is compared with the other on the same deals."""
        return [cls.against(bot, others, game), *[cls([others])] * (game.players == 1)]

    @classmethod
    def for_parts(cls, bots: Sequence[Bot], game: Game) -> list["Match"]:
        """For each part, a match with it and one without: what `Played.worth` needs."""
        if not game.parts:
            raise InputError(f"{game.name} declares no parts to compare", "Use another objective.")
        return [
            cls(bots) if held and game.copies else cls(bots, part=part, held=held)
            for part in range(len(game.parts))
            for held in (True, False)
        ]

    def lineup(self, players: int) -> list[Bot]:
        return [self.bots[seat % len(self.bots)] for seat in range(players)]


def kinds_of_action(game: Game) -> int:
    return len(game.actions) or UNNAMED_KINDS


def row_width(game: Game, match: Match) -> int:
    return SCORES + game.players + len(game.metrics) + 3 * kinds_of_action(game) * match.watched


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
        usual = played[1].first_bot if len(played) > 1 else 1 / played[0].game.players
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
    def wins(self) -> Array:
        """A column per seat: True for an outright win."""
        return np.equal(self.rows[:, WINNER, None], np.arange(self.game.players))

    @property
    def unfinished(self) -> Array:
        return np.equal(self.rows[:, WINNER], UNFINISHED)

    @property
    def draws(self) -> Array:
        """Finished with no winner. A lone player's loss is not a draw."""
        return np.equal(self.rows[:, WINNER], -1) & (self.game.players > 1)

    @property
    def points(self) -> Array:
        """A column per seat: 1 for a win, and an equal share each when nobody won."""
        shared = (self.rows[:, WINNER, None] < 0) * (self.game.players > 1) / self.game.players
        return np.add(self.wins, shared)

    @property
    def actions(self) -> Array:
        """The length of each game."""
        return self.rows[:, ACTIONS]

    @property
    def metrics(self) -> Array:
        """A column for each of the game's metrics."""
        start = SCORES + self.game.players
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
