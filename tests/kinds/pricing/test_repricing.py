import json

import pytest

from helpers import evenhand, run_study
from priced import write_lots

GAME = """
import priced
from evenhand import kernel

@kernel
class Fair(priced.Bazaar):
    pass
"""
BALANCE = {"kind": "balance", "game": "fair.py", "design": "lots.csv", "replays": False}
OFF = {7: -5, 2: 4}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "fair.py").write_text(GAME)
    return tmp_path


def edits(summary):
    after = summary["repriced"]["prices"]
    moved = [k for k, v in summary["prices"].items() if v["price"] != after[k]["price"]]
    return {name: after[name]["price"] for name in moved}


def test_a_sound_sheet_is_left_alone(folder):
    write_lots(folder / "lots.csv", 18)
    summary = run_study(folder, BALANCE)
    assert not edits(summary) and summary["advice"] != "change"
    assert (folder / "results/study/best.csv").read_text() == (folder / "lots.csv").read_text()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, {"Lot 7": 8, "Lot 2": 3}),
        ({"locked": ["Lot 7"]}, {"Lot 2": 3}),
        ({"bounds": {"*": {"within": 0.7}}}, {"Lot 7": 5, "Lot 2": 3}),
    ],
)
def test_mispriced_cards_get_their_true_prices_where_they_may(folder, keys, expected):
    write_lots(folder / "lots.csv", 18, OFF)
    assert edits(run_study(folder, BALANCE | keys)) == expected


def test_a_card_that_is_left_for_want_of_edits_is_named(folder):
    write_lots(folder / "lots.csv", 18, OFF)
    aims = {"seat_balance": {"at_most": 0.06}, "edits": {"at_most": 1}}
    summary = run_study(folder, BALANCE | {"price": "Cost", "objectives": aims})
    assert edits(summary) == {"Lot 7": 8} and not summary["repriced"]["edits_left"]
    assert summary["repriced"]["prices"]["Lot 2"]["verdict"] == "too dear"


def test_one_command_reprices_the_sheet_and_mends_the_seats(folder, monkeypatch, request):
    write_lots(folder / "lots.csv", 18, OFF)
    option = "    head_start: int = param(6, 0, 12, 'points for the first player')\n"
    (folder / "fair.py").write_text(GAME.replace("kernel\n\n", "kernel, param\n\n") + option)
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath / "tests"))
    done = evenhand(
        "balance", "lots.csv", "--game", "fair.py", "--with", "challenge=false", cwd=folder
    )
    out, said = folder / "results/lots", done.stdout + done.stderr
    assert "Aims: a fair Cost for every card" in said and "The bot is “random”" in said
    assert "Reprice Lot 7 and Lot 2, and change one rule." in said
    write_lots(folder / "true.csv", 18)
    assert (out / "best.csv").read_text() == (folder / "true.csv").read_text()
    assert json.loads((out / "summary.json").read_text())["best_rules"] == {"head_start": 0}
    playtest = (out / "playtest/report.html").read_text()
    assert "Lot 7 is too cheap, and Lot 2 is too dear" in playtest
