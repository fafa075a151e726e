"""The game as one seat sees it. Nothing here shows a hidden card, or changes the game."""

from dataclasses import dataclass
from functools import cached_property

from evenhand import NOBODY
from evenhand_plugins.catan.rules import building, cards
from evenhand_plugins.catan.rules.board import (
    ADJACENT,
    ANY,
    DESERT,
    EDGE_BETWEEN,
    ENDS,
    HEXES,
    NO_PORT,
    NODES,
    PIPS,
    RINGS,
    TOUCHING,
    nodes_in,
)
from evenhand_plugins.catan.rules.bundles import count, counts, size
from evenhand_plugins.catan.rules.game import Catan
from evenhand_plugins.catan.rules.state import KNIGHT, State
from evenhand_plugins.catan.rules.trading import MAX_OFFERS
from evenhand_plugins.catan.triggers.terms import Card, Materials, Resource, Road, materials


@dataclass(frozen=True)
class Hex:
    id: int
    resource: Resource | None
    """None for a desert, whose `number` is 0."""
    number: int
    pips: int
    """In how many of 36 rolls it produces."""
    nodes: tuple[int, ...]


@dataclass(frozen=True)
class Node:
    id: int
    neighbours: tuple[int, ...]
    hexes: tuple[Hex, ...]
    pips: int
    port_rate: int | None
    """2 or 3 at a port. A 2:1 port takes only its `port_resource`."""
    port_resource: Resource | None


@dataclass(frozen=True)
class Player:
    """What everyone knows of a player."""

    seat: int
    points: int
    """Without its victory point cards."""
    hand_size: int
    card_count: int
    knights: int
    road_length: int
    settlements: tuple[int, ...]
    cities: tuple[int, ...]
    roads: tuple[Road, ...]


def _cards(held: int) -> list[Card]:
    return [Card(kind) for kind, number in enumerate(counts(held)) for _ in range(number)]


class View:
    def __init__(self, game: Catan, state: State, seat: int) -> None:
        self._game, self._state, self.seat = game, state, seat

    @cached_property
    def hexes(self) -> tuple[Hex, ...]:
        terrain, numbers = self._state.board.terrain.tolist(), self._state.board.number.tolist()
        kinds = [None if kind == DESERT else Resource(kind) for kind in terrain]
        return tuple(
            Hex(n, kinds[n], numbers[n], int(PIPS[numbers[n]]), tuple(RINGS[n]))
            for n in range(HEXES)
        )

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        found = []
        for node in range(NODES):
            hexes = tuple(self.hexes[tile] for tile in TOUCHING[node])
            port = self._state.board.port_at(node)
            rate = {NO_PORT: None, ANY: building.ANY_PORT_RATE}.get(port, building.PORT_RATE)
            resource = None if port in (NO_PORT, ANY) else Resource(port)
            pips = sum(tile.pips for tile in hexes)
            found.append(Node(node, tuple(ADJACENT[node]), hexes, pips, rate, resource))
        return tuple(found)

    @property
    def hand(self) -> Materials:
        return materials(self._state.players[self.seat].hand)

    @property
    def cards(self) -> list[Card]:
        """Your development cards."""
        return _cards(self._state.players[self.seat].cards)

    @property
    def playable(self) -> list[Card]:
        """Those that you may play now."""
        held = _cards(cards.playable(self._state)) if self._state.active == self.seat else []
        return [card for card in held if card != Card.ROAD_BUILDING or self.road_sites()]

    @property
    def points(self) -> int:
        """Yours, with your victory point cards."""
        return self._state.points(self.seat)

    @property
    def points_to_win(self) -> int:
        return self._game.victory_points

    @property
    def rates(self) -> Materials:
        """How many of each resource the bank asks of you for one card."""
        return materials(self._state.players[self.seat].rates)

    @property
    def offers_left(self) -> int:
        """In this turn; 0 at a table without player trades."""
        return MAX_OFFERS - self._state.offers if self._game.player_trades else 0

    @property
    def players(self) -> list[Player]:
        state, owners = self._state, self._state.road_owner.tolist()
        return [
            Player(
                seat,
                state.public_points(seat),
                size(player.hand),
                size(player.cards),
                count(player.played, KNIGHT),
                player.road_length,
                tuple(nodes_in(player.buildings & ~state.cities)),
                tuple(nodes_in(player.buildings & state.cities)),
                tuple(Road(*ENDS[edge]) for edge, owner in enumerate(owners) if owner == seat),
            )
            for seat, player in enumerate(state.players[: state.seats])
        ]

    @property
    def bank(self) -> Materials:
        return materials(self._state.bank)

    @property
    def deck(self) -> int:
        """The development cards that are left to buy."""
        return size(self._state.deck)

    @property
    def robber(self) -> int:
        return self._state.robber

    @property
    def dice(self) -> int:
        """The last roll, or 0 before the first."""
        return int(self._state.dice.sum())

    @property
    def round(self) -> int:
        """0 in the set-up."""
        return -(-self._state.turns // self._state.seats)

    @property
    def longest_road(self) -> int | None:
        """The seat that holds it; likewise `largest_army`."""
        return None if self._state.road_holder == NOBODY else self._state.road_holder

    @property
    def largest_army(self) -> int | None:
        return None if self._state.army_holder == NOBODY else self._state.army_holder

    def owner(self, node: int) -> int | None:
        """The seat that has built on a node."""
        players = self._state.players
        return next((s for s in range(self._state.seats) if players[s].buildings >> node & 1), None)

    def open_sites(self) -> list[int]:
        """The nodes that the distance rule leaves open. In the set-up, any may be taken."""
        return nodes_in(self._state.sites)

    def settlement_sites(self) -> list[int]:
        """Where you may build one, cost aside; empty when you have no piece left."""
        return nodes_in(building.settlement_sites(self._state, self.seat))

    def city_sites(self) -> list[int]:
        return nodes_in(building.city_sites(self._state, self.seat))

    def road_sites(self) -> list[Road]:
        """Each runs from a node that you have reached."""
        starts, owners = (
            building.road_starts(self._state, self.seat),
            self._state.road_owner.tolist(),
        )
        return [
            Road(start, end)
            for start in nodes_in(starts)
            for end in ADJACENT[start]
            if owners[EDGE_BETWEEN[start, end]] == NOBODY
            and not (starts >> end & 1 and end < start)
        ]
