"""The curve study: how hard each of a game's levels is, and the edits that fit a wanted curve."""

from evenhand.kinds.curve.work import Curve
from evenhand.protocol.hookspecs import hookimpl


@hookimpl
def evenhand_studies() -> list[type[Curve]]:
    return [Curve]
