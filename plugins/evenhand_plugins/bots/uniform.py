"""The bot `random`."""

from collections.abc import Sequence
from typing import Any

from evenhand import Bot, hookimpl, kernel


@kernel
class Random(Bot):
    """Takes any legal action, uniformly."""

    _evenhand_uniform = True

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        return moves[self.rng.below(len(moves))]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Random]
