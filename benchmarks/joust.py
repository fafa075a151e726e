"""A game whose truth is known: two riders each roll a die, and a near thing is a draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand import OVER, Bot, Game, Record, array, kernel, param

FACES, GUARDS, GUARD_PIPS = 1000, 10, 25


class State(Record):
    totals = array("int64", 2)
    guard: int
    rider: int


@kernel
class Joust(Game[State]):
    state = State
    streams = ("dice",)

    bonus: int = param(0, 0, 100, "pips that Player 1 adds")
    burnt: int = param(0, 0, 9, "rolls thrown away first: other luck, and the same odds")
    turned: int = param(0, 0, 500, "places by which the faces are turned: the same odds")

    def turn(self, state: State) -> int:
        return OVER if state.rider == 2 else state.rider

    def legal(self, state: State, moves: Any) -> None:
        for guard in range(GUARDS):
            moves.append(guard)

    def apply(self, state: State, action: int, chance: Any) -> None:
        """A guard helps neither rider to win: it only widens what counts as a draw."""
        for _ in range(self.burnt):
            chance.dice.below(FACES)
        state.totals[state.rider] = (chance.dice.below(FACES) + self.turned) % FACES
        state.guard += action
        state.rider += 1

    def score(self, state: State, seat: int) -> float:
        lead = state.totals[0] + self.bonus - state.totals[1]
        if abs(lead) <= GUARD_PIPS * state.guard:
            return 0.0
        return float(lead if seat == 0 else -lead)


@kernel
class Rider(Bot):
    guard: int = param(0, 0, GUARDS - 1)

    def choose(self, game: Joust, state: State, moves: Sequence[int]) -> int:
        return self.guard


def truth(bonus: int, guard: int = 0) -> dict[str, float]:
    """Between two riders with this guard, over every pair of rolls."""
    gaps = np.arange(1 - FACES, FACES)
    odds, leads, near = (FACES - abs(gaps)) / FACES**2, gaps + bonus, 2 * guard * GUARD_PIPS
    first, second = float(odds[leads > near].sum()), float(odds[leads < -near].sum())
    return {"seat_balance": abs(first - second), "draw_rate": 1 - first - second}
