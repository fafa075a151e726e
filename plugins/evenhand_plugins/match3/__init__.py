"""Match-3: a level tester and tuner."""

from evenhand import Bot, Game, hookimpl
from evenhand_plugins.match3.bots import Tactics
from evenhand_plugins.match3.rules.game import Match3


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [Match3]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Tactics]
