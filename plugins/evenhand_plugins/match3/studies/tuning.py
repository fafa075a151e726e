"""Bringing one level to a win rate with few and small edits.

Each knob is a row of ever larger changes in one direction, so it can be bisected. One run with
moves to spare gives the win rate at every move limit, so trying a limit costs nothing.
"""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import numpy as np

from evenhand import Array, Estimate, balancing
from evenhand_plugins.match3.design import edits
from evenhand_plugins.match3.levels import ALL, MAX_MOVES, MAX_WEIGHT, Level
from evenhand_plugins.match3.mechanics import COLOURS

KNOBS = ("moves", "goals", "colours")
EASIER, ON_TARGET, HARDER = -1, 0, 1
"""What a level needs to be made."""
AIM = 0.4  # of the tolerance; the rest is left for the search's error and the final interval
SURE = 10  # times the first number of runs, before a level is taken to be on target
DOUBT = 0.002  # an interval this wide also covers the luck of the nearest of many tries
GOAL_STEPS = 64
WEIGHT_STEPS = 50
Play = Callable[[Level, int, int], Array]
"""The moves that a level's runs take to win, from one run's number up to another's."""


def _reach(count: int, within: float, one_step: bool, step: int = 1) -> float:
    return max(count * within, step) if one_step and within else count * within


def _goal_rows(level: Level, way: int, within: float, one_step: bool) -> Iterator[list[Level]]:
    """Each goal that is a number alone, and then all of them together."""
    names = [name for name, count in level.goals.items() if count != ALL]
    groups = [[name] for name in names]
    if len(names) > 1:
        groups.append(names)
    for group in groups:
        row = [level]
        for step in range(1, GOAL_STEPS + 1):
            goals = dict(level.goals)
            for name in group:
                old, unit = level.count(name), 10 if name == "score" else 1
                reach = _reach(old, within, one_step, unit)
                change = way * unit * int(reach * step / GOAL_STEPS / unit)
                goals[name] = int(min(max(old + change, 1), level.supply(name)))
            if goals != row[-1].goals:
                row.append(replace(level, goals=goals))
        yield row[1:]


def _colour_row(level: Level, way: int) -> list[Level]:
    """Harder: the rarest colour grows, and then a new one. Easier: it fades."""
    scale = min(math.ceil(WEIGHT_STEPS / max(level.weights)), MAX_WEIGHT // max(level.weights))
    weights = [weight * scale for weight in level.weights]
    weights += [0] * (len(COLOURS) - len(weights))
    free = [n for n, name in enumerate(COLOURS) if name not in level.goals]
    present = sorted((n for n in free if weights[n]), key=lambda n: (weights[n], -n))
    if way == HARDER:
        moved, end = present[:1] + [n for n in free if not weights[n]][:1], max(weights)
    else:  # with three colours, cascades play the level by themselves
        moved, end = present[:1], 0 if len(level.colours) > 4 else max(weights) // 4
    row = []
    for colour in moved:
        while (end - weights[colour]) * way > 0:
            weights[colour] += way
            used = weights[: max(n for n, weight in enumerate(weights, 1) if weight)]
            row.append(replace(level, weights=tuple(w // math.gcd(*used) for w in used)))
    return row


class Tuner:
    def __init__(
        self,
        level: Level,
        target: float,
        tolerance: float,
        within: float,
        games: int,
        play: Play,
        one_step: bool = False,
    ) -> None:
        self._level, self._target, self._aim = level, target, AIM * tolerance
        self._tolerance, self._within, self._games, self._play = tolerance, within, games, play
        self._one_step = one_step
        reach = int(_reach(level.moves, within, one_step))
        self._limits = {
            EASIER: min(level.moves + reach, MAX_MOVES),
            HARDER: max(level.moves - reach, 1),
        }
        self._runs: dict[str, Array] = {}
        self._tried: list[Level] = []

    def _moves(self, level: Level, games: int = 0) -> Array:
        key = repr((level.goals, level.weights))
        known = self._runs.get(key, np.zeros(0, np.int16))
        if len(known) < games:
            more = self._play(replace(level, moves=self._limits[EASIER]), len(known), games)
            known = self._runs[key] = np.concatenate([known, more])
        return known

    def rate(self, level: Level, games: int = 0) -> float:
        return float(np.mean(self._moves(level, games) <= level.moves))

    def _needs(self, level: Level) -> int:
        """It plays more runs only while the answer is in doubt."""
        self._tried.append(level)
        for games in (self._games, 3 * self._games, SURE * self._games):
            error = self.rate(level, games) - self._target
            spread = max(self._target * (1 - self._target), 0.02) / len(self._moves(level))
            if abs(error) > self._aim + 2 * math.sqrt(spread):
                break
        return ON_TARGET if abs(error) <= self._aim else HARDER if error > 0 else EASIER

    def _bisect(self, row: list[Level], way: int) -> Level | None:
        low, high = 0, len(row) - 1
        middle = high  # most rows that fail do so by not reaching far enough
        while low <= high:
            if (needs := self._needs(row[middle])) == ON_TARGET:
                return row[middle]
            low, high = (middle + 1, high) if needs == way else (low, middle - 1)
            middle = (low + high) // 2
        return None

    def _by_moves(self, level: Level) -> list[Level]:
        """The nearest limit that is on target; or those on either side of it; or the furthest."""
        way = self._needs(level)
        while way and level.moves != self._limits[way]:
            before, level = level, replace(level, moves=level.moves - way)
            if (needs := self._needs(level)) != way:
                return [before, level] if needs else [level]
        return [level]

    def _by_knob(self, knob: str, level: Level) -> Level | None:
        way = self._needs(level)
        if not way:
            return level
        rows = (
            _goal_rows(level, way, self._within, self._one_step)
            if knob == "goals"
            else [_colour_row(level, way)]
        )
        return next(filter(None, (self._bisect(row, way) for row in rows)), None)

    def _error(self, level: Level) -> float:
        return abs(self.rate(level) - self._target)

    def _edits(self, level: Level) -> int:
        return len(edits(self._level, level))

    def _sure_error(self, level: Level, least_gain: float) -> Estimate:
        """The interval reaches at least `least_gain`, so that the picker sees no smaller one."""
        games = SURE * self._games
        rate = Estimate.share(self.rate(level, games) * games, games, DOUBT)
        error, reach = self._error(level), max((rate.high - rate.low) / 2, least_gain)
        return Estimate(error, max(error - reach, 0), error + reach, games)

    def _compromise(self) -> Level:
        """Of the levels tried, the fewest edits that are not clearly worse than the nearest."""
        rivals = [self._level]
        for level in sorted(self._tried, key=lambda v: (self._edits(v), self._error(v))):
            if self._error(level) < self._error(rivals[-1]):
                rivals.append(level)
        if len(rivals) == 1:
            return self._level
        # An edit that still leaves the level outside the tolerance has to buy more.
        gain = self._aim if self._error(rivals[-1]) < self._tolerance else self._tolerance
        goals = {
            "error": balancing.Target(at_most=self._aim),
            "edits": balancing.Target(counts_edits=True, exact=True),
        }
        figures = [
            {"error": self._sure_error(level, gain), "edits": Estimate.exact(self._edits(level))}
            for level in rivals
        ]
        return rivals[balancing.fewest_edits(goals, figures)]

    def tune(self, knobs: Collection[str]) -> Level:
        """Moves alone; else goals, and then with moves; else colours likewise; else all three.

        If none of that reaches the target, a compromise.
        """
        level = self._level
        way = self._needs(level)
        limits = sorted(self._by_moves(level), key=self._error) if "moves" in knobs else [level]
        if self._needs(limits[0]) == ON_TARGET:
            return limits[0]
        # A limit that overshoots comes last, as the next edit would have to pull against it.
        limits.sort(key=lambda other: self._needs(other) != way)
        for knob in (knob for knob in KNOBS[1:] if knob in knobs):
            for start in [level] + [other for other in limits if other != level]:
                if found := self._by_knob(knob, start):
                    return found
        if set(KNOBS[1:]) <= set(knobs):
            same_colours = [other for other in self._tried if other.weights == level.weights]
            if found := self._by_knob("colours", min(same_colours, key=self._error)):
                return found
        return self._compromise()

    def straddles(self) -> bool:
        """Whether some of the levels tried were too easy, and others too hard."""
        return len({self.rate(level) > self._target for level in self._tried}) == 2
