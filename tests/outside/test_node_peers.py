"""boardgame.io and @pkmn/sim, from npm."""

import shutil
import subprocess

import pytest

from engines import needs, starter
from evenhand import load_game
from helpers import ROOT, play, run_study

# Whoever first rolls a six wins. The first seat does so with chance 1 / (2 - 1/6), or 6 in 11.
SIXES = """
export const Sixes = {
  setup: () => ({ last: 0 }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: { roll: ({ G, random }) => { G.last = random.D6(); } },
  endIf: ({ G, ctx }) => (G.last === 6 ? { winner: ctx.currentPlayer } : undefined),
  ai: { enumerate: () => [{ move: "roll" }] },
};
"""


def needs_package(name):
    needs("node")
    if subprocess.run(["node", "-e", f"require('{name}')"], capture_output=True).returncode:
        pytest.skip(f"{name} is not on NODE_PATH; .ci/run installs it")


def test_a_boardgame_io_game_is_played_as_it_is(tmp_path, cli):
    needs_package("boardgame.io/core")
    path = starter(tmp_path)
    path.with_name("sixes.mjs").write_text(SIXES)
    path.write_text("command: node evenhand-boardgame.js sixes.mjs\noffers: [steps, copies]\n")
    assert cli("verify", path, "--games", 3)[0] == 0
    played = play(load_game(str(path)), "random", games=3000)
    assert abs(played.points[:, 0].mean() - 6 / 11) < 0.03 and abs(played.actions.mean() - 6) < 0.35


def test_the_pokemon_example_gives_a_match_up_table(tmp_path):
    needs_package("@pkmn/sim")
    shutil.copytree(ROOT / "examples/pokemon", tmp_path, dirs_exist_ok=True)
    study = {"kind": "metagame", "game": "game.yaml", "decks": ["Arcanine", "Venusaur"]}
    choices = run_study(tmp_path, study | {"games": 40})["choices"]
    assert choices[0]["name"] == "Arcanine" and choices[0]["against_others"]["mean"] > 0.5
