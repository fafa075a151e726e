"""The base of kinds that work in stages: list some cases, simulate them, and evaluate them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, by_games
from evenhand.engine.runner import blocks
from evenhand.errors import InputError
from evenhand.kinds.common.batches import batch_tallies, figures_of
from evenhand.pipeline.run import Run
from evenhand.pipeline.schema import Study
from evenhand.pipeline.store import Stored
from evenhand.pipeline.workspace import PlannedRun, Repeats
from evenhand.progress import silent
from evenhand.protocol.estimates import Estimate, Tally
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
    by_batch: dict[int, dict[str, Tally]]
    """And by measure."""
    trained: bool
    """Whether each batch had a bot of its own."""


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

    def batches(self, case: Measured) -> int:
        """With more than one, its figures are `Batched`, and can be set against another's."""
        return 1

    def meters(self, case: Measured) -> list[tuple[int, Meter]]:
        """A case's measures, grouped by their number of games so that they can share matches."""
        groups = by_games(case.games, self.measures(case))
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
            for span in blocks(0, games, math.ceil(games / pieces)) if games else [(0, 0)]:
                seconds = meter.guess_seconds(span[1])
                yield Task(self.simulate, case, meter, games, span, seconds=seconds)

    def quietly(self, piece: Task) -> Tallies:
        """Play one of `pieces` within another task, whose progress it leaves alone."""
        progress, self._run.progress, self._seated = self._run.progress, silent, None
        try:
            return cast(Tallies, piece.method(*piece.arguments))
        finally:
            self._run.progress = progress

    def simulate(self, case: Measured, meter: Meter, games: int, span: tuple[int, int]) -> Tallies:
        """`span` is the first and the count of those of its `games` that are to be played."""
        if not self._seated or self._seated[0] is not case:
            self._seated = case, self.table_for(case)
        table, batches = self._seated[1], self.batches(case)
        found = batch_tallies(meter, table, case.seed, games, batches, span, self._run.progress)
        return Tallies(case=case.name, by_batch=found, trained=bool(meter.turns))

    def evaluate(self, stage: Stage, pieces: Mapping[str, Tallies]) -> Scores:
        own: dict[str, list[Tallies]] = defaultdict(list)
        for piece in pieces.values():  # in game order, whichever job played them
            own[piece.case].append(piece)
        cases = self._cases(stage)
        return Scores(by_case={case.name: self._scores(case, own[case.name]) for case in cases})

    def _scores(self, case: Measured, pieces: Sequence[Tallies]) -> dict[str, Estimate]:
        tallies: dict[str, dict[int, list[Tally]]] = defaultdict(lambda: defaultdict(list))
        trained = {}
        for piece in pieces:
            for batch, by_measure in piece.by_batch.items():
                for label, tally in by_measure.items():
                    tallies[label][batch].append(tally)
                    trained[label] = piece.trained
        found, measures = dict[str, Estimate](), self.measures(case)
        for label in case.games:
            batches = [Tally.total(each) for each in tallies[label].values()]
            found |= figures_of(measures[label], label, self.loaded, batches, trained[label])
        for name, estimate in found.items():
            if not math.isfinite(estimate.mean):
                cause = f"{name} came out as {estimate.mean}"
                raise InputError(cause, "Have the game or objective give a finite number.")
        return found


def all_settings(results: Mapping[str, object]) -> Iterator[Repeats]:
    """The whole study, from the results of any of its runs."""
    assert isinstance(results, PlannedRun)
    return results.workspace.settings()
