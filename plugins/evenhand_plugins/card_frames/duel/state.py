"""A duel in progress."""

from evenhand import array, kernel, pile
from evenhand_plugins.card_frames.agenda import Underway
from evenhand_plugins.card_frames.program import NONE
from evenhand_plugins.card_frames.text import meaning as m

MOST_DECK, MOST_HAND, MOST_OFFERED, SLOTS = 100, 15, 6, 12
DRAFTING, FIGHTING, ENDING = range(3)
FACE = 15
"""A target is a seat and a slot of its board, or this for the player."""
GIFT = 16
"""Added to a lane, for a card that is played from `gifts`."""


@kernel
def target_at(seat: int, slot: int) -> int:
    return seat * 16 + slot


@kernel
def bits_in(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - 1), count + 1
    return count


@kernel
def nth_bit(bits: int, number: int) -> int:
    for _ in range(number):
        bits &= bits - 1
    return bits_in((bits & -bits) - 1) if bits else NONE


class State(Underway):
    deck = pile(MOST_DECK, seats=2, seen_by="nobody")
    hand = pile(MOST_HAND, seats=2, seen_by="owner", drawn_from=deck)
    gifts = pile(4, seats=2)
    stock = pile(MOST_DECK, seen_by="nobody")
    """What the draft offers from."""
    offer = pile(MOST_OFFERED)

    has = array("int32", 2, len(m.RESOURCES) + m.MOST_OWN)
    spare_mana, next_rune, owed, fatigue = (array("int16", 2) for _ in range(4))

    # By seat and slot. One with no `full_health` is empty.
    card, made_by, keywords = (array("int16", 2, SLOTS) for _ in range(3))
    attack, health, full_health, boost = (array("int16", 2, SLOTS) for _ in range(4))
    """`boost` is the part of its attack that lasts only this turn."""
    attacks_made = array("int8", 2, SLOTS)
    is_new, is_frozen, is_silent = (array("bool", 2, SLOTS) for _ in range(3))
    some_are_dying: bool
