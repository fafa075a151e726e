"""The playtest study: the questions that designers ask of every game."""

from evenhand.kinds.playtest.work import Playtest
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[Playtest]]:
    return [Playtest]
