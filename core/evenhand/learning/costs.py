"""What training costs, in seconds of a nominal machine. Real seconds would not be repeatable."""

from collections.abc import Sequence

from evenhand.learning.classroom import Desk
from evenhand.learning.knowledge import rows_of
from evenhand.learning.senses import Senses
from evenhand.learning.shapes import Shape
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import can_compile
from evenhand.protocol.records import layout

USUAL_SECONDS = 60
# Fitted to the built-in games, in nanoseconds.
_ROW, _STEP_ROW, _STATE_ROW, _CARD = 18, 20, 250, 12
_TRIAL, _RULES, _BYTE, _WORD = 250, 40, 0.04, 1.5
_PLAIN_TRIAL, _PLAIN_WORD = 35_000, 200
_UNCOMPILED = 300  # times slower, with Numba switched off


class Costs:
    def __init__(self, table: Game, senses: Senses, shape: Shape | None) -> None:
        if shape:
            self._trial = _PLAIN_TRIAL * table.effort + _PLAIN_WORD * shape.words
        else:
            copying = _BYTE * layout(type(table).state).size  # type: ignore[arg-type]
            self._trial = _TRIAL + _RULES * table.effort + copying + _WORD * len(senses.source)
        self._action = self._trial + _CARD * sum(s.size for s in senses.each if s.is_pile)
        self._step = _STEP_ROW * rows_of(senses) + _STATE_ROW * senses.rows * senses.players

    def of_batch(self, desks: Sequence[Desk]) -> float:
        rows = sum(desk.mind.work for desk in desks)
        play = sum(self._trial * d.pupil.tried + self._action * d.pupil.actions for d in desks)
        return (_ROW * rows + play + self._step) * (1 if can_compile() else _UNCOMPILED) / 1e9
