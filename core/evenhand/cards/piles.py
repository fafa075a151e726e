"""Piles of cards: decks, hands, discards and market rows. They work compiled and uncompiled."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

from evenhand.cards.sheet import MAX_CARDS, MAX_EXTRAS
from evenhand.protocol.moves import Moves
from evenhand.protocol.records import Array, Field, Record, array, record_class
from evenhand.protocol.streams import Stream

LARGEST_PILE = 10_000
KINDS = MAX_CARDS + MAX_EXTRAS
_FULL = "the pile is full; declare a larger one, as in pile(500)"
SeenBy = Literal["everyone", "owner", "nobody"]


class Pile(Record):
    """Cards by their numbers, from the bottom up. Declare one in a state with `pile`."""

    size: int
    items: Array
    """Those past `size` are 0, so that they give away nothing of cards that have left."""
    _evenhand_counted_by = "size"

    def cards(self) -> Array:
        return self.items[: self.size]

    def top(self) -> int:
        if self.size == 0:
            raise IndexError("the pile is empty")
        return int(self.items[self.size - 1])

    def place_of(self, card: int) -> int:
        """Of its lowest copy, or -1."""
        for place in range(self.size):
            if self.items[place] == card:
                return place
        return -1

    def holds(self, card: int) -> bool:
        return self.place_of(card) >= 0

    def add(self, card: int, copies: int = 1) -> None:
        if self.size + copies > len(self.items):
            raise IndexError(_FULL)
        if not 0 <= card < KINDS:
            raise IndexError("that is not a card's number")
        for _ in range(copies):
            self.items[self.size] = card
            self.size += 1

    def stock(self, copies: Array) -> None:
        """Add so many of each card, by a column."""
        for card in range(len(copies)):
            if copies[card] > 0:
                self.add(card, copies[card])

    def take(self) -> int:
        """Remove the top card, and give it."""
        card = self.top()
        self.size -= 1
        self.items[self.size] = 0
        return card

    def remove(self, card: int) -> None:
        first = self.place_of(card)
        if first < 0:
            raise IndexError("the pile does not hold that card")
        for place in range(first, self.size - 1):
            self.items[place] = self.items[place + 1]
        self.take()

    def shuffle(self, rng: Stream) -> None:
        rng.shuffle(self.cards())

    def deal(self, to: "Pile", count: int) -> None:
        """From the top, for as long as there are any."""
        count, top, end = max(min(count, self.size), 0), self.size - 1, to.size
        self.size -= count
        if to.size != end:  # they are one pile, which compiled code cannot otherwise tell
            self.size += count
            return
        if end + count > len(to.items):
            self.size += count
            raise IndexError(_FULL)
        to.size += count
        for step in range(count):
            to.items[end + step], self.items[top - step] = self.items[top - step], 0

    def empty_into(self, other: "Pile") -> None:
        self.deal(other, self.size)

    def draw(self, deck: "Pile", discard: "Pile", rng: Stream) -> bool:
        """One card. An empty deck is first made anew from the discards. False if there is none."""
        if deck.size == 0:
            discard.empty_into(deck)
            deck.shuffle(rng)
        if deck.size == 0:
            return False
        self.add(deck.take())
        return True

    def sell(self, card: int, to: "Pile", supply: "Pile") -> None:
        """From a market row, in which the supply's top card takes its place."""
        to.add(card)
        if supply.size and self.holds(card):
            self.items[self.place_of(card)] = supply.take()
        else:
            self.remove(card)

    def offer(self, moves: Moves) -> None:
        """List each different card as an action."""
        for place in range(self.size):
            card = int(self.items[place])
            if self.place_of(card) == place:
                moves.append(card)

    def offer_affordable(self, moves: Moves, prices: Array, budget: float) -> None:
        for place in range(self.size):
            card = int(self.items[place])
            if prices[card] <= budget and self.place_of(card) == place:
                moves.append(card)

    def total(self, column: Array) -> int:
        found = 0
        for place in range(self.size):
            found += column[self.items[place]]
        return found

    def count(self, column: Array, value: float) -> int:
        """How many of its cards have this value in a column."""
        found = 0
        for place in range(self.size):
            if column[self.items[place]] == value:
                found += 1
        return found

    def find(self, column: Array, value: float) -> int:
        """The lowest card that has this value in a column, or -1."""
        for place in range(self.size):
            if column[self.items[place]] == value:
                return int(self.items[place])
        return -1


@cache
def pile_class(size: int) -> type[Pile]:
    return record_class("Pile", {"items": array("int16", size)}, Pile)


@dataclass(frozen=True, eq=False)
class PileField(Field):
    seen_by: SeenBy = "everyone"
    drawn_from: "PileField | None" = None


def pile(
    size: int = 100, *, seats: int = 0, seen_by: SeenBy = "everyone", drawn_from: Any = None
) -> Any:
    """Declare a pile of up to `size` cards in a state; with `seats`, one for each seat.

    Everyone sees how many it has. Hidden cards could be any of those in the pile that they were
    `drawn_from`, so a bot that guesses them mixes the two.
    """
    if not 1 <= size <= LARGEST_PILE:
        raise ValueError(f"a pile holds from 1 to {LARGEST_PILE:,} cards")
    if seen_by not in get_args(SeenBy):
        raise ValueError(f"seen_by is one of {', '.join(get_args(SeenBy))}")
    if seen_by == "owner" and not (seats and drawn_from):
        raise ValueError("a pile that only its owner sees needs seats, and drawn_from=ITS_DECK")
    if drawn_from and not isinstance(drawn_from, PileField):
        raise ValueError("drawn_from is a pile that is declared above this one, with no quotes")
    return PileField(pile_class(size), (seats,) if seats else (), True, 0, seen_by, drawn_from)
