"""What a balance study advises, for a game whose truth is known."""

import pytest

from evenhand.pipeline.reporting import page_of
from helpers import run_study

ROLL_GAME = '''
from evenhand import OVER, Game, param

class State:
    def __init__(self):
        self.rolls = []

class Roll(Game):
    """Each seat rolls the same die once, and the first adds a bonus. No other option matters."""

    state = State
    streams = ("dice",)
    bonus: int = param(0, 0, 40)
    sides: int = param(100, 90, 110)
    colour: int = param(5, 0, 9)

    def turn(self, state):
        return OVER if len(state.rolls) == 2 else len(state.rolls)

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        state.rolls.append(chance.dice.below(self.sides))

    def score(self, state, seat):
        return state.rolls[seat] + (self.bonus if seat == 0 else 0)
'''
ROLL_STUDY = {
    "kind": "balance",
    "game": "roll.py",
    "objectives": {"seat_balance": {"bot": "random", "at_most": 0.15}},
    "optimizer": {"population": 8, "evaluations": 40},
    "games": 100,
    "fresh_games": 1000,
    "final_games": 1000,
    "compare_bots": [],
    "replays": False,
}


@pytest.fixture
def advised(tmp_path):
    """Gives the summary of a study of the game, and its report's verdict."""
    (tmp_path / "roll.py").write_text(ROLL_GAME)

    def run(**keys):
        summary = run_study(tmp_path, ROLL_STUDY | keys)
        return summary, page_of(tmp_path / "results/study")[0].verdict

    return run


def test_a_design_that_meets_its_targets_gets_change_nothing(advised):
    summary, verdict = advised(tune=["sides"], final_games=2000)
    assert verdict == "Change nothing: your design meets every target."
    assert summary["best_rules"] == {"sides": 100} and summary["best"] == summary["baseline"]
    assert summary["targets_met"] and not summary["warnings"]


def test_a_small_real_advantage_is_removed_and_is_not_called_noise(advised, tmp_path):
    # With a thousand sides, the whole bonus is worth 8 points of win rate.
    (tmp_path / "roll.py").write_text(ROLL_GAME.replace("100, 90, 110", "1000, 900, 1100"))
    summary, _ = advised(
        rules={"bonus": 40},
        tune=["bonus"],
        objectives={"seat_balance": {"bot": "random"}},
        optimizer={"population": 8, "evaluations": 60},
        games=300,
        fresh_games=5000,
        final_games=5000,
    )
    assert summary["advice"] == "change" and summary["best_rules"]["bonus"] <= 15
    assert not summary["objectives"]["seat_balance"]["only_noise"]
    assert not any("only noise" in warning for warning in summary["warnings"])


def test_a_search_that_gains_nothing_recommends_nothing(advised):
    summary, verdict = advised(rules={"bonus": 30}, tune=["colour"])
    assert verdict == "Change nothing: the search found no change that clearly helps."
    assert summary["best_rules"] == {"colour": 5} and summary["evaluations"] > 0
    assert not summary["targets_met"] and summary["objectives"]["seat_balance"]["missed"]


def test_an_edit_that_does_nothing_is_not_recommended(advised):
    summary, _ = advised(
        rules={"bonus": 40},
        tune=["bonus", "colour"],
        objectives={"seat_balance": {"bot": "random", "at_most": 0.35}},
    )
    assert summary["targets_met"] and summary["best_rules"]["colour"] == 5
    (change,) = summary["rule_changes"]
    assert "bonus" in change


@pytest.mark.parametrize(("tie_break", "rate"), [("0", 0.01), ("0.5", 0)])
def test_the_unchanged_design_meets_120_per_cent_of_its_own_rare_draws(
    advised, tmp_path, tie_break, rate
):
    (tmp_path / "roll.py").write_text(ROLL_GAME.replace("else 0)", f"else {tie_break})"))
    objectives = {"draw_rate": {"bot": "random", "at_most": "120%"}}
    summary, _ = advised(tune=["sides"], objectives=objectives)
    assert summary["baseline"]["draw_rate"]["mean"] == pytest.approx(rate, abs=1.5 * rate)
    assert summary["advice"] == "met" and summary["targets_met"]
    assert summary["best_rules"] == {"sides": 100}


def test_a_design_outside_the_studys_own_bounds_is_not_told_to_change_nothing(advised):
    summary, verdict = advised(tune={"colour": {"low": 7, "high": 9}}, final_games=2000)
    assert summary["best_rules"] == {"colour": 7} and verdict.startswith("Set colour to 7")


def test_a_target_that_the_games_cannot_decide_gets_no_fix(advised):
    # The seats are even, but 1,000 games cannot show a gap to be under a tenth of a point.
    objectives = {"seat_balance": {"bot": "random", "at_most": 0.001}}
    summary, verdict = advised(tune=["colour"], objectives=objectives)
    assert verdict.startswith("Change nothing") and not summary["targets_met"]
    assert summary["warnings"][0].startswith("Too few games to confirm the target")
