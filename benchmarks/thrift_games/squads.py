"""Squads of three fight, each drawn at random from twelve units. Three units are off."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import evenhand as eh
from evenhand import OVER, Array, Match, Moves, Played, column

UNITS, SQUAD = 12, 3


class Units(eh.CardSheet):
    sample_file = "squads.csv"
    health, attack, armour = column.number(60, 160), column.number(12, 36), column.number(0, 8)
    accuracy, critical = column.number(50, 95), column.number(0, 40)


class State(eh.Record):
    units, health = eh.array("int32", UNITS), eh.array("int32", UNITS)
    fallen = eh.array("int32", 2)
    mover: int


@eh.kernel
class Squads(eh.CardGame[State]):
    state, design_type = State, Units
    streams, actions = ("dice",), ("attack",)
    metrics = tuple(f"side of {unit}" for unit in range(UNITS))

    def setup(self, s: State, chance: Any) -> None:
        for unit in range(UNITS):
            s.units[unit], s.health[unit] = unit, self.cards.health[unit]
        chance.dice.shuffle(s.units)
        s.mover = chance.dice.below(2)

    def turn(self, s: State) -> int:
        return OVER if max(s.fallen) == SQUAD else s.mover

    def legal(self, s: State, moves: Moves) -> None:
        moves.append(-1)

    def apply(self, s: State, action: int, chance: Any) -> None:
        me, rival, cards = s.mover, 1 - s.mover, self.cards
        own, target = s.units[SQUAD * me + s.fallen[me]], s.units[SQUAD * rival + s.fallen[rival]]
        if chance.dice.below(100) < cards.accuracy[own]:
            times = 3 if chance.dice.below(100) < cards.critical[own] else 1
            s.health[target] -= times * cards.attack[own] - cards.armour[target]
            s.fallen[rival] += s.health[target] <= 0
        s.mover = rival

    def score(self, s: State, seat: int) -> float:
        return SQUAD - s.fallen[seat]

    def measure(self, s: State, out: Array) -> None:
        out[:UNITS] = 0
        for place in range(2 * SQUAD):
            out[s.units[place]] = 1 if place < SQUAD else -1


class UnitGap(eh.Objective):
    """The gap between the win rates of squads with the best unit and with the worst."""

    bounds = (0, 1)
    bot: eh.Bot = eh.param("random")

    def matches(self, game: Squads) -> Sequence[Match]:
        return [Match([self.bot])]

    def per_game(self, game: Squads, played: Sequence[Played]) -> Array:
        return played[0].metrics * (played[0].points[:, :1] - 0.5) * UNITS / (2 * SQUAD)

    def combine(self, means: Array, games: int) -> Array:
        return np.ptp(means, axis=1)

    def estimate(self, tally: eh.Tally) -> eh.Estimate:
        return tally.widest_gap()
