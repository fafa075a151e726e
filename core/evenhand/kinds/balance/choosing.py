"""Choosing the best few items of a pool, by exchanging one at a time. No value changes."""

from collections.abc import Mapping

import numpy as np

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Footing
from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.goals import Goal
from evenhand.kinds.balance.problem import steadied
from evenhand.kinds.balance.scoring import Scorer
from evenhand.progress import Report
from evenhand.protocol.records import Array

HEATS = ((1, 5), (4, 25), (12, 10**9))
"""For each heat of a race: how many times the games it plays, and one in how many goes on."""
STEP_COST = 3  # evaluations, for each candidate that enters a race


def random_choices(brief: Brief, purpose: str, count: int) -> list[Footing]:
    assert brief.pool and brief.study.choose
    rng, size = np.random.default_rng(brief.seed(purpose)), len(brief.pool.items())
    chosen = (rng.choice(size, brief.study.choose, replace=False) for _ in range(count))
    return [Footing(items=sorted(items.tolist())) for items in chosen]


class Chooser:
    def __init__(self, brief: Brief, scorer: Scorer, goals: Mapping[str, Goal]) -> None:
        assert brief.pool and brief.limits
        self._brief, self._scorer = brief, scorer
        self._goals = {label: goal for label, goal in goals.items() if not goal.counts_edits}
        names = brief.pool.items()
        self._values = brief.pool.values().reshape(len(names), -1)
        self._kept = [n for n, name in enumerate(names) if name in brief.limits.locks.entries]
        """Those that the user has locked stay in."""
        own = [goal.baseline.mean if goal.baseline else 0 for goal in self._goals.values()]
        self._costing = Costing(self._goals.values(), np.array([own]))
        self.games = 0

    def _costs(self, choices: Array, step: int, effort: int) -> Array:
        games = {label: effort * goal.games for label, goal in self._goals.items()}
        values = self._values[choices].reshape(len(choices), -1)
        seeds = [self._brief.seed("choose", step, effort)] * len(choices)
        scores = steadied(self._goals, self._scorer.scores(Footing(), values, seeds, games), games)
        self.games += len(choices) * self._scorer.games_in(games)
        return self._costing.edits_and_rest(scores)[:, 1]

    def _exchanges(self, rng: np.random.Generator, choice: Array) -> Array:
        count = self._brief.optimizer.population
        others = np.setdiff1d(np.arange(len(self._values)), choice)
        tried = np.tile(choice, (count, 1))
        places = rng.integers(len(self._kept), len(choice), count)
        tried[np.arange(count), places] = rng.choice(others, count)
        return np.unique(tried, axis=0)

    def _race(self, choice: Array, tried: Array, step: int) -> Array:
        """The holder meets the last few on games that are new to all."""
        for effort, share in HEATS[:-1]:
            order = np.argsort(self._costs(tried, step, effort), stable=True)
            tried = tried[order[: max(1, self._brief.optimizer.population // share)]]
        tried = np.vstack([choice, tried])
        return tried[self._costs(tried, step, HEATS[-1][0]).argmin()]

    def run(self, progress: Report) -> Footing:
        brief, size = self._brief, self._brief.study.choose or 0
        rng = np.random.default_rng(brief.seed("choose"))
        others = rng.permutation(np.setdiff1d(np.arange(len(self._values)), self._kept))
        choice = np.concatenate([self._kept, others]).astype(int)[:size]
        steps = brief.optimizer.evaluations // (STEP_COST * brief.optimizer.population)
        for step in range(max(1, steps) if len(self._kept) < size else 0):
            choice = self._race(choice, self._exchanges(rng, choice), step)
            progress(step / max(1, steps))
        return Footing(items=sorted(choice.tolist()))
