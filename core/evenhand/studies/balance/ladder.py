"""What a study that counts edits offers beside its pick: smaller fixes, and changes of rules."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.params import declared, kind_of, settings
from evenhand.protocol.records import class_of
from evenhand.studies.balance.goals import Goal, Judge
from evenhand.studies.tuning import choices, tunable

MAX_SUGGESTIONS = 3
WORTH_SAYING = 0.1  # the share of the way to the goals that a suggestion must surely go
Figures = Mapping[str, Estimate]


def heights() -> Iterator[int]:
    """1, 3, 10, 30 and so on."""
    return (digit * 10**power for power in count() for digit in (1, 3))


def _means(goals: Mapping[str, Goal], designs: Sequence[Figures]) -> Any:
    return np.array([[figures[label].mean for label in goals] for figures in designs])


def _rest(judge: Judge, goals: Mapping[str, Goal], figures: Figures, lucky: bool) -> float:
    """The cost of all goals but the edits, at the better or the worse end of each interval."""
    row = []
    for label, goal in goals.items():
        ends = np.array([figures[label].low, figures[label].high])
        row.append(ends[goal.cost(ends).argsort()[0 if lucky else 1]])
    return float(judge.rungs(np.array([row]))[0, 1])


def _meets_as_much(goals: Mapping[str, Goal], figures: Figures, other: Figures) -> bool:
    return all(goal.met(figures[label]) >= goal.met(other[label]) for label, goal in goals.items())


def smallest(goals: Mapping[str, Goal], designs: Sequence[Figures], best: int) -> int:
    """Where no design is good enough: the fewest edits that are not clearly worse than the best."""
    means = _means(goals, designs)
    judge = Judge(list(goals.values()), means)
    if all(g.counts_edits or (g.has_target and g.met(designs[best][k])) for k, g in goals.items()):
        return best
    edits, rest = judge.rungs(means).T
    # The noise of one goal must not hide a sure gain on another.
    sure = [not (goal.games or goal.counts_edits) for goal in goals.values()]
    exact = np.maximum(judge.misses(means, means), 0)[:, sure]
    near = [
        number
        for number, figures in enumerate(designs)
        if _meets_as_much(goals, figures, designs[best])
        and not (exact[number] > exact[best]).any()
        and _rest(judge, goals, figures, lucky=True) <= rest[best]
    ]
    return min([best, *near], key=lambda number: (edits[number], rest[number]))


def rungs(goals: Mapping[str, Goal], designs: Sequence[Figures], picked: int) -> list[int]:
    """For each height under the pick's, the best design with no more edits, if it is a new one."""
    means = _means(goals, designs)
    edits, rest = Judge(list(goals.values()), means).rungs(means).T
    found: list[int] = []
    for height in heights():
        if height >= edits[picked]:
            break
        best = int(np.where(edits <= height, rest, np.inf).argmin())
        found += [best] * bool(0 < edits[best] <= height and best not in found)
    return found


def alternatives(game: Game, tuned: Sequence[str]) -> list[tuple[str, dict[str, Any]]]:
    """Changes of rules to try, in words and as options: the game's own, and each option's next."""
    found, cls = list(game.alternatives().items()), class_of(game)
    for name in tunable(cls):
        now, setting = settings(game)[name], declared(cls)[name]
        near = choices(cls, name) or ((now - 1, now + 1) if kind_of(cls, name) is int else ())
        for value in () if name in (*tuned, "players") else near:
            if value != now and (choices(cls, name) or setting.low <= value <= setting.high):
                about = f" ({setting.help})" if setting.help else ""
                found.append((f"Set {name}{about} to {value}, from {now}", {name: value}))
    return found


def worth_suggesting(
    goals: Mapping[str, Goal], own: Figures, tried: Sequence[Figures]
) -> list[int]:
    """The few that clearly help, even if their games were lucky, and lose no target."""
    judge = Judge(list(goals.values()), _means(goals, [own]))

    gains = {
        number: _rest(judge, goals, own, lucky=True) - _rest(judge, goals, figures, lucky=False)
        for number, figures in enumerate(tried)
        if _meets_as_much(goals, figures, own)
    }
    best = sorted(gains, key=lambda number: -gains[number])[:MAX_SUGGESTIONS]
    return [number for number in best if gains[number] > WORTH_SAYING]
