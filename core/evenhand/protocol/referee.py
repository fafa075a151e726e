"""Running a bot's code so that nothing it does wrong stops the game."""

import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from evenhand.protocol.clock import TimeUp, clock, timed
from evenhand.protocol.faults import EXCEPTION, ILLEGAL, TIME_LIMIT, Fault, is_strict, note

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

    def __init__(self, bot: str, limit: float | None) -> None:
        self.bot, self.limit, self.game = bot, limit, 0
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
        try:
            return timed(self.limit, function, arguments, None if profiled else self._catch)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            clock.call = outer
            self.blame(function, error)
            return otherwise
        finally:
            self._function, self._caught = function, caught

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
        fault = Fault(self.bot, kind, function.__name__, file, line or 0, cause, self.game)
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
