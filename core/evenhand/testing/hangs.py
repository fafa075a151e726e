"""Naming the method of a game that does not return."""

import _thread
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from types import CodeType, FrameType

from evenhand.protocol.game import Game
from evenhand.protocol.timer import handled
from evenhand.testing.game_checks import Failure, require

PATIENCE_SECONDS = 10.0
LOOKS = 20


def _methods(game: Game) -> set[CodeType]:
    members = (value for cls in type(game).__mro__ for value in vars(cls).values())
    return {member.__code__ for member in members if hasattr(member, "__code__")}


class _Watch(threading.Thread):
    """It interrupts the main thread once that has stayed in one call of the game's for too long."""

    def __init__(self, game: Game) -> None:
        super().__init__(daemon=True)
        self._methods, self.over = _methods(game), threading.Event()
        self.problem = ""

    def _calls(self) -> list[FrameType]:
        """Of the game's methods, the innermost first."""
        stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
        return [frame for frame, _ in stack if frame.f_code in self._methods]

    def hear_only_its_own(self, number: int, frame: FrameType | None) -> None:
        if self.problem:
            raise KeyboardInterrupt

    def run(self) -> None:
        looks: dict[FrameType, int] = {}
        while not self.over.wait(PATIENCE_SECONDS / LOOKS):
            looks = {frame: looks.get(frame, 0) + 1 for frame in self._calls()}
            if stuck := next((frame for frame, count in looks.items() if count > LOOKS), None):
                self.problem = (
                    f"{stuck.f_code.co_filename}, line {stuck.f_lineno}: {stuck.f_code.co_name}()"
                    f" had not returned after {PATIENCE_SECONDS:g} s. Look for an endless loop."
                )
                _thread.interrupt_main()
                return


class Hangs:
    """Of one game's checks. After one has hung, the rest would too, and are not tried."""

    def __init__(self, game: Game) -> None:
        self._game, self._hung = game, False

    def run(self, check: Callable[[], None]) -> None:
        require(not self._hung, "Not tried, as the game hangs.")
        watch = _Watch(self._game)
        with ExitStack() as later:
            if threading.current_thread() is threading.main_thread():
                # A shell's background job ignores interrupts, and would never hear the watch.
                if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
                    later.enter_context(handled(signal.SIGINT, watch.hear_only_its_own))
                watch.start()
            try:
                check()
            except KeyboardInterrupt:
                if not watch.problem:
                    raise
                self._hung = True
                raise Failure(watch.problem) from None
            finally:
                watch.over.set()
