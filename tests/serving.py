"""A real server on a free loopback port, and clients for it."""

import itertools
import json
import random
import re
import subprocess
import time

from websockets.sync.client import connect

from evenhand.loading.registry import registry
from helpers import EVENHAND

GAMES = [
    entry.cls.name
    for entry in registry().entries["game"]
    if entry.package == "evenhand" and not entry.cls._evenhand_foreign
]
PATIENCE = 300  # seconds; a bot's first move may include compiling it
_numbers = itertools.count()
_QUIET = {"ping_interval": None}  # its thread would draw on the global generator, which bots use


class Server:
    def __init__(self, folder, *arguments):
        self.data, self.errors, self.clients = folder / "evenhand-play", folder / "stderr.txt", []
        command = [*EVENHAND, "serve", "--port", "0", *map(str, arguments)]
        with self.errors.open("w") as errors:
            self.process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        found = re.search(r"http://127.0.0.1:(\d+)/", self.process.stdout.readline())
        assert found, self.errors.read_text()
        self.url, self.port = found[0], int(found[1])
        self.ws = f"ws://127.0.0.1:{self.port}/ws"

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        for client in self.clients:
            client.socket.close()
        self.process.terminate()
        self.process.communicate()

    def client(self, name=None, kind="bot", token=None):
        client = self.stranger()
        client.send("hello", name=name or f"client {next(_numbers)}", kind=kind, token=token)
        client.kind, client.welcome = kind, client.until("welcome")
        return client

    def stranger(self):
        self.clients.append(Client(self.ws))
        return self.clients[-1]

    def table(self, game, kinds=("bot", "bot"), **join):
        """Clients that were matched with each other, by seat, each with its first view."""
        clients = [self.client(kind=kind) for kind in kinds]
        for client in clients:
            client.send("join", game=game, **join)
        for client in clients:
            client.until("view")
        return sorted(clients, key=lambda client: client.last["seated"]["seat"])

    def trace(self, game_id):
        deadline = time.monotonic() + PATIENCE
        while not (found := list(self.data.glob(f"traces/*-{game_id}.json"))):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return json.loads(found[0].read_text())


class Client:
    def __init__(self, url):
        self.socket = connect(url, max_size=None, max_queue=None, proxy=None, **_QUIET).__enter__()
        self.texts, self.last, self.rng = [], {}, random.Random(1)

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def until(self, *types):
        while True:
            self.texts.append(self.socket.recv(PATIENCE))
            message = json.loads(self.texts[-1])
            self.last[message["type"]] = message
            if message["type"] in types:
                return message
            assert message["type"] != "error", message

    def refused(self, type, **fields):
        self.send(type, **fields)
        return self.until("error")["code"]

    def move(self):
        view = self.last["view"]
        self.send("act", step=view["step"], action=self.rng.choice(view["moves"])["action"])

    def finish(self):
        """Play on at random, against the server's bots."""
        message = self.last["view"]
        while message["type"] != "over":
            if message["moves"]:
                self.move()
            message = self.until("view", "over")
        return message


def play_on(clients, steps=10**9):
    """Clients that fill a table play at random. Gives how the game ended, if it did."""
    for _ in range(steps):
        clients[clients[0].last["view"]["turn"]].move()
        if all([client.until("view")["turn"] is None for client in clients]):  # noqa: C419
            return [client.until("over") for client in clients]
    return None
