"""A process that thinks for the server's bots and draws replays: a line of JSON in, a line out.

It ends when its input does, so it does not outlive a server that was killed.
"""

import json
import os
import signal
import sys
import threading
import traceback
from functools import lru_cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from evenhand.console import print_any_text
from evenhand.engine.bridge import interpreted, table_for
from evenhand.engine.secrecy import hearers
from evenhand.engine.stepping import Play
from evenhand.errors import InputError
from evenhand.protocol.faults import collecting
from evenhand.protocol.game import Game
from evenhand.web.replay import replay_page
from evenhand.web.trace_file import game_of, read_trace

Job = dict[str, Any]


def _game(recipe: Job) -> Game:
    design = recipe["design"] and Path(recipe["design"])
    return game_of(recipe["header"], recipe["game"], design, recipe["files"])


@lru_cache(32)
def _table(recipe: str) -> Game:
    return interpreted(table_for(_game(json.loads(recipe))))


class Follower:
    """One game as its bots know it, with their memory."""

    def __init__(self, job: Job) -> None:
        self._play = Play(_table(json.dumps(job["recipe"])), job["seed"])
        self._bots = {seat: self._play.sit(spec, seat) for seat, spec in job["bots"]}
        self.seated = job["bots"]
        self._decided = -1

    def choose(self, actions: list[int], by_bots: set[int]) -> int:
        """Catch up with a game, and decide. `by_bots` are the steps that these bots decided."""
        play = self._play
        for step in range(len(play.actions), len(actions)):
            seat = play.seat
            if step in by_bots and step != self._decided:  # elsewhere; it may leave a memory
                play.choice_of(self._bots[seat])
            hearing = hearers(play.game, play.state, seat, actions[step], self._bots.values())
            play.advance(actions[step])
            for bot in hearing:
                bot.hear(play.game, play.state, seat, actions[step])
        self._decided = len(actions)
        return play.choice_of(self._bots[play.seat])


def _do(job: Job, games: dict[str, Follower]) -> Any:
    for ended in job["forget"]:
        games.pop(ended, None)
    if "trace" in job:
        trace = read_trace(Path(job["trace"]))
        own = [source for source in job["sources"] if source["name"] == trace["game"]]
        own.sort(key=lambda source: not trace["table"].startswith(source["design_title"]))
        titles = own[0]["bot_titles"] if own else {}
        trace["bots"] = [
            titles.get(name, name) if seat["kind"] == "house" else name
            for name, seat in zip(trace["bots"], trace["seats"], strict=True)
        ]
        return replay_page(trace, _game(own[0] | {"header": trace}) if own else game_of(trace))
    follower = games.pop(job["id"], None)  # one that fails is not kept
    if follower is None or follower.seated != job["bots"]:
        follower = Follower(job)
    with collecting() as faults:
        action = follower.choose(job["actions"], set(job["by_bots"]))
    games[job["id"]] = follower
    return action, [f"{f['kind']} at {f['file']}, line {f['line']}" for f in faults.json()]


def _listen(source: Any, jobs: SimpleQueue[str]) -> None:
    for line in source:
        jobs.put(line)
    os._exit(0)  # even in the middle of a search


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if hasattr(os, "nice"):
        os.nice(5)  # on a busy machine, moves and pictures come before searches
    source = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a bot may print
    sys.stdout = sys.stderr
    print_any_text()
    jobs: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(source, jobs), daemon=True).start()
    games: dict[str, Follower] = {}
    while True:
        try:
            answer = {"result": _do(json.loads(jobs.get()), games)}
        except InputError as error:
            answer = {"error": error.cause}
        except Exception as error:
            traceback.print_exc(file=sys.stderr)
            answer = {"error": type(error).__name__}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
