"""Match-3: a level tester and tuner."""

from evenhand import Bot, Game, StudyKind, hookimpl
from evenhand_plugins.match3.bots import Tactics
from evenhand_plugins.match3.rules.game import Match3
from evenhand_plugins.match3.studies.balance import Balance
from evenhand_plugins.match3.studies.playtest import Playtest


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [Match3]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Tactics]


@hookimpl
def evenhand_studies() -> list[type[StudyKind]]:
    return [Playtest, Balance]
