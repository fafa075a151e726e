"""What both studies share: which levels, who plays them, and playing one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

import numpy as np

from evenhand import (
    Array,
    Bot,
    Estimate,
    InputError,
    Match,
    Played,
    StudyKind,
    Summary,
    load_game,
    param,
)
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.levels import MAX_MOVES, Level
from evenhand_plugins.match3.rules.game import Match3

Results = Mapping[str, Mapping[str, Any]]
Found = TypeVar("Found", bound=Summary)
USUAL_DEVIATION = 0.2
NEVER = 2 * MAX_MOVES + 1
"""In place of the number of moves that a run took to win."""
MOST_GAMES = 1_000_000
_BLOCK = 10_000
_SECONDS_A_MOVE = 6e-6


def at_key(error: InputError, *keys: str) -> InputError:
    """So that the message names the line of the study file."""
    error.keys = keys
    return error


def moves_to_win(played: Played) -> Array:
    return np.where(played.wins[:, 0], played.actions, NEVER).astype(np.int16)


def win_rate(moves: Array) -> Estimate:
    """From `moves_to_win`."""
    return Estimate.share(int((moves < NEVER).sum()), len(moves))


def bare(level: Level) -> Pack:
    """A task's argument: all that play depends on, so that no other edit reruns it."""
    return Pack((replace(level, deviation=None, target=None),))


class LevelStudy(StudyKind[Found]):
    game = "match3"

    bots: list[str] | str = param("tactics", help="the one bot that plays")
    deviation: float | None = param(None, 0, 1, "of the players; by default each level's, or 0.2")
    games: int = param(1000, 2, MOST_GAMES, "runs of each level")

    def prepare(self) -> None:
        pack, name = self.table.design, self.table.level
        self.levels: tuple[Level, ...] = (pack.find(name),) if name else pack.levels
        self.spec, *others = [self.bots] if isinstance(self.bots, str) else self.bots or ["tactics"]
        try:
            if others:
                raise InputError(f"{len(others) + 1} bots were named for 1 seat", "Name one.")
            self._bot = self.bot(self.spec)
            if "deviation=" in self.spec.replace(" ", ""):
                raise InputError("the study sets the bot's deviation", "Give it as `deviation`.")
        except InputError as error:
            raise at_key(error, "bots") from None
        self._players: dict[float, Bot] = {}

    def deviation_of(self, level: Level) -> float:
        chosen = (self.deviation, level.deviation, USUAL_DEVIATION)
        return next(value for value in chosen if value is not None)

    def spec_at(self, deviation: float) -> str:
        return f"{self.spec}{',' if ':' in self.spec else ':'}deviation={deviation:.9g}"

    def player(self, deviation: float) -> Bot:
        if deviation not in self._players:
            self._players[deviation] = self.bot(self.spec_at(deviation))
        return self._players[deviation]

    def seed_for(self, purpose: str) -> int:
        """Short enough to survive a spreadsheet, and to type."""
        return self.seed(purpose) % 10**9

    def seconds(self, level: Level, games: int) -> float:
        return games * level.moves * _SECONDS_A_MOVE * self._bot.effort(level.moves) / 3

    def seat(self, level: Level, extra_moves: int = 0, map_cells: bool = False) -> Match3:
        extra = min(extra_moves + self.table.extra_moves, MAX_MOVES)
        rules = {"tactics": self.table.tactics, "extra_moves": extra, "map_cells": map_cells}
        return cast(Match3, load_game(type(self.table), Pack((level,)), **rules))

    def runs(
        self, table: Match3, bot: Bot, seed: int, games: int, first: int = 0
    ) -> Iterator[Played]:
        for start in range(first, games, _BLOCK):
            yield self.play(Match([bot]), min(_BLOCK, games - start), seed, start, [table])

    def race(
        self, pack: Pack, bot: Bot, seed: int, games: int, extra_moves: int
    ) -> dict[str, Array]:
        """How many moves each run took to win. The bot plays the same whatever the limit."""
        runs = self.runs(self.seat(pack.levels[0], extra_moves), bot, seed, games)
        return {"moves": np.concatenate([moves_to_win(played) for played in runs])}
