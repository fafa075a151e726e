"""One bot against a table of another."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.measuring import UNFINISHED, Figures
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match, Played
from evenhand.protocol.records import Array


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
