"""Objectives for boards."""

from evenhand import Objective
from evenhand_plugins.catan.design import touching_reds
from evenhand_plugins.catan.rules.game import Catan


class TouchingReds(Objective):
    """The pairs of neighbouring hexes that both have a 6 or an 8."""

    game = "catan"
    bounds = (0, 42)

    def of_design(self, game: Catan) -> float:
        return touching_reds(game.board.number)
