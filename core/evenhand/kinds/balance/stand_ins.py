"""Measuring with several evolved bots in the place of one, so that no one's quirks decide."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.engine.measuring import Meter
from evenhand.progress import Report, silent
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective

TURN = 50  # deals that a stand-in plays before the next takes over


class StandIns(Meter):
    """In `tallies` they take turns, by the deal's number. Anything else is the first one's."""

    def __init__(
        self, game: Game, objectives: Mapping[str, Objective], bot: Bot, others: Sequence[Bot]
    ) -> None:
        self._bot, self._other = str(bot), others[0]
        super().__init__(game, objectives)
        self._each = [self, *(StandIns(game, objectives, bot, [other]) for other in others[1:])]

    def as_played(self, match: Match) -> Match:
        return replace(match, bots=[self._other if str(b) == self._bot else b for b in match.bots])

    def tallies(
        self, table: Game, seed: int, first: int, count: int, progress: Report = silent
    ) -> dict[str, Tally]:
        starts = [first, *range(first - first % TURN + TURN, first + count, TURN)]
        pieces = []
        for start, end in zip(starts, [*starts[1:], first + count], strict=True):
            meter = self._each[start // TURN % len(self._each)]
            pieces.append(Meter.tallies(meter, table, seed, start, end - start))
            progress((end - first) / count)
        return {label: Tally.total(piece[label] for piece in pieces) for label in self.objectives}
