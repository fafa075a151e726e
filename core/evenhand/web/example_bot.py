"""A remote bot, to copy and change. It needs only the `websockets` package.

python -m evenhand.web.example_bot ws://127.0.0.1:8000/ws pig --against hold --games 10
"""

import argparse
import json
import random
import secrets
from collections.abc import Iterator
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect


def choose(view: dict[str, Any]) -> str:
    """Put your own play here. `view["observation"]` is what your seat can see."""
    return random.choice(view["moves"])["action"]


def play(url: str, hello: dict[str, Any], join: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Play game after game, and yield how each one ended."""
    with connect(url, max_size=None, proxy=None) as server:

        def send(type: str, **fields: Any) -> None:
            server.send(json.dumps({"type": type, **fields}))

        send("hello", **hello)
        for message in map(json.loads, server):
            if message["type"] == "welcome" and not message["playing"]:
                send("join", **join)
            elif message["type"] == "view" and message["moves"]:
                send("act", step=message["step"], action=choose(message))
            elif message["type"] == "over":
                yield message
                send("join", **join)
            elif message["type"] == "error":
                raise ConnectionError(message["message"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Play at an Evenhand server, at random.")
    parser.add_argument("url")
    parser.add_argument("game")
    parser.add_argument("--against", help="a bot of the server's; by default, other clients")
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--name", default=f"example-{secrets.token_hex(2)}")
    parser.add_argument("--token", help="16 or more letters and digits, to keep a name and rating")
    options = parser.parse_args()
    hello = {"name": options.name, "kind": "bot", "token": options.token}
    games = play(options.url, hello, {"game": options.game, "bot": options.against})
    try:
        for _, over in zip(range(options.games), games, strict=False):
            rating = f"; rating {over['rating']['after']:.0f}" if over["rating"] else ""
            print(f"{over['result']}{rating}")
    except (OSError, WebSocketException) as error:
        parser.exit(2, f"Error: {error}\n")


if __name__ == "__main__":
    main()
