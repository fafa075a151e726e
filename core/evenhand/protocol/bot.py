"""The bot protocol."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evenhand.protocol.game import Game
from evenhand.protocol.homes import home_of
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.params import Plugin, configured, declared, given, param, settings
from evenhand.protocol.records import Record, class_of, layout, record_class
from evenhand.protocol.referee import Referee
from evenhand.protocol.streams import Stream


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
    hosts: ClassVar[bool] = False
    """True if it only runs users' code, through `attempt`. Its own `choose` is then not timed."""
    quick: ClassVar[dict[str, Any]] = {}
    """Parameters that make it fast enough for `verify` to run it uncompiled."""

    seat: int
    rng: Stream
    deviation: float = param(0.0, 0, 1, "the chance of a random move", tunable=False)
    gain: float
    """What it thinks its last choice gained, if it says. Playtests give the mean by action."""
    time_limit: float | None = param(
        10.0, 0, 86_400, "CPU seconds for each call of a Python bot; 0 for none", tunable=False
    )

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        """One of `moves`, or another action that the game allows."""
        raise NotImplementedError

    def start(self, game: Any, state: Any) -> None:
        """Called after set-up."""

    def hear(self, game: Any, state: Any, seat: int, action: int) -> None:
        """Called after each action that this seat may know: any but another seat's secret one."""

    def end(self, game: Any, state: Any) -> None:
        """Called when the game is over or stopped."""

    def effort(self, length: float) -> float:
        """Roughly how many actions it tries per decision, in a game this long; sizes the jobs."""
        return 1.0

    def prepare(self, game: Any) -> None:
        """Called once, when it is loaded. Raise `InputError` if it cannot play."""

    def sources(self) -> list[Path]:
        """Files that it reads, beside those that its parameters name; they key the cache."""
        return []

    @classmethod
    def runs(cls, source: str) -> bool:
        """Whether a Python file with this text is for this bot to run, as its parameter `file`."""
        return False

    def attempt(self, function: Callable[..., Any], *arguments: Any, otherwise: Any = None) -> Any:
        """Call a user's code. If it raises or runs out of time, that is a fault of this bot's."""
        referee = vars(self).get("_referee") or referee_of(self)  # this runs for every trigger
        return referee.attempt(function, arguments, otherwise)

    def foul(self, cause: str) -> None:
        """Count an illegal move, at the line from which the last `attempt` returned."""
        referee_of(self).foul(cause)

    @classmethod
    def memory(cls, game: type[Game]) -> dict[str, Any]:
        """Extra fields whose type depends on the game, such as a spare state."""
        return {}

    def _evenhand_get_ready(self) -> None:
        """For slow work that planning must not wait for, and that is no part of play."""

    def _evenhand_handed_on(self) -> dict[str, object]:
        """Attributes for the bot that is made from this one for a game."""
        return {}


class Seat(Record):
    """The fields that every packed bot starts with, which is all that the driver touches."""

    seat: int
    rng: Stream
    deviation: float
    gain: float


assert layout(Seat).offsets == layout(Bot).offsets


def referee_of(bot: Bot) -> Referee:
    if (referee := getattr(bot, "_referee", None)) is None:
        referee = vars(bot)["_referee"] = new_referee(bot)
    return referee


def new_referee(bot: Bot) -> Referee:
    """Compiled code cannot be stopped, so it is not timed."""
    limit = None if is_kernel(class_of(bot)) else bot.time_limit or 0.0
    return Referee(str(bot), limit, home_of(class_of(bot)))


def trusted(bot: Bot) -> bool:
    """Whether it plays with no referee. No entrant from a folder does, whatever it says it is."""
    ours = is_kernel(class_of(bot)) or bot.hosts or in_engine(class_of(bot))
    return ours and "_evenhand_entrant" not in vars(bot)


def in_engine(bot: type) -> bool:
    """Whether it only stands for a bot of an outside engine's."""
    return hasattr(bot, "_evenhand_in_engine")


def listens(bot: type) -> bool:
    return any(getattr(bot, name) is not getattr(Bot, name) for name in ("start", "hear", "end"))


def hears(bot: type[Bot]) -> bool:
    return bot.hear is not Bot.hear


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
    arguments, handed_on = vars(bot)["_arguments"], bot._evenhand_handed_on()
    new = configured(_fitted(*classes), given(bot) | changed, arguments, handed_on)
    for name in (
        vars(bot).keys() - vars(new).keys() - {"_referee"}
    ):  # what its owner attached afterwards
        setattr(new, name, getattr(bot, name))
    for name, value in vars(bot).get("_evenhand_prepared", {}).items():
        setattr(new, name, copy.copy(value))
    return new


def prepared(bot: Bot, game: Game) -> None:
    """The numbers and arrays that its `prepare` sets are those with which it starts every game."""
    if (cls := type(bot)).prepare is Bot.prepare:
        return
    fields, own = layout(class_of(bot)).fields, vars(bot).keys() - declared(cls).keys()
    names = [name for name in fields if name in own and not fields[name].nested]
    before = {name: copy.copy(vars(bot)[name]) for name in names}
    bot.prepare(game)
    if found := {k: vars(bot)[k] for k in names if not np.array_equal(vars(bot)[k], before[k])}:
        vars(bot)["_evenhand_prepared"] = found


def altered(bot: Bot, changes: dict[str, Any]) -> Bot:
    """With other parameters, and all that was attached to it when it was loaded."""
    new = configured(type(bot), given(bot) | changes)
    for name in vars(bot).keys() - vars(new).keys() - {"_referee", "_alias", "_packed"}:
        setattr(new, name, getattr(bot, name))
    return new
