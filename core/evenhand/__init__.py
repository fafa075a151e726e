"""Evenhand: automated playtesting and game balancing. `__all__` is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand.designs import Cell, Design, Space
from evenhand.engine.bot import Bot
from evenhand.engine.game import NOBODY, OVER, UNFINISHED, Game, Moves
from evenhand.engine.kernels import kernel
from evenhand.engine.match import Match, Played
from evenhand.engine.records import Array, Record, array
from evenhand.engine.search_bot import SearchBot
from evenhand.engine.streams import Stream
from evenhand.errors import InputError, unknown
from evenhand.files import read_text
from evenhand.frames import export_decisions, simulate
from evenhand.hookspecs import hookimpl
from evenhand.loading import load_game
from evenhand.objectives import Objective
from evenhand.optimizers import Optimizer, Population, Problem
from evenhand.params import param
from evenhand.pictures import Picture
from evenhand.report import words
from evenhand.report.blocks import Charts, Grid, Marked, Page, Pictures, Section
from evenhand.stats.estimates import Estimate, Tally
from evenhand.stepping import Play
from evenhand.studies.yaml_file import YamlFile
from evenhand.study_kinds import StudyKind, Task
from evenhand.tables.table import Table

if TYPE_CHECKING:
    from evenhand.report import charts

__all__ = [
    "NOBODY",
    "OVER",
    "UNFINISHED",
    "Array",
    "Bot",
    "Cell",
    "Charts",
    "Design",
    "Estimate",
    "Game",
    "Grid",
    "InputError",
    "Marked",
    "Match",
    "Moves",
    "Objective",
    "Optimizer",
    "Page",
    "Picture",
    "Pictures",
    "Play",
    "Played",
    "Population",
    "Problem",
    "Record",
    "SearchBot",
    "Section",
    "Space",
    "Stream",
    "StudyKind",
    "Table",
    "Tally",
    "Task",
    "YamlFile",
    "array",
    "charts",
    "export_decisions",
    "hookimpl",
    "kernel",
    "load_game",
    "param",
    "read_text",
    "simulate",
    "unknown",
    "words",
]


def __getattr__(name: str) -> Any:
    if name == "charts":  # Altair takes a second to load, and only reports need it
        return import_module("evenhand.report.charts")
    raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
