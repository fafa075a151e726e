import numpy as np
import openpyxl
import pytest

from evenhand import Cell, Estimate, InputError, Space, load_game
from evenhand.kinds.balance import pickers
from evenhand.kinds.balance.goals import against, read_goals
from evenhand.pipeline.drafting import Options, drafted
from evenhand.pipeline.reporting import write_report
from helpers import ROOT, SMALL_BALANCE, measure, run_study, write_deck

EDITING = SMALL_BALANCE | {
    "design": "deck.csv",
    "objectives": {"dominated_pairs": {"at_most": 0}, "edits": {"at_most": 8}},
    "optimizer": {"population": 50, "evaluations": 4000},
    "replays": False,
}
# Every card is best at something, but for the last, which all the others beat.
ONE_DUD = [[10 + n, 30 - n, 20] for n in range(8)] + [[1, 1, 1]]


def test_a_few_believable_changes_mend_the_dinosaurs(tmp_path, dinosaurs):
    game = load_game("top_trumps", dinosaurs)
    keys = {"optimizer.evaluations": 6000, "fresh_games": 5000, "final_games": 20_000}
    start = {
        "kind": "balance",
        "game": "top_trumps",
        "design": str(dinosaurs),
        **game.default_study(),
    }
    study, _ = drafted(game, start, Options(keys=keys))
    summary = run_study(tmp_path, study | {"compare_bots": [], "replays": False})
    out = tmp_path / "results/study"
    best = load_game("top_trumps", out / "best.csv")
    old, new = game.design.values(), best.design.values()
    assert (old != new).sum() <= 15 and (abs(new - old) <= np.maximum(old / 4, 1)).all()
    assert measure(best, "dominated_pairs", 1).mean <= 3
    closeness = [measure(each, "closeness:bot=rank", 20_000, seed=9) for each in (best, game)]
    assert closeness[0].low <= 0.82 * closeness[1].high
    assert measure(best, "fairness:smart=rank", 5000, seed=9).low >= 0.4
    sizes = [rung["edits"] for rung in summary["ladder"]]
    assert sizes == sorted(set(sizes)) and summary["alternatives"]
    for rung in [*summary["ladder"], *summary["alternatives"]]:
        fixed = load_game("top_trumps", out / rung["file"])
        assert fixed.design.changes(game.design) == rung["changes"]
        assert (
            measure(fixed, "dominated_pairs", 1).mean == rung["figures"]["dominated_pairs"]["mean"]
        )
    flip = next(
        s for s in summary["suggestions"] if s["rules"] == {"lower_wins": ["Killer rating"]}
    )
    assert flip["figures"]["dominated_pairs"]["mean"] == 3


@pytest.mark.parametrize("optimizer", ["stepwise", "nsga2"])
def test_one_edit_is_found_where_one_is_enough_and_locks_hold(tmp_path, optimizer):
    write_deck(tmp_path / "deck.csv", ONE_DUD)
    study = EDITING | {
        "locked": ["c0", "c2"],
        "optimizer": EDITING["optimizer"] | {"name": optimizer},
    }
    summary = run_study(tmp_path, study)
    (change,) = summary["design"]["changes"]
    assert change.startswith("card8: change c1 from 1 to ") and summary["targets_met"]


def test_a_design_that_meets_its_targets_is_left_alone(tmp_path):
    write_deck(tmp_path / "deck.csv", ONE_DUD[:-1])
    assert run_study(tmp_path, EDITING)["best"]["edits"]["mean"] == 0
    assert (tmp_path / "results/study/best.csv").read_bytes() == (
        tmp_path / "deck.csv"
    ).read_bytes()


def test_the_report_quotes_a_playtest_of_the_same_design_only(tmp_path):
    design, out = str(write_deck(tmp_path / "deck.csv", ONE_DUD)), tmp_path / "results/study"
    playtest = {"kind": "playtest", "game": "top_trumps", "design": design, "games": 200}
    playtest |= {"skills": ["rank"], "ladder": False, "parts": False, "bans": False}
    (tmp_path / "study").mkdir()
    run_study(tmp_path, EDITING)

    def quoted(**keys):
        run_study(tmp_path, playtest | {"replays": False} | keys, "study/playtest")
        write_report(out / "playtest")
        write_report(out)
        return 'href="./playtest/report.html"' in (out / "report.html").read_text()

    assert quoted()
    assert not quoted(rules={"window": 1})
    write_deck(tmp_path / "deck.csv", ONE_DUD[1:])
    assert not quoted()


def test_a_deck_of_800_cards_is_improved(tmp_path):
    write_deck(tmp_path / "deck.csv", np.random.default_rng(1).integers(0, 500, (800, 6)))
    objectives = {"dominated_pairs": {"at_most": "95%"}, "closeness": {"bot": "rank"}, "edits": {}}
    study = EDITING | {"objectives": objectives, "games": 2, "suggest": False, "final_games": 50}
    summary = run_study(tmp_path, study | {"optimizer": {"population": 20, "evaluations": 1000}})
    best = load_game("top_trumps", tmp_path / "results/study/best.csv")
    assert measure(best, "dominated_pairs", 1).mean < summary["baseline"]["dominated_pairs"]["mean"]


def test_results_of_an_earlier_study_go_unless_they_are_read(tmp_path):
    write_deck(tmp_path / "deck.csv", ONE_DUD)
    book, out = openpyxl.Workbook(), tmp_path / "results/study"
    for row in [["A", "B", "C"], *ONE_DUD]:
        book.active.append(row)
    book.save(tmp_path / "deck.xlsx")
    run_study(tmp_path, EDITING)
    run_study(tmp_path, EDITING | {"design": "deck.xlsx"})
    assert [path.name for path in out.glob("best.*")] == ["best.xlsx"]
    study = {"kind": "tournament", "game": "top_trumps", "bots": ["rank", "random"], "games": 10}
    run_study(tmp_path, study | {"design": "results/study/best.xlsx", "replays": False})
    assert (out / "best.xlsx").exists() and not {"front.csv", "ladder"} & {
        p.name for p in out.iterdir()
    }


def test_edits_that_buy_nothing_clear_are_not_recommended():
    wanted = {"closeness": {"at_most": 0.1}, "edits": {}}
    goals = read_goals(wanted, load_game("top_trumps"), 30, ROOT)
    designs = [
        {"closeness": Estimate(value, value - 0.01, value + 0.01, 99), "edits": Estimate.exact(n)}
        for n, value in ((0, 0.7), (2, 0.6), (4, 0.505), (9, 0.5))
    ]
    assert pickers.best_compromise(goals, designs) == 3
    assert pickers.fewest_edits(goals, designs) == 2
    assert pickers.smaller_fixes(goals, designs, picked=2) == [1]


def test_luck_on_a_target_that_is_met_already_is_not_searched():
    game = load_game("top_trumps")
    goals = read_goals({"seat_share": {"at_least": 0.48, "at_most": 0.52}}, game, 100, ROOT)

    def seen(own, games):
        baseline = {"seat_share": Estimate(own, own - 0.01, own + 0.01, 10_000)}
        return against(goals, baseline)["seat_share"].unless_moved(np.array([0.45, 0.7]), games)

    assert seen(0.51, 100).tolist() == [0.51, 0.7]  # a standard error of 0.05
    assert seen(0.51, 2500).tolist() == seen(0.6, 100).tolist() == [0.45, 0.7]


def test_edits_need_a_design_to_count_from(tmp_path):
    with pytest.raises(InputError, match="no design of yours"):
        run_study(tmp_path, EDITING | {"design": None})


def test_edits_keep_permutations_bounds_and_steps():
    cells = [Cell(f"{n}", "tile", 0, 3, 1, group="tiles") for n in range(6)]
    cells += [Cell("a", "x", 0, 50, 5), Cell("b", "x", 7, 7), Cell("a", "k", 0, 2, 1, True)]
    start, rng = np.array([0, 0, 1, 2, 3, 3, 12, 7, 1.0]), np.random.default_rng(1)
    space, row = Space(cells, origin=start), start.copy()
    for _ in range(500):
        space.edit(rng, row)
        space.put(row, cell := rng.integers(len(row)), start[cell])
        row = space.settle(row[None])[0]
        assert sorted(row[:6]) == sorted(start[:6]) and row[7] == 7 and row[8] in (0, 1, 2)
        assert row[6] in (12, *range(0, 51, 5)) and row[cell] == start[cell]
        assert len(space.edits(row).cells) == (row != start).sum()
