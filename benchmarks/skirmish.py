"""A game whose truth is known: each side rolls a die of 100 faces, and the higher total wins."""

from typing import Any

from evenhand import OVER, Game, Record, array, kernel, param

FACES, LOW_FACES = 100, 30
EDGE = 3  # in pips, each of which is worth about a point of win rate


class State(Record):
    totals = array("int64", 2)
    rolled: bool


@kernel
class Skirmish(Game[State]):
    state = State
    streams = ("dice",)

    burnt: int = param(0, 0, 9, "rolls thrown away first: other luck, and the same odds")
    mirrored: bool = param(False, help="the low faces count backwards: the same odds")
    armed: bool = param(False, help="Player 1 gains an edge, and another on open ground")
    open_ground: bool = param(False)

    def turn(self, state: State) -> int:
        return OVER if state.rolled else 0

    def legal(self, state: State, moves: Any) -> None:
        moves.append(0)

    def apply(self, state: State, action: int, chance: Any) -> None:
        for _ in range(self.burnt):
            chance.dice.below(FACES)
        for seat in range(2):
            roll = chance.dice.below(FACES)
            if self.mirrored and roll < LOW_FACES:
                roll = LOW_FACES - 1 - roll
            state.totals[seat] = roll
        if self.armed:
            state.totals[0] += 2 * EDGE if self.open_ground else EDGE
        state.rolled = True

    def score(self, state: State, seat: int) -> float:
        return float(state.totals[seat])
