"""Stopping Python code that runs for too long.

A timer looks in a few times a second, so starting and ending a call costs next to nothing. Signals
reach only the main thread, so in any other a trace function looks at every line.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from evenhand.protocol.timer import timer

TICK = 0.02
WAITING = 5
"""A limit is in CPU time, which is fair on a busy machine. A call that sleeps gets this many."""


class TimeUp(BaseException):
    """Not an `Exception`, so that a bot's own `except Exception` lets it through."""


class Call:
    """A call that is being timed, from the first look at it."""

    __slots__ = ("caller", "limit", "overdue", "seen", "started")

    def __init__(self, limit: float, caller: FrameType) -> None:
        self.limit, self.caller, self.overdue = limit, caller, False
        self.started: float | None = None
        """In the CPU time of its thread."""
        self.seen: float | None = None
        """On the wall's clock."""

    def has_waited(self) -> bool:
        now = time.monotonic()
        seen = self.seen = self.seen or now
        return now - seen > WAITING * self.limit

    def is_late(self) -> bool:
        cpu = time.thread_time()
        if self.started is None:
            self.started = cpu
        return self.has_waited() or cpu - self.started > self.limit


class _Clock(threading.local):
    call: Call | None = None
    running = False


clock = _Clock()


def _stop_at_any_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line" and clock.call and clock.call.overdue:
        raise TimeUp
    return _stop_at_any_line


def _look(number: int, frame: FrameType | None) -> None:
    if (call := clock.call) and call.is_late():
        if call.overdue:  # a bare `except` swallowed the last one: raise the next inside it
            while frame and frame is not call.caller:
                frame.f_trace, frame = _stop_at_any_line, frame.f_back
            sys.settrace(lambda *_: None)
        call.overdue = True
        raise TimeUp


def _look_at_line(frame: FrameType, event: str, argument: Any) -> Any:
    if clock.call and event == "line" and frame is not clock.call.caller and clock.call.is_late():
        raise TimeUp
    return _look_at_line if clock.call else None


def has_timer() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def ticking() -> Iterator[None]:
    """Time the calls inside this block. Any timer of the host program's is put back after it."""
    if clock.running or not has_timer():
        yield
        return
    own = vars(clock)  # this thread's, for another to read
    with timer(TICK, _look, lambda: bool((call := own.get("call")) and call.has_waited())):
        clock.running = True
        try:
            yield
        finally:
            clock.running = False


def timed(limit: float | None, function: Any, arguments: Any, profiler: Any = None) -> Any:
    """Call a function, and raise `TimeUp` in it once it is over the limit, in seconds.

    A `profiler` is set at the last moment, so that the call is the first thing that it sees.
    """
    if limit and not clock.running and has_timer():
        with ticking():
            return timed(limit, function, arguments, profiler)
    outer, tracer = clock.call, sys.gettrace()
    try:
        clock.call = Call(limit, sys._getframe()) if limit else None
        if limit and not clock.running:
            sys.settrace(_look_at_line)
        if profiler:
            sys.setprofile(profiler)
        return function(*arguments)
    finally:
        clock.call = None
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)
        if outer:  # it is not charged for a call that had a limit of its own
            outer.started, outer.seen, clock.call = None, None, outer
