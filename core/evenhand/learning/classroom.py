"""Pupils at a table, ready to play the games of a survey or of training."""

from typing import Any, cast

import numpy as np

from evenhand.engine.bridge import new_state
from evenhand.engine.native import native
from evenhand.engine.retracing import retrace
from evenhand.engine.routines import routine
from evenhand.engine.stepping import play_at_random
from evenhand.learning.journal import JOURNALS, Journal
from evenhand.learning.knowledge import mind_for
from evenhand.learning.mind import Network
from evenhand.learning.pupil import Pupil
from evenhand.learning.shapes import Shape
from evenhand.protocol.bot import fresh
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array, Packed, address, class_of, pack

_NO_SAMPLES = np.zeros(0, np.int64)


class Desk:
    """One pupil, with a mind and a journal of its own. Desks may work at once."""

    def __init__(self, table: Game, network: Network, shape: Shape | None) -> None:
        cls: Any = class_of(table)
        self.table, self.blank = table, new_state(table)
        self.mind, self.journal = mind_for(network, shape), JOURNALS.new()
        self.journal.mind = address(self.mind)
        self.journal.to_note = routine(JOURNALS, Journal.note)
        self.journal.to_learn = routine(JOURNALS, Journal.learn)
        self.pupil = cast(Pupil, fresh(Pupil(), cls))
        self.pupil.mind, self.pupil.journal = address(self.mind), address(self.journal)
        self._run = None
        if isinstance(table, Packed):
            self.pupil = pack(self.pupil)
            kinds = (class_of(self.pupil), cls, cls.state, int, int, int, "integers")
            self._run = native(Pupil.work, *kinds, tuned_by=cls, threads=True).run

    def begin(self, curiosity: float, slips: float, wild_games: float) -> None:
        """Set the terms of a batch, and clear its counts."""
        journal, pupil = self.journal, self.pupil
        journal.curiosity, pupil.slips, pupil.wild_games = curiosity, slips, wild_games
        journal.surprise = journal.decisions = self.mind.work = pupil.tried = pupil.actions = 0

    def play(self, key: int, first: int, count: int, samples: Array = _NO_SAMPLES) -> None:
        if not self._run:
            self.pupil.work(self.table, self.blank, key, first, count, samples)
            return
        try:
            records = map(address, (self.pupil, self.table, self.blank))
            self._run((*records, key, first, count, samples))
        except Exception as error:
            retrace(error, self.table, lambda table: play_at_random(table, 500, 20_000))
