"""The game: which part of the rules each step and action goes to."""

from typing import Any

from evenhand import (
    NOBODY,
    UNFINISHED,
    Array,
    Guide,
    NarratedGame,
    Noun,
    Picture,
    SecretGame,
    Stream,
    kernel,
    param,
)
from evenhand_plugins.catan.design import Island
from evenhand_plugins.catan.rules import building, cards, hidden, production, trading, turns
from evenhand_plugins.catan.rules.actions import (
    ACCEPT,
    BANK_TRADE,
    BUY_CARD,
    CITY,
    COUNTER_OFFER,
    DISCARD,
    END_TURN,
    MOVE_ROBBER,
    NAMES,
    OFFER,
    PLAY_YEAR_OF_PLENTY,
    REFUSE,
    ROAD,
    ROLL,
    SETTLEMENT,
    asked_in,
    detail_in,
    kind_in,
)
from evenhand_plugins.catan.rules.awards import award_road, longest_road
from evenhand_plugins.catan.rules.board import HEXES, PIPS, Board, node_set, shuffle
from evenhand_plugins.catan.rules.bundles import BUNDLE_BITS, count, one, size
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    BUILDING,
    CARDS,
    DISCARDING,
    ENDED,
    FREE_ROADS,
    PLACING_ROAD,
    PLACING_SETTLEMENT,
    ROBBING,
    ROLLING,
    TRADING,
    State,
)
from evenhand_plugins.catan.view import art, facts, narration, table, words

TOTALS = ("turns", "rounds", "player_trades", "bank_trades")
FIRST_AWARD = len(TOTALS)
LONGEST_TURN = 100  # actions; far more than a turn's cards can pay for, on average
POINTS_PER_PIP, POINTS_PER_CARD = 0.1, 0.1


@kernel
class Catan(SecretGame[State], NarratedGame[State]):
    """Catan's base game: settle an island, trade, and be first to ten points."""

    state = State
    streams = ("dice", "deck", "steals", "board")
    design_type = Island
    actions = NAMES
    parts = CARDS
    part_noun = Noun("development card", "development cards")
    running_score = True
    colours = art.SEATS
    effort = 2.0
    usual_length = 700
    short_loops = True
    slim_loop = False
    default_bot = "planner"
    ladder = ("random", "heuristic", "planner")
    search_bot = "mcts:horizon=40"
    default_objectives = {"seat_balance": {"at_most": 0.03}}

    players: int = param(4, 3, 4, tunable=False)
    victory_points: int = param(10, 3, 20, "needed to win", tunable=False)
    discard_limit: int = param(7, 1, 95, "a larger hand loses half on a 7", tunable=False)
    player_trades: bool = param(True, help="whether players may trade with one another")
    trade_after_building: bool = param(False, help="whether trading may follow building in a turn")
    # Never advised: it would mend a board by throwing it away.
    shuffled: bool = param(
        False, help="lay the board's pieces at random for every game", tunable=False
    )
    max_rounds: int = param(500, 1, 10_000, "a longer game counts as unfinished", tunable=False)

    board: Board

    def default_study(self) -> dict[str, Any]:
        """A few swaps seldom even the seats, so the whole board may be laid anew."""
        return {
            "objectives": {
                "seat_balance": {"at_most": "50%"},
                "touching_reds": {"at_most": 0},
                "edits": {"at_most": len(self.design.cells())},
            },
            "optimizer": {"name": "nsga2", "population": 16, "evaluations": 112, "mutations": 2},
            "search": {"ladder": False},
            "games": 500,
            "fresh_games": 2000,
            "final_games": 10_000,
            "compare_bots": [],
        }

    def prepare(self) -> None:
        seats = range(1, self.players + 1)
        awards = [f"{award}_{seat}" for award in ("longest_road", "largest_army") for seat in seats]
        self.metrics = (*TOTALS, *awards)
        self.max_actions = (self.max_rounds + 1) * self.players * LONGEST_TURN
        self.board.ports = len(self.design.sites)
        self.board.port_nodes[: self.board.ports] = [node_set(site) for site in self.design.sites]

    def load(self, values: Array) -> None:
        for tile in range(HEXES):
            self.board.terrain[tile] = int(values[2 * tile]) - 1
            self.board.number[tile] = int(values[2 * tile + 1])
        for port in range(self.board.ports):
            self.board.port_kind[port] = int(values[2 * HEXES + port])

    def setup(self, state: State, chance: Any) -> None:
        board = state.board
        for tile in range(HEXES):
            board.terrain[tile], board.number[tile] = (
                self.board.terrain[tile],
                self.board.number[tile],
            )
        board.ports = self.board.ports
        for port in range(board.ports):
            board.port_kind[port] = self.board.port_kind[port]
            board.port_nodes[port] = self.board.port_nodes[port]
        if self.shuffled:
            shuffle(board, chance.board)
        turns.open_box(state, self.players)

    def turn(self, state: State) -> int:
        return state.mover

    def may_offer(self, state: State) -> bool:
        return self.player_trades and state.step == TRADING and state.offers < trading.MAX_OFFERS

    def legal(self, state: State, moves: Any) -> None:
        step = state.step
        if step in (ROLLING, TRADING, BUILDING):
            moves.append(ROLL if step == ROLLING else END_TURN)
            if step != ROLLING:
                building.list_purchases(state, moves)
            if step == TRADING:
                trading.list_trades(state, self.may_offer(state), moves)
            if cards.playable(state):
                cards.list_plays(state, moves)
        elif step in (ANSWERING, ANSWERING_COUNTER):
            trading.list_answers(state, moves)
        elif step == ROBBING:
            production.list_robberies(state, moves)
        elif step == DISCARDING:
            production.list_discards(state, moves)
        elif step == PLACING_SETTLEMENT:
            building.list_sites(SETTLEMENT, state.sites, moves)
        elif step == PLACING_ROAD:
            building.list_roads(state, 1 << state.last_site, moves)
        elif step == FREE_ROADS:
            building.list_roads(state, building.road_starts(state, state.active), moves)

    def allows(self, state: State, action: int, moves: Any) -> bool:
        if action in moves:
            return True
        kind, detail = kind_in(action), detail_in(action)
        if kind == OFFER:
            sound = asked_in(action) >> BUNDLE_BITS == 0 and trading.is_sound(
                state.players[state.mover].hand, action
            )
            return sound and (state.step == ANSWERING or self.may_offer(state))
        if detail >> BUNDLE_BITS:
            return False
        if kind == DISCARD:
            return production.may_discard(state, detail)
        return kind == PLAY_YEAR_OF_PLENTY and cards.may_take_plenty(state, detail)

    def neutral(self, state: State, moves: Any, rng: Stream) -> int:
        """Roll, refuse or end the turn; where a choice must be made, any."""
        return moves[0] if moves[0] in (ROLL, END_TURN, REFUSE) else rng.choice(moves)

    def apply(self, state: State, action: int, chance: Any) -> None:
        kind = kind_in(action)
        if kind == ROLL:
            production.roll(state, self.discard_limit, chance.dice)
        elif kind == END_TURN:
            turns.end_turn(state, self.max_rounds)
        elif kind in (ROAD, SETTLEMENT, CITY, BUY_CARD):
            self.build(state, kind, int(detail_in(action)), chance.deck)
        elif kind == BANK_TRADE:
            trading.trade_with_bank(state, action)
        elif kind == OFFER:
            trading.propose(state, action)
        elif kind == REFUSE:
            trading.pass_offer_on(state)
        elif kind == ACCEPT:
            trading.accept(state)
        elif kind == MOVE_ROBBER:
            production.rob(state, action, chance.steals)
        elif kind == DISCARD:
            production.discard(state, detail_in(action))
        else:
            cards.play_card(state, action)
        turns.check_victory(state, self.victory_points)

    def build(self, state: State, kind: int, place: int, deck: Stream) -> None:
        seat, step = state.active, state.step
        if kind == ROAD:
            building.place_road(state, seat, place)
            cost = building.ROAD_COST
        elif kind == SETTLEMENT:
            produced = building.place_settlement(state, seat, place)
            cost = building.SETTLEMENT_COST
            if step == PLACING_SETTLEMENT:  # only the second settlement pays
                state.pay(seat, -produced if state.players[seat].roads else 0)
                state.step, state.last_site = PLACING_ROAD, place
        elif kind == CITY:
            building.place_city(state, seat, place)
            cost = building.CITY_COST
        else:
            cards.draw_card(state, deck)
            cost = building.CARD_COST
        for other in range(state.seats):
            cut = kind == SETTLEMENT and state.players[other].reach >> place & 1 == 1
            if kind == ROAD if other == seat else cut:
                state.players[other].road_length = longest_road(state, other)
                award_road(state)
        if step == PLACING_ROAD:
            turns.continue_set_up(state)
        elif step == FREE_ROADS:
            cards.use_free_road(state)
        elif step != PLACING_SETTLEMENT:
            state.pay(seat, cost)
            state.step = TRADING if self.trade_after_building else BUILDING

    def score(self, state: State, seat: int) -> float:
        """Victory point cards stay hidden until the end."""
        return float(state.points(seat) if state.step == ENDED else state.public_points(seat))

    def winner(self, state: State) -> int:
        return UNFINISHED if state.winner == NOBODY else state.winner

    def prospects(self, state: State, seat: int) -> float:
        player, pips = state.players[seat], 0
        for number in range(2, 13):
            pips += PIPS[number] * size(production.claim(state, seat, number))
        held = min(size(player.hand), self.discard_limit) + player.roads
        held += 5 * size(player.cards + player.played)
        return float(state.points(seat) + POINTS_PER_PIP * pips + POINTS_PER_CARD * held / 2)

    def evaluate(self, state: State, seat: int) -> float:
        """The lead over the others' mean, in points, with some credit for production and cards."""
        lead = 0.0
        for other in range(self.players):
            lead += self.prospects(state, other) * (1 if other == seat else -1 / (self.players - 1))
        return lead

    def secret(self, state: State, action: int, seat: int) -> bool:
        """Only the cards are hidden: every move is made in the open."""
        return False

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        hidden.redeal(state, seat, rng)

    def measure(self, state: State, out: Array) -> None:
        out[0], out[1] = state.turns, (state.turns + self.players - 1) // self.players
        out[2], out[3] = state.player_trades, state.bank_trades
        for seat in range(self.players):
            out[FIRST_AWARD + seat] = state.road_holder == seat
            out[FIRST_AWARD + self.players + seat] = state.army_holder == seat

    def kind_of(self, state: State, action: int) -> int:
        kind = kind_in(action)
        return COUNTER_OFFER if kind == OFFER and state.step == ANSWERING else kind

    def part_of(self, state: State, action: int) -> int:
        return cards.card_in(action)

    def set_part(self, state: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        """Start with that development card in hand, or with none."""
        if held and count(state.deck, part):
            state.deck -= one(part)
            state.players[seat].cards += one(part)

    def observe(self, state: State, seat: int) -> Any:
        return facts.seen_by(state, seat)

    def facts(self, state: State) -> dict[str, Any]:
        return facts.position(state, NOBODY)

    def when(self, state: State) -> dict[str, int | str]:
        return facts.when(state, None)

    def when_taken(self, state: State, action: int) -> dict[str, int | str]:
        return facts.when(state, action)

    def say(self, state: State, action: int) -> str:
        return words.said(state, action)

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        return narration.outcome(before, action, after, seat)

    def guide(self) -> Guide:
        return narration.guide(self)

    def show(self, state: State) -> str:
        return words.shown(state)

    def draw(self, state: State, seat: int, picked: tuple[int, ...] = ()) -> Picture:
        return table.picture(self, state, seat, picked)
