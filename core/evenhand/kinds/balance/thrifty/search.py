"""The thrifty search, as a balance study's `Search`."""

from collections.abc import Mapping, Sequence

import numpy as np

from evenhand.engine.measuring import Meter
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Finalist, Front, Ground, History
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.search import Seconds
from evenhand.kinds.balance.thrifty.budget import ThriftyBudget
from evenhand.kinds.balance.thrifty.planner import Planner
from evenhand.kinds.balance.thrifty.seeker import Seeker
from evenhand.pipeline.checkpoints import Checkpoint, announce_resume
from evenhand.pipeline.store import Stored
from evenhand.progress import Report
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array


class _Designs(Stored):
    values: Array
    seeds: list[int]
    games: Array


class _Means(Stored):
    by_goal: dict[str, Array]


def means_at(
    meter: Meter, tables: Sequence[Game], seeds: list[int], games: Array
) -> dict[str, Array]:
    found: dict[str, Array] = {}
    for count in np.unique(games).tolist():
        some = np.flatnonzero(games == count).tolist()
        own = meter.means([tables[n] for n in some], [seeds[n] for n in some], count)
        for label, means in own.items():
            found.setdefault(label, np.zeros((len(tables), means.shape[1])))[some] = means
    return found


class ThriftySearch:
    def __init__(self, brief: Brief, budget: ThriftyBudget) -> None:
        self._brief, self._budget = brief, budget
        played = {label: goal.objective for label, goal in brief.goals.items() if not goal.exact}
        self._meter, self._at_once = Meter(brief.game, played), brief.crew.shared(self._play_some)

    def seconds(self) -> Seconds:
        budget, guess = self._budget, self._meter.guess_seconds
        return Seconds(search=guess(budget.searching), front=guess(budget.fresh(1)))

    def _play_some(self, some: _Designs) -> _Means:
        tables = self._brief.variants.tables(some.values, with_edits=False)
        return _Means(by_goal=means_at(self._meter, tables, some.seeds, some.games))

    def _play(self, values: Array, seeds: list[int], games: Array) -> dict[str, Array]:
        parts = min(self._brief.crew.size(), len(values))
        turns = [np.arange(n, len(values), parts) for n in range(parts)]
        answers = self._at_once(
            [_Designs(values=values[n], seeds=[seeds[i] for i in n], games=games[n]) for n in turns]
        )
        order = np.argsort(np.concatenate(turns))
        return {k: np.vstack([a.by_goal[k] for a in answers])[order] for k in answers[0].by_goal}

    def seeker(self, reference: Estimates) -> Seeker:
        variants, goals = self._brief.variants, against(self._brief.goals, reference)
        planner = Planner(
            variants.space, variants.unchanged, goals, variants.tables, self._budget.final
        )
        return Seeker(planner, self._play, self._budget.searching, self._brief.seed("search"))

    def run(self, ground: Ground, number: int, checkpoint: Checkpoint, progress: Report) -> Front:
        brief, budget, seen = self._brief, self._budget, checkpoint.load() or {}
        own = [ground.reference[label].mean for label in brief.goals]
        entries = seen.pop("entries", np.array([[0, 0, *own]])).tolist()
        if seen:
            announce_resume(f"{int(entries[-1][1]):,} games")
        needless = ground.settled[number] or not brief.most_edits
        for heat in () if needless else self.seeker(ground.reference).heats(seen):
            entries.append([heat.designs, heat.games * budget.matches, *heat.scores])
            progress(heat.games / budget.searching)
            checkpoint.save(seen | {"entries": np.array(entries)})
        leader = seen["leaders"][-1] if seen else brief.variants.unchanged
        designs, games, *scores = np.array(entries).T.tolist()
        series = dict(zip(brief.goals, scores, strict=True))
        fresh = budget.by_goal(budget.fresh(1))
        found = Finalist("design 0", brief.seed("fresh"), fresh, leader, entries[-1][2:], True)
        history = History(evaluations=designs, games=games, median=series, best=series)
        return Front(finalists=[found], history=history)

    def smaller_fixes(
        self, finalists: Sequence[Finalist], goals: Mapping[str, Goal], fresh: Sequence[Estimates]
    ) -> list[Array]:
        return []
