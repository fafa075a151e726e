"""A search's quick scores, with no intervals, on as many cores as its job has."""

from collections.abc import Mapping

import numpy as np

from evenhand.engine.measuring import Meter, by_games, exact_values
from evenhand.errors import InputError
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Footing
from evenhand.pipeline.store import Stored
from evenhand.protocol.records import Array

SHARED_SECONDS = 0.002  # the least that repays sending to another process


class _Designs(Stored):
    footing: Footing
    values: Array
    seeds: list[int]
    games: dict[str, int]


class _Scores(Stored):
    rows: Array


class Scorer:
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self._meters: dict[tuple[str, ...], Meter] = {}
        self._at_once = brief.crew.shared(self._score)

    def _groups(self, games: Mapping[str, int]) -> list[tuple[int, Meter]]:
        found = []
        for count, group in by_games(games, self.brief.objectives).items():
            if tuple(group) not in self._meters:
                self._meters[tuple(group)] = Meter(self.brief.game, group)
            found.append((count, self._meters[tuple(group)]))
        return found

    def games_in(self, games: Mapping[str, int]) -> int:
        """How many are played for one design, given those of each goal."""
        return sum(count * meter.matches for count, meter in self._groups(games))

    def _score(self, designs: _Designs) -> _Scores:
        counts_edits = not designs.games.keys().isdisjoint(self.brief.edit_goals)
        tables = self.brief.on(designs.footing).tables(designs.values, counts_edits)
        scores: dict[str, Array] = {}
        for count, meter in self._groups(designs.games):
            if count:
                scores |= meter.values(tables, designs.seeds, count)
            else:
                scores |= {k: exact_values(each, tables) for k, each in meter.objectives.items()}
        return _Scores(rows=np.column_stack([scores[label] for label in designs.games]))

    def scores(
        self, footing: Footing, values: Array, seeds: list[int], games: dict[str, int]
    ) -> Array:
        """A row per design, and a column for each goal in `games`."""
        each = sum(meter.guess_seconds(count) for count, meter in self._groups(games))
        parts = max(1, min(len(values), int(len(values) * each / SHARED_SECONDS)))
        parts = min(parts, self.brief.crew.size()) if parts > 1 else 1
        shares = [
            _Designs(footing=footing, values=values[n::parts], seeds=seeds[n::parts], games=games)
            for n in range(parts)
        ]
        rows = np.zeros((len(values), len(games)))
        for n, answer in enumerate(self._at_once(shares)):
            rows[n::parts] = answer.rows
        if not np.isfinite(rows).all():
            label = list(games)[np.argwhere(~np.isfinite(rows))[0, 1]]
            raise InputError(f"{label} is not a number for some designs", "Correct the objective.")
        return rows
