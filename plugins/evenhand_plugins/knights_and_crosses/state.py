"""What changes in a game, and how actions are numbered."""

from evenhand import Record, array, kernel
from evenhand_plugins.knights_and_crosses.board import Board
from evenhand_plugins.knights_and_crosses.design import MAX_DECK

HAND_LIMIT = 10
PLACE, PICK, PLAY, DISCARD, PASS = range(5)
_OBJECTS = 64
"""An action is a verb and its object: a cell, or a card's place in the card list."""
CHOOSING, RESOLVING, PLACING = range(3)
"""A turn's phases. While choosing, placing a piece means playing no card."""


@kernel
def action_for(verb: int, thing: int) -> int:
    return verb * _OBJECTS + thing


@kernel
def verb_of(action: int) -> int:
    return action // _OBJECTS


@kernel
def object_of(action: int) -> int:
    return action % _OBJECTS


class Player(Record):
    in_hand: int
    in_deck: int
    blanked: int
    """A bit for each card that a playtest has robbed of its effects."""
    hand = array("int8", HAND_LIMIT)
    """In the order of the card list, so that equal hands are equal states."""
    deck = array("int8", MAX_DECK)
    """The top card is last."""

    def take(self, card: int) -> None:
        if self.in_hand < HAND_LIMIT:
            place = self.in_hand
            while place and self.hand[place - 1] > card:
                self.hand[place] = self.hand[place - 1]
                place -= 1
            self.hand[place] = card
            self.in_hand += 1

    def draw(self, count: int) -> None:
        for _ in range(min(count, self.in_deck, HAND_LIMIT - self.in_hand)):
            self.in_deck -= 1
            self.take(int(self.deck[self.in_deck]))
            self.deck[self.in_deck] = 0

    def give_up(self, card: int) -> None:
        self.in_hand -= 1
        for place in range(self.in_hand):
            if self.hand[place] >= card:
                self.hand[place] = self.hand[place + 1]
        self.hand[self.in_hand] = 0


class State(Record):
    mover: int
    turns: int
    """Those that have ended."""
    phase: int
    card: int
    """The card being resolved, or the last one played. `step` is the effect that it has reached."""
    step: int
    picks_left: int
    targets: int
    """The cells open to the next pick or piece."""
    ends_turn: bool
    winner: int
    cards_played: int
    board: Board
    players = array(Player, 2)
