"""What a trigger bot or a PyCatan agent needs to learn from its games."""

from collections.abc import Hashable, MutableMapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Result:
    won: bool
    winner: int | None
    """A seat, or None if the game was stopped at its last round."""
    points: tuple[int, ...]
    """By seat, with victory point cards."""


class Remembering:
    """A second base class, as in `class MyBot(TriggerBot, Remembering)`."""

    remembered: MutableMapping[Hashable, Any]
    """It lasts from game to game in `simulate`, and is there from `__init__` on."""

    def on_game_end(self, result: Result) -> None:
        """Once, when the game is over or stopped."""
