"""The evolve study: a genetic algorithm over a bot's declared parameters."""

from evenhand.kinds.evolve.work import Evolve
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[Evolve]]:
    return [Evolve]
