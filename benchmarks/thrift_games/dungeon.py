"""A hero fights through five rooms. It is too hard, and too short."""

from typing import Any

from evenhand import OVER, Array, Game, Moves, Record, kernel, param

ROOMS = 5


class State(Record):
    health: int
    monster: int
    room: int
    turns: int


@kernel
class Dungeon(Game[State]):
    state, players = State, 1
    streams, metrics = ("dice",), ("turns", "health_left")

    health: int = param(100, 60, 200)
    attack: int = param(24, 10, 40)
    monster_health: int = param(60, 30, 120)
    monster_attack: int = param(16, 6, 30)
    rest: int = param(10, 0, 40)

    def setup(self, state: State, chance: Any) -> None:
        state.health, state.monster = self.health, self.monster_health

    def turn(self, state: State) -> int:
        return OVER if state.health <= 0 or state.room == ROOMS else 0

    def legal(self, state: State, moves: Moves) -> None:
        moves.append(0)

    def apply(self, state: State, action: int, chance: Any) -> None:
        state.turns += 1
        state.monster -= chance.dice.below(2 * self.attack + 1)
        if state.monster > 0:
            state.health -= chance.dice.below(2 * self.monster_attack + 1)
        else:
            state.room, state.monster = state.room + 1, self.monster_health
            state.health += self.rest

    def score(self, state: State, seat: int) -> float:
        return max(state.health, 0)

    def measure(self, state: State, out: Array) -> None:
        out[0], out[1] = state.turns, max(state.health, 0)
