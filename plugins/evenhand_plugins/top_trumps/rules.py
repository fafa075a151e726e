"""The rules of Top Trumps."""

from typing import Any, ClassVar, Literal

import numpy as np

from evenhand import OVER, Array, Game, InputError, Record, Stream, array, kernel, param
from evenhand_plugins.top_trumps import view
from evenhand_plugins.top_trumps.design import MAX_CARDS, MAX_CATEGORIES, Deck

MAX_PLAYERS = 6
RING = MAX_CARDS - 1  # a pile is a ring buffer; this mask wraps a position
LED = 3  # metrics from this one on count the rounds led in each category


@kernel
def action_for(card: int, category: int) -> int:
    return card * MAX_CATEGORIES + category


@kernel
def card_of(action: int) -> int:
    return action // MAX_CATEGORIES


@kernel
def category_of(action: int) -> int:
    return action % MAX_CATEGORIES


class State(Record):
    mover: int
    leader: int
    category: int
    round: int
    ties: int
    on_table: int
    """Cards played in this round. They are the last ones in `pot`."""
    in_pot: int
    best: int
    """The highest standing played in this round; `best_seat` played it."""
    best_seat: int
    tied: bool
    unseen: int
    """Dealt cards that nobody has played yet."""
    top = array("int64", MAX_PLAYERS)
    size = array("int64", MAX_PLAYERS)
    has_played = array("bool", MAX_PLAYERS)
    led = array("int32", MAX_CATEGORIES)
    pile = array("int16", MAX_PLAYERS, MAX_CARDS, zeroed=False)
    pot = array("int16", MAX_CARDS, zeroed=False)
    was_played = array("bool", MAX_CARDS, zeroed=False)
    loose = array("int16", MAX_CARDS, zeroed=False)
    """The shuffled deck. After the deal, its cards beyond the dealt ones are those set aside."""

    def card_at(self, seat: int, depth: int) -> int:
        return int(self.pile[seat, (self.top[seat] + depth) & RING])

    def put(self, seat: int, depth: int, card: int) -> None:
        self.pile[seat, (self.top[seat] + depth) & RING] = card


@kernel
class TopTrumps(Game):
    """Top Trumps: name a category, and the best value takes the cards."""

    state = State
    streams = ("deal",)
    design_type = Deck
    running_score = True
    default_bot = "rank"
    default_objectives: ClassVar[dict[str, dict[str, Any]]] = {
        "dominated_pairs": {"at_most": 0},
        "fairness": {"smart": "rank", "at_least": 0.4},
        "closeness": {"bot": "rank"},
        "category_use": {"bot": "rank", "at_least": 0.8},
    }

    players: int = param(2, 2, MAX_PLAYERS, "seats at the table", tunable=False)
    window: int = param(3, 1, 32, "how many top cards a player chooses from")
    rounds: int | None = param(None, 1, 100_000, "by default cards / players, rounded up")
    lower_wins: list[str] = param([], help="categories in which the lower value wins")
    cards: int | None = param(None, 2, MAX_CARDS, "in a deck made from nothing (30)", tunable=False)
    categories: int | None = param(None, 1, MAX_CATEGORIES, "in such a deck (6)", tunable=False)
    unplayed: Literal["under", "top"] = param("under", help="where unplayed window cards go")
    end_when_all_played: bool = param(False, help="end once every dealt card has been played")

    deck_size: int
    width: int
    """The number of categories."""
    last_round: int
    stay_on_top: bool
    sign = array("float64", MAX_CATEGORIES)
    """-1 where the lower value wins, else 1."""
    value = array("float64", MAX_CARDS * MAX_CATEGORIES)
    """Card by card, with lower-wins values negated."""
    standing = array("int16", MAX_CARDS, MAX_CATEGORIES)
    """The cards that a card beats in a category, minus those that beat it."""
    largest = array("float64", MAX_CARDS)
    """Each card's largest value, and the category that it is in."""
    largest_in = array("int16", MAX_CARDS)

    def prepare(self) -> None:
        deck: Deck = self.design
        self.deck_size, self.width = deck.numbers.shape
        if self.players > self.deck_size:
            cause = f"{self.players} players need {self.players} cards, and the deck has"
            raise InputError(f"{cause} {self.deck_size}", "Add cards, or set fewer players.")
        self.last_round = self.rounds or -(-self.deck_size // self.players)
        self.max_actions = self.last_round * self.players
        self.stay_on_top = self.unplayed == "top"
        self.sign[: self.width] = [-1 if c in deck.lower_wins else 1 for c in deck.categories]
        self.parts = deck.names
        self.actions = [f"lead {category}" for category in deck.categories]
        self.metrics = ["rounds", "ties", "pot_left", *(f"led {c}" for c in deck.categories)]

    def load(self, values: Array) -> None:
        cards, width = self.deck_size, self.width
        column = np.empty(cards)
        for category in range(width):
            for card in range(cards):
                column[card] = self.sign[category] * values[card * width + category]
                self.value[card * width + category] = column[card]
            for card in range(cards):
                value, standing = column[card], 0
                for other in range(cards):
                    standing += int(value > column[other]) - int(value < column[other])
                self.standing[card, category] = standing
                if category == 0 or value > self.largest[card]:
                    self.largest[card], self.largest_in[card] = value, category

    def value_of(self, action: int) -> float:
        return float(self.value[card_of(action) * self.width + category_of(action)])

    def setup(self, state: State, chance: Any) -> None:
        for card in range(self.deck_size):
            state.loose[card] = card
            state.was_played[card] = False
        chance.deal.shuffle(state.loose[: self.deck_size])
        each = self.deck_size // self.players
        for seat in range(self.players):
            for depth in range(each):
                state.pile[seat, depth] = state.loose[seat * each + depth]
            state.size[seat] = each
        state.unseen = each * self.players

    def turn(self, state: State) -> int:
        return state.mover

    def in_view(self, state: State, seat: int) -> int:
        """How many cards a seat's window holds."""
        return int(min(self.window, state.size[seat]))

    def legal(self, state: State, moves: Any) -> None:
        seat = state.mover
        if state.on_table:
            for depth in range(self.in_view(state, seat)):
                moves.append(action_for(state.card_at(seat, depth), state.category))
        else:
            for depth in range(self.in_view(state, seat)):
                first = action_for(state.card_at(seat, depth), 0)
                for action in range(first, first + self.width):
                    moves.append(action)

    def allows(self, state: State, action: int, moves: Any) -> bool:
        """The same as searching `moves`, without reading up to 1,024 of them."""
        held = False
        for depth in range(self.in_view(state, state.mover)):
            held |= state.card_at(state.mover, depth) == card_of(action)
        if state.on_table:
            return held and category_of(action) == state.category
        return held and category_of(action) < self.width

    def apply(self, state: State, action: int, chance: Any) -> None:
        seat, card, category = state.mover, card_of(action), category_of(action)
        self.take_from_window(state, seat, card)
        state.pot[state.in_pot & RING] = card
        state.in_pot += 1
        state.has_played[seat] = True
        state.unseen -= not state.was_played[card]
        state.was_played[card] = True
        standing = int(self.standing[card, category])
        if state.on_table == 0:
            state.category = category
            state.led[category] += 1
            state.best, state.best_seat, state.tied = standing, seat, False
        else:
            better = standing > state.best
            state.tied = (standing == state.best) | (state.tied & (not better))
            state.best_seat += (seat - state.best_seat) * better
            state.best = max(standing, state.best)
        state.on_table += 1
        state.mover = self.next_with_cards(state, seat)
        if state.mover == OVER:
            self.finish_round(state)

    def take_from_window(self, state: State, seat: int, played: int) -> None:
        """Remove the played card, and put the rest of the window where the rules want it."""
        # Every card is written and the played one overwritten: a branch here is never predicted.
        shown, size = self.in_view(state, seat), state.size[seat]
        if self.stay_on_top:
            place = shown - 1
            for depth in range(shown - 1, -1, -1):
                card = state.card_at(seat, depth)
                state.put(seat, place, card)
                place -= card != played
            state.top[seat] += 1
        else:
            place = size
            for depth in range(shown):
                card = state.card_at(seat, depth)
                state.put(seat, place, card)
                place += card != played
            state.top[seat] += shown
        state.size[seat] = size - 1

    def next_with_cards(self, state: State, seat: int) -> int:
        """The next seat round the table that holds cards and has not played in this round."""
        for _ in range(self.players - state.on_table):
            seat = (seat + 1) * (seat + 1 < self.players)
            if state.size[seat] and not state.has_played[seat]:
                return seat
        return OVER

    def finish_round(self, state: State) -> None:
        if state.tied:
            state.ties += 1
        else:
            winner = state.leader = state.best_seat
            for index in range(state.in_pot):
                state.put(winner, state.size[winner] + index, state.pot[index])
            state.size[winner] += state.in_pot
            state.in_pot = 0
        state.round += 1
        state.on_table = 0
        holders = 0
        for seat in range(MAX_PLAYERS):
            state.has_played[seat] = False
            holders += state.size[seat] > 0
        all_played = self.end_when_all_played and state.unseen == 0
        if state.round < self.last_round and holders > 1 and not all_played:
            if state.size[state.leader] == 0:
                state.leader = self.next_with_cards(state, state.leader)
            state.mover = state.leader

    def score(self, state: State, seat: int) -> float:
        """Cards held. A card on the table is its player's until the round is decided."""
        return float(state.size[seat] + state.has_played[seat])

    def measure(self, state: State, out: Array) -> None:
        out[0], out[1], out[2] = state.round, state.ties, state.in_pot
        for category in range(self.width):
            out[LED + category] = state.led[category]

    def kind_of(self, state: State, action: int) -> int:
        return -1 if state.on_table else category_of(action)

    def part_of(self, state: State, action: int) -> int:
        return card_of(action)

    def set_part(self, state: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        """Swap the card with a random one across the border of the seat's pile, if need be."""
        each, place = state.size[seat], 0
        while state.loose[place] != part:
            place += 1
        if (seat * each <= place < (seat + 1) * each) == held:
            return
        if held:
            other = seat * each + rng.below(int(each))
        else:
            other = ((seat + 1) * each + rng.below(int(self.deck_size - each))) % self.deck_size
        state.loose[place], state.loose[other] = state.loose[other], state.loose[place]
        for index in (np.int64(place), np.int64(other)):
            if index < each * self.players:
                state.pile[index // each, index % each] = state.loose[index]

    def seen_by(self, state: State, seat: int) -> int:
        """A seat sees its window, except between playing from it and the end of the round."""
        return 0 if state.has_played[seat] else self.in_view(state, seat)

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        """Shuffle all but the seat's window and the pot. Earlier rounds are not remembered."""
        shown = self.seen_by(state, seat)
        known = np.zeros(self.deck_size, np.bool_)
        for depth in range(shown):
            known[state.card_at(seat, depth)] = True
        for index in range(state.in_pot):
            known[state.pot[index]] = True
        # Played cards were dealt, so only cards never played can have been set aside.
        hidden = 0
        for played in (False, True):
            for card in range(self.deck_size):
                if not known[card] and state.was_played[card] == played:
                    state.loose[hidden] = card
                    hidden += 1
            if not played:
                rng.shuffle(state.loose[:hidden])
        dealt = self.deck_size % self.players
        rng.shuffle(state.loose[dealt:hidden])
        for holder in range(self.players):
            for depth in range(shown if holder == seat else 0, state.size[holder]):
                state.put(holder, depth, state.loose[dealt])
                dealt += 1

    observe = view.observe
    say = view.say
    show = view.show
