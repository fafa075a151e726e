"""Evenhand: automated playtesting and game balancing. `__all__` is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand.engine.frames import export_decisions, simulate
from evenhand.engine.stepping import Play
from evenhand.errors import InputError, unknown
from evenhand.files import read_text
from evenhand.loading.plugins import load_game
from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Pictures, Section
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Cell, Design
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import NOBODY, OVER, UNFINISHED, Game, Moves
from evenhand.protocol.hookspecs import hookimpl
from evenhand.protocol.kernels import kernel
from evenhand.protocol.match import Match, Played
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer, Population, Problem
from evenhand.protocol.params import param
from evenhand.protocol.pictures import Picture
from evenhand.protocol.records import Array, Record, array
from evenhand.protocol.search_bot import SearchBot
from evenhand.protocol.space import Space
from evenhand.protocol.streams import Stream
from evenhand.protocol.study_kind import StudyKind, Task
from evenhand.report import words
from evenhand.sheets.table import Table
from evenhand.sheets.yaml_file import YamlFile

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
