"""Moves per CPU-second on 8 by 8 with six colours, against tile-match-gym.

The peer pins an old NumPy, so it runs in an environment of its own: this makes one under .venv, or
takes that environment's Python as its argument.
"""

import json
import subprocess
import sys
from pathlib import Path

from common import ROOT, race

from evenhand import Match, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.loading.plugins import load_bot
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.rules.state import CELLS, cell_at, place_of

MOVES = 30
LEVEL = {"board": ["." * 8] * 8, "colours": 6, "moves": MOVES, "goals": {"score": 10**9}}


def peers_python() -> str:
    if sys.argv[1:]:
        return sys.argv[1]
    folder = ROOT / ".venv/tile-match-gym"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "tile-match-gym==1.0.6"], check=True)
    return str(folder / "bin/python")


def main() -> None:
    game = load_game("match3", Pack.restore({"details": [LEVEL]}))
    table = table_for(game)
    command = [peers_python(), Path(__file__).with_name("tile_match_peer.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def ask(**question):
            print(json.dumps(question), file=peer.stdin, flush=True)
            return json.loads(next(line for line in peer.stdout if line.startswith("{")))

        def ours(bot: str, games: int):
            def rate() -> float:
                runner = Runner(table, Match([load_bot(bot, game)]))
                return runner.play([table], [1], 0, games).actions.sum() / runner.seconds

            return rate

        print("Match-3, 8 by 8, six colours, all specials")
        rates = {"tile-match-gym, random": lambda: ask(games=40, moves=MOVES)["rate"]}
        race(
            rates | {"random": ours("random", 10_000), "tactics": ours("tactics", 5_000)},
            7,
            "moves/s",
        )
        agreed = 0
        for number in range(500):
            play = Play(table, number=number)
            rows = [
                play.state.board.colour[cell_at(y, 0) : cell_at(y, 8)].tolist() for y in range(8)
            ]
            swaps = [[list(place_of(cell)) for cell in divmod(move, CELLS)] for move in play.moves]
            agreed += sorted(swaps) == sorted(ask(board=rows)["swaps"])
        print(f"  Both list the same legal swaps on {agreed} of 500 opening boards")


if __name__ == "__main__":
    main()
