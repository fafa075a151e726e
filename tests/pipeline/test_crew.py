"""Sharing one task between several processes, with helpers that are always idle."""

from contextlib import contextmanager

import pytest

from evenhand.pipeline.aggregate import aggregate
from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.work import Helping, work
from evenhand.web.telling import write_showcases
from helpers import ROOT, SMALL_BALANCE, run_study, tables, write_study

ANIMALS = SMALL_BALANCE | {"design": str(ROOT / "config/designs/animals.csv")}
EDITS = {"closeness": {"bot": "rank", "at_most": "80%"}, "edits": {"at_most": 3}}
STUDIES = {
    "new deck": SMALL_BALANCE,
    "edits and rules": ANIMALS | {"objectives": EDITS, "rule_changes": 1, "plausible": True},
    "choice": ANIMALS | {"choose": 12},
    "evolved": {
        "kind": "balance",
        "game": "pig",
        "objectives": {"seat_balance": {"bot": "hold"}},
        "optimizer": {"population": 10, "evaluations": 100},
        "evolve": {"cycles": 1, "designs": 20, "bots": 1, "population": 4, "generations": 1},
        **{key: SMALL_BALANCE[key] for key in ("fresh_games", "final_games", "compare_bots")},
        "replays": False,
    },
}


class Idle:
    """Their number varies from one moment to the next, and every fifth share gets no answer."""

    def __init__(self):
        self.helping, self.asked, self.shares = Helping(), 0, 0

    def spare(self):
        self.asked += 1
        return self.asked % 3

    def _answer(self, share):
        self.shares += 1
        answer = self.helping.answer(share)
        assert answer
        return answer if self.shares % 5 else b""

    @contextmanager
    def busy_with(self, shares):
        yield [self._answer(share) for share in shares]


@pytest.mark.parametrize("name", STUDIES)
def test_helpers_change_no_result(tmp_path, monkeypatch, name):
    monkeypatch.setattr("evenhand.kinds.balance.scoring.SHARED_SECONDS", 1e-9)
    run_study(tmp_path, STUDIES[name])
    results, helpers = Results(tmp_path / "helped"), Idle()
    Planner(write_study(tmp_path, STUDIES[name])).commit(results, cores=3)
    for batch in results.plan.batches:
        work(results, batch, helpers)
    aggregate(results, write_showcases)
    assert helpers.shares >= 5
    assert tables(results.folder) == tables(tmp_path / "results/study")
