"""The base of bots that try moves ahead, on copies of the state and with chance of their own."""

from collections.abc import Sequence
from typing import Any, ClassVar

from evenhand.protocol.bot import Bot
from evenhand.protocol.copying import copied
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.moves import Moves
from evenhand.protocol.records import array
from evenhand.protocol.streams import Stream, chance_class

# These three are the Python forms. `lowering` has the compiled ones, which allocate nothing.


def copy_into(states: Any, index: int, state: Any) -> None:
    states[index] = copied(state, {})


def listing(game: Game, state: Any, buffer: Moves) -> Sequence[int]:
    moves: list[int] = []
    game.legal(state, moves)
    return moves


def reseed(chance: Any, rng: Stream) -> None:
    for stream in vars(chance).values() or [Stream()]:
        stream.state = rng.key()


class SearchBot(Bot):
    """It has a stack of `levels` trial states, `self.trials`. It works at any game, in any tier."""

    levels: ClassVar[int] = 1

    trials: Any
    chance: Any
    buffer: Moves

    @classmethod
    def memory(cls, game: type[Game]) -> dict[str, Any]:
        trials = array(game.state if is_kernel(game) else object, cls.levels, zeroed=False)
        return {"trials": trials, "chance": chance_class(game.streams)}

    def imagine(self, game: Any, state: Any) -> None:
        """Make trial 0 one of the states that this seat might be in."""
        copy_into(self.trials, 0, state)
        game.redeal(self.trials[0], self.seat, self.rng)
        reseed(self.chance, self.rng)

    def options(self, game: Any, level: int) -> Sequence[int]:
        """The legal actions in a trial. They are valid until the next call."""
        return listing(game, self.trials[level], self.buffer)

    def advance(self, game: Any, level: int, action: int) -> None:
        """Apply an action to a trial."""
        game.apply(self.trials[level], int(action), self.chance)

    def branch(self, game: Any, level: int, action: int) -> None:
        """Make the next trial a copy of this one, with an action applied."""
        copy_into(self.trials, level + 1, self.trials[level])
        self.advance(game, level + 1, action)
