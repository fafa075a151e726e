"""One bot against a table of another."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.measuring import CUT_SHORT, Survey
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import even_share
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array


class Duel(Survey):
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
        gain = tally.estimate(1)
        if fair := even_share(game):
            gain = Estimate(share.mean - fair, share.low - fair, share.high - fair, share.count)
        return {"share": share, "gain": gain, CUT_SHORT: tally.estimate(2)}
