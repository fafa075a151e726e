"""Turn order: the set-up, the turns that follow, and the end of the game."""

from evenhand import NOBODY, OVER, kernel
from evenhand_plugins.catan.rules.board import ALL_NODES, DESERT, EDGES, HEXES
from evenhand_plugins.catan.rules.state import (
    ENDED,
    FULL_BANK,
    FULL_DECK,
    PLACING_SETTLEMENT,
    ROLLING,
    State,
)
from evenhand_plugins.catan.rules.trading import BANK_RATES


@kernel
def open_box(state: State, seats: int) -> None:
    """All but the board."""
    state.seats, state.bank, state.deck, state.sites = seats, FULL_BANK, FULL_DECK, ALL_NODES
    for edge in range(EDGES):
        state.road_owner[edge] = NOBODY
    for seat in range(seats):
        state.players[seat].rates = BANK_RATES
    for tile in range(HEXES - 1, -1, -1):
        if state.board.terrain[tile] == DESERT:
            state.robber = tile


@kernel
def begin_turn(state: State, seat: int) -> None:
    state.active = state.mover = seat
    state.step, state.card_played = ROLLING, False
    state.bought = state.offers = 0
    state.turns += 1


@kernel
def continue_set_up(state: State) -> None:
    """In snake order: round the table, and back from the last seat."""
    seat = state.active
    if state.players[seat].roads == 1:
        seat = min(seat + 1, state.seats - 1)
    else:
        seat -= 1
    if seat < 0:
        begin_turn(state, 0)
    else:
        state.active, state.mover, state.step = seat, seat, PLACING_SETTLEMENT


@kernel
def end_turn(state: State, max_rounds: int) -> None:
    if state.turns < max_rounds * state.seats:
        begin_turn(state, state.after(state.active))
    else:
        state.step, state.mover = ENDED, OVER


@kernel
def check_victory(state: State, points: int) -> None:
    """A player wins only on their own turn."""
    if state.points(state.active) >= points:
        state.winner, state.step, state.mover = state.active, ENDED, OVER
