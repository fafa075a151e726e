"""Trades with the bank, and between players.

An offer goes to the opponents in turn. Each accepts, refuses or counters once, and the first deal
ends the offer.
"""

from typing import Any

from evenhand import kernel
from evenhand_plugins.catan.rules.actions import (
    ACCEPT,
    BANK_TRADE,
    OFFER,
    REFUSE,
    asked_in,
    exchange,
    given_in,
)
from evenhand_plugins.catan.rules.bundles import KINDS, beyond, bundle, count, covers, one
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    FULL_BANK,
    State,
)

MAX_OFFERS = 2
BANK_RATES = bundle([4] * KINDS)


@kernel
def list_trades(state: State, with_players: bool, moves: Any) -> None:
    """Every bank trade, and, as a sample of the offers, each of one card for one."""
    player = state.players[state.active]
    for given in range(KINDS):
        held, rate = count(player.hand, given), count(player.rates, given)
        for asked in range(KINDS if held >= rate else 0):
            if asked != given and count(state.bank, asked):
                moves.append(exchange(BANK_TRADE, rate * one(given), one(asked)))
        for asked in range(KINDS if with_players and held else 0):
            if asked != given:
                moves.append(exchange(OFFER, one(given), one(asked)))


@kernel
def trade_with_bank(state: State, action: int) -> None:
    state.pay(state.active, given_in(action) - asked_in(action))
    state.bank_trades += 1


@kernel
def is_sound(hand: int, action: int) -> bool:
    """No gift, no like for like, and only cards that the proposer has and that exist."""
    gives, asks = given_in(action), asked_in(action)
    if gives == 0 or asks == 0 or not (covers(hand, gives) and covers(FULL_BANK, asks)):
        return False
    return beyond(gives, asks) == gives


@kernel
def open_offer(state: State) -> int:
    """The offer that the mover is to answer."""
    return state.offer if state.step == ANSWERING else state.counter


@kernel
def list_answers(state: State, moves: Any) -> None:
    """As a sample of the counter-offers: one other card for what was offered."""
    hand, offer = state.players[state.mover].hand, open_offer(state)
    moves.append(REFUSE)
    if covers(hand, asked_in(offer)):
        moves.append(ACCEPT)
    for given in range(KINDS if state.step == ANSWERING else 0):
        if (
            count(hand, given)
            and not count(given_in(offer), given)
            and one(given) != asked_in(offer)
        ):
            moves.append(exchange(OFFER, one(given), given_in(offer)))


@kernel
def pass_offer_on(state: State) -> None:
    state.mover = state.asked = state.after(state.asked)
    state.step = ANSWERING if state.asked != state.active else state.resume


@kernel
def propose(state: State, action: int) -> None:
    if state.step == ANSWERING:
        state.counter, state.step, state.mover = action, ANSWERING_COUNTER, state.active
    else:
        state.offers += 1
        state.offer, state.asked, state.resume = action, state.active, state.step
        pass_offer_on(state)


@kernel
def accept(state: State) -> None:
    offer, taker = open_offer(state), state.players[state.mover]
    maker = state.players[state.active if state.step == ANSWERING else state.asked]
    maker.last_given, taker.last_given = given_in(offer), asked_in(offer)
    maker.hand += taker.last_given - maker.last_given
    taker.hand += maker.last_given - taker.last_given
    state.player_trades += 1
    state.step, state.mover = state.resume, state.active
