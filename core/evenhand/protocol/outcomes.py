"""How a game ends for each seat: the one definition of who won, and of points.

Seats play for sides: each for its own, unless the game has `Teams`. The sides in first place share
one point, and every seat gets its side's share. If all sides are level, or the game is stopped,
all share it. A side with no rival wins, and gets the point, with a score over 0.

A set of sides is a number with a bit for each.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol, TypeVar

import numpy as np

from evenhand.errors import InputError
from evenhand.protocol.kernels import kernel
from evenhand.protocol.records import Array, Record, array
from evenhand.protocol.streams import MAX_SEATS

NOBODY = -1
UNFINISHED = -2
NO_SIDE = 0
State = TypeVar("State", contravariant=True)
Scores = TypeVar("Scores", float, Array)


class Seated(Protocol):
    @property
    def players(self) -> int: ...


class Teams:
    """Seats that win together: `teams = Teams([0, 2], [1, 3])`. One team is a co-operative game.

    `fair` is the share of the wins that each team is meant to get, if they are not equal. For a
    co-operative game it is the win rate to aim for.
    """

    def __init__(self, *sides: Iterable[int], fair: float | Sequence[float] | None = None) -> None:
        if not all(isinstance(side, Iterable) for side in sides):
            raise TypeError(
                "Teams takes a list of seats for each team, as in Teams([0, 2], [1, 3])"
            )
        self.sides = tuple(tuple(side) for side in sides)
        self.fair = (fair,) if isinstance(fair, int | float) else fair and tuple(fair)
        by_seat = {seat: number for number, side in enumerate(self.sides) for seat in side}
        self._side_by_seat = [by_seat.get(seat, NOBODY) for seat in range(len(by_seat))]

    @staticmethod
    def of(game: Seated) -> "Teams":
        """A game's teams. If it has none, each seat is a team of one."""
        return declared_teams(game) or _every_seat_alone(game.players)

    def fair_share(self, seat: int) -> float:
        """The share of the wins that a seat's team should get; with no rival, half by default."""
        return self.fair[self._side_by_seat[seat]] if self.fair else 1 / max(len(self.sides), 2)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Teams) and (self.sides, self.fair) == (other.sides, other.fair)

    def __hash__(self) -> int:
        return hash((self.sides, self.fair))

    def __repr__(self) -> str:
        sides = ", ".join(str(list(side)) for side in self.sides)
        return f"Teams({sides}, fair={list(self.fair)})" if self.fair else f"Teams({sides})"


@dataclass(frozen=True)
class ForScore:
    """A game that is played for its score: `scoring = ForScore(0, 18)`.

    A seat's points run from 0 at the `worst` score to 1 at the `best`, which may be the lower.
    """

    worst: float
    best: float


def declared_teams(game: object) -> Teams | None:
    # A game may use the name for something of its own, so only the type counts.
    teams = getattr(game, "teams", None)
    return teams if isinstance(teams, Teams) else None


def declared_scoring(game: object) -> ForScore | None:
    scoring = getattr(game, "scoring", None)
    return scoring if isinstance(scoring, ForScore) else None


@cache
def _every_seat_alone(players: int) -> Teams:
    return Teams(*([seat] for seat in range(players)))


def team_seats(game: Seated) -> list[list[int]] | None:
    """For a summary; None if the game has no teams."""
    teams = declared_teams(game)
    return [list(side) for side in teams.sides] if teams else None


def side_by_seat(game: Seated) -> list[int]:
    return Teams.of(game)._side_by_seat


def has_rivals(game: Seated) -> bool:
    return len(Teams.of(game).sides) > 1


def even_share(game: Seated) -> float | None:
    """The points that a bot must average among its like, over all seats, where the rules fix it."""
    sides = Teams.of(game).sides
    if len(sides) == 1 or len(set(map(len, sides))) > 1 or declared_scoring(game):
        return None
    return 1 / len(sides)


class Stakes(Record):
    """A game's `Teams` and `ForScore`, as compiled code reads them. Blank, it has neither."""

    teamed: bool
    sides: int
    side = array("int64", MAX_SEATS)
    for_score: bool
    worst: float
    best: float


def stakes_of(game: Seated) -> Stakes:
    stakes = Stakes()
    if teams := declared_teams(game):
        _check_teams(teams, game.players)
        stakes.teamed, stakes.sides = True, len(teams.sides)
        stakes.side[: game.players] = side_by_seat(game)
    if scoring := declared_scoring(game):
        if not (math.isfinite(scoring.best - scoring.worst) and scoring.best != scoring.worst):
            raise InputError(f"{scoring} has no range", "Give the worst score, and then the best.")
        stakes.for_score, stakes.worst, stakes.best = True, scoring.worst, scoring.best
    return stakes


def _check_teams(teams: Teams, players: int) -> None:
    seats = [seat for side in teams.sides for seat in side]
    if len(seats) != players or set(seats) != set(range(players)) or not all(teams.sides):
        fix = (
            f"Put each of the seats 0 to {players - 1} in one team; a team may be one seat. If the"
            " number of players varies, set self.teams in prepare()."
        )
        raise InputError(f"{teams} does not fit {players} players", fix)
    if not teams.fair:
        return
    adds_up = len(teams.sides) == 1 or math.isclose(sum(teams.fair), 1, abs_tol=0.011)
    if len(teams.fair) != len(teams.sides) or not adds_up or not all(0 < s < 1 for s in teams.fair):
        fix = "Give each team a share between 0 and 1. Those of rival teams add up to 1."
        raise InputError(f"the fair shares of {teams} do not fit", fix)


class Scored(Protocol[State]):
    """What the functions below need of a game."""

    players: int
    _evenhand_stakes: Stakes

    @property
    def _evenhand_names_winner(self) -> bool: ...

    def score(self, state: State, seat: int) -> float: ...

    def winner(self, state: State) -> int: ...

    def _evenhand_standing(self, state: State, seat: int) -> float: ...

    def _evenhand_cut_off(self, state: State) -> int: ...


@kernel
def side_of(game: Scored[State], seat: int) -> int:
    """The number of a seat's team. Partners have the same; with no teams, it is the seat."""
    stakes = game._evenhand_stakes
    return int(stakes.side[seat]) if stakes.teamed else int(seat)


@kernel
def count_sides(game: Scored[State]) -> int:
    stakes = game._evenhand_stakes
    return stakes.sides if stakes.teamed else game.players


@kernel
def upward(stakes: Stakes, score: float) -> float:
    """A score, turned so that higher is better."""
    return -float(score) if stakes.best < stakes.worst else float(score)


@kernel
def leading_sides(game: Scored[State], state: State) -> int:
    """Those in first place, unless that is all of them. A side stands where its best seat does."""
    sides = count_sides(game)
    best, leaders = 0.0, NO_SIDE
    for seat in range(game.players):
        if sides == 1:
            if game.score(state, seat) > 0:
                return 1
            continue
        standing = game._evenhand_standing(state, seat)
        if seat == 0 or standing > best:
            best, leaders = standing, 1 << side_of(game, seat)
        elif standing == best:
            leaders |= 1 << side_of(game, seat)
    return NO_SIDE if leaders == (1 << sides) - 1 else leaders


@kernel
def sole_seat(game: Scored[State], sides: int) -> int:
    """The first seat of the only side in a set, or `NOBODY`."""
    for seat in range(game.players):
        if sides == 1 << side_of(game, seat):
            return seat
    return NOBODY


@kernel
def ending(game: Scored[State], state: State) -> tuple[int, int]:
    """Of a game that is over: its `winner`, and the sides that share the win."""
    if not game._evenhand_names_winner:
        leaders = leading_sides(game, state)
        return sole_seat(game, leaders), leaders
    named = game.winner(state)
    for seat in range(game.players):
        if seat == named:
            return seat, 1 << side_of(game, seat)
    return UNFINISHED if named == UNFINISHED else NOBODY, NO_SIDE


@kernel
def points_for_place(winners: int, side: int, sides: int) -> float:
    if winners == NO_SIDE:
        return 1 / sides if sides > 1 else 0.0
    sharing = 0
    for other in range(sides):
        sharing += winners >> other & 1
    return 1 / sharing if winners >> side & 1 else 0.0


@kernel
def points_for_score(score: Scores, worst: Scores, best: Scores) -> Scores:
    return np.minimum(np.maximum((score - worst) / (best - worst), 0.0), 1.0)


@kernel
def final_points(game: Scored[State], state: State, seat: int) -> float:
    stakes = game._evenhand_stakes
    if not stakes.for_score:
        return points_for_place(ending(game, state)[1], side_of(game, seat), count_sides(game))
    points = 0.0
    for other in range(game.players):
        if side_of(game, other) == side_of(game, seat):
            score = float(game.score(state, other))
            points = max(points, points_for_score(score, stakes.worst, stakes.best))
    return points
