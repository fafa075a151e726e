"""Objectives for boards."""

from evenhand import WordedObjective, Wording
from evenhand_plugins.catan.design import touching_reds
from evenhand_plugins.catan.rules.game import Catan


class TouchingReds(WordedObjective):
    """The pairs of neighbouring hexes that both have a 6 or an 8."""

    game = "catan"
    bounds = (0, 42)

    def of_design(self, game: Catan) -> float:
        return touching_reds(game.board.number)

    def wording(self, game: Catan) -> Wording:
        return Wording("Red numbers side by side", "a 6 or an 8 touches another in {} places")
