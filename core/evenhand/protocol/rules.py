"""The part of a game that decides play. In a compiled game, these methods are compiled."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic

from typing_extensions import TypeVar

from evenhand.protocol.design import Design
from evenhand.protocol.outcomes import (
    Stakes,
    count_sides,
    final_points,
    leading_sides,
    side_of,
    sole_seat,
    upward,
)
from evenhand.protocol.params import Plugin
from evenhand.protocol.records import Array, Record, array
from evenhand.protocol.streams import Stream

OVER = -1
State = TypeVar("State", default=Any)


class Rules(Plugin, Record, Generic[State]):
    _setting = "rules option"

    state: ClassVar[Callable[[], Any]]
    """Makes a blank state: any copyable object, or a `Record` class for a compiled game."""
    streams: ClassVar[tuple[str, ...]] = ()
    """The names of its sources of chance, used as `chance.NAME`."""
    design_type: ClassVar[type[Design] | None] = None
    running_score: ClassVar[bool] = False
    """Whether `score` shows who is ahead during play."""
    slim_loop: ClassVar[bool] = True
    """Whether plain matches get a slightly quicker loop of their own, at a second compile."""

    players: int = 2
    max_actions: int = 10_000
    """A game that is not over after this many actions is stopped, and counted as unfinished."""
    actions: Sequence[str] = ()
    """Names for the kinds of action that `kind_of` tells apart."""
    metrics: Sequence[str] = ()
    """Names for the numbers that `measure` gives."""
    parts: Sequence[str] = ()
    """Names for the things that `set_part` can give and withhold."""
    copies: Sequence[int] = ()
    """How many of each part every seat holds, if all hold them all. Worth is then per copy."""
    design: Any = None

    # A game may have members of any name, so those that the core adds carry its own.
    _evenhand_stakes: Stakes = array(Stakes)
    _evenhand_names_winner: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._evenhand_names_winner = cls.winner is not Rules.winner

    def prepare(self) -> None:
        """Check the options against `self.design`, and work out fields from both. Not compiled."""

    def load(self, values: Array) -> None:
        """Fill fields from the design's searchable values.

        If a game has this, `prepare` must not depend on those values: a search then calls only
        `load` for each candidate, which is far quicker.
        """

    def setup(self, state: State, chance: Any) -> None:
        """Turn a blank state into the start of a game."""

    def turn(self, state: State) -> int:
        """The seat that acts next, or `OVER`."""
        raise NotImplementedError

    def legal(self, state: State, moves: Any) -> None:
        """Append to `moves` each action open to that seat, or a sample where they are too many."""
        raise NotImplementedError

    def apply(self, state: State, action: int, chance: Any) -> None:
        """Change the state by one legal action."""
        raise NotImplementedError

    def score(self, state: State, seat: int) -> float:
        raise NotImplementedError

    def winner(self, state: State) -> int:
        """A seat, whose team wins with it. By default the top score decides, and may be shared."""
        return sole_seat(self, leading_sides(self, state))

    def neutral(self, state: State, moves: Any, rng: Stream) -> int:
        """The move that is made for a bot that has lost its own. By default, any."""
        return rng.choice(moves)

    def allows(self, state: State, action: int, moves: Any) -> bool:
        """Whether an action is legal. Override it where `legal` lists only a sample."""
        return action in moves

    def observe(self, state: State, seat: int) -> Any:
        """What one seat can see, as JSON data; None means the whole state. Not compiled."""
        return None

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        """Draw afresh all that `seat` cannot see. The result must not depend on what was hidden."""

    def evaluate(self, state: State, seat: int) -> float:
        """How good an unfinished game looks for a seat. By default, its side's lead."""
        own, rival = -1e300, -1e300 if count_sides(self) > 1 else 0.0
        for other in range(self.players):
            if side_of(self, other) == side_of(self, seat):
                own = max(own, self._evenhand_standing(state, other))
            else:
                rival = max(rival, self._evenhand_standing(state, other))
        return own - rival

    def reward(self, state: State, seat: int) -> float:
        """What a search bot plays for, from 0 to 1. By default the seat's points."""
        return final_points(self, state, seat)

    def measure(self, state: State, out: Array) -> None:
        """At the end of a game, set `out[i]` for each of `metrics`."""

    def kind_of(self, state: State, action: int) -> int:
        """Which of `actions` this is, or -1. By default the action is its own kind."""
        return action

    def part_of(self, state: State, action: int) -> int:
        """Which of `parts` the action uses, or -1."""
        return -1

    def set_part(self, state: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        """Just after set-up, make sure that a seat has a part, or that it has not."""

    def _evenhand_take_design(self) -> None:
        """Called before `prepare`."""

    def _evenhand_standing(self, state: State, seat: int) -> float:
        """Higher is better."""
        return upward(self._evenhand_stakes, self.score(state, seat))

    def _evenhand_cut_off(self, state: State) -> int:
        return 0

    def _evenhand_secret(self, state: State, action: int, seat: int) -> bool:
        return False

    def _evenhand_features(self, state: State, seat: int, out: Array) -> None:
        pass


def overrides(game: type, method: str) -> bool:
    """Whether a game has its own form of one of the protocol's methods."""
    return not str(getattr(getattr(game, method), "__module__", "")).startswith(f"{__package__}.")


def hides(game: object) -> bool:
    """Whether some of its state is hidden from a seat."""
    return overrides(type(game), "observe") or overrides(type(game), "redeal")
