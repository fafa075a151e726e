"""The cache knows every file that a game or bot reads."""

import json
import subprocess
import sys

import pytest

from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from helpers import COIN_GAME, SMALL_BALANCE, evenhand, rules_run, write_deck, write_study

READER = """
import importlib, sqlite3, numpy, polars
from pathlib import Path
HERE = Path(__file__).parent
TABLE = polars.read_csv(HERE / "table.csv")
(HERE / "log.txt").write_text("loaded")

def play():
    open(HERE / ("late" + ".txt")).close()
    numpy.loadtxt(HERE / "data" / ("weights" + ".txt"))
    importlib.import_module("comp" + "uted")
    sqlite3.connect(HERE / ("book" + ".db")).close()
    list((HERE / "levels").glob("*"))
    try:
        (HERE / ("optional" + ".txt")).read_text()
    except OSError:
        pass

class Reader:
    play = staticmethod(play)
"""
WATCHER = """
import json, sys
from pathlib import Path
from evenhand.loading.reads import READS
from evenhand.loading.user_files import classes_in
READS.wanted = True
folder = Path(sys.argv[1])
play = classes_in(folder / "reader.py")[0].play
thread = __import__("threading").Thread(target=play)
thread.start(), thread.join()
print(json.dumps(sorted(str(path.relative_to(folder)) for path in READS.found())))
"""


def test_every_way_of_reading_is_seen(tmp_path):
    files = ["book.db", "computed.py", "data/weights.txt", "late.txt", "table.csv"]
    for name in [*files, "levels/one", "unread.txt", "log.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("" if name == "book.db" else "1\n2\n")
    (tmp_path / "reader.py").write_text(READER)
    done = subprocess.run([sys.executable, "-c", WATCHER, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == sorted([*files, "levels", "optional.txt"])


def test_a_data_file_of_a_game_or_an_entrant_keys_the_cache(tmp_path):
    read = "int(open(__file__[:-2] + 'txt').read())"
    game = COIN_GAME.replace("self.bonus * seat", "BONUS * seat") + f"BONUS = {read}\n"
    bot = f"import evenhand\nclass B(evenhand.Bot):\n    def choose(self, g, s, m): return {read}\n"
    for name, text in {"coin.py": game, "coin.txt": "0", "b.py": bot, "b.txt": "1"}.items():
        (tmp_path / name).write_text(text)
    study = {"kind": "tournament", "game": "coin.py", "bots": ["b.py", "random"], "games": 200}
    path, out = write_study(tmp_path, study | {"replays": False}), tmp_path / "results/study"

    def share():
        evenhand("run", "study.yaml", "-j", 1, cwd=tmp_path)
        return json.loads((out / "summary.json").read_text())["head_to_head"]["b.py"]["random"]

    def work_left():
        Planner(path).commit(results := Results(out))
        return not all(results.batch(name).exists() for name in results.plan.batches)

    assert share()["low"] > 0.5
    (tmp_path / "b.txt").write_text("0")
    assert share()["high"] < 0.5 and "simulate" in rules_run(out)
    assert not work_left()
    (tmp_path / "b.txt").write_text("1")
    assert not work_left()
    (tmp_path / "coin.txt").write_text("100")
    assert work_left()


@pytest.mark.parametrize("plausible", [None, True])
def test_a_cell_that_becomes_empty_is_another_search(tmp_path, plausible):
    deck = write_deck(tmp_path / "deck.csv", [[1, 77], [5, 5], [8, 2], [3, 90]])
    study = SMALL_BALANCE | {"design": "deck.csv", "rules": {"read.missing": 77}}
    path = write_study(tmp_path, study | ({"plausible": True} if plausible else {}))
    before = set(Planner(path).wanted)
    deck.write_text(deck.read_text().replace("77", "n/a"))
    assert before.isdisjoint(Planner(path).wanted)
