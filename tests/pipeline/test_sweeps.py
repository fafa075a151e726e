import polars as pl
import pytest

from evenhand.pipeline.comparison import compare_settings
from evenhand.pipeline.reporting import page_of
from helpers import COIN_GAME, SMALL_BALANCE, SMALL_PLAYTEST, run_study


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


FACTIONS = (
    COIN_GAME
    + """
    first: str = param("elf")
    second: str = param("elf")

    def setup(self, state, chance):
        first, second = map(["elf", "orc", "undead"].index, (self.first, self.second))
        if first != second:  # elf beats orc, which beats undead, which beats elf
            state.totals[(second - first) % 3 - 1] += 2
"""
)
QUICK = {"skills": [], "ladder": False, "bans": False, "replays": False}
PIG = {"kind": "playtest", "game": "pig"} | QUICK


def test_factions_that_beat_each_other_in_a_ring_are_found_as_an_interaction(tmp_path):
    (tmp_path / "coin.py").write_text(FACTIONS)
    sweep = {line: ["elf", "orc", "undead"] for line in ("rules.first", "rules.second")}
    summary = run_study(tmp_path, SMALL_PLAYTEST | QUICK | {"sweep": sweep})
    assert verdicts(summary, "win_rate/0") == dict.fromkeys(sweep, False)
    page, _ = page_of(tmp_path / "results/study")
    assert page.verdict.startswith("The pairing of “first” and “second” matters")
    assert not any("no clear effect" in finding for finding in page.findings)
    grid = page.sections[0].blocks[0]
    assert grid.header == ["Player 1's wins", "second = elf", "second = orc", "second = undead"]
    wins = [[float(cell.removesuffix("%")) for cell in row[1:]] for row in grid.rows]
    assert [row.index(max(row)) for row in wins] == [1, 2, 0]


def test_one_point_of_head_start_shows_on_shared_deals(tmp_path):
    summary = run_study(tmp_path, PIG | {"games": 20_000, "sweep": {"rules.head_start": [0, 1]}})
    test = summary["comparison"]["by_setting"][0]["test"]
    assert test["test"] == "Paired ANOVA" and test["p"] < 1e-6 and test["matters"]
    verdict = page_of(tmp_path / "results/study")[0].verdict
    assert verdict.startswith("Changing “head start” from 0 to 1 takes Player 1's wins from 5")


def test_too_few_games_say_how_large_an_effect_could_hide(tmp_path):
    summary = run_study(tmp_path, SMALL_PLAYTEST | {"games": 4, "sweep": {"rules.bonus": [0, 1]}})
    assert summary["comparison"]["by_setting"][0]["test"]["at_most"] >= 0.75
    verdict = page_of(tmp_path / "results/study")[0].verdict
    assert "no clear effect of “bonus”, but it could still move Player 1's wins by up" in verdict


def compared(means, sweep, searched=False):
    """`means` has each setting's runs, which are exact."""
    rows = [
        {sweep: value, "run": run, "mean": mean, "low": mean, "high": mean}
        for value, runs in enumerate(means)
        for run, mean in enumerate(runs, 1)
    ]
    table = pl.DataFrame(rows).with_columns(
        figure=pl.lit("edits"), count=0, search=None, compared=True
    )
    batches = list(table["mean"].to_numpy()[:, None])
    return compare_settings(table, [sweep], searched, batches).by_setting[0].test


def test_two_runs_that_tie_at_each_setting_are_not_significant():
    assert not compared([[3.0, 3.0], [4.0, 4.0]], "rules.cards", searched=True).matters


def test_the_seed_never_matters_however_its_luck_falls():
    assert compared([[3.0], [4.0]], "rules.cards").matters
    assert not compared([[3.0], [4.0]], "seed").matters


def test_a_figure_that_only_some_settings_have_is_compared_among_those(tmp_path):
    sweep = {"rules.players": [2, 3], "rules.window": [1, 2]}
    study = {"kind": "playtest", "game": "top_trumps", "games": 100, "parts": False} | QUICK
    comparison = run_study(tmp_path, study | {"sweep": sweep})["comparison"]
    third = [e for e in comparison["by_setting"] if e["figure"] == "win_rate/2"]
    assert [bool(effect["test"]) for effect in third] == [False, True]
    assert "win_rate/2" not in [pair["figure"] for pair in comparison["interactions"]]
    assert "Player 3's wins" in str(page_of(tmp_path / "results/study")[0].sections)
