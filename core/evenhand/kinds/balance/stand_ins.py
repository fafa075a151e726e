"""Measuring with several evolved bots in the place of one, so that no one's quirks decide."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.engine.measuring import Meter
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective


class StandIns(Meter):
    """It plays with the first of them, and has all as its `turns`."""

    def __init__(
        self, game: Game, objectives: Mapping[str, Objective], bot: Bot, others: Sequence[Bot]
    ) -> None:
        self._bot, self._other = str(bot), others[0]
        super().__init__(game, objectives)
        self._each = [self, *(StandIns(game, objectives, bot, [other]) for other in others[1:])]

    def as_played(self, match: Match) -> Match:
        return replace(match, bots=[self._other if str(b) == self._bot else b for b in match.bots])

    @property
    def turns(self) -> Sequence[Meter]:
        return self._each
