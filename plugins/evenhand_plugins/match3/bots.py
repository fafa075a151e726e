"""The bot `tactics`."""

from collections.abc import Sequence
from typing import Any

from evenhand import Bot, array, kernel
from evenhand_plugins.match3.levels import MAX_TACTICS
from evenhand_plugins.match3.rules.foresight import foresee, progress, way_to_go
from evenhand_plugins.match3.rules.state import State


@kernel
class Tactics(Bot):
    """Takes the best move for the first of the level's tactics that any move serves.

    It sees what a swap clears at once, and no cascade or new piece. Later tactics break ties.
    """

    game = "match3"

    trial: State
    best = array("int64", MAX_TACTICS)

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        choice, ties, distance = moves[0], 0, way_to_go(game, state)
        trial = self.trial
        for action in moves:
            trial.become(state)
            foresee(game, trial, action, distance)
            lead = 0 if ties else 1
            for rank in range(game.priorities):
                value = progress(game, state, trial, rank)
                lead = lead or value - self.best[rank]
                if lead < 0:
                    break
                self.best[rank] = value
            if lead >= 0:
                ties = 1 if lead else ties + 1
                choice = action if self.rng.below(ties) == 0 else choice
        return choice

    def effort(self, length: float) -> float:
        return 3.0
