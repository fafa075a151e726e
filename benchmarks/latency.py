"""The server's move latency, from sending a move to getting the next view, on loopback.

The peer is a bare echo on the same Starlette and uvicorn, with the same number of clients.
"""

import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import common
from websockets.asyncio.client import connect

GAME, SLOW_BOT = "top_trumps", "mcts:playouts=65536"
ECHO = """
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from evenhand.web import server

async def echo(socket):
    await socket.accept()
    async for text in socket.iter_text():
        await socket.send_text(text)

listener = server.listen("127.0.0.1", 0)
print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
server.run(Starlette(routes=[WebSocketRoute("/ws", echo)]), listener)
"""


@contextmanager
def running(command: list[str], folder: str) -> Iterator[str]:
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield "ws" + re.search(r"://\S+", process.stdout.readline())[0] + "ws"
        finally:
            process.terminate()


async def echoes(url: str, clients: int, count: int) -> list[float]:
    waits = []

    async def client() -> None:
        async with connect(url, proxy=None) as socket:
            while len(waits) < count:
                sent = time.perf_counter()
                await socket.send('{"type": "act", "step": 10, "action": "100"}')
                await socket.recv()
                waits.append(time.perf_counter() - sent)

    await asyncio.gather(*(client() for _ in range(clients)))
    return waits


class Crowd:
    """Random bots that play until they have begun and finished a number of games."""

    def __init__(self, url: str, games: int, bot: str | None = None) -> None:
        self.url, self.games, self.bot = url, games, bot
        self.waits: list[float] = []
        self.begun: set[str] = set()
        self.ended: set[str] = set()
        self._done = asyncio.Event()

    async def client(self) -> None:
        async with connect(self.url, proxy=None) as socket:
            await socket.send(json.dumps({"type": "hello", "name": f"{random.random()}"}))
            sent = None
            async for text in socket:
                message = json.loads(text)
                assert message["type"] != "error", message
                if message["type"] == "seated":
                    self.begun.add(message["id"])
                elif message["type"] == "view":
                    if sent:
                        self.waits.append(time.perf_counter() - sent)
                    if sent := message["moves"] and time.perf_counter():
                        action = random.choice(message["moves"])["action"]
                        move = {"type": "act", "step": message["step"], "action": action}
                        await socket.send(json.dumps(move))
                elif message["type"] == "over":
                    self.ended.add(message["id"])
                    if len(self.ended) >= max(self.games, len(self.begun)):
                        self._done.set()
                if message["type"] in ("welcome", "over") and len(self.begun) < self.games:
                    await socket.send(json.dumps({"type": "join", "game": GAME, "bot": self.bot}))

    async def play(self, clients: int) -> "Crowd":
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self.client()) for _ in range(clients)]
            await self._done.wait()
            for task in tasks:
                task.cancel()
        return self


def show(name: str, waits: list[float], peer: list[float]) -> None:
    median, worst = statistics.median(waits), statistics.quantiles(waits, n=100)[-1]
    ratio = median / statistics.median(peer)
    print(f"  {name:<42} median {median * 1e3:6.2f} ms, 99% {worst * 1e3:7.2f} ms  {ratio:5.1f}x")


async def main(url: str, echo: str, folder: Path) -> None:
    await Crowd(url, 1, SLOW_BOT).play(1)  # compiles
    peer = await echoes(echo, 1, 3000)
    show("echo, 1 client", peer, peer)
    show("one game", (await Crowd(url, 100).play(2)).waits, peer)
    search = asyncio.create_task(Crowd(url, 10**6, SLOW_BOT).play(1))
    show(f"one game, beside {SLOW_BOT}", (await Crowd(url, 100).play(2)).waits, peer)
    peer = await echoes(echo, 50, 30_000)  # of 100 players, 50 have a move under way
    show("echo, 50 clients", peer, peer)
    started, crowd = time.monotonic(), await Crowd(url, 1000).play(100)
    seconds = time.monotonic() - started
    show("100 clients, beside that search", crowd.waits, peer)
    search.cancel()
    await asyncio.sleep(1)
    saved = {path.stem.rpartition("-")[2] for path in folder.glob("evenhand-play/traces/*.json")}
    print(
        f"  {len(crowd.begun):,} games in {seconds:.0f} s ({len(crowd.waits) / seconds:,.0f} moves"
        f" a second), {len(crowd.begun - (saved & crowd.ended))} lost"
    )


if __name__ == "__main__":
    serve = [*common.EVENHAND, "serve", GAME, "--bot", SLOW_BOT, "--port", "0"]
    print(f"Move latency at {GAME}")
    with (
        tempfile.TemporaryDirectory() as home,
        running(serve, home) as url,
        running([sys.executable, "-c", ECHO], home) as echo,
    ):
        asyncio.run(main(url, echo, Path(home)))
