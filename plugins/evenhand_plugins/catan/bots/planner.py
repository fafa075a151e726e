"""The bot `planner`: it saves for whatever gains most for the wait, and trades to get there."""

from collections.abc import Sequence

from evenhand import NOBODY, Bot, array, kernel, param
from evenhand_plugins.catan.rules.actions import (
    ACCEPT,
    BANK_TRADE,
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
    asked_in,
    detail_in,
    exchange,
    given_in,
    hex_in,
    kind_in,
    victim_in,
)
from evenhand_plugins.catan.rules.awards import LEAST_ROAD, longest_road
from evenhand_plugins.catan.rules.board import (
    ANY,
    DESERT,
    EDGE_NODES,
    HEXES,
    NEXT_NODES,
    NO_EDGE,
    NO_PORT,
    NODE_EDGES,
    NODE_HEXES,
    NODES,
    PIPS,
    first_node,
)
from evenhand_plugins.catan.rules.building import (
    CARD_COST,
    CITY_COST,
    ROAD_COST,
    SETTLEMENT_COST,
    city_sites,
    open_roads,
    place_road,
    road_starts,
)
from evenhand_plugins.catan.rules.bundles import KINDS, beyond, count, covers, one, size
from evenhand_plugins.catan.rules.game import Catan
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    BUILDING,
    FULL_BANK,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    PLACING_SETTLEMENT,
    ROLLING,
    TRADING,
    State,
)
from evenhand_plugins.catan.rules.trading import open_offer

A_CITY, A_SETTLEMENT, A_CARD, THE_ROAD = range(4)
GOALS = 4
FARTHEST = 3  # roads that it will plan ahead
# Moves are ranked by these tiers, then by their own merit. One below 0 is never taken freely.
NEVER, SPARE, PLANNED, BANK, ASK, PLAY = -1e9, 1e3, 2e3, 3e3, 4e3, 5e3


@kernel
class Planner(Bot):
    """Saves for whatever gains most for the wait, and makes and judges trades by that plan."""

    game = "catan"

    cereal: float = param(1.15, 0.5, 2, "what a pip of it is worth; likewise the next four")
    mineral: float = param(1.1, 0.5, 2)
    clay: float = param(1.0, 0.5, 2)
    wood: float = param(1.0, 0.5, 2)
    wool: float = param(0.85, 0.5, 2)
    variety: float = param(0.7, 0, 2, "the extra worth of a resource that it does not yet produce")
    port: float = param(0.15, 0, 0.6, "a port's worth, per pip that it could export")
    distance: float = param(0.3, 0, 1, "how much each road to a site lowers its worth")
    growth: float = param(0.15, 0, 0.4, "a pip's worth in points, at the start of the game")
    card: float = param(0.7, 0, 2, "a development card's worth in points")
    road: float = param(1.2, 0, 3, "the longest road's worth in points")
    patience: float = param(0.3, 0.02, 1.5, "the higher, the longer it saves for a larger gain")
    greed: float = param(0.05, 0, 0.5, "the share by which a trade must better its hand")
    wariness: int = param(3, 0, 10, "it does not trade with a player this near to winning")
    whim: float = param(
        0.15, 0, 1, "the share of chance in its view of the starting sites", tunable=False
    )

    surveyed: int = -1
    """The pieces on the board when it last looked."""
    pips = array("float64", KINDS)
    flow = array("float64", KINDS)
    """The cards of each resource in 36 rolls, with those that the bank would give for others."""
    worth = array("float64", NODES)
    site_roads: int
    gains = array("float64", GOALS)
    costs = array("int64", GOALS)

    # The plan: what the hand pays for now, and what is to be saved for from the rest.
    bought: int
    """A bit for each goal."""
    goal: int
    missing: int
    spare: int

    trial: State

    def effort(self, length: float) -> float:
        return 8.0

    def choose(self, game: Catan, state: State, moves: Sequence[int]) -> int:
        if len(moves) == 1:
            return moves[0]
        self.survey(game, state)
        now = self.plan(state, state.players[self.seat].hand)
        if state.step in (ANSWERING, ANSWERING_COUNTER):
            return self.answer(game, state, moves, now)
        best, highest = moves[0], NEVER
        for move in moves:
            merit = self.merit(game, state, move)
            if merit > highest:
                best, highest = move, merit
        if kind_in(best) == OFFER and state.offers and self.spare != given_in(best):
            # A second try is sweetened with another card.
            gives = given_in(best) + one(self.most_spare(state, self.spare - given_in(best)))
            return exchange(OFFER, gives, asked_in(best))
        return best

    def survey(self, game: Catan, state: State) -> None:
        """Value the sites and the goals again, if anything was built."""
        player, rival = state.players[self.seat], LEAST_ROAD - 1
        self.gains[A_CARD], self.costs[A_CARD] = self.card if state.deck else 0, CARD_COST
        if state.placed == self.surveyed:
            return
        self.surveyed = state.placed
        for seat in range(state.seats):
            rival = rival if seat == self.seat else max(rival, state.players[seat].road_length)
        self.value_sites(state)
        per_pip = self.growth * max(1 - state.points(self.seat) / game.victory_points, 0)
        best, sites = 0.0, city_sites(state, self.seat)
        while sites:
            best, sites = max(best, self.worth[first_node(sites)]), sites & sites - 1
        self.gains[A_CITY], self.costs[A_CITY] = 1 + per_pip * best if best else 0, CITY_COST
        best = self.prospect(state, player.buildings | player.reach, MAX_ROADS - player.roads)
        possible = best > 0 and player.settlements < MAX_SETTLEMENTS
        self.gains[A_SETTLEMENT] = 1 + per_pip * best if possible else 0
        self.costs[A_SETTLEMENT] = SETTLEMENT_COST + self.site_roads * ROAD_COST
        needed = rival + 1 - player.road_length
        possible = 0 <= needed <= min(FARTHEST, MAX_ROADS - player.roads)
        possible = possible and open_roads(state, road_starts(state, self.seat)) > 0
        held = state.road_holder == self.seat
        self.gains[THE_ROAD] = self.road * (0.3 if held else 1) if possible else 0
        self.costs[THE_ROAD] = min(max(needed, 1), FARTHEST) * ROAD_COST

    def value_sites(self, state: State) -> None:
        player, board, exports, total = state.players[self.seat], state.board, 0.0, 0.0
        for resource in range(KINDS):
            self.pips[resource] = 0
        for tile in range(HEXES):
            if board.terrain[tile] != DESERT:
                pips = PIPS[board.number[tile]] * size(int(player.yields[tile]))
                self.pips[board.terrain[tile]] += pips
                exports += pips / count(player.rates, int(board.terrain[tile]))
                total += pips
        for resource in range(KINDS):
            self.flow[resource] = self.pips[resource] + exports / 2 + 0.5
        tastes = (self.cereal, self.mineral, self.clay, self.wood, self.wool)
        for node in range(NODES):
            worth, kinds = 0.01, 0
            if not (state.sites | player.buildings) >> node & 1:
                continue
            for side in range(3):
                tile = NODE_HEXES[node, side]
                if tile >= 0 and board.terrain[tile] != DESERT:
                    resource = int(board.terrain[tile])
                    had = self.pips[resource] + 4 * (kinds >> resource & 1)
                    novelty = 1 + self.variety / (1 + had / 2)
                    worth += PIPS[board.number[tile]] * tastes[resource] * novelty
                    kinds |= 1 << resource
            port = board.port_at(node) if state.sites >> node & 1 else NO_PORT
            if port != NO_PORT:
                worth += self.port * (total if port == ANY else 3 * self.pips[port])
            self.worth[node] = worth

    def prospect(self, state: State, nodes: int, roads: int) -> float:
        """The best site within so many new roads of some nodes. Sets `site_roads`."""
        blocked = state.buildings & ~state.players[self.seat].buildings
        best, seen, self.site_roads = 0.0, nodes, 0
        for away in range(min(roads, FARTHEST) + 1):
            rest, nodes = nodes & ~blocked, 0
            while rest:
                node, rest = first_node(rest), rest & rest - 1
                worth = self.worth[node] / (1 + self.distance * away) ** 2
                if state.sites >> node & 1 and worth > best:
                    best, self.site_roads = worth, away
                for way in range(3):
                    edge = NODE_EDGES[node, way]
                    if edge != NO_EDGE and state.road_owner[edge] == NOBODY:
                        nodes |= 1 << int(NEXT_NODES[node, way]) & ~seen
            seen |= nodes
        return best

    def wait(self, state: State, hand: int, cost: int) -> float:
        """Roughly how long until a hand meets a cost, in units of 36 rolls."""
        rates, time, lacking, swaps = state.players[self.seat].rates, 0.0, 0, 0.0
        for resource in range(KINDS):
            short = count(cost, resource) - count(hand, resource)
            if short > 0:
                time, lacking = time + short / self.flow[resource], lacking + short
            else:
                swaps -= short / count(rates, resource)
        return time * max(1 - 0.7 * swaps / lacking, 0.1) if lacking else 0.0

    def plan(self, state: State, hand: int) -> float:
        """Make the plan for a hand, and say how good that hand is."""
        self.bought, total = 0, 0.0
        while True:
            self.goal, highest = NOBODY, 0.0
            for goal in range(GOALS):
                if self.gains[goal] > 0 and not self.bought >> goal & 1:
                    wait = self.wait(state, hand, int(self.costs[goal]))
                    appeal = self.gains[goal] / (1 + wait / self.patience)
                    if appeal > highest:
                        self.goal, highest = goal, appeal
            cost = 0 if self.goal == NOBODY else int(self.costs[self.goal])
            total += highest
            if self.goal == NOBODY or not covers(hand, cost):
                self.missing, self.spare = beyond(cost, hand), beyond(hand, cost)
                return total + 0.05 * size(hand)
            self.bought, hand = self.bought | 1 << self.goal, hand - cost

    def most_spare(self, state: State, cards: int) -> int:
        best, highest = 0, 0.0
        for resource in range(KINDS):
            if count(cards, resource) * self.flow[resource] > highest:
                best, highest = resource, count(cards, resource) * self.flow[resource]
        return best

    def dearness(self, cards: int) -> float:
        """How long these cards take it to come by."""
        time = 0.0
        for resource in range(KINDS):
            time += count(cards, resource) / self.flow[resource]
        return time

    def answer(self, game: Catan, state: State, moves: Sequence[int], now: float) -> int:
        """Accept what betters its hand; else counter with what would, for no more cards."""
        partner = state.active if state.step == ANSWERING else state.asked
        best, offer, highest = moves[0], open_offer(state), now * (1 + self.greed)
        if state.public_points(partner) >= game.victory_points - self.wariness:
            return best
        hand = state.players[self.seat].hand
        for move in moves:
            if kind_in(move) in (ACCEPT, OFFER):
                gives = asked_in(offer) if move == ACCEPT else given_in(move)
                after = self.plan(state, hand - gives + given_in(offer))
                if after > highest and best != ACCEPT:
                    best, highest = move, after
        return best

    def merit(self, game: Catan, state: State, move: int) -> float:
        kind, detail, player = kind_in(move), detail_in(move), state.players[self.seat]
        free = state.step not in (TRADING, BUILDING)
        crowded = size(player.hand) > game.discard_limit and not self.bought
        if kind == SETTLEMENT:
            whim = self.whim * self.rng.uniform() if state.step == PLACING_SETTLEMENT else 0.0
            return PLANNED + 200 + self.worth[detail] * (1 + 2 * whim)
        if kind == CITY:
            return PLANNED + 100 + self.worth[detail]
        if kind == ROAD:
            return self.road_merit(state, detail, free or crowded)
        if kind == BUY_CARD:
            wanted = self.bought >> A_CARD & 1 or crowded or covers(self.spare, CARD_COST)
            return SPARE + 500 if wanted else NEVER
        if kind == MOVE_ROBBER:
            return self.robbery_merit(state, move)
        if kind == DISCARD:
            return 1 + 0.1 * covers(self.spare, detail) - 0.01 * self.dearness(detail)
        if kind in (BANK_TRADE, OFFER):
            return self.trade_merit(state, move, crowded)
        if kind == PLAY_KNIGHT:
            return PLAY if state.step != ROLLING or player.yields[state.robber] else NEVER
        if state.step == ROLLING:
            return 0.0 if kind < PLAY_KNIGHT else NEVER
        if kind == PLAY_YEAR_OF_PLENTY:
            useful = size(detail - beyond(detail, self.missing))
            return PLAY + 10 * useful + self.dearness(detail) if useful else NEVER
        if kind == PLAY_MONOPOLY:
            haul = count(FULL_BANK - state.bank - player.hand, detail)
            haul += 2 * min(haul, count(self.missing, detail))
            return PLAY + haul if haul >= 6 else NEVER
        if kind == PLAY_ROAD_BUILDING:
            return PLAY + 1 if self.site_roads or self.gains[THE_ROAD] > 0 else NEVER
        return 0.0

    def trade_merit(self, state: State, move: int, crowded: bool) -> float:
        """It gives only spare cards, and to the bank only if that completes its goal."""
        gives, asks, player = given_in(move), asked_in(move), state.players[self.seat]
        if not (covers(self.spare, gives) and covers(self.missing, asks)):
            return NEVER
        edge = self.dearness(asks) - self.dearness(gives) / 4
        if kind_in(move) == OFFER:
            about = covers(FULL_BANK - state.bank - player.hand, asks)
            return ASK + edge if about else NEVER
        swaps = 0
        for resource in range(KINDS):
            swaps += count(self.spare, resource) // count(player.rates, resource)
        return BANK + edge if crowded or swaps >= size(self.missing) else NEVER

    def road_merit(self, state: State, edge: int, anyway: bool) -> float:
        """A road is built for the next site, or for the longest road."""
        player, needed = state.players[self.seat], self.costs[A_SETTLEMENT] != SETTLEMENT_COST
        wanted, merit = self.bought | (1 << self.goal if self.goal != NOBODY else 0), 0.0
        anyway = anyway or covers(self.spare, ROAD_COST)
        if self.gains[A_SETTLEMENT] > 0 and (anyway or (needed and wanted >> A_SETTLEMENT & 1)):
            roads = self.site_roads
            ahead = int(EDGE_NODES[edge]) & ~(player.reach | player.buildings)
            merit, self.site_roads = self.prospect(state, ahead, FARTHEST - 1), roads
        if self.gains[THE_ROAD] > 0 and (anyway or wanted >> THE_ROAD & 1):
            self.trial.become(state)
            place_road(self.trial, self.seat, edge)
            if longest_road(self.trial, self.seat) > player.road_length:
                merit += 30 if wanted >> THE_ROAD & 1 else 3
        if merit == 0 and state.step in (TRADING, BUILDING):
            return NEVER
        return (PLANNED if wanted >> A_SETTLEMENT & 1 or wanted >> THE_ROAD & 1 else SPARE) + merit

    def robbery_merit(self, state: State, move: int) -> float:
        """Block the leaders' best hex and never its own, and steal from a leader."""
        tile, victim, merit = hex_in(move), victim_in(move), 0.0
        for seat in range(state.seats):
            lost = PIPS[state.board.number[tile]] * size(int(state.players[seat].yields[tile]))
            merit += lost * (-20 if seat == self.seat else state.public_points(seat))
        if victim != NOBODY:
            merit += 10 + 2 * state.public_points(victim)
        return merit + self.rng.uniform()  # so that no seat is picked on among equals
