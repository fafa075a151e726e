"""A match in which every seat starts with parts of its own, different from game to game."""

from dataclasses import dataclass, field

import numpy as np

from evenhand.protocol.match import Match
from evenhand.protocol.records import Array

NO_GIFT = -1
_NONE = np.zeros((0, 0, 0), np.int64)


@dataclass(frozen=True, eq=False)
class Gifted(Match):
    gifts: Array = field(default_factory=lambda: _NONE)
    """Games by seats by gifts. Without `held`, the parts are withheld."""


def gifts_of(match: Match) -> Array:
    return match.gifts if isinstance(match, Gifted) else _NONE
