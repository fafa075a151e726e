"""A kind of study in one file of its own, which works in rounds."""

import ast
import json
import shutil

import pytest

from evenhand import InputError
from evenhand.loading.registry import registry
from evenhand.pipeline.batching import SHARE_SECONDS
from evenhand.pipeline.layout import Results
from evenhand.pipeline.reporting import write_report
from helpers import ROOT, SMALL_BALANCE, evenhand, rules_run, run_study, tables, write_study

KIND = '''
from pathlib import Path
from evenhand import Estimate, Match, Page, Round, StudyKind, Summary, Task, param, words


class Found(Summary):
    hold_at: int
    wins: Estimate


class Knockout(StudyKind[Found]):
    """Halves the field of Pig bots in each round, so a round's games depend on the last."""

    summary_type = Found
    games: int = param(2000)
    rounds: int = param(3)
    seconds: float = param(1.0)

    def tasks(self):
        field = Task(self.enter, seconds=0, step="generate")
        for number in range(self.rounds):
            played = Round(self.matches, field, number, seconds=self.seconds, step="simulate")
            field = Task(self.halve, played, seconds=0, step="pick")
        return {"last": field}

    def enter(self):
        return {"field": [1, 2, 3, 4, 20, 80, 90, 100]}

    def matches(self, left, number):
        return {str(at): Task(self.wins, at, number, seconds=1) for at in left["field"]}

    def wins(self, at, number):
        log = Path(__file__).with_name("calls")
        if log.with_name(f"fail {at}").exists():
            raise OSError("the node went down")
        with log.open("a") as calls:
            print(at, file=calls)
        match = Match([self.bot(f"hold:at={at}"), self.bot("hold")])
        return {"won": self.play(match, self.games, self.seed(number)).first_bot}

    def halve(self, played):
        best = sorted(played, key=lambda at: -played[at]["won"].sum())[: len(played) // 2]
        return {"field": list(map(int, best)), "wins": played[best[0]]["won"].sum()}

    def figures(self, results):
        return {"wins": Estimate.share(results["last"]["wins"], self.games)}

    def summary(self, results, folder):
        found = Found(hold_at=results["last"]["field"][0], wins=self.figures(results)["wins"])
        found.warnings.append("Few bots were entered.")
        return found

    def check(self, games):
        won = self.play(Match([self.bot("hold")]), games, self.seed("check")).wins[:, 0]
        return {"first seat": (Estimate.share(won.sum(), games), 0.4, 0.7)}

    @staticmethod
    def page(summary):
        return Page(f"Hold at {summary.hold_at}: it wins {words.percent(summary.wins)}.")
'''
STUDY = {"kind": "knockout.py", "game": "pig", "replays": False}


@pytest.fixture
def calls(here):
    (here / "knockout.py").write_text(KIND)

    def since():
        path = here / "calls"
        found = path.read_text().split() if path.exists() else []
        path.unlink(missing_ok=True)
        return list(map(int, found))

    return since


def test_its_rounds_are_spread_over_jobs_and_give_the_same_result(here, calls):
    summary = run_study(here, STUDY)
    assert summary["warnings"] == ["Few bots were entered."]
    assert summary["hold_at"] == 20 and len(calls()) == 8 + 4 + 2
    evenhand("run", write_study(here, STUDY | {"seconds": 4 * SHARE_SECONDS}, "wide"), "-j", 2)
    jobs = rules_run(here / "results/wide")
    assert (jobs.count("simulate"), jobs.count("pick"), len(calls())) == (3 * 4, 3, 14)
    assert tables(here / "results/wide")[2] == tables(here / "results/study")[2]
    assert "<h1>Hold at 20: it wins " in (here / "results/wide/report.html").read_text()


def test_tasks_that_are_listed_in_any_order_get_their_own_results(here, calls):
    expected = run_study(here, STUDY, "ordered")["wins"]
    shuffled = KIND.replace(
        'in left["field"]}', 'in random.sample(left["field"], len(left["field"]))}'
    )
    shuffled = shuffled.replace(
        'return {"last": field}',
        'return dict(random.sample([("last", field), ("other", Task(dict, seconds=0))], 2))',
    )
    (here / "shuffled.py").write_text("import random" + shuffled)
    assert run_study(here, STUDY | {"kind": "shuffled.py", "seconds": 40})["wins"] == expected


def test_it_is_swept_and_cached(here, calls):
    run_study(here, STUDY)
    calls()
    summary = run_study(here, STUDY | {"sweep": {"rules.head_start": [0, 90]}})
    assert len(calls()) == 14  # only the new setting's
    assert [effect["figure"] for effect in summary["comparison"]["by_setting"]] == ["wins"]
    write_report(here / "results/study")
    assert "The effect of “head start”" in (here / "results/study/report.html").read_text()
    run_study(here, STUDY)
    assert calls() == []


def test_it_is_checked(cli, here, calls):
    path = write_study(here, STUDY | {"sweep": {"rules.head_start": [0, 90]}})
    code, out, _ = cli("check", path, "--games", 2000, "--json")
    assert code == 1 and [target["met"] for target in json.loads(out)["targets"]] == [True, False]


def test_a_round_that_is_cut_off_keeps_the_tasks_that_it_finished(here, calls):
    in_one_share = STUDY | {"seconds": SHARE_SECONDS}
    (here / "fail 20").touch()
    with pytest.raises(OSError, match="went down"):
        run_study(here, in_one_share)
    assert calls() == [1, 2, 3, 4]
    (here / "fail 20").unlink()
    assert run_study(here, in_one_share)["hold_at"] == 20
    assert calls()[:4] == [20, 80, 90, 100]


def test_a_kind_with_no_targets_says_so(cli, here):
    code, _, error = cli("check", write_study(here, {"kind": "tournament", "game": "pig"}))
    assert code == 2 and "a tournament study has no targets" in error


def test_a_study_that_gets_the_general_kind_says_so(here, capsys):
    study = {"kind": "playtest", "game": "match3", "ladder": False, "games": 20, "skills": []}
    (warning, *_) = run_study(here, study | {"replays": False, "bans": False})["warnings"]
    assert "general playtest study" in warning and "Remove ladder, skills and bans" in warning
    assert warning in capsys.readouterr().err


def test_neither_the_pipeline_nor_a_command_branches_on_a_kind():
    kinds = [entry.cls for entry in registry().entries["study"]]
    names = {kind.name for kind in kinds} | {kind.__name__ for kind in kinds}
    assert {"balance", "playtest", "tournament", "evolve"} <= names
    for layer in ("pipeline", "report", "cli"):
        for path in (ROOT / "core/evenhand" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                test = node.test if isinstance(node, ast.If | ast.IfExp) else None
                for part in ast.walk(test) if test else ():
                    assert getattr(part, "value", None) not in names, (path, part.lineno)
                    assert getattr(part, "id", "").lower() not in names - {"playtest"}, path


def test_results_and_a_cache_of_the_first_format_are_replaced(here, cli):
    out = here / "results/study"
    run_study(here, SMALL_BALANCE)
    shutil.rmtree(Results(out).cache)
    (out / ".evenhand/lots/0a").mkdir(parents=True)
    (out / ".evenhand/plan.json").write_text('{"format_version": 1, "lots": ["0a"]}')
    assert "1 cache entries" in cli("prune", out, "--days", 1e6)[1]
    assert run_study(here, SMALL_BALANCE)["format_version"] == 1


def test_an_unknown_kind_lists_the_known_ones(here):
    with pytest.raises(InputError, match="Did you mean 'tournament'"):
        run_study(here, {"kind": "turnament", "game": "pig"})
