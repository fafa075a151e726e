import polars as pl
import pytest

from helpers import SMALL_BALANCE, SMALL_PLAYTEST, run_study


def verdicts(summary, figure):
    entries = summary["comparison"]["by_setting"]
    return {e["setting"]: e["test"]["matters"] for e in entries if e["figure"] == figure}


@pytest.mark.parametrize("runs", [1, 3])
def test_a_sweep_tells_a_setting_that_matters_from_one_that_does_not(tmp_path, runs):
    sweep = {"rules.bonus": [0, 3, 6], "seed": [1, 2]}
    summary = run_study(tmp_path, SMALL_PLAYTEST | {"sweep": sweep, "runs": runs})
    assert verdicts(summary, "win_rate/0") == {"rules.bonus": True, "seed": False}
    table = pl.read_parquet(tmp_path / "results/study/results.parquet")
    rows = table.filter(figure="win_rate/0", case="main")
    assert len(rows) == 6 * runs == rows.select("rules.bonus", "seed", "run").n_unique()
    assert rows.filter(setting=1)["mean"].n_unique() > runs / 2
    (overall,) = (row for row in summary["comparison"]["overall"] if row["figure"] == "win_rate/0")
    assert (overall["median"], overall["sd"]) == pytest.approx(
        (rows["mean"].median(), rows["mean"].std())
    )


def test_a_balance_sweep_with_settings_that_move_together(tmp_path):
    sweep = {"rules.cards, rules.rounds": [[4, 2], [40, 20]]}
    summary = run_study(tmp_path, SMALL_BALANCE | {"sweep": sweep, "runs": 6, "final_games": 50})
    assert verdicts(summary, "dominated_pairs") == {"rules.cards, rules.rounds": True}
    front = pl.read_csv(tmp_path / "results/study/front.csv")
    assert set(front.select("rules.cards", "rules.rounds").rows()) == {(4, 2), (40, 20)}
    assert front["recommended"].sum() == 12


@pytest.mark.parametrize(
    ("study", "sweep", "figure"),
    [
        (
            {"kind": "tournament", "bots": ["hold", "random"], "games": 500},
            {"bots.1": ["random", "hold:at=15"]},
            "rating/hold",
        ),
        (
            {"kind": "evolve", "population": 10, "generations": 2, "fresh_games": 500, "runs": 3},
            {"opponent": ["random", "hold:at=15"]},
            "share",
        ),
    ],
    ids=["tournament", "evolve"],
)
def test_every_kind_of_study_can_be_swept(tmp_path, study, sweep, figure):
    summary = run_study(tmp_path, study | {"game": "pig", "sweep": sweep})
    assert verdicts(summary, figure) == dict.fromkeys(sweep, True)
