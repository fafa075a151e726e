"""Players that have learned the user's design, and adapt to each leading one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.balance.players import FEWEST_BOTS, TrainedPlayers
from evenhand.kinds.learn.bot import Learned, knowing
from evenhand.learning.costs import USUAL_SECONDS
from evenhand.learning.knowledge import Knowledge
from evenhand.learning.training import Trainer
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array

ADAPTING = 0.06  # of the bot's own training, for each bot that adapts


def adapted(bot: Learned, table: Game, seed: int, share: float = ADAPTING) -> Trainer:
    trainer = Trainer(table, seed, share * bot.training, bot.knowledge())
    trainer.run()
    return trainer


def _weights(trainer: Trainer) -> Array:
    return np.frombuffer(trainer.knowledge().weights(), np.uint8)


class LearnedPlayers(TrainedPlayers):
    adapts = True

    def __init__(self, brief: Brief, bot: Learned, repeat: int) -> None:
        super().__init__(brief, bot, repeat)
        self._learned = bot
        self._from_bytes = lru_cache(8 * FEWEST_BOTS)(self._knowing)

    def _knowing(self, weights: bytes) -> Learned:
        own = self._learned.knowledge()
        return knowing(Knowledge.from_weights(own.senses, own.shape, weights), self._learned)

    def seconds(self, cases: int) -> float:
        return cases * self._for_a_verdict * ADAPTING * self._learned.training * USUAL_SECONDS

    def train(self, table: Game, seed: int) -> tuple[Array, int]:
        trainer = adapted(self._learned, table, seed)
        return _weights(trainer), trainer.counts.games

    def readied(self, case: Candidate) -> Candidate:
        trainer = adapted(self._learned, self._brief.table(case), case.seed, FEWEST_BOTS * ADAPTING)
        return replace(case, bots=[_weights(trainer)])

    def member(self, values: Array) -> Bot:
        return self._from_bytes(values.tobytes())

    def lent(self, probes: Sequence[Candidate]) -> list[Candidate]:
        """Each would carry a copy of the weights, so they keep to the bot that has not adapted."""
        return [replace(probe, bots=[]) for probe in probes]
