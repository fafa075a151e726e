"""Edits that a designer would believe."""

import numpy as np
import pytest

from evenhand import Cell, load_game
from evenhand.kinds.balance.plausible import is_fixed_fact, narrowed
from evenhand.pipeline.drafting import Options, drafted
from evenhand.pipeline.run import open_run
from helpers import COIN_GAME, SMALL_BALANCE, run_study

DECK = """Name,Weight,Speed,Year built
Ox,900,40,1950
Elk,500,70,1972
Hare,400,80,1961
Mole,100,10,1903
"""
STUDY = SMALL_BALANCE | {"design": "deck.csv", "objectives": {"dominated_pairs": {"at_most": 0}}}


def ends(folder, study):
    """How far the study lets each value go."""
    (folder / "deck.csv").write_text(DECK)
    cells = open_run(study, folder).kind.brief.variants.space.cells
    return {(cell.row, cell.column): (cell.low, cell.high) for cell in cells}


@pytest.mark.parametrize("step", [0, 0.01, 0.5, 1, 5])
def test_a_value_moves_by_a_quarter_of_itself_and_of_its_column_or_by_one_step(step):
    rng, slack = np.random.default_rng(1), 1e-6
    for _ in range(2000):
        column = np.sort(rng.normal(rng.choice([0, 3]), 1, 3)) * 10 ** rng.uniform(0, 5)
        low, value, high = ((np.round(column / step) * step).round(9) if step else column).tolist()
        cell = narrowed(Cell("", "", low, high, step), value, high - low, 0.25)
        reach = min(abs(value), high - low) / 4
        assert low <= cell.low <= value <= cell.high <= high
        assert max(value - cell.low, cell.high - value) <= max(reach, step) + slack
        assert cell.low <= max(value - step, low) + slack
        assert cell.high >= min(value + step, high) - slack


def test_labels_and_permutations_have_no_nearby_values_to_keep_to():
    for cell in (Cell("", "", 0, 9, 1, categorical=True), Cell("", "", 0, 9, 1, group="tiles")):
        assert narrowed(cell, 4, 9, 0.25) == cell


@pytest.mark.parametrize(
    "column",
    ["Year", "release_date", "FirstFlightYear", "Baujahr", "Año", "Born", "ID", "Shirt number"],
)
def test_a_year_date_or_identifier_is_known_by_its_name(column):
    assert is_fixed_fact(column, np.array([3.0, 14, 15, 92]))


@pytest.mark.parametrize(
    "column", ["Age (years)", "Eggs per year", "km/year", "Number of legs", "Updates", "Width"]
)
def test_a_quantity_is_not_taken_for_one(column):
    assert not is_fixed_fact(column, np.array([3.0, 14, 15, 92]))


def test_years_are_known_by_their_values_and_round_ratings_are_not_years():
    assert is_fixed_fact("Built", np.array([1903.0, 1950, 1961, 1972]))
    assert not is_fixed_fact("Attack", np.array([1200.0, 1850, 1500, 2000]))


def test_a_plausible_study_leaves_years_alone_and_says_so(tmp_path):
    allowed = ends(tmp_path, STUDY | {"plausible": True})
    assert allowed["Hare", "Weight"] == (300, 500) and allowed["Elk", "Speed"] == (53, 80)
    assert allowed["Hare", "Year built"] == (1961, 1961)
    freedom = run_study(tmp_path, STUDY | {"plausible": True})["freedom"]
    assert (freedom["plausible"], freedom["left_alone"]) == (0.25, ["Year built"])


def test_a_stored_study_without_the_key_keeps_its_whole_range(tmp_path):
    allowed = ends(tmp_path, STUDY)
    assert allowed["Hare", "Weight"] == (100, 900) and allowed["Hare", "Year built"] == (1903, 1972)
    assert ends(tmp_path, STUDY | {"plausible": False}) == allowed
    summary = run_study(tmp_path, STUDY)
    assert summary["best_rules"] == {} and not list(tmp_path.rglob("*-rules.yaml"))


def test_bounds_that_the_user_gives_outrank_plausibility(tmp_path):
    bounds = {"Weight": {"within": 0.5}, "Year built": {"low": 1900, "high": 2000}}
    allowed = ends(tmp_path, STUDY | {"plausible": True, "bounds": bounds})
    assert allowed["Hare", "Weight"] == (200, 600) and allowed["Hare", "Year built"] == (1900, 2000)
    assert allowed["Elk", "Speed"] == (53, 80)


def test_a_tuned_option_is_kept_plausible_too(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME)
    study = {"kind": "balance", "game": "coin.py", "rules": {"bonus": 100}, "tune": ["bonus"]}
    assert list(ends(tmp_path, study).values()) == [(0, 1000)]
    assert list(ends(tmp_path, study | {"plausible": True}).values()) == [(75, 125)]


@pytest.mark.parametrize("name", ["top_trumps", "knights_and_crosses", "monsters_of_darwin"])
def test_the_balance_command_is_plausible_unless_told_otherwise(tmp_path, name):
    game = load_game(name)
    game.design.write(path := tmp_path / f"design{game.design.suffix}")
    start = {"kind": "balance", "game": name, "design": str(path), **game.default_study()}
    assert drafted(game, start, Options())[0]["plausible"] == 0.25
    assert drafted(game, start, Options(keys={"plausible": 0.5}))[0]["plausible"] == 0.5
