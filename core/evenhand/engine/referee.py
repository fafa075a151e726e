"""Running a bot's code so that nothing it does wrong stops the game."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from evenhand.engine.clock import TimeUp, clock, timed
from evenhand.engine.faults import EXCEPTION, ILLEGAL, TIME_LIMIT, Fault, is_strict, note
from evenhand.errors import InputError

_HERE = Path(__file__).parent


def _code_of(function: Any) -> CodeType | None:
    function = function.__init__ if isinstance(function, type) else function
    return getattr(function, "__code__", None)


class Referee:
    """Watches one bot through one game."""

    def __init__(self, bot: str, limit: float | None, game: int = 0) -> None:
        self.bot, self.limit, self.game = bot, limit, game
        self.faults = 0
        self._hung: dict[str, Fault] = {}
        self._function: Any = None
        self._frame: FrameType | None = None

    def attempt(self, function: Callable[..., Any], arguments: Any, otherwise: Any = None) -> Any:
        """What the function returns, or `otherwise`. One that ran out of time is not run again."""
        if self._hung and (fault := self._hung.get(getattr(function, "__name__", ""))):
            self._note(fault)
            return otherwise
        frames: list[FrameType] = []
        code, outer = _code_of(function), clock.call

        def catch(frame: FrameType, event: str, argument: Any) -> None:
            # A finished frame still knows its last line, which is where a bad move was returned.
            if frame.f_code is code:
                frames.append(frame)
                sys.setprofile(None)

        try:
            if code and sys.getprofile() is None:
                sys.setprofile(catch)
            return timed(self.limit, function, arguments)
        except InputError:
            raise
        except (Exception, SystemExit, TimeUp) as error:
            clock.call = outer
            self.blame(function, error)
            return otherwise
        finally:
            if sys.getprofile() is catch:
                sys.setprofile(None)
            self._function, self._frame = function, frames[0] if frames else None

    def blame(self, function: Any, error: BaseException) -> None:
        """Note an error at the last line that it passed in the bot's file, or in one beside it."""
        if isinstance(error, Exception) and is_strict():
            raise error
        file, line = self._start_of(function)
        passed = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        passed = [place for place in passed if Path(place[0]).parent != _HERE]
        folder = Path(file if _code_of(function) or not passed else passed[0][0]).parent
        file, line = next((p for p in passed[::-1] if Path(p[0]).parent == folder), (file, line))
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
        if self._frame and not function:
            line = self._frame.f_lineno
        name = getattr(function or self._function, "__name__", "choose")
        self._note(Fault(self.bot, ILLEGAL, name, file, line, cause, self.game))

    def _start_of(self, function: Any) -> tuple[str, int]:
        code = _code_of(function)
        return (code.co_filename, code.co_firstlineno) if code else (self.bot, 0)

    def _note(self, fault: Fault) -> None:
        self.faults += 1
        note(fault)
