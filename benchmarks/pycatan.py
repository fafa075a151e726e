"""A course's agents on PyCatan and on Evenhand: games per CPU-second, and each agent's faults.

    python benchmarks/pycatan.py PATH_TO_A_PYCATAN_CHECKOUT [GAMES [AGENT]]

Each agent plays against three of the checkout's RandomAgent, with seats rotated. This runs the
checkout's code, with your rights.
"""

import contextlib
import importlib
import io
import random
import signal
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import common

from evenhand import Match, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.loading.plugins import load_bot
from evenhand.protocol.faults import collecting

STRIDE = 4  # PyCatan plays one game for this many of ours
GIVE_UP = 5  # CPU seconds, after which a game on PyCatan is taken to hang


class Hung(BaseException):
    pass


def _hung(*_: Any) -> None:
    raise Hung


def on_pycatan(name: str, number: int) -> float | None:
    """The CPU time of one game, or None if it crashed or hung."""
    director = importlib.import_module("Managers.GameDirector").GameDirector
    agent, other = (
        getattr(importlib.import_module(f"Agents.{n}"), n) for n in (name, "RandomAgent")
    )
    random.seed(number)
    game = director(
        agents=[agent if n == number % 4 else other for n in range(4)], store_trace=False
    )
    signal.signal(signal.SIGVTALRM, _hung)
    signal.setitimer(signal.ITIMER_VIRTUAL, GIVE_UP)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return common.cpu_seconds(lambda: game.game_start(print_outcome=False))
    except (Exception, Hung):
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main(checkout: Path, games: int = 100, agent: str = "*Agent") -> None:
    sys.path.insert(0, str(checkout))
    game = load_game("catan")
    table, other = table_for(game), load_bot("RandomAgent.py", game, checkout / "Agents")
    with collecting():
        Runner(table, Match([other])).play([table], [1], 0, 1)  # compiles
    print(f"{'Agent':<24} {'PyCatan':>8} {'lost':>5} {'Evenhand':>9} {'ratio':>6} unfinished  wins")
    for path in sorted((checkout / "Agents").glob(f"{agent}.py")):
        runner = Runner(table, Match.against(load_bot(path.name, game, path.parent), other, game))
        seconds, unfinished, wins = [], 0, 0
        with collecting() as log:
            for number in range(games):  # in turns, as a shared machine's speed drifts
                played = runner.play([table], [1], number, 1)
                unfinished += played.unfinished.sum()
                wins += played.by_bot(played.wins)[0, 0]
                seconds += [on_pycatan(path.stem, number // STRIDE)] if number % STRIDE == 0 else []
        ended = [each for each in seconds if each]
        ours, theirs = games / runner.seconds, len(ended) / sum(ended)
        print(
            f"{path.stem:<24} {theirs:8.1f} {len(seconds) - len(ended):5} {ours:9.1f}"
            f" {ours / theirs:5.1f}x {unfinished:10} {wins / games:5.0%}",
            flush=True,
        )
        counts: Counter[str] = Counter()
        for f in log.json():
            if f["bot"] == path.name:
                counts[f"{f['file']}:{f['line']} {f['kind']}: {f['cause']}"] += f["count"]
        for fault, count in counts.items():
            print(f"    {count:6} {fault}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:3]), *sys.argv[3:4])
