"""Roads, settlements and cities: where they may go, and what placing them changes."""

from typing import Any

from evenhand import NOBODY, kernel
from evenhand_plugins.catan.rules.actions import BUY_CARD, CITY, ROAD, SETTLEMENT, action_for
from evenhand_plugins.catan.rules.board import (
    ANY,
    DESERT,
    EDGE_NODES,
    EDGES,
    NEIGHBOURS,
    NODE_HEXES,
    first_node,
)
from evenhand_plugins.catan.rules.bundles import KINDS, bundle, count, covers, one
from evenhand_plugins.catan.rules.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, State

# Cereal, mineral, clay, wood, wool.
ROAD_COST = bundle([0, 0, 1, 1, 0])
SETTLEMENT_COST = bundle([1, 0, 1, 1, 1])
CITY_COST = bundle([2, 3, 0, 0, 0])
CARD_COST = bundle([1, 1, 0, 0, 1])
PORT_RATE, ANY_PORT_RATE = 2, 3


@kernel
def road_starts(state: State, seat: int) -> int:
    """The nodes from which a seat may build a road: never past an opponent's building."""
    player = state.players[seat]
    if player.roads == MAX_ROADS:
        return 0
    return player.buildings | player.reach & ~state.buildings


@kernel
def settlement_sites(state: State, seat: int) -> int:
    player = state.players[seat]
    return player.reach & state.sites if player.settlements < MAX_SETTLEMENTS else 0


@kernel
def city_sites(state: State, seat: int) -> int:
    player = state.players[seat]
    return player.buildings & ~state.cities if player.cities < MAX_CITIES else 0


@kernel
def open_roads(state: State, starts: int) -> int:
    """How many free edges touch these nodes."""
    found = 0
    for edge in range(EDGES):
        found += int(EDGE_NODES[edge] & starts != 0 and state.road_owner[edge] == NOBODY)
    return found


@kernel
def list_roads(state: State, starts: int, moves: Any) -> None:
    for edge in range(EDGES if starts else 0):
        if EDGE_NODES[edge] & starts and state.road_owner[edge] == NOBODY:
            moves.append(action_for(ROAD, edge))


@kernel
def list_sites(kind: int, nodes: int, moves: Any) -> None:
    while nodes:
        moves.append(action_for(kind, first_node(nodes)))
        nodes &= nodes - 1


@kernel
def list_purchases(state: State, moves: Any) -> None:
    seat = state.active
    hand = state.players[seat].hand
    if covers(hand, ROAD_COST):
        list_roads(state, road_starts(state, seat), moves)
    if covers(hand, SETTLEMENT_COST):
        list_sites(SETTLEMENT, settlement_sites(state, seat), moves)
    if covers(hand, CITY_COST):
        list_sites(CITY, city_sites(state, seat), moves)
    if covers(hand, CARD_COST) and state.deck:
        moves.append(BUY_CARD)


@kernel
def add_production(state: State, seat: int, node: int) -> int:
    """One more card from each hex at a node. Gives those cards."""
    player, board, cards = state.players[seat], state.board, 0
    for side in range(3):
        tile = NODE_HEXES[node, side]
        if tile >= 0 and board.terrain[tile] != DESERT:
            card = one(int(board.terrain[tile]))
            player.yields[tile] += card
            player.income[board.number[tile]] += card
            cards += card
    return cards


@kernel
def place_road(state: State, seat: int, edge: int) -> None:
    player = state.players[seat]
    state.road_owner[edge] = seat
    player.roads += 1
    state.placed += 1
    player.reach |= int(EDGE_NODES[edge])


@kernel
def place_settlement(state: State, seat: int, node: int) -> int:
    """Gives a card for each hex that it touches, which the second settlement is paid."""
    player, port = state.players[seat], state.board.port_at(node)
    player.settlements += 1
    state.placed += 1
    player.buildings |= 1 << node
    state.buildings |= 1 << node
    state.sites &= ~(1 << node | int(NEIGHBOURS[node]))
    for resource in range(KINDS):
        if port in (resource, ANY):
            rate = ANY_PORT_RATE if port == ANY else PORT_RATE
            player.rates -= max(count(player.rates, resource) - rate, 0) * one(resource)
    return add_production(state, seat, node)


@kernel
def place_city(state: State, seat: int, node: int) -> None:
    player = state.players[seat]
    player.settlements -= 1
    player.cities += 1
    state.placed += 1
    state.cities |= 1 << node
    add_production(state, seat, node)
