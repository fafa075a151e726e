"""A user's program, watched for hangs, and ended with all that it started."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from typing import IO, cast

from evenhand.errors import InputError

LOOK_SECONDS, PARTING_SECONDS = 0.2, 1.0
TAIL_LINES, TAIL_WIDTH = 15, 300
MAX_LINE = 50_000_000
# It waits for our end of a pipe to close, which happens even if we are killed.
_GUARD = ["sh", "-c", 'read line; kill -s KILL -- "-$0"']


def _program(name: str, folder: Path) -> str:
    if found := shutil.which(str(folder / name) if os.sep in name or "/" in name else name):
        return found
    fix = f"Install it, or give its path; one beside this file is ./{Path(name).name}."
    raise InputError(f"there is no program '{name}' that can be run", fix)


class Process:
    """One that `talks` answers on its standard output. Any other's is only its log."""

    def __init__(self, command: Sequence[str], folder: Path, patience: float, talks: bool) -> None:
        try:
            self._child = child = subprocess.Popen(
                [_program(command[0], folder), *command[1:]],
                cwd=folder,
                stdin=PIPE if talks else DEVNULL,
                stdout=PIPE,
                stderr=PIPE if talks else STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            cause = f"'{command[0]}' cannot be started ({error.strerror})"
            raise InputError(cause, "Correct the command.") from None
        self._guard = None
        if sys.platform != "win32":
            guard = [*_GUARD, str(child.pid)]
            self._guard = subprocess.Popen(
                guard, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )
        self._in, self._out = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
        self._patience, self._log = patience, deque[bytes](maxlen=TAIL_LINES)
        self._progress: Callable[[], int] | None = None
        self._asked, self.hung = 0, False
        self._listener = threading.Thread(
            target=self._listen, args=[child.stderr or child.stdout], daemon=True
        )
        self._listener.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def _listen(self, log: IO[bytes]) -> None:
        with log:
            self._log.extend(iter(partial(log.readline, TAIL_WIDTH), b""))

    def _watch(self) -> None:
        """It counts looks, not seconds, so that a machine that has slept blames nobody."""
        last, idle = None, 0
        while self._child.poll() is None and not self.hung:
            time.sleep(LOOK_SECONDS)
            progress = self._progress
            now = progress and (self._asked, progress())
            last, idle = now, idle + 1 if now and now == last else 0
            self.hung = idle * LOOK_SECONDS >= self._patience
        self._kill()  # a child of one that has died may hold its pipes open

    def ask(self, request: bytes, count: int) -> list[bytes]:
        """So many lines, or fewer if it dies, hangs or prints what cannot be an answer."""
        lines: list[bytes] = []
        read = self._out.readline
        self._asked, self._progress = self._asked + 1, lines.__len__
        with suppress(OSError):  # what it said before it died can still be read
            self._in.write(request)
            self._in.flush()
        while len(lines) < count and (line := read(MAX_LINE)):
            lines.append(line)
            if b"{" not in line[:8]:
                break
        self._progress = None
        return lines

    def wait(self, progress: Callable[[], int] = lambda: 0) -> int:
        self._progress = progress
        return self._child.wait()

    def _kill(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            return
        import psutil

        with suppress(psutil.Error):
            own = psutil.Process(self._child.pid)
            for each in [*own.children(recursive=True), own]:
                each.kill()

    def close(self) -> int | None:
        """Its exit code, or None if it had to be killed."""
        with suppress(OSError):
            if self._in:
                self._in.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(PARTING_SECONDS)
        code = None if self.hung else self._child.returncode
        self._kill()
        self._child.wait()
        if self._guard:
            self._guard.kill()
            self._guard.communicate()
            self._guard = None
        self._listener.join(PARTING_SECONDS)
        if self._in:
            self._out.close()
        return code

    def tail(self) -> str:
        """The end of its log, indented."""
        text = b"".join(self._log).decode(errors="replace")
        return "\n".join(f"  {line}" for line in text.splitlines() if line.strip())
