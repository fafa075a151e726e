"""Monsters of Darwin, after Norton, Ripamonti, Ornaghi, Gadia and Maggiorini."""

from evenhand import Bot, Game, Objective, StudyKind, hookimpl
from evenhand_plugins.monsters_of_darwin.bots import Darwin
from evenhand_plugins.monsters_of_darwin.campaign import Campaign
from evenhand_plugins.monsters_of_darwin.objectives import ElementBalance
from evenhand_plugins.monsters_of_darwin.rules import MonstersOfDarwin


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [MonstersOfDarwin]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Darwin]


@hookimpl
def evenhand_objectives() -> list[type[Objective]]:
    return [ElementBalance]


@hookimpl
def evenhand_studies() -> list[type[StudyKind]]:
    return [Campaign]
