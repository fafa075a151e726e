"""One bot against a table of another."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.bot import Bot
from evenhand.engine.game import Game
from evenhand.engine.match import Match, Played
from evenhand.engine.records import Array
from evenhand.measuring import Figures
from evenhand.stats.estimates import Estimate, Tally


class Duel(Figures):
    """Its `share` of the points, and its `gain` over what the other bot would get in its place."""

    covariance = False

    def __init__(self, bot: Bot, other: Bot) -> None:
        super().__init__()
        self._bot, self._other = bot, other

    def matches(self, game: Game) -> Sequence[Match]:
        alone = [Match([self._other])] if game.players == 1 else []
        return [Match.against(self._bot, self._other, game), *alone]

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        share = played[0].first_bot
        usual = played[1].first_bot if game.players == 1 else 1 / game.players
        return np.column_stack([share, share - usual])

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        share = tally.estimate(0).clipped(0, 1)
        if game.players == 1:
            return {"share": share, "gain": tally.estimate(1)}
        ends = (value - 1 / game.players for value in (share.mean, share.low, share.high))
        return {"share": share, "gain": Estimate(next(ends), next(ends), next(ends), share.count)}
