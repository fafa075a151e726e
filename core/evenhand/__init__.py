"""Evenhand: automated playtesting and game balancing. `__all__` is the public API."""

from evenhand.designs import Cell, Design, Space
from evenhand.engine.bot import Bot
from evenhand.engine.game import NOBODY, OVER, Game, Moves
from evenhand.engine.kernels import kernel
from evenhand.engine.match import Match, Played
from evenhand.engine.records import Array, Record, array
from evenhand.engine.search_bot import SearchBot
from evenhand.engine.streams import Stream
from evenhand.errors import InputError, unknown
from evenhand.frames import export_decisions, simulate
from evenhand.hookspecs import hookimpl
from evenhand.loading import load_game
from evenhand.objectives import Objective
from evenhand.optimizers import Optimizer, Population, Problem
from evenhand.params import param
from evenhand.pictures import Picture
from evenhand.stats.estimates import Estimate, Tally
from evenhand.stepping import Play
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
    "Picture",
    "Play",
    "Played",
    "Population",
    "Problem",
    "Record",
    "SearchBot",
    "Space",
    "Stream",
    "Table",
    "Tally",
    "array",
    "export_decisions",
    "hookimpl",
    "kernel",
    "load_game",
    "param",
    "simulate",
    "unknown",
]
