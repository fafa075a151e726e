"""The tournament study: a round robin, with ratings."""

from evenhand.kinds.tournament.work import Tournament
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[Tournament]]:
    return [Tournament]
