"""The bot `mcts`: single-observer information-set MCTS (Cowling, Powley and Whitehouse, 2012)."""

import math
from collections.abc import Sequence
from typing import Any

from evenhand import OVER, Bot, SearchBot, array, hookimpl, kernel, param

MAX_PLAYOUTS = 65_536
NODES = MAX_PLAYOUTS + 1  # a playout adds at most one
ROOT = NONE = 0  # the root is nobody's child or sibling


@kernel
class Mcts(SearchBot):
    """Monte Carlo tree search. Each playout redeals what it cannot see, and rolls its own dice."""

    quick = {"playouts": 4, "horizon": 8}

    playouts: int = param(100, 1, MAX_PLAYOUTS, "per decision", tunable=False)
    exploration: float = param(0.7, 0, 3, "how much it favours moves that it has tried less")
    horizon: int = param(
        0, 0, 10**6, "random actions before it evaluates; 0 plays on", tunable=False
    )

    nodes: int
    action = array("int64", NODES, zeroed=False)
    mover = array("int32", NODES, zeroed=False)
    parent = array("int32", NODES, zeroed=False)
    child = array("int32", NODES, zeroed=False)
    sibling = array("int32", NODES, zeroed=False)
    visits = array("int32", NODES, zeroed=False)
    offers = array("int32", NODES, zeroed=False)
    """How often the node's action was legal when its parent was visited."""
    earned = array("float64", NODES, zeroed=False)

    def effort(self, length: float) -> float:
        return self.playouts * (min(length / 2, self.horizon or length) + 14)

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        if len(moves) == 1:
            return moves[0]
        self.nodes, self.child[ROOT] = 1, NONE
        for _ in range(self.playouts):
            self.imagine(game, state)
            node = self.descend(game, moves)
            self.roll_out(game)
            while node != ROOT:
                self.visits[node] += 1
                self.earned[node] += self.outcome(game, int(self.mover[node]))
                node = int(self.parent[node])
        best = node = int(self.child[ROOT])
        while node != NONE:
            if (self.visits[node], self.earned[node]) > (self.visits[best], self.earned[best]):
                best = node
            node = int(self.sibling[node])
        return int(self.action[best])

    def descend(self, game: Any, first_moves: Sequence[int]) -> int:
        """Follow the tree to a new node, or to the end of the game."""
        node = self.step(ROOT, self.seat, first_moves)  # the moves given, which respect any ban
        self.advance(game, 0, self.action[node])
        while self.visits[node] and game.turn(self.trials[0]) != OVER:
            node = self.step(node, game.turn(self.trials[0]), self.options(game, 0))
            self.advance(game, 0, self.action[node])
        return node

    def step(self, parent: int, seat: int, moves: Sequence[int]) -> int:
        """A new child for a random untried move, or else the child with the best upper bound."""
        best, highest, untried, pick = NONE, -1.0, 0, 0
        for move in moves:
            node = int(self.child[parent])
            while node != NONE and (self.action[node] != move or self.mover[node] != seat):
                node = int(self.sibling[node])
            if node == NONE:
                untried += 1
                pick = move if self.rng.below(untried) == 0 else pick
                continue
            self.offers[node] += 1
            doubt = math.sqrt(math.log(self.offers[node]) / self.visits[node])
            bound = self.earned[node] / self.visits[node] + self.exploration * doubt
            if best == NONE or bound > highest:
                best, highest = node, bound
        if not untried:
            return best
        node, self.nodes = self.nodes, self.nodes + 1
        self.action[node], self.mover[node], self.parent[node] = pick, seat, parent
        self.sibling[node], self.child[node] = self.child[parent], NONE
        self.visits[node], self.offers[node], self.earned[node] = 0, 1, 0
        self.child[parent] = node
        return node

    def roll_out(self, game: Any) -> None:
        for _ in range(self.horizon or game.max_actions):
            if game.turn(self.trials[0]) == OVER:
                return
            self.advance(game, 0, self.rng.choice(self.options(game, 0)))

    def outcome(self, game: Any, seat: int) -> float:
        if game.turn(self.trials[0]) == OVER:
            return float(game.reward(self.trials[0], seat))
        lead = float(game.evaluate(self.trials[0], seat))
        return 0.5 + 0.5 * lead / (1 + abs(lead))


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Mcts]
