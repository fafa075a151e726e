"""The server's pool of worker processes, which keeps a slow search from holding up other games."""

import asyncio
import json
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

PATIENCE = 0.1  # seconds that a job waits for a busy worker before it looks for another
MAX_ANSWER = 2**28


class WorkerError(Exception):
    pass


@dataclass(eq=False)
class _Worker:
    process: asyncio.subprocess.Process | None = None
    busy: bool = False
    games: set[str] = field(default_factory=set)
    forget: list[str] = field(default_factory=list)

    async def ask(self, job: dict[str, Any]) -> dict[str, Any]:
        if self.process is None or self.process.returncode is not None:
            pipe, command = asyncio.subprocess.PIPE, ("-P", "-m", "evenhand.web.worker")
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, *command, stdin=pipe, stdout=pipe, limit=MAX_ANSWER
            )
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(job | {"forget": self.forget}).encode() + b"\n")
        self.forget = []
        return json.loads(await self.process.stdout.readline())

    async def stop(self) -> None:
        if process := self.process:
            self.process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


class Workers:
    """A game stays with one worker, which holds its bots' memory.

    If that worker stays busy with another game for longer than this one's bots have thought so
    far, the game moves, and its bots think through it again.
    """

    def __init__(self, most: int, time_limit: float) -> None:
        self._most, self._time_limit = most, time_limit
        self._all: list[_Worker] = []
        self._thought: dict[str, float] = {}
        self._freed = asyncio.Condition()

    async def _take(self, game: str) -> _Worker:
        def idle() -> list[_Worker]:
            return [worker for worker in self._all if not worker.busy]

        home = next((worker for worker in self._all if game in worker.games), None)
        async with self._freed:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE + self._thought.get(game, 0)):
                    await self._freed.wait_for(
                        lambda: not home.busy if home else idle() or not self._all
                    )
            if not idle() and len(self._all) < self._most:
                self._all.append(_Worker())
            await self._freed.wait_for(idle)
            worker = min(idle(), key=lambda w: (w is not home, not w.process, len(w.games)))
            worker.busy = True
        if home and worker is not home:
            home.games.discard(game)
            home.forget.append(game)
        return worker

    async def run(self, job: dict[str, Any]) -> Any:
        game = job.get("id", "")
        worker = await self._take(game)
        # A worker's first job, and a game's, include loading, which is not thought again.
        known, started = game in worker.games, time.monotonic()
        worker.games |= {game} - {""}
        answer = None
        try:
            answer = await asyncio.wait_for(worker.ask(job), self._time_limit)
        except TimeoutError:
            raise WorkerError(f"it took over {self._time_limit:g} seconds") from None
        except (OSError, ValueError):
            raise WorkerError("its process ended") from None
        finally:
            if answer is None:  # it may yet answer, and to the wrong question
                await worker.stop()
            worker.busy = False
            async with self._freed:
                self._freed.notify_all()
        if known:
            self._thought[game] = self._thought.get(game, 0) + time.monotonic() - started
        if "error" in answer:
            raise WorkerError(answer["error"])
        return answer["result"]

    def forget(self, game: str) -> None:
        self._thought.pop(game, None)
        for worker in self._all:
            if game in worker.games:
                worker.games.remove(game)
                worker.forget.append(game)

    async def close(self) -> None:
        for worker in self._all:
            await worker.stop()
