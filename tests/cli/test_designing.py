import base64
import json
import re

import numpy as np
import pytest

from evenhand import load_game
from evenhand.kinds.balance.diff import compared
from helpers import COIN_GAME, measure, write_deck, write_study

GAME = ("--game", "top_trumps")
ROWS = np.random.default_rng(3).integers(1, 99, (12, 3))
NAMES = ["=1+1", "</script>", "a: b", *(f"card{n}" for n in range(9))]
QUICK = ["optimizer={population: 20, evaluations: 1500}", "fresh_games=200", "final_games=500"]


@pytest.fixture
def deck(here):
    return write_deck(here / "my deck.csv", ROWS, NAMES).name


def test_balance_needs_only_a_file_and_leaves_it_as_it_was(cli, here, deck):
    before, out = (here / deck).read_bytes(), here / "results/my deck"
    options = [
        "--max-edits",
        2,
        "--lock",
        "c0",
        "--lock",
        "a: b:c1",
        "--set",
        "lower_wins=c2",
        "-j",
        1,
    ]
    options += [word for key in [*QUICK, "replays=false"] for word in ("--with", key)]
    code, said, errors = cli("balance", deck, *GAME, *options, "--no-playtest")
    assert code == 0 and "Fixed copy: results/my deck/best.csv" in said, errors
    best = load_game("top_trumps", out / "best.csv").design
    assert (here / deck).read_bytes() == before and best.names == NAMES
    assert 1 <= (best.numbers != ROWS).sum() <= 2 and (best.numbers[:, 0] == ROWS[:, 0]).all()
    report = (out / "report.html").read_text()
    assert (
        "The fixes side by side" in report
        and "&lt;/script&gt;" in report
        and "</script>" not in report
    )
    assert not any(
        re.search(r"(^|,)=", path.read_text(), re.M)
        for path in out.rglob("[!.]*.csv")
        if ".evenhand" not in path.parts
    )

    checked = json.loads(
        cli("check", out / "study.yaml", "--design", out / "best.csv", "--json")[1]
    )
    rows = {row["name"]: row for row in checked["targets"]}
    summary = json.loads((out / "summary.json").read_text())
    for name in ("dominated_pairs", "edits"):
        assert rows[name]["value"] == summary["best"][name]
        assert rows[name]["at_most"] == summary["objectives"][name]["at_most"]

    code, _, errors = cli("balance", out / "best.csv", *GAME, "--out", out)
    assert code == 2 and "is an input of this study" in errors
    with (out / "study.yaml").open("a") as study:
        study.write("runs: 2\n")
    code, _, errors = cli("balance", deck, *GAME)
    assert code == 2 and "you have edited it" in errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lock", "card1:c9"], "--lock: unknown row or column 'c9'"),
        (["--target", "closness=0.5"], "Did you mean 'closeness'"),
        (["--target", "closeness=small"], "at_most cannot be 'small'"),
        (["--with", "gams=5"], "Did you mean 'games'"),
        (["--within", "-1"], "within cannot be"),
        (["--set", "read.header=99"], "has no header in row 99"),
    ],
)
def test_a_bad_option_writes_nothing(cli, here, deck, options, message):
    code, _, errors = cli("balance", deck, *GAME, *options)
    assert code == 2 and message in errors and not (here / "results").exists(), errors


def test_check_exits_with_1_only_for_a_missed_target(cli, here, deck):
    pairs = measure(load_game("top_trumps", deck), "dominated_pairs", 1).mean
    study = {"kind": "balance", "game": "top_trumps", "design": deck, "final_games": 1000}
    for most, code in ((pairs, 0), (pairs - 1, 1)):
        objectives = {"dominated_pairs": {"at_most": most}, "closeness": {"at_most": 0.99}}
        path = write_study(here, study | {"objectives": objectives})
        assert cli("check", path)[0] == code
        assert (
            cli("check", deck, *GAME, "--target", f"dominated_pairs={most}", "--games", 500)[0]
            == code
        )
    assert not (here / "results").exists()
    code, _, errors = cli(
        "check", write_study(here, study | {"objectives": {"closeness": {"at_most": "50%"}}})
    )
    assert code == 2 and "no target to check" in errors and "--design" in errors
    code, _, errors = cli("check", write_study(here, study | {"objectivs": {}}))
    assert code == 2 and "study.yaml, line 5" in errors


def test_check_covers_every_setting_of_a_sweep(cli, here):
    study = {"kind": "balance", "game": "coin.py", "sweep": {"rules.bonus": [0, 5]}}
    path = write_study(here, study | {"objectives": {"seat_balance": {"at_most": 0.2}}})
    code, said, _ = cli("check", path, "--games", 500, "--json")
    assert code == 1 and [row["met"] for row in json.loads(said)["targets"]] == [True, False]


def test_diff_names_the_changes_and_gains_from_the_same_deals(cli, here, deck):
    edited = ROWS.copy()
    edited[3, 1] = 99
    write_deck(here / "new.csv", edited, NAMES)
    result = json.loads(cli("diff", deck, "new.csv", *GAME, "--games", 5000, "--json")[1])
    assert result["changes"] == [f"card0: change c1 from {ROWS[3, 1]} to 99."]
    width = {
        k: v["high"] - v["low"]
        for k, v in result["objectives"]["fairness"].items()
        if k != "verdict"
    }
    assert width["change"] < 1.2 * width["old"]  # on other deals it would be 1.4 times as wide
    same = json.loads(cli("diff", deck, deck, *GAME, "--games", 100, "--json")[1])
    assert {row["verdict"] for kind in ("objectives", "play") for row in same[kind].values()} == {
        "the same"
    }
    write_deck(here / "new.csv", edited[1:], NAMES[1:])
    assert "Removed: =1+1." in cli("diff", deck, "new.csv", *GAME, "--games", 100)[1]


def test_the_interval_of_a_change_holds_the_truth_19_times_in_20(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME)
    old, new = (load_game(str(tmp_path / "coin.py"), bonus=bonus) for bonus in (0, 1))
    # A bonus of 1 turns exactly the first player's wins by 1 into draws.
    total = np.convolve(*[np.convolve(np.ones(6) / 6, [0.5, 0.5])] * 2)
    truth = -float(total[1:] @ total[:-1])
    found = [
        compared(old, new, {}, None, 100, seed)["play"]["Player 1 wins"]["change"]
        for seed in range(60)
    ]
    assert sum(each["low"] <= truth <= each["high"] for each in found) >= 50
    assert np.mean([each["high"] - each["low"] for each in found]) == pytest.approx(0.125, abs=0.02)


def test_print_lays_out_every_card_and_overwrites_only_its_own_sheet(cli, here, deck):
    for _ in range(2):
        assert "12 cards on 2 pages" in cli("print", deck, *GAME)[1]
    page = (here / "my deck-cards.html").read_text()
    cards = [base64.b64decode(svg).decode() for svg in re.findall(r'base64,([^"]+)', page)]
    assert len(cards) == 12 and "&lt;/script&gt;" in cards[1] and f">{ROWS[1, 2]}<" in cards[1]
    (here / "mine.html").write_text("mine")
    assert cli("print", deck, *GAME, "--out", "mine.html")[0] == 2
    assert (here / "mine.html").read_text() == "mine"
