"""Catan positions that are set up by hand, and a longest road by brute force."""

from itertools import pairwise

from evenhand import Play, load_game
from evenhand.engine.bridge import table_for
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules import building, turns
from evenhand_plugins.catan.rules.board import EDGE_BETWEEN
from evenhand_plugins.catan.rules.bundles import RESOURCES, bundle, one
from evenhand_plugins.catan.rules.state import TRADING


def cards(**amounts):
    return bundle(amounts.get(name, 0) for name in RESOURCES)


def road(start, end):
    return act.action_for(act.ROAD, EDGE_BETWEEN[start, end])


def settlement(node):
    return act.action_for(act.SETTLEMENT, node)


def brute_force(roads, blocked):
    """The most of these node pairs that can be walked in a row, trying every start and order."""

    def onward(node, left):
        ways = [(pair, sum(pair) - node) for pair in left if node in pair]
        return max(
            (1 + (0 if end in blocked else onward(end, left - {pair})) for pair, end in ways),
            default=0,
        )

    return max((onward(node, frozenset(roads)) for pair in roads for node in pair), default=0)


class Position(Play):
    """The fixed map with nothing on it, in the first player's trade phase."""

    def __init__(self, **rules):
        super().__init__(table_for(load_game("catan", **rules), compiled=False))
        self.players = self.state.players
        self.turn_of(0)

    def turn_of(self, seat, step=TRADING):
        turns.begin_turn(self.state, seat)
        self.state.step = step

    def give(self, seat, **amounts):
        self.state.pay(seat, -cards(**amounts))

    def deal(self, seat, *kinds):
        self.players[seat].cards += sum(map(one, kinds))
        self.state.deck -= sum(map(one, kinds))

    def settle(self, seat, *nodes):
        for node in nodes:
            building.place_settlement(self.state, seat, node)

    def pave(self, seat, *path):
        """Build along a path by the rules of building, for nothing and from anywhere."""
        for pair in pairwise(path):
            self.build(seat, road(*pair), clay=1, wood=1)

    def cut(self, seat, node):
        self.build(seat, settlement(node), cereal=1, clay=1, wood=1, wool=1)

    def build(self, seat, action, **cost):
        self.turn_of(seat)
        self.give(seat, **cost)
        self.advance(action)

    def roll(self, number, seat=0):
        self.turn_of(seat, turns.ROLLING)
        first = min(number - 1, 6)
        self.chance.dice.script = [first - 1, number - first - 1]
        self.apply(act.ROLL)

    def of_kind(self, kind):
        return [move for move in self.moves if act.kind_in(move) == kind]

    @property
    def hands(self):
        return [player.hand for player in self.players]

    @property
    def lengths(self):
        return [player.road_length for player in self.players]
