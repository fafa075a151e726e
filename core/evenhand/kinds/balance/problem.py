"""Running an optimiser: measuring its designs, spending the budget, and keeping checkpoints."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from evenhand.errors import InputError
from evenhand.kinds.balance.cases import Footing, History
from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.goals import Goal
from evenhand.kinds.balance.scoring import Scorer
from evenhand.kinds.balance.settings import SearchKeys
from evenhand.pipeline.checkpoints import Checkpoint, announce_resume
from evenhand.progress import Report
from evenhand.protocol.optimizer import Optimizer, Population
from evenhand.protocol.records import Array

RECENT = 20
PATIENCE, GRACE = 2, 15  # times the evaluations that a fix took, and populations on top of that
_LEAP = 0x9E3779B97F4A7C15F39CC0605CEDC835  # NumPy's own distance between PCG64 streams


def games_at(games: int, growth: float, done: float) -> int:
    """Games per evaluation rise steadily to `growth` times their first number."""
    return round(games * growth**done)


def steadied(goals: Mapping[str, Goal], rows: Array, games: Mapping[str, int]) -> Array:
    """Scores without the luck on targets that are met already."""
    for column, (label, goal) in enumerate(goals.items()):
        if games[label]:
            rows[:, column] = goal.unless_moved(rows[:, column], games[label])
    return rows


class PlayedProblem:
    """The `Problem` that an optimiser sees. It scores designs by playing them."""

    def __init__(
        self,
        scorer: Scorer,
        footing: Footing,
        goals: Mapping[str, Goal],
        options: SearchKeys,
        optimizer: Optimizer,
        seed: Callable[..., int],
        start: Population,
    ) -> None:
        self._scorer, self._footing, self._goals, self._options = scorer, footing, goals, options
        self._optimizer, self._seed, self._start = optimizer, seed, start
        self._costing = Costing(goals.values(), start.scores)
        self._by_edits = options.ladder and any(goal.counts_edits for goal in goals.values())
        self.space = scorer.brief.on(footing).space
        self.costs = self._costing.edits_and_rest if self._by_edits else self._costing.costs
        self._games = {label: goal.games for label, goal in goals.items()}
        self._plays = any(self._games.values())
        self.evaluations = len(start.values)
        self.games = len(start.values) * scorer.games_in(self._games)
        self._bits = np.random.PCG64(seed("variation"))
        self.rng, self._origin = np.random.Generator(self._bits), self._bits.state
        self._begin(0)

    def _begin(self, generation: int) -> None:
        self._generation, self._done = generation, self.evaluations / self._optimizer.evaluations
        self._bits.state = self._origin  # far quicker than seeding a new generator
        self._bits.advance(generation * _LEAP)

    def measure(self, values: Array, effort: int = 1) -> Array:
        if self._options.common_deals:
            purpose = (self._generation, effort) if effort > 1 else (self._generation,)
            seeds = [self._seed("search", *purpose)] * len(values)
        else:
            first = self._seed("search") + self.evaluations
            seeds = list(range(first, first + len(values)))
        growth = self._options.growth
        games = {k: effort * games_at(n, growth, self._done) for k, n in self._games.items()}
        rows = self._scorer.scores(self._footing, values, seeds, games)
        self.games += len(values) * self._scorer.games_in(games)
        self.evaluations += len(values) * (effort if self._plays else 1)
        return steadied(self._goals, rows, games) if self._by_edits else rows

    def shortfall(self, scores: Array) -> Array:
        if self._by_edits:  # its smaller fixes miss targets, and must survive all the same
            return self._costing.excess_edits(scores)
        return (
            self._costing.shortfall(scores) if self._options.constraints else np.zeros(len(scores))
        )

    def satisfied(self, scores: Array) -> Array:
        return self._costing.satisfied(scores)

    def refreshed(self, population: Population) -> Array:
        again = self._options.remeasure and self._plays
        return self.measure(population.values) if again else population.scores

    def entry(self, population: Population) -> list[float]:
        """Evaluations, games, the fewest edits that do, and each objective's median and best."""
        scores, size = population.scores, len(population.scores)
        best = scores[self._costing.costs(scores).argmin(axis=0), np.arange(scores.shape[1])]
        enough = self.costs(scores)[self.satisfied(scores), 0] if self._by_edits else []
        fewest = min(enough, default=math.inf)
        return [self.evaluations, self.games, fewest, *np.sort(scores, axis=0)[size // 2], *best]

    def _affords_another(self, history: list[list[float]]) -> bool:
        """Whether a generation as dear as the last few fits in the budget."""
        spent = [entry[0] for entry in history[-RECENT:]]
        dearest = np.diff(spent if len(history) > RECENT else [0, *spent])
        return self.evaluations + dearest.max() <= self._optimizer.evaluations

    def _is_settled(self, history: list[list[float]]) -> bool:
        """Whether it has long had a fix that meets the targets, and found no smaller one."""
        fewest = history[-1][2]
        if fewest == math.inf:
            return False
        found = next(entry[0] for entry in history if entry[2] == fewest)
        return self.evaluations > PATIENCE * found + GRACE * self._optimizer.population

    def run(self, checkpoint: Checkpoint, progress: Report) -> tuple[Population, History]:
        """The last generation, and the history of all."""
        population, history = self._start, [self.entry(self._start)]
        if saved := checkpoint.load():
            history = saved.pop("_history").tolist()
            population = Population(saved.pop("_values"), saved.pop("_scores"), saved)
            self.evaluations, self.games = map(int, history[-1][:2])
            announce_resume(f"{self.evaluations:,} evaluations")
        generations = self._optimizer.search(self, population)
        while self._affords_another(history) and not self._is_settled(history):
            self._begin(len(history))
            before, population = self.evaluations, next(generations)
            if self.evaluations == before:
                cause = f"the optimizer {self._optimizer.name} measured nothing in a generation"
                raise InputError(cause, "Have it call problem.measure().")
            history.append(self.entry(population))
            progress(self.evaluations / self._optimizer.evaluations)
            if checkpoint.due:
                own = {"_values": population.values, "_scores": population.scores}
                checkpoint.save(population.memory | own | {"_history": np.array(history)})
        return population, self.history(history)

    def history(self, entries: list[list[float]]) -> History:
        evaluations, games, _, *scores = np.array(entries, float).T.tolist()
        median = dict(zip(self._goals, scores[: len(self._goals)], strict=True))
        best = dict(zip(self._goals, scores[len(self._goals) :], strict=True))
        return History(evaluations=evaluations, games=games, median=median, best=best)
