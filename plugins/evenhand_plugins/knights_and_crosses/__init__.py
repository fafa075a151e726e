"""Knights and Crosses, after Max Clayton Clowes."""

from evenhand import Bot, Game, hookimpl
from evenhand_plugins.knights_and_crosses.bots import Evaluator
from evenhand_plugins.knights_and_crosses.rules import KnightsAndCrosses


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [KnightsAndCrosses]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Evaluator]
