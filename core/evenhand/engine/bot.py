"""The bot protocol."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, ClassVar

from evenhand.engine.game import Game
from evenhand.engine.records import Record, layout, record_class
from evenhand.engine.streams import Stream
from evenhand.params import Plugin, configured, given, param, settings


class Bot(Plugin, Record):
    """A player. Write `choose`; declare parameters with `param`.

    Each seat of each game gets a fresh bot, so attributes serve as memory for that game.
    It must not change the state, or use what its seat cannot see unless it sets `peeks`.
    """

    game: ClassVar[str | None] = None
    """The one game that it plays, or None for all."""
    peeks: ClassVar[bool] = False
    needs_moves: ClassVar[bool] = True
    """If False, `moves` may be left empty to save time; the bot then reads the state itself."""
    quick: ClassVar[dict[str, Any]] = {}
    """Parameters that make it fast enough for `verify` to run it uncompiled."""

    seat: int
    rng: Stream
    deviation: float = param(0.0, 0, 1, "the chance of a random move", tunable=False)
    gain: float
    """What it thinks its last choice gained, if it says. Playtests give the mean by action."""

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        """One of `moves`, or another action that the game allows."""
        raise NotImplementedError

    def start(self, game: Any, state: Any) -> None:
        """Called after set-up."""

    def hear(self, game: Any, state: Any, seat: int, action: int) -> None:
        """Called after any seat's action was applied."""

    def end(self, game: Any, state: Any) -> None:
        """Called when the game is over or stopped."""

    def effort(self, length: float) -> float:
        """Roughly how many actions it tries per decision, in a game this long; sizes the jobs."""
        return 1.0

    @classmethod
    def memory(cls, game: type[Game]) -> dict[str, Any]:
        """Extra fields whose type depends on the game, such as a spare state."""
        return {}


class Seat(Record):
    """The fields that every packed bot starts with, which is all that the driver touches."""

    seat: int
    rng: Stream
    deviation: float
    gain: float


assert layout(Seat).offsets == layout(Bot).offsets


def listens(bot: type) -> bool:
    return any(getattr(bot, name) is not getattr(Bot, name) for name in ("start", "hear", "end"))


def peeking_warnings(bots: Iterable[Bot]) -> list[str]:
    names = dict.fromkeys(str(bot) for bot in bots if bot.peeks)
    return [f"{name} sees hidden information." for name in names]


@cache
def _fitted(bot: type[Bot], game: type[Game]) -> type[Bot]:
    extra = bot.memory(game)
    return record_class(bot.__name__, extra, bot) if extra else bot


def fresh(bot: Bot, game: type[Game]) -> Bot:
    """A bot made as this one was, with empty memory, and fitted to a game."""
    classes: tuple[type, type] = type(bot), game
    changed = {k: vars(bot)[k] for k, v in settings(bot).items() if vars(bot).get(k, v) != v}
    new = configured(_fitted(*classes), given(bot) | changed, vars(bot)["_arguments"])
    for name in vars(bot).keys() - vars(new).keys():  # what its owner attached afterwards
        setattr(new, name, getattr(bot, name))
    return new
