"""The heuristic bot of Heras, Sanchez-Anguix, Alberola and Perez-Pascual, trigger by trigger."""

from collections.abc import Sequence

from evenhand import Bot, kernel
from evenhand_plugins.catan.rules.actions import (
    ACCEPT,
    BUY_CARD,
    CITY,
    DISCARD,
    MOVE_ROBBER,
    OFFER,
    PLAY_KNIGHT,
    PLAY_MONOPOLY,
    PLAY_ROAD_BUILDING,
    PLAY_YEAR_OF_PLENTY,
    ROAD,
    SETTLEMENT,
    action_for,
    asked_in,
    detail_in,
    exchange,
    given_in,
    hex_in,
    kind_in,
)
from evenhand_plugins.catan.rules.board import ALL_NODES, EDGE_NODES, HEX_NODES, PIPS, RED
from evenhand_plugins.catan.rules.building import (
    CITY_COST,
    SETTLEMENT_COST,
    open_roads,
    road_starts,
)
from evenhand_plugins.catan.rules.bundles import KINDS, beyond, count, covers, dealt, size
from evenhand_plugins.catan.rules.game import Catan
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    DISCARDING,
    FREE_ROADS,
    PLACING_ROAD,
    PLACING_SETTLEMENT,
    ROBBING,
    ROLLING,
    State,
)
from evenhand_plugins.catan.rules.trading import open_offer

NONE = -1
CITY_PIPS, SETTLEMENT_PIPS, MONOPOLY_BAIT = 4, 3, 3


@kernel
def nodes_of(move: int) -> int:
    """The nodes that a move touches; all of them, for one that has no place."""
    kind = kind_in(move)
    if kind == ROAD:
        return int(EDGE_NODES[detail_in(move)])
    return 1 << detail_in(move) if kind in (SETTLEMENT, CITY) else ALL_NODES


@kernel
class Heuristic(Bot):
    """The paper's bot: it starts by a 6 or an 8, trades towards cities and never uses the bank."""

    game = "catan"

    trading_ended: int
    """The last turn in which it went on to build."""

    def choose(self, game: Catan, state: State, moves: Sequence[int]) -> int:
        step = state.step
        if step == PLACING_SETTLEMENT:
            move = self.any_of(moves, SETTLEMENT, state.board.nodes_by(RED))
        elif step in (PLACING_ROAD, FREE_ROADS):
            move = NONE
        elif step == ROBBING:
            move = self.on_moving_thief(state, moves)
        elif step == DISCARDING:
            move = self.on_having_more_than_7_materials(state)
        elif step == ROLLING:
            move = self.any_of(moves, PLAY_KNIGHT, ALL_NODES)
        elif step in (ANSWERING, ANSWERING_COUNTER):
            move = self.on_trade_offer(state, moves)
        else:
            move = self.on_commerce_phase(game, state, moves)
            if move == NONE:
                self.trading_ended = state.turns
                move = self.on_build_phase(state, moves)
        return game.neutral(state, moves, self.rng) if move == NONE else move

    def any_of(self, moves: Sequence[int], kind: int, nodes: int) -> int:
        """A random move of a kind that touches one of the nodes, or `NONE`."""
        chosen, seen = NONE, 0
        for move in moves:
            if kind_in(move) == kind and nodes_of(move) & nodes:
                seen += 1
                chosen = move if self.rng.below(seen) == 0 else chosen
        return chosen

    def goal(self, state: State) -> int:
        return CITY_COST if state.players[self.seat].settlements else SETTLEMENT_COST

    def on_trade_offer(self, state: State, moves: Sequence[int]) -> int:
        """It accepts when it gets more cards than it gives, and never counters."""
        offer = open_offer(state)
        gains = size(given_in(offer)) > size(asked_in(offer))
        return self.any_of(moves, ACCEPT, ALL_NODES) if gains else NONE

    def on_commerce_phase(self, game: Catan, state: State, moves: Sequence[int]) -> int:
        """Monopoly on what it gave three of; else an even offer for what its goal lacks."""
        player = state.players[self.seat]
        if self.trading_ended == state.turns:
            return NONE
        for move in moves:
            baited = count(player.last_given, detail_in(move) % KINDS) >= MONOPOLY_BAIT
            if kind_in(move) == PLAY_MONOPOLY and baited:
                return move
        missing, spare = (
            beyond(self.goal(state), player.hand),
            beyond(player.hand, self.goal(state)),
        )
        if not (missing and spare and game.may_offer(state)):
            return NONE
        return exchange(OFFER, dealt(spare, min(size(spare), size(missing)), self.rng), missing)

    def on_build_phase(self, state: State, moves: Sequence[int]) -> int:
        """Its cards; then a city, a settlement, a road (to a port if it can), or a card."""
        board, ports = state.board, 0
        if len(moves) == 1:
            return NONE
        for port in range(board.ports):
            ports |= board.port_nodes[port]
        move = self.any_of(moves, PLAY_ROAD_BUILDING, ALL_NODES)
        if move != NONE and open_roads(state, road_starts(state, self.seat)) >= 2:
            return move
        move = self.any_of(moves, PLAY_YEAR_OF_PLENTY, ALL_NODES)
        if move != NONE:
            return self.on_year_of_plenty_card_use(state, move)
        for kind, nodes in (
            (CITY, board.nodes_by(CITY_PIPS)),
            (SETTLEMENT, board.nodes_by(SETTLEMENT_PIPS)),
            (ROAD, ports & ~state.players[self.seat].reach),
            (ROAD, ALL_NODES),
            (BUY_CARD, ALL_NODES),
        ):
            move = self.any_of(moves, kind, nodes)
            if move != NONE:
                break
        return move

    def on_year_of_plenty_card_use(self, state: State, otherwise: int) -> int:
        """The cards that it has been asking for."""
        missing = beyond(self.goal(state), state.players[self.seat].hand)
        wanted = dealt(missing if size(missing) >= 2 else self.goal(state), 2, self.rng)
        if size(missing) == 1 and not covers(wanted, missing):
            wanted = missing + dealt(wanted, 1, self.rng)
        return action_for(PLAY_YEAR_OF_PLENTY, wanted) if covers(state.bank, wanted) else otherwise

    def on_moving_thief(self, state: State, moves: Sequence[int]) -> int:
        """To a 6 or an 8 where an opponent has built and it has not."""
        own, chosen, seen = state.players[self.seat].buildings, NONE, 0
        for move in moves:
            nodes = HEX_NODES[hex_in(move)]
            red = kind_in(move) == MOVE_ROBBER and PIPS[state.board.number[hex_in(move)]] == RED
            if red and nodes & state.buildings and not nodes & own:
                seen += 1
                chosen = move if self.rng.below(seen) == 0 else chosen
        return chosen

    def on_having_more_than_7_materials(self, state: State) -> int:
        """At random, but it keeps a city's cards if it can."""
        player = state.players[self.seat]
        keeps = covers(player.hand, CITY_COST) and size(player.hand - CITY_COST) >= player.owes
        cards = player.hand - CITY_COST if keeps else player.hand
        return action_for(DISCARD, dealt(cards, player.owes, self.rng))
