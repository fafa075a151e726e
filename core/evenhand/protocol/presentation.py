"""The part of a game that puts it in words and pictures. None of it is compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic

from evenhand.protocol.pictures import SEAT_COLOURS, Picture
from evenhand.protocol.rules import State, hides


@dataclass(frozen=True)
class Guide:
    """What a play page tells someone who has never played."""

    goal: str
    rules: Sequence[str] = ()
    """A few short lines."""
    keywords: Mapping[str, str] = field(default_factory=dict)
    """The game's own words, with what they mean."""


class Presentation(Generic[State]):
    actions: Sequence[str]
    colours: ClassVar[tuple[str, ...]] = SEAT_COLOURS
    """Each seat's colour, as "#rrggbb". Logs and charts use them, to match the picture."""

    def say(self, state: State, action: int) -> str:
        """An action in words, as its mover knows it, before it is applied."""
        return self.actions[action] if 0 <= action < len(self.actions) else str(action)

    def announce(self, state: State, action: int, seat: int) -> str:
        """What another seat hears of an action, before it is applied.

        By default it hears all of `say`, unless the game hides something: then nothing.
        """
        return "" if hides(self) else self.say(state, action)

    def show(self, state: State) -> str:
        """The whole state as text for people."""
        return ""

    def draw(self, state: State, seat: int, picked: tuple[int, ...] = ()) -> Picture | None:
        """What a seat can see, or everything for `NOBODY`.

        Only the seat to move gets shapes to click. `picked` is the `pick` that it clicked last.
        """
        return None

    def when(self, state: State) -> dict[str, int | str]:
        """Where the game stands, broadest first, as in round, turn and phase."""
        return {}

    def when_taken(self, state: State, action: int) -> dict[str, int | str]:
        """Where an action belongs, if taking it is what opens a phase."""
        return self.when(state)

    def choices(self) -> dict[str, Sequence[Any]]:
        """Values of rules options that players may pick, such as a file's levels."""
        return {}

    def facts(self, state: State) -> dict[str, Any]:
        """JSON data that a trace keeps at each step, for users' own analyses."""
        return {}
