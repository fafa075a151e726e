"""The objective protocol: turning a design and its played games into one number."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Literal

import numpy as np

from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.match import Match
from evenhand.protocol.params import Plugin
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, Record


class Objective(Plugin, Record):
    """Write `matches` and `per_game`, or, if no play is needed, only `of_design`.

    A parameter annotated as `Bot` takes a bot SPEC. Its default of None means the game's own.
    """

    game: ClassVar[str | None] = None
    """The one game that it serves, or None for all."""
    goal: ClassVar[Literal["min", "max"]] = "min"
    bounds: ClassVar[tuple[float, float]] = (-math.inf, math.inf)
    covariance: ClassVar[bool] = True
    """Whether the tally keeps the products of all pairs of numbers, which `combine` needs."""

    def matches(self, game: Any) -> Sequence[Match]:
        """What to play. All of them get the same deals."""
        return ()

    def per_game(self, game: Any, played: Sequence[Played]) -> Array:
        """A number, or a row of numbers, for each game; `played` has one entry per match."""
        raise NotImplementedError

    def combine(self, means: Array, games: int) -> Array:
        """The objective from the means of those rows. It gets and gives one row per design."""
        return means[:, 0]

    def estimate(self, tally: Tally) -> Estimate:
        """The objective with its interval, by the delta method if `combine` is not a plain mean."""
        if type(self).combine is Objective.combine:
            return tally.estimate(0).clipped(*self.bounds)
        found = tally.estimate_of(lambda means: self.combine(means, tally.count))
        return found.clipped(*self.bounds)

    def of_design(self, game: Any) -> float:
        """An exact value that needs no play. Compiled if the class is marked `@kernel`."""
        return float(np.nan)
