"""What makes a set of starting monsters good."""

from collections.abc import Sequence

import numpy as np

from evenhand import (
    Array,
    Bot,
    Estimate,
    Game,
    Match,
    Played,
    Tally,
    WordedObjective,
    Wording,
    param,
)
from evenhand_plugins.monsters_of_darwin.rules import BEATEN_BY, MonstersOfDarwin


def _shares(means: Array) -> Array:
    return means / np.maximum(means.sum(axis=1, keepdims=True), 1e-12)


class ElementBalance(WordedObjective):
    """The gap between the elements' largest and smallest shares of all the monsters beaten."""

    game = "monsters_of_darwin"
    bounds = (0, 1)

    bot: Bot = param("darwin")

    def matches(self, game: MonstersOfDarwin) -> Sequence[Match]:
        return [Match([self.bot])]

    def per_game(self, game: MonstersOfDarwin, played: Sequence[Played]) -> Array:
        return played[0].metrics[:, BEATEN_BY:]

    def combine(self, means: Array, games: int) -> Array:
        return np.ptp(_shares(means), axis=1)

    def estimate(self, tally: Tally) -> Estimate:
        return tally.widest_gap(_shares).clipped(0, 1)

    def wording(self, game: Game) -> Wording:
        clause = "the most and the least beaten elements are {} points apart"
        title = "The gap between the elements, in points"
        return Wording(title, clause, 100, better="The elements get more even")
