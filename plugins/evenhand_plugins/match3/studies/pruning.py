"""Dropping each edit to a level that does not earn its place, in runs that the search never saw."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand import Array, Estimate, balancing
from evenhand_plugins.match3.levels import Level
from evenhand_plugins.match3.studies.tuning import Play

FIRST_LOOK = 0.1  # of the runs; most edits are plainly needed by then
PLAIN, CLEAR = 4, 2  # standard errors of a gain, at the first look and at the last


class Pruner:
    def __init__(self, own: Level, target: float, tolerance: float, games: int, play: Play) -> None:
        self._own, self._target, self._games, self._play = own, target, games, play
        self._band = balancing.Target(at_least=target - tolerance, at_most=target + tolerance)
        self._runs: dict[str, Array] = {}
        self._most_moves = own.moves

    def pruned(self, tuned: Level) -> Level:
        """The user's own level if it meets its target, or if the edits gain nothing."""
        if tuned == self._own:
            return tuned
        self._most_moves = max(self._most_moves, tuned.moves)
        if not self._earns(tuned, self._own):
            return self._own
        for simpler in self._one_edit_fewer(tuned):
            if not self._earns(tuned, simpler):
                return self.pruned(simpler)
        return tuned

    def _one_edit_fewer(self, level: Level) -> Iterator[Level]:
        own = self._own
        if level.weights != own.weights:
            yield replace(level, weights=own.weights)
        for name, count in own.goals.items():
            if level.goals[name] != count:
                yield replace(level, goals={**level.goals, name: count})
        if level.moves != own.moves:
            yield replace(level, moves=own.moves)

    def _wins(self, level: Level, games: int) -> Array:
        """One set of runs with moves to spare serves both move limits."""
        key = repr((level.goals, level.weights, self._most_moves))
        known = self._runs.get(key, np.zeros(0, np.int16))
        if len(known) < games:
            more = self._play(replace(level, moves=self._most_moves), len(known), games)
            known = self._runs[key] = np.concatenate([known, more])
        return known[:games] <= level.moves

    def _gain(self, edited: Level, simpler: Level, games: int) -> float:
        """How much nearer its target the edited level is on the same deals, in standard errors."""
        after, before = (self._wins(v, games) - self._target for v in (edited, simpler))
        gains = before * np.sign(before.mean()) - after * np.sign(after.mean())
        return float(gains.mean() * math.sqrt(games) / max(gains.std(), 1e-9))

    def _rate(self, level: Level, games: int) -> Estimate:
        return Estimate.share(int(self._wins(level, games).sum()), games)

    def _earns(self, edited: Level, simpler: Level) -> bool:
        """Whether the simpler level misses its target, and the edited one is clearly nearer."""
        few = math.ceil(FIRST_LOOK * self._games)
        rate = self._rate(simpler, few)
        misses = rate.high < self._band.low or rate.low > self._band.high
        if misses and self._gain(edited, simpler, few) > PLAIN:
            return True
        if self._band.met(self._rate(simpler, self._games)):
            return False
        return self._gain(edited, simpler, self._games) > CLEAR
