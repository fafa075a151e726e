"""Fixes that change a rule, and the file of rules that goes with the fixed copy."""

import json
import shutil

import pytest
import yaml

from evenhand import load_game
from helpers import SMALL_BALANCE, run_study, write_deck

# Each card beats all those before it, until any one category is turned round.
STAIRS = [[10 * n, 11 * n] for n in range(1, 9)]
STUDY = SMALL_BALANCE | {
    "design": "deck.csv",
    "objectives": {"dominated_pairs": {"at_most": 0}, "edits": {"at_most": 3}},
    "plausible": True,
    "rule_changes": 1,
}
BEST = "results/study/best.csv"


@pytest.fixture
def mended(here):
    write_deck(here / "deck.csv", STAIRS)
    return run_study(here, STUDY | {"locked": ["c0"]})


def test_a_category_that_is_not_locked_is_turned_round_and_no_value_changes(here, mended):
    assert mended["targets_met"] and mended["rule_changes"] == ["Let the lower value win in c1"]
    assert (here / BEST).read_bytes() == (here / "deck.csv").read_bytes()
    written = yaml.safe_load((here / "results/study/best-rules.yaml").read_text())
    assert written == {"format": "rules", "format_version": 1, "rules": {"lower_wins": ["c1"]}}
    assert mended["rules_file"] == "best-rules.yaml" and mended["rules_file"] in mended["files"]


def test_check_applies_the_rules_while_they_are_beside_the_copy(cli, here, mended):
    assert cli("check", "study.yaml", "--design", BEST)[0] == 0
    shutil.copy(here / BEST, here / "alone.csv")
    assert cli("check", "study.yaml", "--design", "alone.csv")[0] == 1


def test_simulate_applies_the_rules_and_says_so(cli, mended):
    def played(*options):
        _, said, errors = cli("simulate", "top_trumps", "--games", 200, "--json", *options)
        return json.loads(said)["seats"], errors

    seats, errors = played("--design", BEST)
    assert "best-rules.yaml sets lower_wins" in errors
    assert seats == played("--design", "deck.csv", "--set", "lower_wins=c1")[0]
    assert seats != played("--design", "deck.csv")[0]


def test_a_study_of_the_copy_plays_by_its_rules(here, mended):
    again = run_study(here, STUDY | {"design": BEST}, "again")
    assert again["advice"] == "met" and again["baseline"]["dominated_pairs"]["mean"] == 0
    assert load_game("top_trumps", here / "results/again/best.csv").design.lower_wins == ["c1"]
