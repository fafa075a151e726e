"""Having the main thread call a signal handler again and again, whatever it is doing."""

import _thread
import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

Handler = Callable[[int, FrameType | None], None]


@contextmanager
def handled(number: int, handler: Handler) -> Iterator[None]:
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, signal.SIG_DFL if before is None else before)


if sys.platform == "win32":

    def _end_sleep() -> None:
        """`time.sleep` looks at signals only when the event of Ctrl-C is set."""
        with suppress(AttributeError):
            event = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("_PyOS_SigintEvent", ctypes.pythonapi))()
            ctypes.windll.kernel32.SetEvent(ctypes.c_void_p(event))

    @contextmanager
    def timer(seconds: float, handler: Handler, must_wake: Callable[[], bool]) -> Iterator[None]:
        """There is no alarm, so a thread feigns a signal that Windows itself never sends."""

        def tick() -> None:
            while not ended.wait(seconds):
                _thread.interrupt_main(signal.SIGTERM)
                if must_wake():
                    _end_sleep()

        ended, thread = threading.Event(), threading.Thread(target=tick, daemon=True)
        with handled(signal.SIGTERM, handler):
            thread.start()
            try:
                yield
            finally:
                ended.set()
                thread.join()

else:

    @contextmanager
    def timer(seconds: float, handler: Handler, must_wake: Callable[[], bool]) -> Iterator[None]:
        """An alarm also ends any sleep. A timer that was running is put back afterwards."""
        with ExitStack() as later, handled(signal.SIGALRM, handler):
            before = signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
            later.callback(signal.setitimer, signal.ITIMER_REAL, *before)
            try:
                yield
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
