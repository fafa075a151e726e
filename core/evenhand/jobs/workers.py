"""Processes that stay for one job after another, since starting one takes longer than most jobs."""

import atexit
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand.jobs.channel import Channel, Message

LONG_SECONDS = 2  # a job that has run for so long repays starting more workers to help it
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
    """A job has one to itself, and borrows idle ones for shares of its work, a moment at a time."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._busy = 0
        self._changed = threading.Condition()
        atexit.register(self.stop)

    def start(self, count: int) -> None:
        """Ahead of need, so that they load while the study is planned."""
        with self._changed:
            self._idle += [_Worker() for _ in range(count - len(self._idle))]

    def stop(self) -> None:
        with self._changed:
            while self._idle:
                self._idle.pop().stop()

    @contextmanager
    def _taken(self, count: int, cores: int, step: str = "") -> Iterator[list[_Worker]]:
        """For a step, it waits for a core. Otherwise it gives as many as there are cores for."""
        with self._changed:
            self._changed.wait_for(lambda: not step or self._busy < cores)
            self._idle.sort(key=lambda worker: step in worker.steps)
            count = max(0, min(count, cores - self._busy))
            taken = [self._idle.pop() if self._idle else _Worker() for _ in range(count)]
            self._busy += count
        try:
            yield taken
        except BaseException:
            while taken:
                taken.pop().stop()
            raise
        finally:
            with self._changed:
                self._idle += taken
                self._busy -= count
                self._changed.notify_all()

    def _answer(self, message: Message, cores: int, seconds: float) -> list[bytes]:
        if message.kind == "spare":
            spare = cores - self._busy
            return [b"%d" % (spare if seconds > LONG_SECONDS else min(spare, len(self._idle)))]
        with self._taken(len(message.parts), cores) as helpers:
            for helper, share in zip(helpers, message.parts, strict=False):
                helper.channel.send(Message("shares", [share]))
            answers = [helper.channel.receive().parts[0] for helper in helpers]
        return answers + [b""] * (len(message.parts) - len(answers))

    def run(self, step: str, folder: Path, batch: str, log: str, cores: int) -> None:
        """No more than `cores` work at once, over all jobs."""
        job = json.dumps([str(Path.cwd()), log, step, str(folder), batch, cores > 1])
        try:
            with self._taken(1, cores, step) as (worker,):
                worker.steps.add(step)
                worker.channel.send(Message("job", [job.encode()]))
                started = time.monotonic()
                while (message := worker.channel.receive()).kind != "ended":
                    answer = self._answer(message, cores, time.monotonic() - started)
                    worker.channel.send(Message("answers", answer))
        except (EOFError, OSError):
            cause = "A process ended in the middle of its job"
            Path(log).write_text(f"{cause}. It was stopped, or a game or bot crashed it.\n")
            raise JobFailed from None
        if message.parts:
            raise JobFailed


WORKERS = Workers()
