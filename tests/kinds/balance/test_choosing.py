"""Choosing the best few cards of a pool."""

import numpy as np
import pytest

from evenhand import InputError, load_game
from helpers import SMALL_BALANCE, measure, run_study, write_deck

POOL = np.random.default_rng(1).integers(1, 99, (60, 4))
STUDY = SMALL_BALANCE | {
    "design": "pool.csv",
    "choose": 12,
    "objectives": {"dominated_pairs": {"at_most": 0}},
    "optimizer": {"population": 40, "evaluations": 3000},
}


def test_the_copy_holds_only_the_chosen_cards_with_no_value_changed(cli, here):
    pool = write_deck(here / "pool.csv", POOL).read_text().splitlines()
    keys = ["optimizer={population: 40, evaluations: 3000}", "replays=false", "compare_bots=[]"]
    keys += ["fresh_games=200", "final_games=200", "rule_changes=0"]
    options = ["--game", "top_trumps", "--choose", 12, "--objective", "dominated_pairs:at_most=0"]
    options += [word for key in keys for word in ("--with", key)]
    code, said, errors = cli("balance", "pool.csv", *options, "--no-playtest", "-j", 1)
    assert code == 0 and "Keep these 12 cards, and every target is met." in said, errors
    copy = here / "results/pool/best.csv"
    header, *chosen = copy.read_text().splitlines()
    assert header == pool[0] and len(chosen) == 12
    assert chosen == [line for line in pool if line in chosen]
    assert measure(load_game("top_trumps", copy), "dominated_pairs", 1).mean == 0


def test_a_locked_card_is_chosen_however_weak(tmp_path):
    write_deck(tmp_path / "pool.csv", [[0, 0, 0, 0], *POOL])
    summary = run_study(tmp_path, STUDY | {"locked": ["card0"]})
    assert "card0" in [row["name"] for row in summary["design"]["rows"]]
    assert summary["best"]["dominated_pairs"]["mean"] == 11 and not summary["targets_met"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"choose": 60}, "the pool has only 60"), ({"tune": ["window"]}, "`tune` is set")],
)
def test_a_choice_that_cannot_be_made_is_refused(tmp_path, keys, message):
    write_deck(tmp_path / "pool.csv", POOL)
    with pytest.raises(InputError, match=message):
        run_study(tmp_path, STUDY | keys)
