"""A budget too small for its question is said to be so, before the search."""

import pytest

from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.work import work
from helpers import ROOT, SMALL_BALANCE, write_study

AMPLE = SMALL_BALANCE | {
    "design": str(ROOT / "config/designs/animals.csv"),
    "objectives": {"closeness": {"bot": "rank", "at_most": "90%"}, "edits": {"at_most": 5}},
    "optimizer": {"population": 10, "evaluations": 2000},
    "fresh_games": 4000,
    "final_games": 4000,
    "suggest": False,
}
NARROW = {"closeness": {"bot": "rank", "at_least": 0.3, "at_most": 0.301}}


def warned_before_the_search(folder, capsys, study):
    results = Results(folder / "out")
    Planner(write_study(folder, study)).commit(results)
    name, first = next(iter(results.plan.batches.items()))
    assert first.step == "generate"
    work(results, name)
    return [line for line in capsys.readouterr().err.splitlines() if line.startswith("Warning")]


def test_an_ample_budget_gets_no_warning(tmp_path, capsys):
    assert warned_before_the_search(tmp_path, capsys, AMPLE) == []


@pytest.mark.parametrize(
    ("keys", "cause", "remedy"),
    [
        ({"objectives": NARROW}, "Too few games to confirm the target", "final_games"),
        ({"fresh_games": 20, "final_games": 20}, "Too few games to be sure of", "final_games"),
        (
            {"games": 1, "optimizer": {"population": 10, "evaluations": 200}},
            "Too few games for the search",
            "games or optimizer.evaluations",
        ),
        (
            {"optimizer": {"population": 10, "evaluations": 140}},
            "Too short a search to try 5 edits",
            "optimizer.evaluations",
        ),
    ],
)
def test_a_warning_names_the_key_to_raise(tmp_path, capsys, keys, cause, remedy):
    warnings = warned_before_the_search(tmp_path, capsys, AMPLE | keys)
    assert any(cause in line and f"Raise {remedy}" in line for line in warnings), warnings
