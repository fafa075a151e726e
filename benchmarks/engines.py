"""What it costs to play in an outside engine. CPU time counts both processes.

It needs Node. The Pokémon row needs `npm install` in examples/pokemon.
"""

import gc
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import common
import numpy as np
import psutil

from evenhand import Game, Match, load_bot, load_game
from evenhand.engine.runner import BLOCK, Runner, blocks
from evenhand.scaffold import write_plugin

ROUNDS = 9
LONGER = """
const { serve, playInSteps } = require("./evenhand.js");
const duel = require("./game.js");
function play(setup, bots, random, gifts) {
  const scores = [0, 0];
  for (let n = 0; n < setup.rules.duels; n++) {
    scores[playInSteps(duel, setup, bots, random, gifts).scores[0] ? 0 : 1] += 1;
  }
  return { scores, metrics: { rounds: 0 } };
}
if (require.main === module) serve({ play });
module.exports = { play };
"""
# The engine by itself: a loop over seeds, in a process that stays warm as ours does.
ALONE = """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { games, setup } = JSON.parse(line);
  for (let seed = 0; seed < games; seed++) global.last = PLAY;
  console.log("done");
});
"""


def cpu(pid: int) -> float:
    return time.process_time() + sum(psutil.Process(pid).cpu_times()[:2])


def rate(pid: int, work: Callable[[], float]) -> float:
    before, amount = cpu(pid), work()
    return amount / (cpu(pid) - before)


def through_evenhand(
    game: Game, bots: str, games: int, moves: bool = False, at_once: int = BLOCK
) -> float:
    runner = Runner(game, Match([load_bot(bot, game) for bot in bots.split()]))

    def work() -> float:
        played = [runner.play([game], [1], *block) for block in blocks(0, games, at_once)]
        return sum(each.actions.sum() if moves else len(each) for each in played)

    return rate(game._engine.running()._child.pid, work)


def node(folder: Path, *arguments: str) -> subprocess.Popen:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(["node", *arguments], cwd=folder, **pipes)


def ask(process: subprocess.Popen, request: object) -> bytes:
    process.stdin.write(json.dumps(request, separators=(",", ":")).encode() + b"\n")
    process.stdin.flush()
    return process.stdout.readline()


def whole_games(title: str, game: Game, games: int, head: str, play: str) -> None:
    with node(game._file.parent, "-e", head + ALONE.replace("PLAY", play)) as alone:
        own = partial(
            rate, alone.pid, lambda: ask(alone, {"games": games, "setup": game._setup}) and games
        )
        print(title)
        ours = partial(through_evenhand, game, game.default_bot, games)
        common.race({"the engine by itself": own, "through Evenhand": ours}, ROUNDS, "games/s")


def a_trip_a_move(process: subprocess.Popen, game: Game, games: int) -> int:
    """The least that a harness could do: no bots, no checks and no results."""

    def take(step: dict[str, object]) -> dict:
        return json.loads(ask(process, {"protocol": 1, "do": "steps", "steps": [step]}))["steps"][0]

    rng, moves = np.random.default_rng(1), 0
    draws = iter(rng.integers(2**31, size=100 * games).tolist())
    take({"do": "setup", **game._setup})
    for _ in range(games):
        now = take({"do": "start", "game": 0, "seed": next(draws)})
        while now["seat"] is not None:
            move, moves = now["moves"][next(draws) % len(now["moves"])], moves + 1
            now = take({"do": "move", "game": 0, "move": move, "seed": next(draws)})
    return moves


def steps(game: Game) -> None:
    print("Steps, in the starter's duel with random moves")
    with node(game._file.parent, "game.js") as bare:
        rates = {
            "a bare loop, one round trip a move": partial(
                rate, bare.pid, partial(a_trip_a_move, bare, game, 500)
            ),
            "through Evenhand": partial(through_evenhand, game, "random", 20_000, moves=True),
        }
        common.race(rates, ROUNDS, "moves/s")
    print("Steps, with a bot of the engine's against a random one")
    mixed = partial(through_evenhand, game, "careful random", moves=True)
    rates = {"one game at a time": partial(mixed, 300, at_once=1), "many": partial(mixed, 4000)}
    common.race(rates, ROUNDS, "moves/s")


def main() -> None:
    gc.set_threshold(100_000)  # as the command and a study's workers do
    folder = Path(tempfile.mkdtemp(), "duel")
    write_plugin(folder, "js")
    steps(load_game(str(folder / "game.yaml")))
    (folder / "longer.js").write_text(LONGER)
    text = (folder / "game.yaml").read_text().replace("game.js", "longer.js")
    (folder / "longer.yaml").write_text(text.replace("rules:\n", "rules:\n  duels: 1\n"))
    head = 'const { play } = require("./longer.js"), { Random } = require("./evenhand.js");'
    for duels in (1, 30, 100, 1000):
        game = load_game(str(folder / "longer.yaml"), duels=duels)
        play = 'play(setup, ["careful", "careful"], new Random(seed))'
        whole_games(f"Whole games of {duels} duels", game, 1_000_000 // (duels + 4), head, play)
    shutil.rmtree(folder.parent)
    pokemon = common.ROOT / "examples/pokemon"
    if not subprocess.run(["node", "-e", 'require("./battle.js")'], cwd=pokemon).returncode:
        head = 'const { play } = require("./battle.js");'
        game = load_game(str(pokemon / "game.yaml"))
        whole_games("Battles in @pkmn/sim", game, 400, head, "play(setup, seed)")


if __name__ == "__main__":
    main()
