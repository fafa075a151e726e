"""Curve studies, on levels whose win rates are known."""

import csv
import json

import pytest

from engines import edit, write_engine
from evenhand import InputError
from helpers import bears_out, report_on, run_study

# A level is won `moves` times in a hundred.
LEVELS = """
import json, random, sys
for line in sys.stdin:
    request = json.loads(line)
    moves = {level["name"]: level["moves"] for level in request["design"]["levels"]}
    for seed in request["seeds"]:
        won = random.Random(seed).randrange(100) < moves[request["rules"]["level"]]
        print(json.dumps({"seed": seed, "scores": [int(won)]}), flush=True)
"""
MOVES = {"Meadow": 90, "Brook": 80, "Cliff": 40, "Cave": 70, "Peak": 62}
STUDY = {"kind": "curve", "game": "game.yaml", "games": 2000}


@pytest.fixture
def folder(tmp_path):
    levels = [{"name": name, "moves": moves, "colours": 5} for name, moves in MOVES.items()]
    keys = {"players": 1, "design": "levels.json", "change": {"moves": {"low": 1, "high": 99}}}
    text = json.dumps({"levels": levels}, indent="\t")
    write_engine(tmp_path, LEVELS, text, rules={"level": {"choices": "rows"}}, **keys)
    return tmp_path


def test_each_level_is_rated_and_the_spike_is_named(folder):
    levels = run_study(folder, STUDY)["levels"]
    assert all(bears_out(each["win_rate"], MOVES[each["name"]] / 100) for each in levels)
    assert [each["name"] for each in levels if each["spike"]] == ["Cliff"]
    assert "Cliff is far harder" in report_on(folder)


def test_only_the_level_that_is_off_the_curve_is_edited(folder, cli):
    study = STUDY | {"curve": ["89%", 0.6], "within": 1}
    assert run_study(folder, study)["tuned_file"] == "best.json"
    old, new = ((folder / n).read_text() for n in ("levels.json", "results/study/best.json"))
    moves = json.loads(new)["levels"][2]["moves"]
    assert abs(moves - 74.5) <= 5 and new == old.replace(": 40", f": {moves}")
    with (folder / "results/study/levels.csv").open(encoding="utf-8-sig") as file:
        assert [row["level"] for row in csv.DictReader(file) if row["changes"]] == ["Cliff"]
    assert cli("check", folder / "study.yaml")[0] == 1


def test_a_level_out_of_reach_is_said_to_be(folder):
    summary = run_study(folder, STUDY | {"targets": {"Cliff": 0.9}, "levels": ["Cliff"]})
    assert summary["targets_met"] is False and summary["levels"][0]["tuned"]["mean"] > 0.5
    assert "raise `within`" in report_on(folder)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"option": "stage"}, "no rules option 'stage'"),
        ({"levels": ["Clif"]}, "Cliff"),
        ({"targets": {"Clif": 0.5}}, "Cliff"),
        ({"curve": ["120%"]}, "curve"),
    ],
)
def test_bad_keys_are_refused(folder, keys, cause):
    with pytest.raises(InputError, match=cause):
        run_study(folder, STUDY | keys)


def test_a_design_with_nothing_to_tune_is_refused(folder):
    edit(folder / "game.yaml", change={}, rules={"level": {"choices": list(MOVES)}})
    with pytest.raises(InputError, match="no level has values of its own"):
        run_study(folder, STUDY | {"curve": [0.5]})
