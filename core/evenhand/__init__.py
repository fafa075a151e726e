"""Evenhand: automated playtesting and game balancing. `__all__` is the public API."""

from evenhand.designs import Cell, Design, Space
from evenhand.engine.bot import Bot
from evenhand.engine.game import NOBODY, OVER, Game, Moves
from evenhand.engine.kernels import clone, kernel
from evenhand.engine.match import Match, Played
from evenhand.engine.records import Array, Record, array
from evenhand.engine.streams import Stream
from evenhand.errors import InputError, unknown
from evenhand.hookspecs import hookimpl
from evenhand.loading import load_game
from evenhand.objectives import Objective
from evenhand.optimizers import Optimizer, Population, Problem
from evenhand.params import param
from evenhand.stats.estimates import Estimate, Tally
from evenhand.tables.table import Table

__all__ = [
    "NOBODY",
    "OVER",
    "Array",
    "Bot",
    "Cell",
    "Design",
    "Estimate",
    "Game",
    "InputError",
    "Match",
    "Moves",
    "Objective",
    "Optimizer",
    "Played",
    "Population",
    "Problem",
    "Record",
    "Space",
    "Stream",
    "Table",
    "Tally",
    "array",
    "clone",
    "hookimpl",
    "kernel",
    "load_game",
    "param",
    "unknown",
]
