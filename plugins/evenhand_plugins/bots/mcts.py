"""The bot `mcts`: single-observer information-set MCTS (Cowling, Powley and Whitehouse, 2012).

The tree branches on moves alone: split by every outcome of chance, it would never grow deep.
Beside it, a move's results are kept apart for each position that its mover saw. The more often a
position comes up, the more its own results count, and the less those of the tree.
"""

import math
from collections.abc import Sequence
from typing import Any

from evenhand import OVER, Bot, Game, SearchBot, array, hookimpl, kernel, param, sight_key
from evenhand_plugins.bots.sightings import NO_SLOT, Sightings
from evenhand_plugins.bots.suiting import Suited, actions_a_playout, suited_to

MAX_PLAYOUTS = 65_536
MAX_MOVES = 1024
NODES = MAX_PLAYOUTS + 1  # a playout adds at most one
ROOT = NONE = 0  # the root is nobody's child or sibling
USUAL_PLAYOUTS, USUAL_HORIZON = 0, -1
VISITS_A_SIGHT = 4  # a node with fewer stops looking, which saves time where sights never recur
SIGHT_DOUBT = 0.3  # the tree explores already, and doing it all again in each sight weakens play


@kernel
class Mcts(SearchBot):
    """Monte Carlo tree search. Each playout redeals what it cannot see, and rolls its own dice."""

    levels = 2
    quick = {"playouts": 4, "horizon": 8}

    playouts: int = param(
        USUAL_PLAYOUTS, 0, MAX_PLAYOUTS, "per decision; 0 suits the game's length", tunable=False
    )
    exploration: float = param(0.7, 0, 3, "how much it favours moves that it has tried less")
    horizon: int = param(
        USUAL_HORIZON,
        -1,
        10**6,
        "random actions before it evaluates; 0 plays on, and -1 suits the game's length",
        tunable=False,
    )

    suited: Suited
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
    sights = array("int32", NODES, zeroed=False)
    """How many different positions the next mover has seen there."""
    slot = array("int32", NODES, zeroed=False)
    """Where in `sightings` the playout in hand counts."""
    sightings = array(Sightings, zeroed=False)
    offered = array("int32", MAX_MOVES, zeroed=False)
    """The children that are legal in the step in hand."""

    @classmethod
    def memory(cls, game: type[Game]) -> dict[str, Any]:
        return super().memory(game) | {"suited": suited_to(game)}

    def prepare(self, game: Game) -> None:
        self.suited = suited_to(type(game))()  # for `effort`, which is not told the game

    def effort(self, length: float) -> float:
        return self.playouts_due() * actions_a_playout(length, self.horizon_due())

    def playouts_due(self) -> int:
        return self.suited.playouts if self.playouts == USUAL_PLAYOUTS else self.playouts

    def horizon_due(self) -> int:
        return self.suited.horizon if self.horizon == USUAL_HORIZON else self.horizon

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        if len(moves) == 1:
            return moves[0]
        self.nodes, self.child[ROOT] = 1, NONE
        self.sightings.clear(self.playouts_due())
        for _ in range(self.playouts_due()):
            self.imagine(game, state)
            node = self.descend(game, moves)
            self.roll_out(game)
            while node != ROOT:
                earned = self.outcome(game, int(self.mover[node]))
                self.visits[node] += 1
                self.earned[node] += earned
                self.sightings.count(int(self.slot[node]), earned)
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
            parent, seat, moves = node, game.turn(self.trials[0]), self.options(game, 0)
            node = self.step(parent, seat, moves)
            if self.visits[node] and len(moves) > 1 and self.looks(parent):
                node = self.step_by_sight(game, parent, seat, len(moves))
            self.advance(game, 0, self.action[node])
        return node

    def step(self, parent: int, seat: int, moves: Sequence[int]) -> int:
        """A new child for a random untried move, or else the child with the best upper bound."""
        best, highest, untried, pick = NONE, -1.0, 0, 0
        for index, move in enumerate(moves):
            node = int(self.child[parent])
            while node != NONE and (self.action[node] != move or self.mover[node] != seat):
                node = int(self.sibling[node])
            if node == NONE:
                untried += 1
                pick = move if self.rng.below(untried) == 0 else pick
                continue
            self.offers[node] += 1
            self.offered[index] = node
            bound = self.bound(node)
            if best == NONE or bound > highest:
                best, highest = node, bound
        if untried:
            best = self.add_child(parent, seat, pick)
        self.slot[best] = NO_SLOT
        return best

    def bound(self, node: int) -> float:
        doubt = math.sqrt(math.log(self.offers[node]) / self.visits[node])
        return self.earned[node] / self.visits[node] + self.exploration * doubt

    def add_child(self, parent: int, seat: int, action: int) -> int:
        node, self.nodes = self.nodes, self.nodes + 1
        self.action[node], self.mover[node], self.parent[node] = action, seat, parent
        self.sibling[node], self.child[node] = self.child[parent], NONE
        self.visits[node], self.offers[node], self.earned[node] = 0, 1, 0
        self.sights[node] = 0
        self.child[parent] = node
        return node

    def looks(self, node: int) -> bool:
        recurring = (self.sights[node] - 1) * VISITS_A_SIGHT <= self.visits[node]
        return self.suited.by_sight and recurring

    def step_by_sight(self, game: Game, parent: int, seat: int, count: int) -> int:
        """The best of the `offered` children, given what their mover sees."""
        sight, seen = sight_key(self, game, 0, seat), 0
        for index in range(count):
            seen += self.sightings.record(int(self.offered[index]), sight)[0]
        if not seen:
            self.sights[parent] += 1
        # A lone sight adds nothing to the tree. Among many, a few results of one are mostly noise.
        sights = int(self.sights[parent])
        trust = seen**2 / (seen**2 + sights**2) if seen >= sights > 1 else 0.0
        if trust and seat == self.seat:
            # A stale entry past the end of a pile may give away a hidden card. Now it cannot pay.
            game.redeal(self.trials[0], seat, self.rng)
        best, highest = NONE, -1.0
        for index in range(count):
            node = int(self.offered[index])
            visits, earned = self.sightings.record(node, sight)
            mean = (earned + self.earned[node] / self.visits[node]) / (visits + 1)
            doubt = SIGHT_DOUBT * math.sqrt(math.log(seen + 1) / (visits + 1))
            own = mean + self.exploration * doubt
            bound = trust * own + (1 - trust) * self.bound(node)
            if best == NONE or bound > highest:
                best, highest = node, bound
        self.slot[best] = self.sightings.enter(best, sight)
        return best

    def roll_out(self, game: Any) -> None:
        for _ in range(self.horizon_due() or game.max_actions):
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
