"""A deck-builder in progress."""

from evenhand import array, pile
from evenhand_plugins.card_frames.agenda import Underway
from evenhand_plugins.card_frames.program import MOST_CARDS
from evenhand_plugins.card_frames.text import meaning as m

SEATS, MOST_OWNED, MOST_SUPPLY, MOST_OFFERS = 4, 200, 1500, 40
ACTING, PLAYING, BUYING, ENDING, FINISHED = range(5)


class State(Underway):
    # All of one size, so that compiled code can choose among them.
    deck = pile(MOST_OWNED, seats=SEATS, seen_by="nobody")
    hand = pile(MOST_OWNED, seats=SEATS, seen_by="owner", drawn_from=deck)
    discards = pile(MOST_OWNED, seats=SEATS)
    in_play, market = pile(MOST_OWNED), pile(MOST_OWNED)
    lonely = pile(MOST_OWNED)
    """The cards in play whose ally bonus has yet to come."""
    supply = pile(MOST_SUPPLY, seen_by="nobody")
    left = array("int16", MOST_CARDS)
    """In each card's pile. A card of the row has none."""
    empty_piles: int
    has = array("int32", SEATS, len(m.RESOURCES) + m.MOST_OWN)
    owned, turns_taken = array("int16", SEATS), array("int16", SEATS)
