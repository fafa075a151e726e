"""Catan, after Heras, Sanchez-Anguix, Alberola and Perez-Pascual."""

from evenhand import Bot, Game, Objective, hookimpl
from evenhand_plugins.catan.bots.heuristic import Heuristic
from evenhand_plugins.catan.bots.planner import Planner
from evenhand_plugins.catan.objectives import TouchingReds
from evenhand_plugins.catan.pycatan.bot import PyCatan
from evenhand_plugins.catan.rules.game import Catan
from evenhand_plugins.catan.triggers.bot import Triggers


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [Catan]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Heuristic, Planner, Triggers, PyCatan]


@hookimpl
def evenhand_objectives() -> list[type[Objective]]:
    return [TouchingReds]
