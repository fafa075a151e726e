"""What every bot must do: play legally and repeatably, and use only what its seat can see."""

import copy
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand.engine.secrecy import redealt
from evenhand.protocol.bot import Bot, fresh, hears
from evenhand.protocol.game import Game
from evenhand.protocol.homes import home_of
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.match import Match
from evenhand.protocol.params import param
from evenhand.protocol.records import class_of
from evenhand.protocol.rules import overrides
from evenhand.protocol.search_bot import SearchBot
from evenhand.testing.game_checks import (
    Trial,
    differing,
    require,
    same_when_compiled,
    snapshot,
)

GAMES_PER_BOT = 0.25
FOREIGN_ACTIONS = 24  # of each game, for a search at rules that run elsewhere


class _Twins(Bot):
    """Plays as a bot does, beside a twin that is only ever shown redealt states.

    The twin's memory is its own, so a look at hidden cards shows even if it is used much later.
    """

    bot: Bot = param(None)
    time_limit: float | None = param(0)  # its twins may be compiled bots, run uncompiled

    def start(self, game: Game, state: Any) -> None:
        cls: Any = class_of(game)
        self._calls, self._pair = 0, [fresh(self.bot, cls), fresh(self.bot, cls)]
        for twin in self._pair:
            twin.seat, twin.rng.state = self.seat, self.rng.state
        self._both("start", game, state)

    def _both(self, method: str, game: Game, state: Any, *more: Any) -> list[Any]:
        self._calls += 1
        before, luck = snapshot(state), random.getstate()
        drawn = np.random.get_state()
        results = [self._call(0, method, game, state, *more)]
        require(
            snapshot(state) == before,
            f"{self.bot} changed the state in {method}(). Work on a copy.",
        )
        if overrides(class_of(game), "redeal") and not self.bot.peeks:
            random.setstate(luck)  # a bot may seed the global stream, and draw from it
            np.random.set_state(drawn)
            other = redealt(game, state, self.seat, self.rng.state, self._calls)
            results.append(self._call(1, method, game, other, *more))
        return results

    def _call(self, twin: int, method: str, game: Game, state: object, *more: object) -> object:
        with home_of(type(self.bot)):
            return getattr(self._pair[twin], method)(game, state, *copy.deepcopy(more))

    def choose(self, game: Game, state: Any, moves: Sequence[int]) -> int:
        choices = self._both("choose", game, state, moves)
        require(
            choices[0] == choices[-1],
            f"{self.bot} peeks: in seat {self.seat} it chose {choices[0]}, but {choices[-1]} after "
            "a redeal of what it cannot see. Use only what observe() shows, or set peeks = True.",
        )
        return choices[0]

    def hear(self, game: Game, state: Any, seat: int, action: int) -> None:
        if hears(type(self.bot)):
            self._both("hear", game, state, seat, action)


def fair_play(trial: Trial, bot: Bot) -> None:
    table, match = trial.table, Match([bot])
    if table._evenhand_foreign and isinstance(bot, SearchBot):
        table = copy.copy(table)
        table.max_actions = min(table.max_actions, FOREIGN_ACTIONS)
    # Games by a slow bot are few; a quick one gets enough to catch a rare look.
    games = trial.games if bot.effort(30) < 5 else max(2, int(trial.games * GAMES_PER_BOT))
    rows = [trial.played(table, match, 0, games).rows for _ in range(2)]
    require(
        differing(*rows) is None,
        f"{bot} played the same games differently the second time. Draw only from self.rng, "
        "and keep nothing between games.",
    )
    trial.played(table, Match([_Twins(bot=bot)]), 0, games)
    if is_kernel(type(trial.game)) and is_kernel(type(bot)):
        same_when_compiled(trial, match, games)
