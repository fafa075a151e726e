"""What a seat cannot see: the kinds of the others' cards, and the deck."""

from evenhand import Stream, kernel
from evenhand_plugins.catan.rules.actions import given_in
from evenhand_plugins.catan.rules.bundles import dealt, size
from evenhand_plugins.catan.rules.state import ANSWERING, ANSWERING_COUNTER, State


@kernel
def shown_by(state: State, seat: int) -> int:
    """The cards that a seat is known to hold, since it is offering them."""
    if seat == state.active and state.step in (ANSWERING, ANSWERING_COUNTER):
        return given_in(state.offer)
    return given_in(state.counter) if seat == state.asked and state.step == ANSWERING_COUNTER else 0


@kernel
def redeal(state: State, seat: int, rng: Stream) -> None:
    resources = 0
    for other in range(state.seats):
        if other != seat:
            resources += state.players[other].hand - shown_by(state, other)
            state.deck += state.players[other].cards
    for other in range(state.seats):
        if other != seat:
            player, shown = state.players[other], shown_by(state, other)
            player.hand = shown + dealt(resources, size(player.hand - shown), rng)
            player.cards = dealt(state.deck, size(player.cards), rng)
            resources -= player.hand - shown
            state.deck -= player.cards
            if other == state.active:
                state.bought = dealt(player.cards, size(state.bought), rng)
