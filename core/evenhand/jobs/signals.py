"""How a worker hears of Ctrl-C and of its parent's end, on Windows and elsewhere."""

import ctypes
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

if sys.platform == "win32":
    import psutil

    _set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler

    @contextmanager
    def holding_back_ctrl_c() -> Iterator[int]:
        yield subprocess.CREATE_NEW_PROCESS_GROUP

    def let_ctrl_c_in() -> None:
        _set_handler(None, False)

    @contextmanager
    def at_once_on_ctrl_c(action: Callable[[], None]) -> Iterator[None]:
        """Python's own handler has to wait while Snakemake waits for a job."""

        def handle(event: int) -> bool:
            if event == signal.CTRL_C_EVENT:
                action()
            return False  # on to Python's handler

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle)
        _set_handler(handler, True)
        try:
            yield
        finally:
            _set_handler(handler, False)

    def wait_for_end(parent: int, pipe: IO[bytes]) -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()

else:

    @contextmanager
    def holding_back_ctrl_c() -> Iterator[int]:
        """From a process that starts in this block, with the creation flags that it yields.

        In the middle of its imports, that would print a traceback.
        """
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield 0
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def let_ctrl_c_in() -> None:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    @contextmanager
    def at_once_on_ctrl_c(action: Callable[[], None]) -> Iterator[None]:
        """A signal ends any wait here, so Python's own handler is soon enough."""
        yield

    def wait_for_end(parent: int, pipe: IO[bytes]) -> None:
        """Of the process with this id, which holds the other end of the pipe."""
        watch = select.poll()
        watch.register(pipe, select.POLLHUP)
        watch.poll()
