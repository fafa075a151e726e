"""Measuring with other bots in the place of the objectives' own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.engine.measuring import Meter
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective


class StandIn(Meter):
    def __init__(
        self, game: Game, objectives: Mapping[str, Objective], bot: Bot, other: Bot
    ) -> None:
        self._bot, self._other = str(bot), other
        super().__init__(game, objectives)

    def as_played(self, match: Match) -> Match:
        return replace(match, bots=[self._other if str(b) == self._bot else b for b in match.bots])


class StandIns(StandIn):
    """Several, so that no one's quirks decide. It plays with the first, and has all as `turns`."""

    def __init__(
        self, game: Game, objectives: Mapping[str, Objective], bot: Bot, others: Sequence[Bot]
    ) -> None:
        super().__init__(game, objectives, bot, others[0])
        self._each = [self, *(StandIn(game, objectives, bot, other) for other in others[1:])]

    @property
    def turns(self) -> Sequence[Meter]:
        return self._each
