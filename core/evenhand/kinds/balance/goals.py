"""A study's objectives, each with its target."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, about, unknown
from evenhand.kinds.balance.settings import Aim
from evenhand.kinds.balance.targets import Share, Target
from evenhand.loading.plugins import find_class, load_objective
from evenhand.pipeline.schema import validated
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.game import Game, usual_bot
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import declared, given, kind_of
from evenhand.protocol.specs import parse_spec

MAX_OBJECTIVES = 12
RESERVED = ("setting", "run", "finalist", "recommended", "meets_targets")  # columns of front.csv


@dataclass(frozen=True, kw_only=True)
class Goal(Target):
    objective: Objective
    games: int
    """Per evaluation in the search; 0 if it needs no play."""

    @property
    def bots(self) -> list[Bot]:
        return [value for value in given(self.objective).values() if isinstance(value, Bot)]


def _goal(objective: Objective, aim: Aim, game: Game, games: int) -> Goal:
    exact = not objective.matches(game)
    return Goal(
        aim.at_least,
        aim.at_most,
        aim.enough,
        higher_is_better=objective.goal != "min",
        exact=exact,
        counts_edits=getattr(objective, "counts_edits", False),
        objective=objective,
        games=0 if exact else aim.games or games,
    )


def _usual_bots(cls: type, chosen: Mapping[str, object], game: Game) -> dict[str, str]:
    """For each of an objective's bots that neither it nor the study names."""
    return {
        name: usual_bot(game)
        for name, setting in declared(cls).items()
        if kind_of(cls, name) is Bot and not chosen.get(name, setting.default)
    }


def read_goals(
    wanted: Mapping[str, Mapping[str, Any]], game: Game, games: int, folder: Path
) -> dict[str, Goal]:
    if len(wanted) > MAX_OBJECTIVES:
        with about("objectives"):
            raise InputError(f"over {MAX_OBJECTIVES} objectives", "Keep those that matter most.")
    goals = {}
    for label, keys in wanted.items():
        with about("objectives", label):
            aim = validated(Aim, {k: v for k, v in keys.items() if k in Aim.model_fields})
            own = {k: v for k, v in keys.items() if k not in Aim.model_fields}
            cls = find_class("objective", parse_spec(aim.objective or label)[0], game, folder)
            known = declared(cls)
            for key in own.keys() - known.keys():
                with about(key):
                    raise unknown("key", key, [*known, *Aim.model_fields])
            own |= _usual_bots(cls, parse_spec(aim.objective or label)[1] | own, game)
            objective = load_objective(aim.objective or label, game, folder, own)
            goal = _goal(objective, aim, game, games)
            least, most = aim.at_least, aim.at_most
            shares = isinstance(least, Share) and isinstance(most, Share) and least > most
            if goal.low > goal.high or shares:
                raise InputError("at_least is above at_most", "Swap them.")
            if label in RESERVED or label.removesuffix("_search") in wanted.keys() - {label}:
                raise InputError(f"'{label}' is a column of the results", "Use another label.")
            goals[label] = goal
    return goals


def main_bot(goals: Mapping[str, Goal]) -> Bot | None:
    """The first that they name. Bots that are trained for a design take its place."""
    return next((bot for goal in goals.values() if not goal.exact for bot in goal.bots), None)


def against(goals: Mapping[str, Goal], baseline: Estimates) -> dict[str, Goal]:
    """The goals, with targets in per cent tied to these figures of the user's design."""
    return {label: replace(goal, baseline=baseline.get(label)) for label, goal in goals.items()}
