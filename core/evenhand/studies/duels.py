"""One bot against a table of another."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.bot import Bot
from evenhand.engine.game import Game
from evenhand.engine.match import Match, Played
from evenhand.engine.records import Array
from evenhand.measuring import UNFINISHED, Figures
from evenhand.stats.estimates import Estimate, Tally


class Duel(Figures):
    """Its `share` of the points, and its `gain` over what the other bot would get in its place."""

    covariance = False

    def __init__(self, bot: Bot, other: Bot) -> None:
        super().__init__()
        self._bot, self._other = bot, other

    def matches(self, game: Game) -> Sequence[Match]:
        return Match.for_gain(self._bot, self._other, game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return np.column_stack([played[0].first_bot, Played.gain(played), played[0].unfinished])

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        share = tally.estimate(0).clipped(0, 1)
        gain, fair = tally.estimate(1), 1 / game.players
        if game.players > 1:
            gain = Estimate(share.mean - fair, share.low - fair, share.high - fair, share.count)
        return {"share": share, "gain": gain, UNFINISHED: tally.estimate(2)}
