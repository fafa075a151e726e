"""The one rules option, at any value in its range, that best mends a design as it stands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from evenhand.engine.measuring import DRAWN, LENGTH
from evenhand.errors import InputError
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.cases import Candidate, Footing
from evenhand.kinds.balance.gains import Goals, aims, clearly_better, gain, unmet
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.rule_changes import settled_options
from evenhand.kinds.balance.variants import same_shape
from evenhand.kinds.common.tuning import SettingValue, choices, set_option, tunable
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.params import declared, kind_of, settings
from evenhand.protocol.records import class_of

VALUES, FINALISTS = 9, 3
FIRST_LOOK = 6  # times fewer games than the finalists get
# A change that does more than this to a game's length, or to its draws, makes another game of it.
LONGER, MORE_DRAWN = 0.25, 0.05


@dataclass(frozen=True)
class _Change:
    footing: Footing
    size: float
    """As a share of the option's range."""


def _values(cls: type, name: str, now: float) -> list[SettingValue]:
    """Evenly over its range, and ever further on each side of where it stands."""
    low, high = declared(cls)[name].low or 0, declared(cls)[name].high or 0
    whole, nearby = kind_of(cls, name) is int, np.array([1, 2, 3, 4, 6, 8, 12])
    steps = nearby * (1 if whole else (high - low) / 40)
    spread = np.clip([*np.linspace(low, high, VALUES), *(now + steps), *(now - steps)], low, high)
    return sorted({round(value) if whole else float(f"{value:.3g}") for value in spread})


def _same_game(new: Estimates, old: Estimates) -> bool:
    longer = abs(new[LENGTH].mean - old[LENGTH].mean) > LONGER * old[LENGTH].mean
    return not longer and new[DRAWN].mean - old[DRAWN].mean <= MORE_DRAWN


class OptionScan:
    def __init__(self, brief: Brief, measurer: Measurer, budget: Budget) -> None:
        self._brief, self._measurer, self._budget = brief, measurer, budget

    def _changes(self) -> Iterator[_Change]:
        game, cls = self._brief.game, class_of(self._brief.game)
        if not (self._brief.study.rule_changes and self._brief.endings):
            return
        for words, rules in game.alternatives().items():
            yield _Change(Footing(rules, [words]), 0)
        for name in (name for name in tunable(cls) if name not in settled_options(self._brief)):
            now, named, setting = settings(game)[name], choices(cls, name), declared(cls)[name]
            for value in (value for value in named or _values(cls, name, now) if value != now):
                size = (
                    0.5 if named else abs(value - now) / ((setting.high or 0) - (setting.low or 0))
                )
                words = set_option(cls, name, value, now)
                yield _Change(Footing({name: value}, [words], options=1), size)

    def _suits(self, change: _Change) -> bool:
        try:
            return same_shape(self._brief.on(change.footing).game, self._brief.game)
        except InputError:
            return False

    def seconds(self) -> float:
        each = self._budget.seconds(self._budget.by_goal(self._budget.final))
        return each * (len(list(self._changes())) / FIRST_LOOK + FINALISTS / 2)

    def _measured(self, case: Candidate, footings: list[Footing], games: int) -> list[Estimates]:
        seed, counts = self._brief.seed("options", games), self._budget.by_goal(games)
        counts |= dict.fromkeys([DRAWN, LENGTH] if self._brief.endings else [], games)
        like = replace(case, seed=seed, games=counts, training_games=0)
        cases = [replace(like, name=f"option {n}", footing=f) for n, f in enumerate(footings)]
        return list(self._measurer.figures(cases))

    def best(self, case: Candidate, goals: Goals) -> tuple[Footing, Estimates]:
        """The smallest change that meets the targets, or else the nearest; and its figures."""
        games = self._budget.final
        (own,) = self._measured(case, [Footing()], games)
        if not any(goal.missed(own[label]) for label, goal in aims(goals).items()):
            return Footing(), own
        changes = list(filter(self._suits, self._changes()))
        first = self._measured(case, [each.footing for each in changes], -(-games // FIRST_LOOK))
        tried = [pair for pair in zip(changes, first, strict=True) if _same_game(pair[1], own)]
        tried.sort(key=lambda pair: -gain(goals, pair[1], own))
        changes = [change for change, _ in tried[:FINALISTS]]
        second = self._measured(case, [each.footing for each in changes], games)
        helps = [
            pair
            for pair in zip(changes, second, strict=True)
            if clearly_better(goals, pair[1], own)
        ]
        if not helps:
            return Footing(), own
        change, figures = max(helps, key=lambda pair: gain(goals, pair[1], own))
        if enough := [pair for pair in helps if not unmet(goals, pair[1])]:
            change, figures = min(enough, key=lambda pair: pair[0].size)
        return change.footing, figures
