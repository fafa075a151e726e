"""Taking out of a fix every edit that does not earn its place on fresh games."""

from dataclasses import replace

import numpy as np

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.balance.gains import ROOM, Goals, clearly_better, gain, unmet
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.pickers import meets_as_much
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.records import Array

MOST_EDITS = 40  # unless edits are counted, a design with more is a new one, and is judged whole
SPARED = 0.1  # of a fix's gain: the most that may go with edits whose worth is within luck
ALPHA = 0.1  # two-sided
CHECK = 3  # times the games, to test the pruned fix against the whole
LOOKS, SURE = 2, 0.01  # an edit that is less sure than this must earn its place on new games too


class Pruner:
    def __init__(self, brief: Brief, measurer: Measurer, goals: Goals, games: dict[str, int]):
        self._brief, self._measurer, self._goals, self._games = brief, measurer, goals, games

    def _figures(self, fix: Candidate, rows: list[Array]) -> list[Estimates]:
        cases = [replace(fix, name=f"pruned {n}", values=row) for n, row in enumerate(rows)]
        return list(self._measurer.figures(cases))

    def _undone(self, fix: Candidate, row: Array, cell: int) -> Array | None:
        """None if the design's own repairs would only put another edit in its place."""
        variants, without = self._brief.on(fix.footing), row.copy()
        variants.space.put(without, cell, variants.unchanged[cell])
        without = variants.space.settle(without[None])[0]
        return without if variants.edits(without) < variants.edits(row) else None

    def _serves(self, without: Estimates, whole: Estimates, worth: float) -> bool:
        """Whether a part of a fix does as well as the whole, which gains `worth`."""
        goals = self._goals
        if not unmet(goals, without, ROOM):
            return True
        if not meets_as_much(goals, without, whole):
            return False
        sure = clearly_better(goals, whole, without, ALPHA, ROOM)
        return not sure and gain(goals, whole, without) <= SPARED * max(worth, 0)

    def _look(self, fix: Candidate, stages: list[Array], cells: list[int]) -> list[int]:
        """Add a stage for each of these edits that is spare. Gives those that may be lucky."""
        goals, unchanged = self._goals, self._brief.on(fix.footing).unchanged
        whole, unedited = self._figures(fix, [fix.values, unchanged])
        worth = gain(goals, whole, unedited)
        rows = {c: less for c in cells if (less := self._undone(fix, stages[-1], c)) is not None}
        found = dict(zip(rows, self._figures(fix, list(rows.values())), strict=True))
        spare = [cell for cell in rows if self._serves(found[cell], whole, worth)]
        spare.sort(key=lambda cell: gain(goals, whole, found[cell]))
        stages += [rows[cell] for cell in spare[:1]]
        for cell in spare[1:]:  # each may have been spare only while the others were there
            less = self._undone(fix, stages[-1], cell)
            if less is not None and self._serves(self._figures(fix, [less])[0], whole, worth):
                stages.append(less)
        kept = [cell for cell in found if stages[-1][cell] != unchanged[cell]]
        return [c for c in kept if not clearly_better(goals, whole, found[c], SURE, ROOM)]

    def _last_sound(self, fix: Candidate, stages: list[Array]) -> Array:
        """Edits that each seemed spare may have been unlucky, and together be clearly missed."""
        goals, games = self._goals, {label: CHECK * n for label, n in fix.games.items()}
        fix = replace(fix, seed=self._brief.seed("pruned"), games=games)
        whole = self._figures(fix, stages[:1])[0] if stages[1:] else {}
        while stages[1:]:
            (last,) = self._figures(fix, stages[-1:])
            if not clearly_better(goals, whole, last, SURE, ROOM):
                break
            stages = stages[: (len(stages) + 1) // 2]
        return stages[-1]

    def pruned(self, fix: Candidate) -> Array:
        stages = [fix.values]
        cells = np.flatnonzero(fix.values != self._brief.on(fix.footing).unchanged).tolist()
        if len(cells) > MOST_EDITS and not self._brief.edit_goals:
            return fix.values
        like = Candidate("", 0, self._games, fix.values, footing=fix.footing, bots=fix.bots)
        for look in range(LOOKS):
            if cells:
                seed = self._brief.seed("prune", look)
                cells = self._look(replace(like, seed=seed), stages, cells)
        return self._last_sound(like, stages)
