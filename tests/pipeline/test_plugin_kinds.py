import pytest

from evenhand import InputError
from evenhand.pipeline import pruning
from evenhand.pipeline.layout import Results
from evenhand.pipeline.records import records
from evenhand.pipeline.reporting import page_of
from helpers import COIN_GAME, evenhand, rules_run, run_study, write_study

KIND = """
from pathlib import Path
from evenhand import Bot, Estimate, Grid, Match, Page, Section, StudyKind, Task, words

class Shares(StudyKind):
    name = "playtest"
    sizes: list[int] = param([10, 20])
    player: Bot = param("")

    def tasks(self):
        each = [Task(self.wins, self.player, n, seconds=1, alone=True) for n in self.sizes]
        return {"total": Task(self.total, each, seconds=0)}

    def wins(self, bot, games):
        with Path(__file__).with_name("calls").open("a") as calls:
            print(games, file=calls)
        return {"wins": self.play(Match([bot]), games, self.seed(games)).wins[:, 1]}

    def total(self, parts):
        return {"wins": sum(p["wins"].sum() for p in parts), "games": sum(self.sizes)}

    def figures(self, results):
        return {"second": Estimate.share(results["total"]["wins"], results["total"]["games"])}

    def files(self):
        return ["wins.txt"]

    def summary(self, results, folder):
        (folder / "wins.txt").write_text(str(results["total"]["wins"]))
        return {"second": self.figures(results)["second"].json()}

    def page(self, summary):
        grid = Grid(["Seat"], [["<b>"]])
        return Page(f"Wins {words.percent(summary['second'])}", sections=[Section("S", [grid])])
"""
STUDY = {"kind": "playtest", "game": "coin.py", "rules": {"bonus": 100}}


@pytest.fixture
def calls(here):
    (here / "coin.py").write_text(COIN_GAME + KIND)

    def since():
        path = here / "calls"
        found = path.read_text().split() if path.exists() else []
        path.unlink(missing_ok=True)
        return sorted(map(int, found))

    return since


def test_a_games_own_kind_replaces_the_built_in_one_in_the_dag(here, calls):
    path = write_study(here, STUDY)
    evenhand("run", path, "-j", 1)
    assert rules_run(here / "results/study") == ["aggregate", "report", *["work"] * 3]
    page = (here / "results/study/report.html").read_text()
    assert "Wins 100%" in page and "&lt;b&gt;" in page
    assert (here / "results/study/wins.txt").read_text() == "30"
    evenhand("run", path, "-j", 1)
    assert rules_run(here / "results/study") == []


def test_only_changed_or_damaged_tasks_run_again(here, calls):
    run_study(here, STUDY)
    assert calls() == [10, 20]
    run_study(here, STUDY | {"sizes": [10, 30]})
    assert calls() == [30]
    results = Results(here / "results/study")
    assert len(pruning.unused(results)) == 1  # the first total; the other job has a result in use
    first = max(results.stored_batches(), key=lambda path: len(list(records(path, check=True))))
    first.write_bytes(first.read_bytes()[:100])
    run_study(here, STUDY | {"sizes": [10, 30]})
    assert calls() == [10]
    run_study(here, STUDY | {"seed": 2})
    assert calls() == [10, 20]


def test_a_plugins_kind_can_be_swept_and_repeated(here, calls):
    study = STUDY | {"sizes": [200], "runs": 2, "sweep": {"rules.bonus": [0, 100]}}
    (compared,) = run_study(here, study)["comparison"]["by_setting"]
    assert compared["test"]["matters"] and calls() == [200] * 4


def test_an_unknown_key_of_a_plugins_kind_names_its_line(here, calls):
    with pytest.raises(InputError, match=r"line 5 \(size\).*Did you mean 'sizes'"):
        run_study(here, STUDY | {"size": 3})


def test_tasks_may_come_in_nested_lists_and_a_summary_may_reuse_any_name(here, calls):
    kind = KIND.replace("self.total, each,", "self.total, [each],").replace(
        "in parts)", "in parts[0])"
    )
    kind = kind.replace(
        'return {"second": self', 'return {"game": {}, "plugin": "mine", "second": self'
    )
    (here / "coin.py").write_text(COIN_GAME + kind)
    assert run_study(here, STUDY)["plugin"] == "mine"
    assert page_of(here / "results/study")[0].verdict.startswith("Wins 100%")
