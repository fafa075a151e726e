"""Processes that stay for one job after another, since starting one takes longer than most jobs."""

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from evenhand.jobs.channel import Channel, Message

_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "NUMBA_NUM_THREADS")


class JobFailed(Exception):
    """Its log says why."""


class _Worker:
    def __init__(self) -> None:
        # -P keeps the working folder, which may hold anything, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "evenhand.jobs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_ONE_THREAD, "1"),
        )
        assert self.process.stdout and self.process.stdin
        self.channel = Channel(self.process.stdout, self.process.stdin)
        self.steps: set[str] = set()
        """Those that it has run, and whose libraries it has therefore loaded."""

    def stop(self) -> None:
        self.process.kill()  # nothing is lost: results are on disk, or in a journal
        with suppress(OSError):
            self.process.communicate()


class Workers:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        atexit.register(self.stop)

    def start(self, count: int) -> None:
        """Ahead of need, so that they load while the study is planned."""
        with self._lock:
            self._idle += [_Worker() for _ in range(count - len(self._idle))]

    def stop(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def _take(self, step: str) -> _Worker:
        with self._lock:
            self._idle.sort(key=lambda worker: step in worker.steps)
            return self._idle.pop() if self._idle else _Worker()

    def run(self, step: str, folder: Path, batch: str, log: str, cores: int = 1) -> None:
        """One worker runs the job, and hands shares of it to the others."""
        leader, *helpers = crew = [self._take(step) for _ in range(cores)]
        leader.steps.add(step)
        job = json.dumps([str(Path.cwd()), log, step, str(folder), batch, len(helpers)])
        try:
            leader.channel.send(Message("job", [job.encode()]))
            while (message := leader.channel.receive()).kind == "shares":
                leader.channel.send(Message("answers", _relayed(message.parts, helpers)))
        except (EOFError, OSError):
            for worker in crew:
                worker.stop()
            cause = "A process ended in the middle of its job"
            Path(log).write_text(f"{cause}. It was stopped, or a game or bot crashed it.\n")
            raise JobFailed from None
        with self._lock:
            self._idle += crew
        if message.parts:
            raise JobFailed


def _relayed(shares: Sequence[bytes], helpers: Sequence[_Worker]) -> list[bytes]:
    for helper, share in zip(helpers, shares, strict=False):
        helper.channel.send(Message("shares", [share]))
    return [helper.channel.receive().parts[0] for helper in helpers[: len(shares)]]


WORKERS = Workers()
