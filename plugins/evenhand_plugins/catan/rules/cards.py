"""Development cards."""

from typing import Any

from evenhand import Stream, kernel
from evenhand_plugins.catan.rules.actions import (
    PLAY_KNIGHT,
    PLAY_MONOPOLY,
    PLAY_ROAD_BUILDING,
    PLAY_YEAR_OF_PLENTY,
    action_for,
    detail_in,
    kind_in,
)
from evenhand_plugins.catan.rules.awards import award_army
from evenhand_plugins.catan.rules.building import open_roads, road_starts
from evenhand_plugins.catan.rules.bundles import KINDS, count, covers, drawn, one, size
from evenhand_plugins.catan.rules.state import (
    BUILDING,
    FREE_ROADS,
    KNIGHT,
    MONOPOLY,
    ROAD_BUILDING,
    ROBBING,
    ROLLING,
    TRADING,
    VICTORY_POINT,
    YEAR_OF_PLENTY,
    State,
)

PLENTY = ROADS_FREE = 2


@kernel
def card_in(action: int) -> int:
    """The card that an action plays, or -1."""
    kind = kind_in(action)
    if PLAY_ROAD_BUILDING <= kind <= PLAY_MONOPOLY:
        return ROAD_BUILDING + kind - PLAY_ROAD_BUILDING
    return KNIGHT if kind == PLAY_KNIGHT else -1


@kernel
def draw_card(state: State, deck: Stream) -> None:
    card = drawn(state.deck, deck)
    state.deck -= card
    state.players[state.active].cards += card
    state.bought += card


@kernel
def playable(state: State) -> int:
    """One card a turn, and never one that was bought in it. Victory points are not played."""
    if state.card_played or state.step not in (ROLLING, TRADING, BUILDING):
        return 0
    cards = state.players[state.active].cards - state.bought
    return cards - count(cards, VICTORY_POINT) * one(VICTORY_POINT)


@kernel
def list_plays(state: State, moves: Any) -> None:
    cards = playable(state)
    if count(cards, KNIGHT):
        moves.append(PLAY_KNIGHT)
    if count(cards, ROAD_BUILDING) and open_roads(state, road_starts(state, state.active)):
        moves.append(PLAY_ROAD_BUILDING)
    for first in range(KINDS if count(cards, YEAR_OF_PLENTY) else 0):
        if state.bank == one(first):
            moves.append(action_for(PLAY_YEAR_OF_PLENTY, one(first)))
        for second in range(first, KINDS):
            if covers(state.bank, one(first) + one(second)):
                moves.append(action_for(PLAY_YEAR_OF_PLENTY, one(first) + one(second)))
    for resource in range(KINDS if count(cards, MONOPOLY) else 0):
        moves.append(action_for(PLAY_MONOPOLY, resource))


@kernel
def may_take_plenty(state: State, cards: int) -> bool:
    """Only what the bank has, which may be one card of the two that were wanted."""
    held = count(playable(state), YEAR_OF_PLENTY) > 0
    return held and covers(state.bank, cards) and 0 < size(cards) <= PLENTY


@kernel
def play_card(state: State, action: int) -> None:
    seat, card, detail = state.active, card_in(action), detail_in(action)
    player = state.players[seat]
    player.cards -= one(card)
    player.played += one(card)
    state.card_played, state.resume = True, state.step
    if card == KNIGHT:
        award_army(state, seat)
        state.step = ROBBING
    elif card == ROAD_BUILDING:
        state.step, state.free_roads = FREE_ROADS, ROADS_FREE
    elif card == YEAR_OF_PLENTY:
        state.pay(seat, -detail)
    else:
        for other in range(state.seats):
            taken = count(state.players[other].hand, detail) * one(detail)
            state.players[other].hand -= taken
            player.hand += taken


@kernel
def use_free_road(state: State) -> None:
    """The second may extend the first. It is lost if there is no piece or place for it."""
    state.free_roads -= 1
    if not (state.free_roads and open_roads(state, road_starts(state, state.active))):
        state.step, state.free_roads = state.resume, 0
