import numpy as np
import pytest

from evenhand import Estimate, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.kinds.common.interventions import PartStrength
from evenhand.kinds.playtest.verdicts import seat_verdict
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.reporting import page_of
from helpers import SMALL_PLAYTEST, bears_out, run_study, write_deck


def test_random_kuhn_poker_has_known_length_branching_and_action_use(tmp_path):
    study = {"kind": "playtest", "game": "kuhn_poker", "games": 20_000, "ladder": False}
    summary = run_study(tmp_path, study | {"bots": "random"})
    assert bears_out(summary["length"], 2.25) and summary["branching"]["mean"] == 2
    assert bears_out(summary["seats"][0]["decided"], 9 / 16)
    assert summary["verdicts"] == {"seats": "favours seat 0", "draws": "rare"}
    assert all(bears_out(action["when_open"], 0.5) for action in summary["action_use"])
    shares = dict(zip(*summary["lengths"].values(), strict=True))
    assert (shares[2], shares[3]) == pytest.approx((0.75, 0.25), abs=0.01)
    assert "comebacks" not in summary


def test_tic_tac_toe_rewards_skill_and_its_verdict_changes_with_it(tmp_path):
    study = {"kind": "playtest", "game": "tic_tac_toe", "games": 2000, "bots": "random"}
    summary = run_study(tmp_path, study | {"ladder": {"start": 8, "doublings": 6}})
    assert [rung["against"] for rung in summary["ladder"][:2]] == ["random", "mcts:playouts=8"]
    assert all(rung["gain"]["low"] > 0 for rung in summary["ladder"][:3])
    assert summary["ladder"][-1]["gain"]["mean"] < summary["ladder"][1]["gain"]["mean"]
    assert any("draws changes with skill" in warning for warning in summary["warnings"])


def test_the_centre_is_the_cell_that_random_play_misses_most(tmp_path):
    study = {"kind": "playtest", "game": "tic_tac_toe", "games": 20_000, "ladder": False}
    bans = run_study(tmp_path, study | {"bots": "random"})["bans"]
    assert (bans[0]["name"], bans[0]["flag"], bans[-1]["flag"]) == (
        "middle centre",
        "needed",
        "harmful",
    )
    findings = page_of(tmp_path / "results/study")[0].findings
    assert any("is a limit of the bot" in finding for finding in findings)


def test_a_wanted_precision_sets_the_number_of_games(tmp_path):
    study = {"kind": "playtest", "game": "pig", "precision": 0.005, "ladder": False, "bans": False}
    even = run_study(tmp_path, study)
    lopsided = run_study(tmp_path, study | {"rules": {"head_start": 80}})
    for summary in (even, lopsided):
        rate = summary["seats"][0]["win_rate"]
        assert 0.003 < (rate["high"] - rate["low"]) / 2 <= 0.005
    assert lopsided["games"] < even["games"] / 2
    assert even["comebacks"]["low"] > lopsided["comebacks"]["high"] > 0
    assert even["lead_changes"]["low"] > lopsided["lead_changes"]["high"]


def test_a_card_planted_too_strong_is_ranked_first(tmp_path):
    rows = np.random.default_rng(1).integers(0, 100, (30, 6))
    rows[17] = 100
    write_deck(tmp_path / "deck.csv", rows)
    study = {"kind": "playtest", "game": "top_trumps", "design": "deck.csv", "ladder": False}
    summary = run_study(tmp_path, study | {"games": 4000})
    assert (summary["parts"][0]["name"], summary["parts"][0]["flag"]) == ("card17", "strong")
    banned = [ban for ban in summary["bans"] if ban["kind"] == "part"]
    assert (banned[0]["name"], banned[0]["flag"]) == ("card17", "needed")


def test_equal_cards_are_flagged_for_at_most_10_seeds_in_100(tmp_path):
    values = np.random.default_rng(1).permutation(12)
    game = load_game(
        "top_trumps", write_deck(tmp_path / "d.csv", [np.roll(values, n) for n in range(12)])
    )
    table, measure = table_for(game), PartStrength([load_bot("rank", game)])
    meter, flagged = Meter(table, {"": measure}), 0
    for seed in range(100):
        figures = measure.figures(table, meter.tallies(table, seed, 0, 1000)[""])
        flagged += any(not e.low <= 0 <= e.high for k, e in figures.items() if k.startswith("edge"))
    print(f"cyclic deck: {flagged} of 100 seeds flag a card")
    assert flagged <= 10


@pytest.mark.parametrize(
    ("share", "reach", "verdict"),
    [
        (0.51, 0.005, "even"),
        (0.51, 0.02, "unclear"),
        (0.55, 0.1, "unclear"),
        (0.4, 0.05, "favours seat 1"),
    ],
)
def test_seats_are_called_even_only_when_that_is_shown(share, reach, verdict):
    seats = [Estimate(p, p - reach, p + reach) for p in (share, 1 - share)]
    assert seat_verdict(seats, [0.5, 0.5], 0.02) == verdict


def test_unfinished_games_are_shown(tmp_path):
    from helpers import COIN_GAME

    (tmp_path / "coin.py").write_text(COIN_GAME + "    max_actions = 3\n")
    summary = run_study(tmp_path, SMALL_PLAYTEST)
    assert summary["unfinished"]["mean"] == 1 and "turn cap" in summary["warnings"][0]
