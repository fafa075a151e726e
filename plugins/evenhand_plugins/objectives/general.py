"""Objectives for any game. A `bot` that is not named is the game's default bot."""

import math
from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from evenhand import (
    Array,
    Bot,
    Estimate,
    Game,
    InputError,
    Match,
    Noun,
    Objective,
    Played,
    Tally,
    Teams,
    WordedObjective,
    Wording,
    hookimpl,
    param,
    unknown,
)


class Mirror(WordedObjective):
    """The base of objectives for which every seat plays the same bot."""

    bounds: ClassVar[tuple[float, float]] = (0, math.inf)
    bot: Bot = param(None)

    def matches(self, game: Game) -> Sequence[Match]:
        return [Match([self.bot])]


def _check_seat(seat: int, game: Game) -> None:
    if seat >= game.players:
        raise InputError(f"there is no seat {seat}", f"Use 0 to {game.players - 1}.")


class SeatBalance(Mirror):
    """The gap in win rate between the best seat and the worst. Lower is more even."""

    bounds = (0, 1)

    def matches(self, game: Game) -> Sequence[Match]:
        if game.players > 1 and len(Teams.of(game).sides) == 1:
            cause = f"the players of {game.name} win together, so no seat can be ahead"
            raise InputError(cause, "Use the objective target_win_rate.")
        return super().matches(game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        """A column per side: its share of the win, less any lead that it is meant to have."""
        (games,), teams = played, Teams.of(game)
        seats = [side[0] for side in teams.sides]
        fair = np.array([teams.fair_share(seat) for seat in seats])
        wins = games.win_shares[:, seats]
        return wins - np.outer(wins.sum(axis=1), fair - fair.min())

    def combine(self, means: Array, games: int) -> Array:
        return np.ptp(means, axis=1)

    def estimate(self, tally: Tally) -> Estimate:
        return tally.widest_gap().clipped(0, 1)

    def wording(self, game: Game) -> Wording:
        clause = "the best seat's win rate is {} points above the worst's"
        return Wording(
            "The gap between the seats, in points", clause, 100, better="Seats get fairer"
        )


class SeatShare(Mirror):
    """One seat's share of the games that somebody wins."""

    bounds = (0, 1)
    seat: int = param(0, 0, 7)

    def matches(self, game: Game) -> Sequence[Match]:
        _check_seat(self.seat, game)
        return super().matches(game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        wins = played[0].win_shares
        return np.column_stack([wins[:, self.seat], wins.any(axis=1)])

    def combine(self, means: Array, games: int) -> Array:
        return means[:, 0] / np.maximum(means[:, 1], 1e-12)

    def wording(self, game: Game) -> Wording:
        who = f"Player {self.seat + 1}"
        clause = f"{who} wins {{}} of decided games"
        return Wording(f"{who}'s share of the wins", clause, 100, "%", "Seats get fairer")


class SkillReward(WordedObjective):
    """The win rate that a smart bot gains among dummy bots, with a draw as a shared win."""

    goal = "max"
    bounds = (-1, 1)
    smart: Bot = param("mcts:playouts=16")
    dummy: Bot = param("random")

    def matches(self, game: Game) -> Sequence[Match]:
        return Match.for_gain(self.smart, self.dummy, game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return Played.gain(played)

    def wording(self, game: Game) -> Wording:
        clause = "skill adds {} points to a win rate"
        return Wording("What skill adds, in points", clause, 100, better="Skill pays more")


class Aimed(Mirror):
    """The base of objectives that are a mean's distance from a target."""

    aim: float
    """The target, once `matches` has seen the game."""

    def combine(self, means: Array, games: int) -> Array:
        return np.abs(means[:, 0] - self.aim)

    def estimate(self, tally: Tally) -> Estimate:
        mean = tally.estimate(0)
        under, over = mean.low - self.aim, mean.high - self.aim
        return Estimate(
            abs(mean.mean - self.aim), max(under, -over, 0), max(over, -under), mean.count
        )


class TargetWinRate(Aimed):
    """How far one seat's win rate is from a target."""

    target: float | None = param(None, 0, 1, "by default the one that a lone team names, or 0.5")
    seat: int = param(0, 0, 7)

    def matches(self, game: Game) -> Sequence[Match]:
        _check_seat(self.seat, game)
        teams = Teams.of(game)
        usual = teams.fair_share(self.seat) if len(teams.sides) == 1 else 0.5
        self.aim = usual if self.target is None else self.target
        return super().matches(game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        alone = len(Teams.of(game).sides) == 1  # its points are its wins, or stand for its score
        return (played[0].points if alone else played[0].win_shares)[:, self.seat]

    def wording(self, game: Game) -> Wording:
        self.matches(game)
        who = (
            "The win rate"
            if len(Teams.of(game).sides) == 1
            else f"Player {self.seat + 1}'s win rate"
        )
        clause = f"{who.replace('The', 'the')} is {{}} points from {self.aim:.0%}"
        return Wording(f"{who}: points from {self.aim:.0%}", clause, 100)


class TargetLength(Aimed):
    """How far the mean length of a game is from a target, in actions or in one of its metrics."""

    target: float = param(30.0, 0)
    metric: str = param("", help="such as rounds or turns; by default, actions")

    def matches(self, game: Game) -> Sequence[Match]:
        if self.metric and self.metric not in game.metrics:
            raise unknown("metric", self.metric, game.metrics)
        self.aim = self.target
        return super().matches(game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        if self.metric:
            return played[0].metrics[:, list(game.metrics).index(self.metric)]
        return played[0].actions

    def wording(self, game: Game) -> Wording:
        unit = self.metric.replace("_", " ") or "actions"
        clause = f"a game's length is {{}} {unit} from {self.target:g}"
        return Wording(f"Length: {unit} from {self.target:g}", clause)


class Metric(Mirror):
    """The mean of one of the game's metrics. Give it a target."""

    _evenhand_gives_way = True
    bounds = (-math.inf, math.inf)
    of: str = param("", help="the metric's name")

    def matches(self, game: Game) -> Sequence[Match]:
        if self.of not in game.metrics:
            raise unknown("metric", self.of, game.metrics)
        return super().matches(game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return played[0].metrics[:, list(game.metrics).index(self.of)]

    def wording(self, game: Game) -> Wording:
        name = self.of.replace("_", " ")
        return Wording(f"{name[:1].upper()}{name[1:]} per game", f"the mean of {name} is {{}}")


class DrawRate(Mirror):
    """The share of games that end with no winner."""

    bounds = (0, 1)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return played[0].draws

    def wording(self, game: Game) -> Wording:
        return Wording("Drawn games", "{} of games are drawn", 100, "%", "Fewer draws")


class PartStrength(Mirror):
    """The mean of what the parts are worth in win rate; per copy, where a game has copies."""

    goal: ClassVar[Literal["min", "max"]] = "max"
    bounds = (-1.0, 1.0)

    def matches(self, game: Game) -> Sequence[Match]:
        return Match.for_parts([self.bot], game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return Played.worth(played).mean(axis=1)

    def wording(self, game: Game) -> Wording:
        noun = Noun.of(game)
        clause = f"the average {noun.one} adds {{}} points to a win rate"
        return Wording(f"The average {noun.one}'s worth, in points", clause, 100)


class PartSpread(PartStrength):
    """The standard deviation of what the parts are worth in win rate, less the noise."""

    goal = "min"
    bounds = (0, 1)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        edge = Played.worth(played)
        edge -= edge.mean(axis=1, keepdims=True)
        return np.column_stack([edge, np.mean(edge**2, axis=1)])

    def _variance(self, means: Array, games: int) -> Array:
        seen = np.mean(means[:, :-1] ** 2, axis=1)
        return seen - (means[:, -1] - seen) / max(games - 1, 1)

    def combine(self, means: Array, games: int) -> Array:
        return np.sqrt(np.maximum(self._variance(means, games), 0))

    def estimate(self, tally: Tally) -> Estimate:
        """Found for the variance, since the root has no slope to go by at 0."""
        found = tally.estimate_of(lambda means: self._variance(means, tally.count))
        mean, low, high = (
            math.sqrt(max(value, 0)) for value in (found.mean, found.low, found.high)
        )
        return Estimate(mean, low, high, tally.count)

    def wording(self, game: Game) -> Wording:
        many = Noun.of(game).many
        clause = f"the {many} differ in worth by about {{}} points of win rate"
        title = f"How far the {many} differ, in points"
        return Wording(title, clause, 100, better=f"The {many} get more even")


@hookimpl
def evenhand_objectives() -> list[type[Objective]]:
    return [
        SeatBalance,
        SeatShare,
        SkillReward,
        TargetWinRate,
        TargetLength,
        Metric,
        DrawRate,
        PartStrength,
        PartSpread,
    ]
