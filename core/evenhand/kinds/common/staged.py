"""The base of kinds that work in stages: list some cases, simulate them, and evaluate them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, Survey, exact_values
from evenhand.engine.runner import blocks
from evenhand.errors import InputError
from evenhand.pipeline.run import Run
from evenhand.pipeline.schema import Study
from evenhand.pipeline.store import Stored
from evenhand.pipeline.workspace import PlannedRun, Repeats
from evenhand.protocol.estimates import Estimate, Estimates, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.study_kind import StudyKind
from evenhand.protocol.summary import IfAny, Summary
from evenhand.protocol.tasks import Round, Task

PIECE_SECONDS = 1.0
MAX_PIECES = 256


@dataclass(frozen=True, eq=False)
class Case:
    """Something to play and measure: a design or a bot, on some deals."""

    name: str
    """It tells the case from the others of its stage, and labels its rows in results.parquet."""
    seed: int
    games: dict[str, int]
    """How many games each measure gets; 0 for one that needs none."""


class Stage(Stored):
    """Cases that are measured together. Its fields say what each is for."""

    def cases(self) -> Sequence[Case]:
        raise NotImplementedError


class Tallies(Stored):
    """Of some games of one case."""

    case: str
    by_measure: dict[str, Tally]


class Scores(Stored):
    by_case: dict[str, dict[str, Estimate]]

    def of(self, case: Case) -> dict[str, Estimate]:
        return self.by_case[case.name]


class BuiltInSummary(Summary):
    plugin: IfAny[bool] = None


Keys = TypeVar("Keys", bound=Study)
Measured = TypeVar("Measured", bound=Case)
Found = TypeVar("Found", bound=Summary)


class Staged(StudyKind[Found], Generic[Keys, Measured, Found]):
    _run: Run

    def __init__(self) -> None:
        super().__init__()
        self._meters: dict[tuple[tuple[str, Objective], ...], Meter] = {}
        self._seated: tuple[Case, Game] | None = None

    @property
    def study(self) -> Keys:
        return cast(Keys, self._run.study)

    @property
    def loaded(self) -> Game:
        """The game, with the study's design and rules options."""
        return self._run.game

    def measures(self, case: Measured) -> Mapping[str, Objective]:
        raise NotImplementedError

    def table_for(self, case: Measured) -> Game:
        return table_for(self.loaded)

    def usual_length(self, case: Measured) -> float | None:
        """How many actions its games take, if a pilot has shown that."""
        return None

    def meters(self, case: Measured) -> list[tuple[int, Meter]]:
        """A case's measures, grouped by their number of games so that they can share matches."""
        measures = self.measures(case)
        groups: dict[int, dict[str, Objective]] = defaultdict(dict)
        for label, games in case.games.items():
            groups[games][label] = measures[label]
        for group in groups.values():
            if (key := tuple(group.items())) not in self._meters:
                self._meters[key] = Meter(self.loaded, group, self.usual_length(case))
        return [(games, self._meters[tuple(group.items())]) for games, group in groups.items()]

    def scored(self, stage: Task, seconds: float) -> Task:
        """The `Scores` of the `Stage` that a task gives, whose games take about this long."""
        tallies = Round(self.pieces, stage, seconds=seconds, step="simulate")
        return Task(self.evaluate, stage, tallies, seconds=0, step="evaluate")

    def _cases(self, stage: Stage) -> Sequence[Measured]:
        return cast(Sequence[Measured], stage.cases())

    def pieces(self, stage: Stage) -> dict[str, Task]:
        """The games, in pieces whose bounds depend on this run alone, so that results do too."""
        tasks = [task for case in self._cases(stage) for task in self._pieces_of(case)]
        return {str(number): task for number, task in enumerate(tasks)}

    def _pieces_of(self, case: Measured) -> Iterator[Task]:
        for games, meter in self.meters(case):
            pieces = min(MAX_PIECES, math.ceil(meter.guess_seconds(games) / PIECE_SECONDS))
            for first, count in blocks(0, games, math.ceil(games / pieces)) if games else [(0, 0)]:
                seconds = meter.guess_seconds(count)
                yield Task(self.simulate, case, meter, first, count, seconds=seconds)

    def simulate(self, case: Measured, meter: Meter, first: int, count: int) -> Tallies:
        if not self._seated or self._seated[0] is not case:
            self._seated = case, self.table_for(case)
        table = self._seated[1]
        if count:
            found = meter.tallies(table, case.seed, first, count, self._run.progress)
        else:
            found = {
                label: Tally(0, exact_values(objective, [table]), np.zeros(1))
                for label, objective in meter.objectives.items()
            }
        return Tallies(case=case.name, by_measure=found)

    def evaluate(self, stage: Stage, pieces: Mapping[str, Tallies]) -> Scores:
        tallies: dict[tuple[str, str], list[Tally]] = defaultdict(list)
        for piece in pieces.values():  # in game order, whichever job played them
            for label, tally in piece.by_measure.items():
                tallies[piece.case, label].append(tally)
        scores = Scores(by_case={case.name: {} for case in stage.cases()})
        for case in self._cases(stage):
            for label in case.games:
                total = Tally.total(tallies[case.name, label])
                scores.of(case).update(self._estimates(label, self.measures(case)[label], total))
        return scores

    def _estimates(self, label: str, measure: Objective, tally: Tally) -> Estimates:
        if isinstance(measure, Survey):
            found = measure.figures(self.loaded, tally)
        else:
            found = {
                label: measure.estimate(tally) if tally.count else Estimate.exact(tally.sums[0])
            }
        for name, estimate in found.items():
            if not math.isfinite(estimate.mean):
                cause = f"{name} came out as {estimate.mean}"
                raise InputError(cause, "Have the game or objective give a finite number.")
        return found


def all_settings(results: Mapping[str, object]) -> Iterator[Repeats]:
    """The whole study, from the results of any of its runs."""
    assert isinstance(results, PlannedRun)
    return results.workspace.settings()
