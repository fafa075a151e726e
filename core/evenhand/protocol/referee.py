"""Running a bot's code so that nothing it does wrong stops the game."""

import sys
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

from evenhand.protocol.beacon import Running, Watched
from evenhand.protocol.clock import TimeUp, clock, timed
from evenhand.protocol.faults import EXCEPTION, ILLEGAL, TIME_LIMIT, Fault, is_strict, note
from evenhand.protocol.keeping import Kept

Made = TypeVar("Made")
# Frames in these folders are never where a bot went wrong.
_OURS = {Path(__file__).parent, Path(__file__).parents[1] / "engine"}


@cache
def _folder(file: str) -> Path:
    return Path(file).parent


def _code_of(function: Any) -> CodeType | None:
    made: Any = function
    return getattr(made.__init__ if isinstance(function, type) else function, "__code__", None)


class Referee:
    """Watches one bot."""

    def __init__(
        self, bot: str, limit: float | None, home: AbstractContextManager[None] | None = None
    ) -> None:
        self.bot, self.limit, self.game = bot, limit, 0
        self._home = home or nullcontext()
        self._signs: dict[str, bytes] = {}
        self.faults = 0
        self._hung: dict[str, Fault] = {}
        self._function: Any = None
        self._caught: list[FrameType] = []

    def begin(self, game: int) -> "Referee":
        self.game, self._hung = game, {}
        return self

    def attempt(self, function: Callable[..., Any], arguments: Any, otherwise: Any = None) -> Any:
        """What a function returns, or `otherwise`. One that overran sits out the game."""
        if self._hung and (fault := self._hung.get(getattr(function, "__name__", ""))):
            self._note(fault)
            return otherwise
        outer, profiled = clock.call, sys.getprofile()
        caught: list[FrameType] = []
        self._caught = caught
        if beacon := Watched.beacon:
            beacon.show(self._sign(function), self.game)
        try:
            with self._home:
                return timed(self.limit, function, arguments, None if profiled else self._catch)
        except KeyboardInterrupt:
            beacon = None  # it ends the process, so the bot stays on show
            raise
        except BaseException as error:
            clock.call = outer
            self.blame(function, error)
            return otherwise
        finally:
            self._function, self._caught = function, caught
            if beacon:
                beacon.show()

    def shown(
        self, state: object, function: Callable[..., Any], arguments: Any, otherwise: Any = None
    ) -> Any:
        """An attempt that is shown the state. Changing that is a fault, and is undone."""
        kept = Kept(state)
        answer = self.attempt(function, arguments, otherwise)
        if not kept.restore():
            return answer
        if answer is not otherwise or otherwise is None:  # or it has lost its move already
            self.foul("it changed the state; try moves on copy.deepcopy(state)")
        return otherwise

    def made(self, make: Callable[[], Made], cls: type) -> Made:
        """A bot for a new game, whose `__init__` is its own code too."""
        if beacon := Watched.beacon:
            beacon.show(self._sign(cls), self.game)
        with self._home:
            made = make()
        if beacon:
            beacon.show()
        return made

    def _sign(self, function: Callable[..., Any]) -> bytes:
        name = getattr(function, "__name__", "choose")
        if name not in self._signs:
            running = Running(self.bot, name, *self._start_of(function), self.limit)
            self._signs[name] = running.encoded()
        return self._signs[name]

    def _catch(self, frame: FrameType, event: str, argument: Any) -> None:
        # A finished frame still knows its last line, which is where a bad move was returned.
        if frame.f_code.co_filename != timed.__code__.co_filename:
            self._caught.append(frame)
        elif frame.f_code is not timed.__code__:  # the timer's signal came first
            return
        sys.setprofile(None)

    def blame(self, function: Any, error: BaseException) -> None:
        """Note an error at the last line that it passed in the bot's file, or in one beside it."""
        if isinstance(error, Exception) and is_strict():
            raise error
        file, line = self._start_of(function)
        passed = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        passed = [place for place in passed if _folder(place[0]) not in _OURS]
        folder = _folder(file if _code_of(function) or not passed else passed[0][0])
        file, line = next((p for p in passed[::-1] if _folder(p[0]) == folder), (file, line))
        if isinstance(error, TimeUp):
            kind, cause = TIME_LIMIT, f"it was still running after {self.limit:g} s"
        else:
            kind, cause = EXCEPTION, traceback.format_exception_only(error)[-1].strip()
        fault = Fault(
            self.bot,
            kind,
            getattr(function, "__name__", "choose"),
            file,
            line or 0,
            cause,
            self.game,
        )
        if kind == TIME_LIMIT:
            self._hung[fault.function] = fault
        self._note(fault)

    def foul(self, cause: str, function: Any = None) -> None:
        """Note an illegal move by the last attempt, or by a function that was called directly."""
        file, line = self._start_of(function or self._function)
        if self._caught and not function and self._caught[0].f_code.co_filename == file:
            line = self._caught[0].f_lineno
        name = getattr(function or self._function, "__name__", "choose")
        self._note(Fault(self.bot, ILLEGAL, name, file, line, cause, self.game))

    def _start_of(self, function: Any) -> tuple[str, int]:
        code = _code_of(function)
        return (code.co_filename, code.co_firstlineno) if code else (self.bot, 0)

    def _note(self, fault: Fault) -> None:
        self.faults += 1
        note(fault)
