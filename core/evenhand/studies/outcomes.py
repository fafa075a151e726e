"""Finished runs, as the summary of any kind of study sees them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array
from evenhand.studies import store
from evenhand.studies.layout import Results
from evenhand.studies.run import Case, Run, Scores
from evenhand.studies.steps import Workspace


@dataclass
class Outcome:
    """One run. Cases and scores are by stage."""

    cases: dict[str, list[Case]] = field(default_factory=dict)
    scores: dict[str, Scores] = field(default_factory=dict)
    history: dict[str, Array] = field(default_factory=dict)
    faults: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Repeats:
    """One setting of a sweep, with the outcome of each of its runs."""

    number: int
    point: dict[str, Any]
    run: Run[Any]
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Figure:
    """A row of results.parquet."""

    run: int
    case: str
    name: str
    estimate: Estimate
    search: float | None = None
    compared: bool = False
    """Whether the comparison of a sweep's settings, or of repeated runs, uses it."""


def read_outcomes(results: Results) -> Iterator[Repeats]:
    found: dict[tuple[str, str], Outcome] = {}
    for lot in results.lots():
        history = store.read_history(lot.history())
        for entry in lot.manifest["runs"]:
            found[lot.folder.name, entry["key"]] = Outcome(history=history.get(entry["key"], {}))
        for stage in lot.stages:
            scores = store.read_scores(lot.scores(stage))
            faults = store.read_faults([lot.scores(stage)])
            for key, cases in store.read_cases(lot.cases(stage)).items():
                found[lot.folder.name, key].cases[stage] = cases
                found[lot.folder.name, key].scores[stage] = scores[key]
                found[lot.folder.name, key].faults += faults[key].json()
    workspace = Workspace(results)
    for number, setting in enumerate(results.plan["settings"], 1):
        outcomes = [found[lot, key] for lot, key in setting["runs"]]
        yield Repeats(number, setting["point"], workspace.run(setting["study"], 0), outcomes)
