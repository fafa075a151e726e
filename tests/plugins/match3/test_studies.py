import csv
import json
import shlex
import zlib
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import numpy as np
import pytest

from evenhand import Estimate, InputError, load_game
from evenhand.pipeline.drafting import Options, drafted
from evenhand.pipeline.layout import Results
from evenhand.pipeline.lookup import general_kind
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.reporting import write_report
from evenhand.pipeline.run import open_run
from evenhand_plugins.match3.design import Pack, edits
from evenhand_plugins.match3.studies import playtest
from evenhand_plugins.match3.studies.calibration import DEVIATIONS, calibrate
from evenhand_plugins.match3.studies.flags import flag_spikes
from evenhand_plugins.match3.studies.playtest_summary import PlaytestSummary
from evenhand_plugins.match3.studies.pruning import Pruner
from evenhand_plugins.match3.studies.rates_file import read_rates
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


def test_a_summary_keeps_only_the_pictures_that_its_page_shows(here, monkeypatch):
    monkeypatch.setattr(playtest, "LEVELS_DRAWN", 1)
    write_pack(here, *reds(9, 400))
    summary = run_study(here, PLAYTEST)
    plain, flagged = summary["levels"]
    assert "pictures" not in plain and len(flagged["pictures"]) == 1
    assert "runs" not in summary and "neighbours" not in plain
    page = playtest.Playtest.page(PlaytestSummary.model_validate(summary))
    assert [section.title[:6] for section in page.sections if section.folded] == ["level2"]


@pytest.mark.parametrize("study", [PLAYTEST, BALANCE | {"games": 50, "final_games": 50}])
def test_editing_one_level_reruns_only_that_level(here, study):
    def to_do():
        Planner(write_study(here, study)).commit(results := Results(here / "results/study"))
        batches = results.plan.batches
        return sum(len(batches[name].units) for name in batches if not results.batch(name).exists())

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
    assert fit["deviation"]["mean"] == pytest.approx(0.45, abs=0.15)  # four levels tell no more
    assert fit["error"]["mean"] < 0.03 and list(fit["forecast"]) == ["level5"]
    assert "most like deviation" in report(here)


def test_a_steady_slope_has_no_spike():
    levels = [
        SimpleNamespace(
            win_rate=Estimate.share(wins, 1000), runs=1000, losses=1000 - wins, flags=[]
        )
        for wins in (900, 640, 450, 320, 230)
    ]
    flag_spikes(levels, 1.5)
    assert not any(level.flags for level in levels)


def test_a_levels_prediction_leaves_that_level_out():
    bot = {name: [1 - d for d in DEVIATIONS] for name in "abc"}
    fit = calibrate(bot, {"a": 0.8, "b": 0.8, "c": 0.2}, 1)
    assert [row.predicted for row in fit.levels] == pytest.approx([0.5, 0.5, 0.8])
    assert fit.deviation.mean == pytest.approx(0.4) and not fit.beats_guessing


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


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("rate", "by_moves", "by_goal", "advised"),
    [
        (0.4, 0, 0, []),
        (0, 0.004, 0.004, []),
        (0.3, 0.1, 0, ["moves"]),
        (0.3, 0, 0.1, ["the goal red"]),
        (0.3, 0.1, 0.1, ["moves", "the goal red"]),
    ],
)
def test_short_of_its_target_a_level_gets_only_the_edits_that_clearly_help(
    seed, rate, by_moves, by_goal, advised
):
    """Each knob adds that much at its furthest. Colours change nothing but the luck."""

    def runs(level, first, games):
        deal = zlib.crc32(repr((level.goals, level.weights)).encode())
        luck = np.random.default_rng([seed, deal]).random(games)[first:]
        luck -= rate + by_goal * (100 - level.goals["red"]) / 50
        return np.where(luck < 0, 20, 20 + np.ceil(10 * luck / (by_moves or 1e-9)))

    level = replace(Pack.sample().levels[0], moves=20, goals={"red": 100})
    found = Tuner(level, 0.9, 0.03, 0.5, 1000, runs).tune(KNOBS)
    assert [edit.partition(" from")[0] for edit in edits(level, found)] == advised


@pytest.mark.parametrize(("target", "moves"), [(0.555, 20), (0.562, 20), (0.58, 21)])
def test_a_move_that_jumps_over_the_target_is_advised_only_if_it_lands_much_nearer(target, moves):
    """20 moves win 50% of runs, and 21 win 60%."""

    def runs(level, first, games):
        return np.ceil(15 + 10 * (np.arange(first, games) * 0.618034 % 1))

    level = replace(Pack.sample().levels[0], moves=20)
    assert Tuner(level, target, 0.03, 0.5, 1000, runs).tune(["moves"]).moves == moves


@pytest.mark.parametrize(
    ("locked", "free"),
    [
        (["level1", "colours"], [[], ["moves", "goals"]]),
        (["level1: moves", ["level2", "goals"]], [["goals", "colours"], ["moves", "colours"]]),
        (["*"], [[], []]),
    ],
)
def test_a_lock_is_a_level_a_setting_or_one_levels_setting(here, locked, free):
    write_pack(here, *reds(9, 10))
    tasks = open_run(BALANCE | {"locked": locked}, here).named_tasks.values()
    assert [tune.arguments[-1] for task in tasks for tune in task.needs()] == free


@pytest.mark.parametrize(
    ("study", "steps"), [(PLAYTEST, ["simulate"]), (BALANCE, ["optimise", "simulate"])]
)
def test_the_work_runs_under_the_steps_that_a_cluster_sets_limits_for(here, study, steps):
    write_pack(here, *reds(9))
    Planner(write_study(here, study)).commit(results := Results(here / "results/study"))
    assert [batch.step for batch in results.plan.batches.values()] == steps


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
    general = open_run(PLAYTEST | {"ladder": False}, here).kind
    assert type(general) is general_kind("playtest") is not playtest.Playtest
    assert type(open_run(PLAYTEST, here).kind) is playtest.Playtest


def test_the_balance_commands_options_reach_the_levels(here):
    write_pack(here, *reds(9, 10))
    options = Options(targets=["level2=40%"], locks=["colours"], within=0.2)
    study, _ = drafted(load_game("match3", "pack.yaml"), BALANCE, options)
    kind = open_run(study, here).kind
    assert (kind.wanted, kind.within, kind.locked) == ({"level2": 0.4}, 0.2, ["colours"])


def test_the_command_keeps_edits_small_and_a_stored_study_keeps_its_meaning(here):
    write_pack(here, *reds(9))
    game = load_game("match3", "pack.yaml")
    new, stored = (open_run(s, here).kind for s in (drafted(game, BALANCE, Options())[0], BALANCE))
    assert (new.within, new.one_step, stored.within, stored.one_step) == (0.25, True, 0.5, False)
    assert (
        "within"
        not in drafted(
            game, BALANCE, Options(keys={"optimizer.name": "stepwise", "rules.level": "level1"})
        )[0]
    )


@pytest.mark.parametrize(("one_step", "expected"), [(False, (3, 2)), (True, (4, 1))])
def test_one_step_is_allowed_however_small_the_count(one_step, expected):
    def runs(level, first, games):
        return np.ceil(level.goals["red"] + 10 * (np.arange(first, games) * 0.618034 % 1))

    level = replace(Pack.sample().levels[0], moves=3, goals={"red": 2})
    found = Tuner(level, 0.3, 0.03, 0.25, 1000, runs, one_step).tune(["moves", "goals"])
    assert (found.moves, found.goals["red"]) == expected


@pytest.mark.parametrize(
    ("target", "tuned", "kept"),
    [
        (0.515, {"goals": {"red": 99, "blue": 9}}, []),
        (0.9, {"goals": {"red": 100, "blue": 7}}, []),
        (0.7, {"moves": 22, "goals": {"red": 100, "blue": 7}}, ["moves"]),
        (0.7, {"moves": 21, "goals": {"red": 95, "blue": 9}}, ["moves", "the goal red"]),
    ],
    ids=["met already", "no gain", "one idle edit", "both needed"],
)
def test_only_edits_that_earn_their_place_survive_fresh_runs(target, tuned, kept):
    """The level wins 50%. A move adds ten points, a red takes two, and blues do nothing."""

    def runs(level, first, games):
        return np.ceil(level.goals["red"] / 5 - 5 + 10 * (np.arange(first, games) * 0.618034 % 1))

    level = replace(Pack.sample().levels[0], moves=20, goals={"red": 100, "blue": 9})
    found = Pruner(level, target, 0.03, 20_000, runs).pruned(replace(level, **tuned))
    assert [edit.partition(" from")[0] for edit in edits(level, found)] == kept


def test_a_level_within_its_tolerance_is_left_alone(here):
    pack = write_pack(here, *reds(14))
    rate = play(load_game("match3", pack), "tactics:deviation=0.2", games=5000).wins.mean()
    summary = run_study(here, BALANCE | {"curve": float(rate) + 0.06, "tolerance": 0.1})
    assert summary["targets_met"] and not summary["levels"][0]["changes"]
    assert "Change nothing" in report(here)
