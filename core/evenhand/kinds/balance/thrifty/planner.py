"""The smallest edits that, by the model, meet the targets. It plays no games."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import SimpleNamespace

import numpy as np
from scipy.special import expit

from evenhand.engine.measuring import exact_values
from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.goals import Goal
from evenhand.kinds.balance.modelled_problem import ENDLESS
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array
from evenhand.protocol.space import Space
from evenhand.stats.comparisons import standard_error
from evenhand.stats.response import Response

# The loss is in shares of the way from the user's design to each target.
PER_EDIT, PER_RANGE = 0.03, 0.06
MISSING, SURPLUS, EDGE = 0.3, 0.05, 0.03
MOST_MARGIN = 0.5  # of the room inside a target
SURE, ENOUGH = 0.9, 0.6  # a fix will do if it is so likely to keep this share of the margin
WORTH_A_RACE = 0.1
# A gap that two cards share does not narrow when one is mended, until luck blurs which is worst.
BLURS = (0.25, 0.08, 0.0)
MOVES = np.array([0.015, 0.04, 0.1, 0.2, 0.4])
FINEST = 0.005
JOINED, GENERATIONS, BROOD = 5, 10, 96
PLANS = 3


class Planner:
    """`columns` says which of the model's figures each played goal has."""

    def __init__(
        self,
        space: Space,
        start: Array,
        goals: Mapping[str, Goal],
        tables: Callable[[Array], Sequence[Game]],
        final_games: int,
    ) -> None:
        self.space, self.start, self._goals, self._tables = space, start, goals, tables
        self.final_games = final_games
        own = [goal.baseline for goal in goals.values() if goal.baseline]
        costing = Costing(goals.values(), np.array([[each.mean for each in own]]))
        self._ways = dict(zip(goals, costing.ways, strict=True))
        luck = {k: standard_error(e) * e.count**0.5 for k, e in zip(goals, own, strict=True)}
        self._margins = {k: _margin(g, 2.5 * luck[k] / final_games**0.5) for k, g in goals.items()}
        clarity = [self._ways[k] / luck[k] for k, goal in goals.items() if goal.games and luck[k]]
        self._clarity = min(clarity, default=0.0)
        self.columns: dict[str, slice] = {}
        # A person would write 0.35, and not 0.3487.
        spans = np.where(space.free, space.high - space.low, 1)
        self.steps = np.where(
            space.step > 0, space.step, 10 ** np.floor(np.log10(2 * FINEST * spans))
        )
        self._spans = spans

    def _draws(self, means: Array, rows: Array, label: str) -> Array:
        goal = self._goals[label]
        if goal.games:
            own = means[:, :, self.columns[label]]
            return goal.objective.combine(np.concatenate(own), ENDLESS).reshape(own.shape[:2])
        if goal.counts_edits:
            edited = [SimpleNamespace(edits=self.space.edits(row)) for row in rows]
            return np.array([[goal.objective.of_design(each) for each in edited]])
        return exact_values(goal.objective, self._tables(rows))[None]

    def _misses(self, label: str, draws: Array, share: float = 1) -> Array:
        goal, margin = self._goals[label], share * self._margins[label]
        return (np.maximum(goal.low - draws, draws - goal.high) + margin) / self._ways[label]

    def scores(self, model: Response, row: Array) -> list[float]:
        means = model.predict(row[None])
        return [float(self._draws(means, row[None], label).mean()) for label in self._goals]

    def chance(self, model: Response, row: Array) -> float:
        """That it meets every target, with room enough for fresh games to show that."""
        means = model.predict(row[None])
        met = np.ones(len(means), bool)
        for label, goal in self._goals.items():
            if not goal.counts_edits:
                misses = self._misses(label, self._draws(means, row[None], label), ENOUGH)
                met &= goal.is_limited & (misses[:, 0] <= 0)
        return float(met.mean())

    def loss(self, model: Response, rows: Array, blur: float = 0.0) -> Array:
        means, moved = model.predict(rows, blur * self._clarity), np.abs(rows - self.start)
        sizes = np.where(self.space.ordered, moved / self._spans, moved > 0)
        loss = PER_EDIT * (moved > 0).sum(axis=1) + PER_RANGE * sizes.sum(axis=1)
        for label, goal in self._goals.items():
            if goal.counts_edits:
                continue
            draws = self._draws(means, rows, label)
            if goal.is_limited:
                misses = self._misses(label, draws)
                costs = np.maximum(misses, SURPLUS * np.maximum(misses, -MOST_MARGIN))
                costs += MISSING * (misses > 0 if goal.exact else expit(misses / EDGE))
            else:
                costs = goal.cost(draws) / self._ways[label]
            loss += costs.mean(axis=0)
        return loss

    def _allowed(self, row: Array) -> bool:
        counts = {label: goal for label, goal in self._goals.items() if goal.counts_edits}
        return all(self._draws(row, row[None], k)[0, 0] <= g.high for k, g in counts.items())

    def rounded(self, rows: Array) -> Array:
        fine = self.space.ordered & (self.space.step == 0) & (rows != self.start)
        return self.space.settle(
            np.where(fine, np.round(rows / self.steps) * self.steps, rows).round(9)
        )

    def neighbours(self, row: Array, cells: Array) -> Array:
        """The design with one of these cells moved, or put back."""
        space, found = self.space, [row[None]]
        for cell in cells:
            moves = np.append(MOVES * self._spans[cell], self.steps[cell])
            values = row[cell] + np.append(moves, -moves)
            if space.categorical[cell]:
                values = np.arange(space.low[cell], space.high[cell] + 1)
            found.append(np.tile(row, (len(values) + 1, 1)))
            found[-1][:, cell] = [*values, self.start[cell]]
        rows = self.rounded(np.vstack(found))
        return rows[list({each.tobytes(): n for n, each in enumerate(rows)}.values())]

    def ranked(self, model: Response, rows: Array, count: int, blur: float = 0.0) -> list[Array]:
        """The best few that keep to the limits on edits."""
        found = []
        for number in np.argsort(self.loss(model, rows, blur), kind="stable"):
            if self._allowed(rows[number]):
                found.append(rows[number])
            if len(found) == count:
                break
        return found

    def _descended(self, model: Response, row: Array, blur: float, adds: bool = True) -> Array:
        """Edits that are made already are adjusted first, which is quicker and adds none."""
        free = np.flatnonzero(self.space.free if adds else row != self.start)
        for _ in range(4 * len(free) + 20):
            for cells in (np.flatnonzero(row != self.start), free):
                (best,) = self.ranked(model, self.neighbours(row, cells), 1, blur) or [row]
                now, then = self.loss(model, np.array([row, best]), blur)
                if then < now - 1e-4:
                    break
            else:
                break
            row = best
        return row

    def _polished(self, model: Response, row: Array, cells: Array) -> Array:
        """Moving these cells together, by the cross-entropy method, along any narrow valley."""
        rng = np.random.default_rng(0)
        spread = np.diag(np.maximum(self._spans / 6, self.steps)[cells] ** 2)
        for _ in range(GENERATIONS if len(cells) else 0):
            rows = np.tile(row, (BROOD, 1))
            rows[1:, cells] += rng.multivariate_normal(np.zeros(len(cells)), spread, BROOD - 1)
            rows = self.rounded(rows)
            # Or no edit would ever seem worth its price before its partner is in place.
            losses = self.loss(model, rows) - PER_EDIT * (rows != self.start).sum(axis=1)
            best = rows[np.argsort(losses, kind="stable")[: BROOD // 8]]
            moves = (best - row)[:, cells]
            spread, row = 0.5 * spread + 0.5 * moves.T @ moves / len(moves), best[0]
        return row

    def _undone(self, row: Array, cells: Array) -> Array:
        """A design for each of the cells, with that one put back."""
        undone = np.tile(row, (len(cells), 1))
        undone[np.arange(len(cells)), cells] = self.start[cells]
        return undone

    def _jointly(self, model: Response, row: Array) -> Iterator[Array]:
        """With the edits and the cells that matter most, and then with one fewer at a time."""
        edited, free = np.flatnonzero(row != self.start), self.space.ordered
        strongest = [cell for cell in model.strongest() if free[cell]][:JOINED]
        cells = np.union1d(edited[free[edited]], strongest).astype(int)
        while len(cells):
            yield (row := self._polished(model, row, cells))
            undone = self._undone(row, cells)
            spare = int(self.loss(model, self.space.settle(undone)).argmin())
            row, cells = undone[spare], np.delete(cells, spare)

    def _pruned(self, model: Response, row: Array) -> Array:
        """Without any edit that only adds to a margin that will surely do."""
        for cell in np.flatnonzero(row != self.start):
            less = row.copy()
            less[cell] = self.start[cell]
            if self.chance(model, less := self.space.settle(less[None])[0]) >= SURE:
                row = less
        return row

    def simpler(self, model: Response, row: Array) -> list[Array]:
        """The best fix with one of these edits put back and the rest resized, if it may do."""
        if len(edited := np.flatnonzero(row != self.start)) < 2:
            return []
        undone = self.space.settle(self._undone(row, edited))
        rows = [self._descended(model, each, 0, adds=False) for each in undone]
        best = self.ranked(model, np.array(rows), 1)
        return [each for each in best if self.chance(model, each) >= WORTH_A_RACE]

    def plans(self, model: Response, leader: Array) -> list[Array]:
        """From the best: what comes of the leader, and of starting afresh."""
        found = [self._descended(model, leader, 0)]
        for row in (self.start, leader) if (leader != self.start).any() else (leader,):
            for blur in BLURS:
                row = self._descended(model, row, blur)
            found.append(row)
        (best,) = self.ranked(model, np.array(found), 1) or [self.start]
        if self.chance(model, best) < 0.5:
            joint = self.ranked(model, np.array([best, *self._jointly(model, best)]), 2)
            found += [self._descended(model, row, 0) for row in joint]
        best, *others = self.ranked(model, np.unique(found, axis=0), PLANS) or [self.start]
        return [self._pruned(model, best), *others]


def _margin(goal: Goal, reach: float) -> float:
    least, most = goal.objective.bounds
    room = min(goal.high - least, most - goal.low, (goal.high - goal.low) / 2)
    return 0.0 if goal.exact else min(reach, MOST_MARGIN * max(room, 0))
