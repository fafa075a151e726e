"""A co-operative game, compiled. Try `evenhand simulate examples/flood.py --bot mcts`."""

from typing import Any

from evenhand import OVER, Game, Record, Teams, kernel, param

BUILD, BAIL = range(2)
MASON, BOATMAN = range(2)
TURNS = 10


class State(Record):
    turns: int
    stones: int
    water: int


@kernel
class Flood(Game[State]):
    """Flood: finish the wall in ten turns, before the water is over your heads.

    The mason lays 2 stones or bails 1 bucket, and the boatman lays 1 or bails 4. After each turn
    the water rises by 0 to 3.
    """

    state = State
    streams = ("rain",)
    actions = ("build", "bail")
    teams = Teams([MASON, BOATMAN], fair=0.6)  # the team should win 60% of its games
    default_bot = "mcts:playouts=50"
    usual_length = TURNS

    wall: int = param(10, 4, 15, "stones to lay")
    depth: int = param(8, 3, 12, "the water that drowns them")

    def turn(self, state: State) -> int:
        ended = state.stones >= self.wall or state.water >= self.depth or state.turns == TURNS
        return OVER if ended else state.turns % 2

    def legal(self, state: State, moves: Any) -> None:
        moves.append(BUILD)
        moves.append(BAIL)

    def apply(self, state: State, action: int, chance: Any) -> None:
        mason = self.turn(state) == MASON
        if action == BUILD:
            state.stones += 2 if mason else 1
        else:
            state.water = max(state.water - (1 if mason else 4), 0)
        if state.stones < self.wall:
            state.water += chance.rain.below(4)
        state.turns += 1

    def score(self, state: State, seat: int) -> float:
        """A team with no rival wins with a score over 0."""
        return 1 if state.stones >= self.wall else 0

    def show(self, state: State) -> str:
        return f"Wall {state.stones} of {self.wall}, water {state.water} of {self.depth}"
