"""Evenhand: automated playtesting and game balancing. `__all__` is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand.cards import column
from evenhand.cards.game import CardGame
from evenhand.cards.piles import Pile, pile
from evenhand.cards.sheet import CardSheet, extra_card
from evenhand.engine.frames import export_decisions, simulate
from evenhand.engine.sight import sight_key
from evenhand.engine.stepping import Play
from evenhand.errors import InputError, unknown
from evenhand.files import read_text
from evenhand.loading.plugins import load_bot, load_game
from evenhand.pipeline.drafting import Draft
from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Pictures, Section
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Cell, Choosable, Design
from evenhand.protocol.driver import Driver
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import (
    DeckGame,
    FeaturedGame,
    Game,
    NarratedGame,
    RankedGame,
    SecretGame,
)
from evenhand.protocol.hookspecs import hookimpl
from evenhand.protocol.kernels import kernel
from evenhand.protocol.match import Match
from evenhand.protocol.moves import Moves
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer, Population, Problem
from evenhand.protocol.outcomes import NOBODY, UNFINISHED, ForScore, Teams, side_of
from evenhand.protocol.params import param
from evenhand.protocol.pictures import Picture
from evenhand.protocol.played import Played
from evenhand.protocol.pool import Pool
from evenhand.protocol.presentation import Guide
from evenhand.protocol.records import Array, Record, array
from evenhand.protocol.remembering import RememberingBot
from evenhand.protocol.rules import OVER
from evenhand.protocol.search_bot import SearchBot
from evenhand.protocol.space import Space
from evenhand.protocol.streams import Stream
from evenhand.protocol.study_kind import StudyKind
from evenhand.protocol.summary import Summary
from evenhand.protocol.tasks import Round, Task
from evenhand.protocol.wording import Noun, WordedObjective, Wording
from evenhand.report import words
from evenhand.sheets.table import Table
from evenhand.sheets.yaml_file import YamlFile
from evenhand.shell import quoted
from evenhand.zoo import environment

if TYPE_CHECKING:
    from evenhand.kinds.balance import balancing
    from evenhand.report import charts

__all__ = [
    "NOBODY",
    "OVER",
    "UNFINISHED",
    "Array",
    "Bot",
    "CardGame",
    "CardSheet",
    "Cell",
    "Charts",
    "Choosable",
    "DeckGame",
    "Design",
    "Draft",
    "Driver",
    "Estimate",
    "FeaturedGame",
    "ForScore",
    "Game",
    "Grid",
    "Guide",
    "InputError",
    "Marked",
    "Match",
    "Moves",
    "NarratedGame",
    "Noun",
    "Objective",
    "Optimizer",
    "Page",
    "Picture",
    "Pictures",
    "Pile",
    "Play",
    "Played",
    "Pool",
    "Population",
    "Problem",
    "RankedGame",
    "Record",
    "RememberingBot",
    "Round",
    "SearchBot",
    "SecretGame",
    "Section",
    "Space",
    "Stream",
    "StudyKind",
    "Summary",
    "Table",
    "Tally",
    "Task",
    "Teams",
    "WordedObjective",
    "Wording",
    "YamlFile",
    "array",
    "balancing",
    "charts",
    "column",
    "environment",
    "export_decisions",
    "extra_card",
    "hookimpl",
    "kernel",
    "load_bot",
    "load_game",
    "param",
    "pile",
    "quoted",
    "read_text",
    "side_of",
    "sight_key",
    "simulate",
    "unknown",
    "words",
]


def __getattr__(name: str) -> Any:
    if name == "charts":  # Altair takes a second to load, and only reports need it
        return import_module("evenhand.report.charts")
    if name == "balancing":
        return import_module("evenhand.kinds.balance.balancing")
    raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
