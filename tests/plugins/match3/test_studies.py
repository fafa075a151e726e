import csv
import json
import shlex
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest

from evenhand import Estimate, InputError, load_game
from evenhand.cli.drafting import Draft
from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.reporting import write_report
from evenhand.pipeline.run import open_run
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.studies.calibration import DEVIATIONS, calibrate
from evenhand_plugins.match3.studies.rates_file import read_rates
from evenhand_plugins.match3.studies.rating import flag_spikes
from evenhand_plugins.match3.studies.tuning import KNOBS, Tuner
from helpers import play, run_study, write_study

STUDY = {"game": "match3", "design": "pack.yaml", "replays": False}
PLAYTEST, BALANCE = STUDY | {"kind": "playtest", "games": 300}, STUDY | {"kind": "balance"}


def write_pack(folder, *levels):
    plain = {"moves": 8, "colours": 5, "board": ["." * 6] * 6}
    pack = Pack.restore({"details": [plain | level for level in levels]})
    pack.write(folder / "pack.yaml")
    return pack


def reds(*counts):
    return [{"name": f"level{n}", "goals": {"red": count}} for n, count in enumerate(counts, 1)]


def report(folder):
    write_report(folder / "results/study")
    return (folder / "results/study/report.html").read_text()


def test_a_levels_figures_agree_with_its_runs_and_a_row_replays(here, cli):
    goals = {"red": 5, "ice": "all"}
    write_pack(here, {"name": "</b> 1", "goals": goals, "ice": ["." * 6] * 5 + ["2..1.."]})
    (level,) = run_study(here, PLAYTEST)["levels"]
    with (here / "results/study/runs.csv").open(encoding="utf-8-sig") as file:
        runs = list(csv.DictReader(file))
    lost = [float(run["completion"]) for run in runs if run["won"] == "false"]
    assert (len(runs), len(lost)) == (300, level["losses"])
    assert level["completion_of_losses"]["mean"] == pytest.approx(np.mean(lost), abs=1e-3)
    assert level["by_moves"][7] == {"moves": 8} | level["win_rate"]
    rescued = level["by_moves"][9]["mean"] - level["win_rate"]["mean"]
    assert level["near_misses"]["mean"] == pytest.approx(rescued * 300 / len(lost))
    assert level["attempts"]["average"]["mean"] == pytest.approx(300 / (300 - len(lost)))
    assert level["goals"][0]["goal"] == "ice" and np.argmax(level["uncleared"]) == 30
    assert np.flatnonzero(level["uncleared"]).tolist() == [30, 33]
    page = report(here)
    assert "</b>" not in page
    command = unescape(page[page.index("evenhand simulate") :].partition("</p>")[0])
    assert cli(*shlex.split(command.replace("RUN", "217"))[1:])[0] == 0
    trace = json.loads((here / "traces/game-00217.json").read_text())
    assert (trace["scores"], len(trace["steps"])) == (
        [int(runs[217]["score"])],
        int(runs[217]["moves"]),
    )


def test_a_pack_flags_spikes_impossible_levels_and_pure_luck(here):
    luck = {
        "name": "luck",
        "goals": {"red": 3},
        "moves": 3,
        "colours": 3,
        "board": ["....", "####"],
    }
    write_pack(
        here, *reds(9, 9, 22, 9, 9, 400, 9, 9), luck, {"name": "free", "goals": {"score": 30}}
    )
    flags = {v["name"]: v["flags"] for v in run_study(here, PLAYTEST)["levels"] if v["flags"]}
    assert "pure luck" in flags.pop("luck")
    assert flags == {"level3": ["spike"], "level6": ["impossible"], "free": ["free win"]}
    assert "1 impossible level" in report(here)


@pytest.mark.parametrize("study", [PLAYTEST, BALANCE | {"games": 50, "final_games": 50}])
def test_editing_one_level_reruns_only_that_level(here, study):
    def to_do():
        Planner(write_study(here, study)).commit(results := Results(here / "results/study"))
        return sum(not results.task(key).exists() for key in results.plan["tasks"])

    write_pack(here, *reds(9, 10, 11))
    every = to_do()
    before = run_study(here, study)["levels"]
    levels = reds(9, 12, 11)
    levels[0]["notes"] = "Words change nothing."
    write_pack(here, *levels)
    assert to_do() == every / 3
    after = run_study(here, study)["levels"]
    figure = "win_rate" if study is PLAYTEST else "before"
    assert [a[figure] == b[figure] for a, b in zip(before, after, strict=True)] == [
        True,
        False,
        True,
    ]


def test_the_fit_finds_the_deviation_of_simulated_players(here):
    pack = write_pack(here, *reds(8, 11, 14, 17, 20))
    rows = ["Level;Win rate"]
    for number, level in enumerate(pack.levels[:4], 1):
        played = play(
            load_game("match3", Pack((level,))), "tactics:deviation=0.45", games=3000, seed=9
        )
        rows.append(f"{number};{100 * played.wins.mean():.1f}%".replace(".", ","))
    (here / "players.csv").write_text("\n".join(rows))
    fit = run_study(here, PLAYTEST | {"games": 1000, "player_rates": "players.csv"})["calibration"]
    assert fit["deviation"]["mean"] == pytest.approx(0.45, abs=0.06)
    assert fit["error"]["mean"] < 0.03 and list(fit["forecast"]) == ["level5"]
    assert "most like deviation" in report(here)


def test_a_steady_slope_has_no_spike():
    levels = [
        {"win_rate": {"mean": wins / 1000}, "runs": 1000, "losses": 1000 - wins, "flags": []}
        for wins in (900, 640, 450, 320, 230)
    ]
    flag_spikes(levels, 1.5)
    assert not any(level["flags"] for level in levels)


def test_a_levels_prediction_leaves_that_level_out():
    bot = {name: [1 - d for d in DEVIATIONS] for name in "abc"}
    fit = calibrate(bot, {"a": 0.8, "b": 0.8, "c": 0.2}, 1)
    assert [row["predicted"] for row in fit["levels"]] == pytest.approx([0.5, 0.5, 0.8])
    assert fit["deviation"]["mean"] == pytest.approx(0.4) and not fit["beats_guessing"]


@pytest.mark.parametrize(
    "text",
    [
        "level,win rate\nlevel1,0.5\nlevel2,0.01",
        "Level,Players,Win %\n1,900,50\n2,800,1",
        "name,attempts,wins\nlevel1,200,100\nlevel2,100,1",
        "level1,50%\nlevel2,1%",
    ],
)
def test_win_rates_are_read_as_analytics_export_them(here, text):
    (here / "rates.csv").write_text(text)
    assert read_rates(here / "rates.csv", write_pack(here, *reds(1, 1))) == {
        "level1": 0.5,
        "level2": 0.01,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("level,win rate\nlevel1,0.5\nlevle2,0.4", "row 3, column 'level'.*Did you mean 'level2'"),
        ("level,loss rate\nlevel1,0.5\nlevel2,0.4", "no one column of win rates"),
        ("level,win rate\nlevel1,0.5\nlevel2,40", "row 3.*'40' is not a win rate"),
    ],
)
def test_doubtful_win_rates_are_refused(here, text, message):
    (here / "rates.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_rates(here / "rates.csv", write_pack(here, *reds(1, 1)))


def test_tuned_levels_land_on_their_targets_or_the_report_says_why(here, cli):
    write_pack(here, *reds(10, 16, 16, 400, 10))
    study = BALANCE | {
        "curve": ["60%", 0.4],
        "targets": {"3": 0.8},
        "locked": ["level3:moves", "level5"],
    }
    summary = run_study(here, study)
    rows, best = summary["levels"], Pack.read(here / "results/study/best.yaml")
    assert [row["target"] for row in rows] == [0.6, 0.55, 0.8, 0.45, 0.4]
    assert [row["met"] for row in rows] == [True] * 3 + [False] * 2 and not summary["targets_met"]
    assert "still too hard" in rows[3]["why"] and "locked" in rows[4]["why"]
    assert best.levels[2].moves == 8 and not rows[3]["changes"] + rows[4]["changes"]
    for level, row in zip(best.levels[:3], rows, strict=False):
        played = play(
            load_game("match3", Pack((level,))), "tactics:deviation=0.2", games=10_000, seed=77
        )
        assert played.wins.mean() == pytest.approx(row["target"], abs=0.03)
    assert "3 of 5 levels are within 3 points" in report(here)
    code, output, _ = cli("check", "study.yaml", "--design", "results/study/best.yaml", "--json")
    assert code == 1 and [row["met"] for row in json.loads(output)["targets"]] == [
        r["met"] for r in rows
    ]


@pytest.mark.parametrize(
    ("target", "moves", "reds_wanted"),
    [(0.5, 20, 100), (0.8, 23, 100), (0.55, 20, 98), (0.3, 18, 100)],
)
def test_the_tuner_makes_the_fewest_edits(target, moves, reds_wanted):
    """On a level where a move is worth ten points, and four reds a move."""

    def runs(level, first, games):
        luck = (np.arange(first, games) * 0.618034) % 1
        return np.ceil(15 + 10 * luck + (level.goals["red"] - 100) / 4)

    level = replace(Pack.sample().levels[0], moves=20, goals={"red": 100})
    found = Tuner(level, target, 0.03, 0.5, 1000, runs).tune(KNOBS)
    assert (found.moves, found.goals["red"], found.weights) == (moves, reds_wanted, level.weights)


def test_colours_are_tuned_where_nothing_else_may_be(here):
    write_pack(here, *reds(14))
    summary = run_study(here, BALANCE | {"curve": 0.3, "locked": ["moves", "goals"]})
    (level,) = Pack.read(here / "results/study/best.yaml").levels
    assert summary["targets_met"] and (level.moves, len(level.colours)) == (8, 6)
    assert Estimate(**summary["baseline"]["level1"]).low > 0.33


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"curve": [70, 50]}, r"\(curve\): a win rate cannot be '70"),
        ({"targets": {"levle1": 0.5}}, r"\(targets\).*Did you mean 'level1'"),
        ({"locked": ["move"]}, r"\(locked\).*Did you mean 'moves'"),
        ({"bots": ["tactics:deviation=0.5"]}, r"\(bots\).*Give it as `deviation`"),
    ],
)
def test_a_bad_setting_names_its_line(here, keys, message):
    write_pack(here, *reds(9))
    with pytest.raises(InputError, match=message):
        Planner(write_study(here, BALANCE | keys))


def test_the_general_studies_stay_within_reach(here):
    write_pack(here, *reds(9))
    assert Planner(write_study(here, PLAYTEST | {"ladder": False})).stages == ("start",)


def test_the_balance_commands_options_reach_the_levels(here):
    write_pack(here, *reds(9, 10))
    draft = Draft(load_game("match3", "pack.yaml"), "match3", Path("pack.yaml"), {}, 1)
    draft.aim(None, ["level2=40%"])
    draft.limit(None, ["colours"], 0.2)
    draft.set({})
    kind = open_run(draft.study, here).kind
    assert (kind.wanted, kind.within, kind.locked) == ({"level2": 0.4}, 0.2, ["colours"])
