"""The rules of Top Trumps."""

from typing import Any, ClassVar, Literal

import numpy as np

from evenhand import (
    OVER,
    Array,
    InputError,
    NarratedGame,
    Noun,
    Record,
    SecretGame,
    Stream,
    array,
    kernel,
    param,
)
from evenhand_plugins.top_trumps import art, narration, view
from evenhand_plugins.top_trumps.design import MAX_CARDS, MAX_CATEGORIES, Deck

MAX_PLAYERS = 6
RING = MAX_CARDS - 1  # a pile is a ring buffer, and this mask wraps a position
# On a card or a seat this mask changes nothing, but tells the compiler that the number is not
# negative, which makes indexing by it cheaper.
NOT_NEGATIVE = 0xFFFF
ACTIONS = MAX_CARDS * MAX_CATEGORIES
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


@kernel
def bid(merit: int, action: int) -> int:
    """One number that orders by merit and carries its action, with room between for a depth."""
    return merit * MAX_CARDS * ACTIONS + action


@kernel
def standing_of(value: float, column: Array) -> int:
    """The values that it beats, minus those that beat it."""
    standing = 0
    for index in range(len(column)):
        standing += int(value > column[index]) - int(value < column[index])
    return standing


class Pile(Record):
    top: int
    size: int
    has_played: bool
    """Whether its owner has a card on the table."""
    played: int
    """Its owner's latest action, in round `played_in`. Only the picture needs them."""
    played_in: int
    cards = array("int16", MAX_CARDS)

    def card(self, depth: int) -> int:
        return int(self.cards[(self.top + depth) & RING]) & NOT_NEGATIVE

    def put(self, depth: int, card: int) -> None:
        self.cards[(self.top + depth) & RING] = card


class State(Record):
    mover: int
    leader: int
    category: int
    round: int
    ties: int
    holders: int
    """Seats that held cards when this round began."""
    on_table: int
    """Cards played in this round. They are the last ones in `pot`."""
    in_pot: int
    best: int
    """The highest standing played in this round; `best_seat` played it."""
    best_seat: int
    tied: bool
    never_played: int
    """How many dealt cards are not yet in `was_played`. Both serve only `end_when_all_played`."""
    led = array("int32", MAX_CATEGORIES)
    piles = array(Pile, MAX_PLAYERS, zeroed=False)
    pot = array("int16", MAX_CARDS, zeroed=False)
    was_played = array("bool", MAX_CARDS, zeroed=False)
    shuffled = array("int16", MAX_CARDS, zeroed=False)
    """The deck as it was dealt: seat by seat, then the cards set aside."""

    def pile_of(self, seat: int) -> Pile:
        pile: Pile = self.piles[seat & NOT_NEGATIVE]
        return pile


@kernel
class TopTrumps(SecretGame[State], NarratedGame[State]):
    """Top Trumps: name a category, and the best value takes the cards."""

    state = State
    streams = ("deal",)
    design_type = Deck
    part_noun = Noun("card", "cards")
    running_score = True
    short_loops = True  # most are over a window or the seats
    default_bot = "rank"
    ladder = ("random", "greedy", "rank")
    default_objectives: ClassVar[dict[str, dict[str, Any]]] = {
        "dominated_pairs": {"at_most": 0},
        "fairness": {"smart": "rank", "at_least": 0.4, "enough": 0.5},
        "closeness": {"bot": "rank"},
        "category_use": {"bot": "rank", "at_least": 0.8, "enough": 0.9},
    }

    players: int = param(2, 2, MAX_PLAYERS, "seats at the table", tunable=False)
    window: int = param(3, 1, 32, "how many top cards a player chooses from")
    rounds: int | None = param(None, 1, 100_000, "by default cards / players, rounded up")
    lower_wins: list[str] | None = param(
        None, help="where the lower value wins; by default as the file says"
    )
    cards: int | None = param(None, 2, MAX_CARDS, "in a deck made from nothing (30)", tunable=False)
    categories: int | None = param(None, 1, MAX_CATEGORIES, "in such a deck (6)", tunable=False)
    unplayed: Literal["under", "top"] = param("under", help="where unplayed window cards go")
    end_when_all_played: bool = param(False, help="end once every dealt card has been played")

    deck_size: int
    width: int
    """The number of categories."""
    hand_size: int
    last_round: int
    stay_on_top: bool
    sign = array("float64", MAX_CATEGORIES)
    """-1 where the lower value wins, else 1."""
    value = array("float64", MAX_CARDS * MAX_CATEGORIES)
    """Card by card, with lower-wins values negated."""
    standing = array("int16", MAX_CARDS, MAX_CATEGORIES)
    """The cards that a card beats in a category, minus those that beat it."""
    largest = array("int64", MAX_CARDS)
    """Each card's `bid` to lead its largest value, and to lead its highest standing."""
    strongest = array("int64", MAX_CARDS)

    def prepare(self) -> None:
        deck: Deck = self.design
        self.deck_size, self.width = deck.numbers.shape
        if self.players > self.deck_size:
            cause = f"{self.players} players need {self.players} cards, and the deck has"
            raise InputError(f"{cause} {self.deck_size}", "Add cards, or set fewer players.")
        self.hand_size = self.deck_size // self.players
        self.last_round = self.rounds or -(-self.deck_size // self.players)
        self.max_actions = self.last_round * self.players
        self.stay_on_top = self.unplayed == "top"
        self.sign[: self.width] = [-1 if c in deck.lower_wins else 1 for c in deck.categories]
        self.parts = deck.unique_names
        self.actions = [f"lead {category}" for category in deck.categories]
        self.metrics = ["rounds", "ties", "pot_left", *(f"led {c}" for c in deck.categories)]

    def default_study(self) -> dict[str, Any]:
        """Targets that a few believable edits reach on a real deck, and games to suit its size."""
        scale, chosen = min(1, 30 / self.last_round), self.design.rows is not None
        return {
            "objectives": {
                "dominated_pairs": {"at_most": 0 if chosen else "10%"},
                "closeness": {"bot": "rank", "at_most": "70%" if chosen else "82%"},
                "fairness": {"smart": "rank", "at_least": "85%", "games": 10},
                "category_use": {"bot": "rank", "at_least": 0.8},
            },
            "games": max(20, int(200 * scale)),
            "optimizer": {"population": 120, "evaluations": 72_000 if chosen else 16_000},
            "fresh_games": int(10_000 * scale),
            "final_games": int(40_000 * scale),
            # Beside so short a search, learners double the wait and stay too weak to tell much.
            "challenge": "bots",
            "price": False,  # a car's price is a category like any other
        }

    def alternatives(self) -> dict[str, dict[str, Any]]:
        lower = self.design.lower_wins
        return {
            f"Let the {'higher' if category in lower else 'lower'} value win in {category}": {
                "lower_wins": sorted({*lower} ^ {category})
            }
            for category in self.design.categories
        }

    def load(self, values: Array) -> None:
        cards, width = self.deck_size, self.width
        padded = -(-cards // 16) * 16  # whole vectors compare faster; NaN neither wins nor loses
        column, largest = np.full(padded, np.nan), np.full(padded, np.nan)
        for category in range(width):
            for card in range(cards):
                column[card] = self.sign[category] * values[card * width + category]
                self.value[card * width + category] = column[card]
            for card in range(cards):
                standing, action = standing_of(column[card], column), action_for(card, category)
                self.standing[card, category] = standing
                if category == 0 or column[card] > largest[card]:
                    largest[card], self.largest[card] = column[card], action
                if category == 0 or bid(standing, 0) > self.strongest[card]:
                    self.strongest[card] = bid(standing, action)
        for card in range(cards):
            self.largest[card] += bid(standing_of(largest[card], largest), 0)

    def value_of(self, action: int) -> float:
        return float(self.value[card_of(action) * self.width + category_of(action)])

    def setup(self, state: State, chance: Any) -> None:
        deck = state.shuffled[: self.deck_size]
        for card in range(len(deck)):
            deck[card] = card
        for card in range(len(deck)):
            state.was_played[card] = False
        chance.deal.shuffle(deck)
        self.deal(state)

    def deal(self, state: State) -> None:
        each = self.hand_size
        for seat in range(self.players):
            pile = state.piles[seat]
            pile.top, pile.size, pile.has_played = 0, each, False
            pile.played, pile.played_in = 0, -1
            for depth in range(each):
                pile.cards[depth] = state.shuffled[(seat * each + depth) & RING]
        state.holders, state.never_played = self.players, each * self.players

    def turn(self, state: State) -> int:
        return state.mover

    def in_view(self, pile: Pile) -> int:
        """How many cards a pile's window holds."""
        return min(self.window, pile.size)

    def legal(self, state: State, moves: Any) -> None:
        pile = state.pile_of(state.mover)
        if state.on_table:
            for depth in range(self.in_view(pile)):
                moves.append(action_for(pile.card(depth), state.category))
        else:
            for depth in range(self.in_view(pile)):
                first = action_for(pile.card(depth), 0)
                moves.extend(range(first, first + self.width))

    def allows(self, state: State, action: int, moves: Any) -> bool:
        """The same as searching `moves`, without the need to list them."""
        pile, held = state.pile_of(state.mover), False
        for depth in range(self.in_view(pile)):
            held |= pile.card(depth) == card_of(action)
        if state.on_table:
            return held and category_of(action) == state.category
        return held and category_of(action) < self.width

    def apply(self, state: State, action: int, chance: Any) -> None:
        seat, card, category = state.mover, card_of(action) & NOT_NEGATIVE, category_of(action)
        pile = state.pile_of(seat)
        self.take_from_window(pile, card)
        pile.played, pile.played_in = action, state.round
        state.pot[state.in_pot & RING] = card
        state.in_pot += 1
        if self.end_when_all_played:
            state.never_played -= not state.was_played[card]
            state.was_played[card] = True
        standing = int(self.standing[card, category])
        if state.on_table == 0:
            state.category = category
            state.led[category] += 1
            state.best, state.best_seat, state.tied = standing, seat, False
        else:
            better = standing > state.best
            state.tied = (standing == state.best) | (state.tied & (not better))
            state.best_seat += (seat - state.best_seat) & -int(better)  # with no branch to miss
            state.best = max(standing, state.best)
        state.on_table += 1
        if state.on_table < state.holders:
            state.mover = self.next_with_cards(state, seat)
        else:
            self.finish_round(state)

    def take_from_window(self, pile: Pile, played: int) -> None:
        """Remove the played card, and put the rest of the window where the rules want it."""
        # Every card is written and the played one overwritten: a branch here is never predicted.
        shown = self.in_view(pile)
        if self.stay_on_top:
            place = shown - 1
            for depth in range(shown - 1, -1, -1):
                card = pile.card(depth)
                pile.put(place, card)
                place -= card != played
            pile.top += 1
        else:
            place = pile.size
            for depth in range(shown):
                card = pile.card(depth)
                pile.put(place, card)
                place += card != played
            pile.top += shown
        pile.size -= 1
        pile.has_played = True

    def next_with_cards(self, state: State, seat: int) -> int:
        while True:
            seat = (seat + 1) * (seat + 1 < self.players)
            if state.pile_of(seat).size:
                return seat

    def finish_round(self, state: State) -> None:
        if state.tied:
            state.ties += 1
        else:
            state.leader = state.best_seat
            pile = state.pile_of(state.leader)
            for index in range(state.in_pot):
                pile.put(pile.size + index, state.pot[index])
            pile.size += state.in_pot
            state.in_pot = 0
        state.round += 1
        state.on_table = holders = 0
        for seat in range(self.players):
            state.piles[seat].has_played = False
            holders += state.piles[seat].size > 0
        state.holders = holders
        if state.round == self.last_round or holders < 2 or state.never_played == 0:
            state.mover = OVER
            return
        if state.pile_of(state.leader).size == 0:
            state.leader = self.next_with_cards(state, state.leader)
        state.mover = state.leader

    def score(self, state: State, seat: int) -> float:
        """Cards held. A card on the table is its player's until the round is decided."""
        return float(state.piles[seat].size + state.piles[seat].has_played)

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
        each, deck, place = self.hand_size, state.shuffled, 0
        while deck[place] != part:
            place += 1
        if (seat * each <= place < (seat + 1) * each) == held:
            return
        if held:
            other = seat * each + rng.below(each)
        else:
            other = ((seat + 1) * each + rng.below(self.deck_size - each)) % self.deck_size
        deck[place], deck[other] = deck[other], deck[place]
        self.deal(state)

    def seen_in(self, pile: Pile) -> int:
        """A seat sees its window, except between playing from it and the end of the round."""
        return 0 if pile.has_played else self.in_view(pile)

    def secret(self, state: State, action: int, seat: int) -> bool:
        """Only the cards are hidden: every move is made in the open."""
        return False

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        """Shuffle all but the seat's window and the pot. Earlier rounds are not remembered."""
        shown = self.seen_in(state.piles[seat])
        known = np.zeros(self.deck_size, np.bool_)
        for depth in range(shown):
            known[state.piles[seat].card(depth)] = True
        for index in range(state.in_pot):
            known[state.pot[index]] = True
        # Cards known to have been played were dealt, so they cannot be among those set aside.
        deck, hidden = state.shuffled, 0
        for played in (False, True):
            for card in range(self.deck_size):
                if not known[card] and state.was_played[card] == played:
                    deck[hidden] = card
                    hidden += 1
            if not played and self.deck_size % self.players:
                rng.shuffle(deck[:hidden])
        used = self.deck_size % self.players
        rng.shuffle(deck[used:hidden])
        for holder in range(self.players):
            pile = state.piles[holder]
            for depth in range(shown if holder == seat else 0, pile.size):
                pile.put(depth, deck[used])
                used += 1

    observe = view.observe
    say = view.say
    show = view.show
    when = view.when
    draw = art.draw
    frames = art.frames
    outcome = narration.outcome
    guide = narration.guide
