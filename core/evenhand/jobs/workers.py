"""Processes that stay for one job after another, since starting one takes longer than most jobs."""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand.jobs.channel import Channel, Message
from evenhand.jobs.signals import at_once_on_ctrl_c, holding_back_ctrl_c
from evenhand.pipeline.allocations import CUT_OFF

LONG_SECONDS = 2  # a job that has run for so long repays starting more workers to help it
GRACE_SECONDS = 1  # after Ctrl-C, for a job to save its journal and close its drivers
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "NUMBA_NUM_THREADS")


class JobFailed(Exception):
    """Its log says why."""


class _Worker:
    def __init__(self, code: str = "") -> None:
        self.code = code
        """Whose Python files it may load. Those of two studies may have the same names."""
        with holding_back_ctrl_c() as flags:
            # -P keeps the working folder, which may hold anything, off the import path.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "evenhand.jobs.worker", str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | dict.fromkeys(_ONE_THREAD, "1"),
                creationflags=flags,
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
        self._busy: set[_Worker] = set()
        self._interrupted = False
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
    def interruptible(self) -> Iterator[None]:
        """Ctrl-C ends the jobs, and leaves the block as KeyboardInterrupt whoever has caught it."""

        def end_jobs() -> None:
            if first_time.acquire(blocking=False):
                self._interrupted = True
                deadline.start()

        def interrupt(*_: object) -> None:
            end_jobs()
            raise KeyboardInterrupt

        deadline, first_time = threading.Timer(GRACE_SECONDS, self._kill_busy), threading.Lock()
        if (usual := signal.getsignal(signal.SIGINT)) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        try:
            with at_once_on_ctrl_c(end_jobs):
                yield
        finally:
            signal.signal(signal.SIGINT, usual)
            deadline.cancel()
            self._kill_busy()
            interrupted, self._interrupted = self._interrupted, False
        if interrupted:
            raise KeyboardInterrupt

    def _kill_busy(self) -> None:
        """Compiled code does not hear Ctrl-C."""
        with self._changed:
            for worker in self._busy:
                worker.process.kill()

    def _next_idle(self, code: str) -> _Worker:
        if self._idle and self._idle[-1].code == code:
            return self._idle.pop()
        if self._idle:
            self._idle.pop().stop()
        return _Worker(code)

    @contextmanager
    def _taken(self, count: int, cores: int, code: str, step: str = "") -> Iterator[list[_Worker]]:
        """For a step, it waits for a core. Otherwise it gives as many as there are cores for."""
        with self._changed:
            self._changed.wait_for(lambda: not step or len(self._busy) < cores)
            if self._interrupted:
                raise JobFailed
            self._idle.sort(key=lambda worker: (worker.code == code, step in worker.steps))
            count = max(0, min(count, cores - len(self._busy)))
            taken = [self._next_idle(code) for _ in range(count)]
            self._busy.update(taken)
        try:
            yield taken
        except BaseException:
            for worker in taken:
                worker.stop()
            raise
        finally:
            with self._changed:
                self._idle += [worker for worker in taken if worker.process.returncode is None]
                self._busy.difference_update(taken)
                self._changed.notify_all()

    def _answer(self, message: Message, cores: int, code: str, seconds: float) -> list[bytes]:
        if message.kind == "spare":
            spare = cores - len(self._busy)
            return [b"%d" % (spare if seconds > LONG_SECONDS else min(spare, len(self._idle)))]
        with self._taken(len(message.parts), cores, code) as helpers:
            for helper, share in zip(helpers, message.parts, strict=False):
                helper.channel.send(Message("shares", [share]))
            answers = [helper.channel.receive().parts[0] for helper in helpers]
        return answers + [b""] * (len(message.parts) - len(answers))

    def run(
        self, step: str, folder: Path, batch: str, log: str, cores: int, code: str = ""
    ) -> None:
        """No more than `cores` work at once, over all jobs."""
        job = json.dumps([str(Path.cwd()), log, step, str(folder), batch, cores > 1])
        try:
            with self._taken(1, cores, code, step) as (worker,):
                worker.steps.add(step)
                worker.channel.send(Message("job", [job.encode()]))
                started = time.monotonic()
                while (message := worker.channel.receive()).kind != "ended":
                    answer = self._answer(message, cores, code, time.monotonic() - started)
                    worker.channel.send(Message("answers", answer))
        except (EOFError, OSError):
            Path(log).write_text(CUT_OFF, "utf-8")
            raise JobFailed from None
        if message.parts:
            raise JobFailed


WORKERS = Workers()
