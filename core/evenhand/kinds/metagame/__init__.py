"""The metagame study: which factions or decks players would choose, and how those fare."""

from evenhand.kinds.metagame.objectives import OBJECTIVES, FieldObjective
from evenhand.kinds.metagame.work import MetagameKind
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[MetagameKind]]:
    return [MetagameKind]


@hookimpl
def evenhand_objectives() -> list[type[FieldObjective]]:
    return list(OBJECTIVES)
