"""Choosing the best few items of a pool, by exchanging some at a time. No value changes."""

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

HEATS = ((1, 5), (4, 20))
"""For each heat of a race: how many times the games it plays, and one in how many goes on."""
LAST_EFFORT = 12
STEP_COST = 3  # evaluations, for each candidate that enters a race
SCREENED = 4  # exchanges that are drawn for each candidate, and sifted by goals that need no play
FADING = 0.95  # what a step's races still count in the next
DOUBT = 2  # every item starts with so many races in the middle of the field
GREED = 2  # one that always comes first is drawn e to this power times as often as those
SETTLED = 10  # steps in a row in which the choice has met every target with room to spare


def random_choices(brief: Brief, purpose: str, count: int) -> list[Footing]:
    assert brief.pool and brief.study.choose
    rng, size = np.random.default_rng(brief.seed(purpose)), len(brief.pool.items())
    chosen = (rng.choice(size, brief.study.choose, replace=False) for _ in range(count))
    return [Footing(items=sorted(items.tolist())) for items in chosen]


def _each_alone(choice: Array, exchanges: Array) -> Array:
    """An exchange is a place in the choice, and the item to put there."""
    tried = np.tile(choice, (len(exchanges), 1))
    tried[np.arange(len(exchanges)), exchanges[:, 0]] = exchanges[:, 1]
    return tried


def _added_up(choice: Array, exchanges: Array) -> list[Array]:
    """With the first two exchanges, the first three and so on, but for any that clash."""
    found = [choice]
    for place, item in exchanges:
        if item not in found[-1] and found[-1][place] == choice[place]:
            found.append(found[-1].copy())
            found[-1][place] = item
    return found[2:]


class _Record:
    """How well recent exchanges did that each item took part in. Good ones are drawn more often."""

    def __init__(self, items: int) -> None:
        self._sums, self._counts = np.zeros(items), np.zeros(items)

    def add(self, items: Array, gains: Array) -> None:
        self._sums = FADING * self._sums + np.bincount(items, gains, len(self._sums))
        self._counts = FADING * self._counts + np.bincount(items, minlength=len(self._sums))

    def odds(self, items: Array) -> Array:
        weights = np.exp(GREED * self._sums[items] / (self._counts[items] + DOUBT))
        return weights / weights.sum()


class Chooser:
    def __init__(self, brief: Brief, scorer: Scorer, goals: Mapping[str, Goal]) -> None:
        assert brief.pool and brief.limits
        self._brief, self._scorer = brief, scorer
        self._goals = {label: goal for label, goal in goals.items() if not goal.counts_edits}
        names = brief.pool.items()
        self._values = brief.pool.values().reshape(len(names), -1)
        self._kept = [n for n, name in enumerate(names) if name in brief.limits.locks.entries]
        """Those that the user has locked stay in."""
        self._own = np.array([g.baseline.mean if g.baseline else 0 for g in self._goals.values()])
        self._costing = Costing(self._goals.values(), self._own[None])
        self._coming, self._going = _Record(len(names)), _Record(len(names))
        self.games = 0

    def _scores(self, choices: Array, seed: int, games: dict[str, int]) -> Array:
        values = self._values[choices].reshape(len(choices), -1)
        self.games += len(choices) * self._scorer.games_in(games)
        return self._scorer.scores(Footing(), values, [seed] * len(choices), games)

    def _played(self, choices: Array, step: int, effort: int) -> Array:
        games = {label: effort * goal.games for label, goal in self._goals.items()}
        scores = self._scores(choices, self._brief.seed("choose", step, effort), games)
        return steadied(self._goals, scores, games)

    def _costs(self, scores: Array) -> Array:
        return self._costing.edits_and_rest(scores)[:, 1] + self._costing.sure_misses(scores)

    def _sure_misses(self, choices: Array) -> Array:
        scores = np.tile(self._own, (len(choices), 1))
        if exact := {label: 0 for label, goal in self._goals.items() if goal.exact}:
            scores[:, [label in exact for label in self._goals]] = self._scores(choices, 0, exact)
        return self._costing.sure_misses(scores)

    def _exchanges(self, rng: np.random.Generator, choice: Array) -> Array:
        count = self._brief.optimizer.population
        others = np.setdiff1d(np.arange(len(self._values)), choice)
        free = np.arange(len(self._kept), len(choice))
        places = rng.choice(free, SCREENED * count, p=self._going.odds(choice[free]))
        items = rng.choice(others, SCREENED * count, p=self._coming.odds(others))
        drawn = rng.permutation(np.unique(np.column_stack([places, items]), axis=0))
        misses = self._sure_misses(_each_alone(choice, drawn))
        return drawn[np.argsort(misses, stable=True)[:count]]

    def _race(self, choice: Array, exchanges: Array, step: int) -> tuple[Array, bool]:
        """The next choice, and whether it will do. The holder meets the last few on new games."""
        for heat, (effort, share) in enumerate(HEATS):
            costs = self._costs(self._played(_each_alone(choice, exchanges), step, effort))
            order = np.argsort(costs, stable=True)
            if not heat:
                gains = np.linspace(1, -1, len(order))
                self._going.add(choice[exchanges[order, 0]], gains)
                self._coming.add(exchanges[order, 1], gains)
            exchanges = exchanges[order[: max(1, self._brief.optimizer.population // share)]]
        tried = [choice, *_each_alone(choice, exchanges[:2]), *_added_up(choice, exchanges)]
        scores = self._played(np.array(tried), step, LAST_EFFORT)
        best = self._costs(scores).argmin()
        return tried[best], bool(self._costing.satisfied(scores)[best])

    def run(self, progress: Report) -> Footing:
        brief, size = self._brief, self._brief.study.choose or 0
        rng = np.random.default_rng(brief.seed("choose"))
        others = rng.permutation(np.setdiff1d(np.arange(len(self._values)), self._kept))
        choice = np.concatenate([self._kept, others]).astype(int)[:size]
        steps = brief.optimizer.evaluations // (STEP_COST * brief.optimizer.population)
        in_a_row = 0
        for step in range(max(1, steps) if len(self._kept) < size else 0):
            choice, will_do = self._race(choice, self._exchanges(rng, choice), step)
            in_a_row = in_a_row + 1 if will_do else 0
            if in_a_row == SETTLED:
                break
            progress(step / max(1, steps))
        return Footing(items=sorted(choice.tolist()))
