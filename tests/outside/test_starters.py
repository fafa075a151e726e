"""The starters in three languages, and the same duel written in Python."""

import numpy as np
import pytest
import yaml

from engines import PROGRAMS, edit, starter
from evenhand import load_game
from helpers import play, run_study

# Two Monks. Each move has a seed of its own, from which the helpers draw with Mulberry32.
DUEL = """
from evenhand import OVER, Game

def draws(seed):
    while True:
        z = seed = (seed + 0x6D2B79F5) % 2**32
        z = (z ^ z >> 15) * (z | 1) % 2**32
        z ^= (z + (z ^ z >> 7) * (z | 61)) % 2**32
        yield (z ^ z >> 14) / 2**32

class State:
    def __init__(self):
        self.turns, self.health, self.potions = 0, [128, 136], [1, 1]

class Duel(Game):
    state, streams, metrics = State, ("luck",), ("rounds",)
    actions = ("strike", "lunge", "drink")

    def setup(self, s, chance):
        chance.luck.below(2**31)

    def turn(self, s):
        return s.turns % 2 if min(s.health) > 0 else OVER

    def legal(self, s, moves):
        moves.extend(range(2 + s.potions[s.turns % 2]))

    def apply(self, s, action, chance):
        me, dice = s.turns % 2, draws(chance.luck.below(2**31))
        s.turns += 1
        if action == 2:
            s.potions[me], s.health[me] = 0, s.health[me] + 20
        elif action == 0 or next(dice) < 1 / 3:
            s.health[1 - me] -= (1 + 2 * action) * (8 + int(13 * next(dice)))

    def score(self, s, seat):
        return max(s.health[seat], 0)

    def measure(self, s, out):
        out[0] = (s.turns + 1) // 2
"""


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_starter_conforms_and_mends_its_planted_hero_in_its_own_file(here, cli, language):
    folder = starter(here, language).parent
    assert cli("verify", folder / "game.yaml", "--games", 4)[0] == 0
    study = yaml.safe_load((folder / "balance.yaml").read_text())
    summary = run_study(folder, study | {"replays": False, "compare_bots": []})
    assert summary["advice"] == "change" and summary["targets_met"]
    old = (folder / "heroes.csv").read_text().splitlines()
    new = (folder / "results/study/best.csv").read_text().splitlines()
    assert [a.split(",")[0] for a, b in zip(old, new, strict=True) if a != b] == ["Troll"]
    assert cli("check", folder / "results/study/best.csv", "--game", folder / "game.yaml")[0] == 0


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_duel_in_python_gives_the_same_games_as_each_starter(tmp_path, language):
    (tmp_path / "duel.py").write_text(DUEL)
    ours, theirs = load_game(str(tmp_path / "duel.py")), load_game(str(starter(tmp_path, language)))
    for watched in (False, True):
        one, other = (play(game, "random", games=300, watched=watched) for game in (ours, theirs))
        for figure in ("scores", "points", "actions", "metrics"):
            assert np.array_equal(getattr(one, figure), getattr(other, figure))


def test_whole_games_are_the_same_in_every_language_and_by_files(tmp_path):
    found = []
    for path in [starter(tmp_path, language) for language in PROGRAMS]:
        command = yaml.safe_load(path.read_text())["command"] + " {request} {results}"
        for game in (load_game(str(path)), edit(path, command=command, offers=["games"])):
            found.append(play(game, "careful", "reckless", games=200).scores)
    assert all(np.array_equal(found[0], each) for each in found) and len(np.unique(found[0])) > 30
