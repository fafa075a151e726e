"""The metagame study: which factions or decks players would choose, and how those fare."""

from evenhand.kinds.metagame.choice_gap import ChoiceGap
from evenhand.kinds.metagame.objectives import OBJECTIVES
from evenhand.kinds.metagame.work import MetagameKind
from evenhand.protocol.hookspecs import hookimpl
from evenhand.protocol.objective import Objective


@hookimpl
def evenhand_studies() -> list[type[MetagameKind]]:
    return [MetagameKind]


@hookimpl
def evenhand_objectives() -> list[type[Objective]]:
    return [*OBJECTIVES, ChoiceGap]
