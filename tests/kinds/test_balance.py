import numpy as np
import polars as pl
import pytest
import yaml

from evenhand import Cell, Estimate, load_game
from evenhand.kinds.balance.goals import read_goals
from evenhand.kinds.balance.pickers import best_compromise
from evenhand.kinds.common.tuning import bounded
from evenhand.pipeline.run import open_run
from evenhand.pipeline.schema import Bounds
from helpers import COIN_GAME, ROOT, SMALL_BALANCE, measure, run_study, write_deck


def shipped(name):
    return yaml.safe_load((ROOT / f"config/studies/{name}.yaml").read_text())


def near(goals, rows):
    return [
        {k: Estimate(v, v - 0.01, v + 0.01, 100) for k, v in zip(goals, row, strict=True)}
        for row in rows
    ]


def test_a_study_improves_the_dinosaurs_on_fresh_games(tmp_path, dinosaurs):
    study = {"kind": "balance", "game": "top_trumps", "design": str(dinosaurs), "fresh_games": 2000}
    study |= {"optimizer": {"population": 40, "evaluations": 10_000}, "final_games": 20_000}
    summary = run_study(tmp_path, study)
    best, baseline = summary["best"], summary["baseline"]
    print(
        "dinosaurs:", {k: (round(baseline[k]["mean"], 3), round(best[k]["mean"], 3)) for k in best}
    )
    assert summary["targets_met"] and len(set(summary["seeds"].values())) == 4
    assert (baseline["dominated_pairs"]["mean"], best["dominated_pairs"]["mean"]) == (34, 0)
    assert baseline["closeness"]["mean"] == pytest.approx(0.697, abs=0.01)
    assert best["closeness"]["high"] < 0.6
    path = tmp_path / "results/study/best.csv"
    again = measure(load_game("top_trumps", path), "closeness:bot=rank", 20_000, seed=77)
    assert again.mean == pytest.approx(best["closeness"]["mean"], abs=0.01)
    old, new = pl.read_csv(dinosaurs), pl.read_csv(path)
    assert new.schema == old.schema and new[:, :2].equals(old[:, :2])
    front = pl.read_csv(tmp_path / "results/study/front.csv")
    assert {*best, *(f"{name}_search" for name in best)} <= set(front.columns)
    assert front["recommended"].sum() == 1
    (row,) = front.filter("recommended").join(
        pl.read_parquet(path.with_name("front_values.parquet")), on="finalist"
    )["values"]
    assert row.to_list() == load_game("top_trumps", path).design.values().tolist()
    assert {row["bot"] for row in summary["by_bot"]} == {"random", "greedy", "rank"}


def test_only_closeness_between_random_bots_is_noise(tmp_path):
    objectives = {
        "luck": {"objective": "closeness", "bot": "random"},
        "closeness": {"bot": "greedy"},
    }
    summary = run_study(tmp_path, SMALL_BALANCE | {"objectives": objectives, "final_games": None})
    assert [name for name, facts in summary["objectives"].items() if facts["only_noise"]] == [
        "luck"
    ]
    (warning,) = summary["warnings"]
    assert warning.startswith('"The winner\'s lead, in cards (with “random”)" is only noise')


def test_seats_evened_by_drawing_every_game_get_a_warning(tmp_path):
    stalled = COIN_GAME.replace("param(0, 0, 1000)", "param(1, 0, 1)").replace(
        "state.totals[seat] + self.bonus * seat", "self.bonus * (state.totals[seat] + 3 * seat)"
    )
    (tmp_path / "coin.py").write_text(stalled)
    study = SMALL_BALANCE | {"game": "coin.py", "objectives": {"seat_balance": {"at_most": 0.1}}}
    summary = run_study(tmp_path, study)
    assert summary["best_rules"] == {"bonus": 0} and summary["targets_met"]
    (warning,) = summary["warnings"]
    assert warning.startswith("More games are drawn: 100%, against ")


def test_bounds_steps_and_locks_hold(tmp_path):
    rows = np.random.default_rng(1).integers(10, 90, (12, 4)) + np.array([0, 0, 0.5, 0])
    bounds = {"c0": {"low": 100, "high": 200, "step": 25}, "c1": {"within": 0.1}}
    write_deck(tmp_path / "deck.csv", rows)
    study = SMALL_BALANCE | {"design": "deck.csv", "bounds": bounds}
    study["locked"] = ["c3", "card0", ["card5", "c2"]]
    summary = run_study(tmp_path, study)
    best = load_game("top_trumps", tmp_path / "results/study/best.csv").design.numbers
    assert (
        (best[0] == rows[0]).all() and (best[:, 3] == rows[:, 3]).all() and best[5, 2] == rows[5, 2]
    )
    assert set(best[1:, 0]) <= {100, 125, 150, 175, 200}
    assert (np.abs(best[:, 1] / rows[:, 1] - 1) <= 0.1 + 1e-9).all() and (best[:, 1] % 1 == 0).all()
    assert best[:, 2] == pytest.approx(best[:, 2].round(1))
    free = open_run(study, tmp_path).kind.brief.variants.space.free.reshape(rows.shape)
    assert np.flatnonzero(~free[:, 2]).tolist() == [0, 5]
    assert sum(len(row["before"]) for row in summary["design"]["rows"]) == (best != rows).sum()


def test_an_unreachable_target_is_reported_as_missed(tmp_path):
    study = SMALL_BALANCE | {"objectives": {"closeness": {"at_most": 0.01}}}
    summary = run_study(tmp_path, study)
    assert not summary["targets_met"] and summary["front_meeting_targets"] == 0
    assert summary["evaluations"] <= 200


def test_the_pick_meets_the_targets_if_any_does_and_is_otherwise_the_nearest():
    wanted = {"fairness": {"at_least": 0.4}, "closeness": {}}
    goals = read_goals(wanted, load_game("top_trumps"), 30, ROOT)

    def pick(*rows):
        return best_compromise(goals, near(goals, rows))

    assert pick((0.39, 0.1), (0.9, 0.6), (0.5, 0.5)) == 2
    assert pick((0.405, 0.1), (0.9, 0.6)) == 1  # only its mean is inside the target
    assert pick((0.2, 0.1), (0.35, 0.9), (0.3, 0.2)) == 1


def test_a_target_met_by_luck_does_not_outweigh_a_large_gain_on_another():
    wanted = {"closeness": {"at_most": 0.1}, "fairness": {"at_least": 0.4}}
    goals = read_goals(wanted, load_game("top_trumps"), 30, ROOT)
    assert best_compromise(goals, near(goals, [(0.7, 0.415), (0.2, 0.405), (0.15, 0.3)])) == 1


@pytest.mark.parametrize("seed", [1, 2])
def test_pig_gets_a_head_start_of_6_or_7(tmp_path, seed):
    study = shipped("pig_head_start") if seed == 1 else {"kind": "balance", "game": "pig"}
    summary = run_study(tmp_path, study | {"seed": seed, "compare_bots": []})
    assert summary["best_rules"]["head_start"] in (6, 7)
    assert summary["baseline"]["seat_balance"]["mean"] == pytest.approx(0.0694, abs=0.01)
    read_back = load_game("pig", tmp_path / "results/study/best.csv")
    assert read_back.head_start == summary["best_rules"]["head_start"]


def test_rules_options_are_tuned_beside_a_design(tmp_path):
    study = SMALL_BALANCE | {"tune": {"window": {"high": 4}, "unplayed": {}}, "games": 100}
    study["objectives"] = {"closeness": {"bot": "rank"}}
    summary = run_study(tmp_path, study)
    assert summary["best_rules"]["window"] == 1 or summary["best_rules"]["unplayed"] == "top"
    game = load_game("top_trumps", tmp_path / "results/study/best.csv", **summary["best_rules"])
    again = measure(game, "closeness:bot=rank", 5000).mean
    assert again == pytest.approx(summary["best"]["closeness"]["mean"], abs=0.04)
    assert again < summary["baseline"]["closeness"]["low"]


def test_the_published_gain_in_closeness_is_luck(tmp_path):
    summary = run_study(tmp_path, shipped("paper_rq1_published") | {"runs": 3})
    means = summary["front_means"]
    assert means["fairness_search"] == pytest.approx(0.47, abs=0.03)
    assert means["closeness_search"] == pytest.approx(0.154, abs=0.015)
    assert means["fairness"] == pytest.approx(0.39, abs=0.03)
    assert means["closeness"] == pytest.approx(0.2095, abs=0.005)
    assert summary["search_games"] == 1_500_000
    assert summary["objectives"]["closeness"]["only_noise"]


def test_the_bot_that_is_replaced_does_not_depend_on_the_order_of_keys(tmp_path):
    study = SMALL_BALANCE | {
        "objectives": {"fairness": {"dummy": "random"}},
        "compare_bots": ["random"],
    }
    rows = {row["bot"]: row["best"]["mean"] for row in run_study(tmp_path, study)["by_bot"]}
    assert abs(rows["random"]) < 0.05 and rows["greedy"] > 0.7


def test_a_value_far_from_any_step_stays_inside_its_bounds():
    cell = bounded(Cell("", "", 0, 9), Bounds(low=1, high=120, step=5, within=0.25), 2)
    assert (cell.low, cell.high) == (5, 5)
