"""Playing a line-up many times, and summing up what happened."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand.engine.measuring import Meter
from evenhand.errors import InputError
from evenhand.progress import Report, silent
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array

_PER_SEAT = ("win_rate", "score", "points")


class _Everything(Objective):
    covariance = False

    def __init__(self, match: Match) -> None:
        super().__init__()
        self._match = match

    def matches(self, game: Game) -> Sequence[Match]:
        return [self._match]

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        (games,) = played
        seats = [games.win_shares, games.scores, games.points]
        columns = {"a score": games.scores} | dict(zip(game.metrics, games.metrics.T, strict=True))
        for name, values in columns.items():
            if len(wrong := values[~np.isfinite(values)]):
                cause = f"{game.name} gave {wrong[0]} for {name}, which has no mean"
                raise InputError(cause, "Have it give a finite number.")
        ends = [games.actions, games.draws, games.unfinished]
        return np.column_stack([*seats, *map(games.by_bot, seats), games.metrics, *ends])


def simulation_summary(
    table: Game, match: Match, seed: int, games: int, progress: Report = silent, first: int = 0
) -> dict[str, Any]:
    """What `evenhand simulate --json` prints."""
    meter = Meter(table, {"": _Everything(match)})
    tally, players = meter.tallies(table, seed, first, games, progress)[""], table.players

    def result(column: int) -> dict[str, Any]:
        figures = enumerate(_PER_SEAT)
        return {name: tally.estimate(column + n * players).json() for n, name in figures}

    width = len(_PER_SEAT) * players
    actions, draws, unfinished = map(int, tally.sums[-3:])
    return {
        "games": games,
        "actions": actions,
        "draws": draws,
        "unfinished": unfinished,
        "seconds": meter.seconds,
        "seats": [result(seat) for seat in range(players)],
        "bots": [
            {"name": str(bot), **result(width + n)} for n, bot in enumerate(match.lineup(players))
        ],
        "metrics": {
            name: tally.estimate(2 * width + n).json() for n, name in enumerate(table.metrics)
        },
    }
