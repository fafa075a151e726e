"""The dice and what they bring: resources, or discards and the robber."""

from typing import Any

from evenhand import NOBODY, Stream, kernel
from evenhand_plugins.catan.rules.actions import DISCARD, action_for, hex_in, robbery, victim_in
from evenhand_plugins.catan.rules.board import HEX_NODES, HEXES
from evenhand_plugins.catan.rules.bundles import KINDS, count, covers, drawn, one, size
from evenhand_plugins.catan.rules.state import DISCARDING, ROBBING, TRADING, State

ROBBER_ROLL = 7


@kernel
def claim(state: State, seat: int, number: int) -> int:
    """What a roll owes a seat. The robber blocks only the hex that it stands on."""
    player = state.players[seat]
    blocked = player.yields[state.robber] if state.board.number[state.robber] == number else 0
    return int(player.income[number] - blocked)


@kernel
def produce(state: State, number: int) -> None:
    claims = 0
    for seat in range(state.seats):
        claims += claim(state, seat, number)
    bank = state.bank
    for seat in range(state.seats):
        paid = owed = claim(state, seat, number)
        for resource in range(0 if covers(bank, claims) else KINDS):
            # When the bank cannot pay all, a sole claimant gets what is left and others nothing.
            own, left = count(owed, resource), count(bank, resource)
            if count(claims, resource) > left:
                paid -= (own - left if own == count(claims, resource) else own) * one(resource)
        state.pay(seat, -paid)
        state.players[seat].gained = paid


@kernel
def call_discards(state: State) -> None:
    """Ask the next seat that owes cards; when none does, the robber moves."""
    state.step, state.mover = ROBBING, state.active
    for seat in range(state.seats - 1, -1, -1):
        if state.players[seat].owes:
            state.step, state.mover = DISCARDING, seat


@kernel
def roll(state: State, discard_limit: int, dice: Stream) -> None:
    first, second = 1 + dice.below(6), 1 + dice.below(6)
    state.dice[0], state.dice[1] = first, second
    state.step = state.resume = TRADING
    if first + second != ROBBER_ROLL:
        produce(state, first + second)
        return
    state.rolled_seven = True
    for seat in range(state.seats):
        held = size(state.players[seat].hand)
        state.players[seat].gained = 0
        state.players[seat].owes = held // 2 if held > discard_limit else 0
    call_discards(state)


@kernel
def list_discards(state: State, moves: Any) -> None:
    """One card at a time, which reaches every choice."""
    for resource in range(KINDS):
        if count(state.players[state.mover].hand, resource):
            moves.append(action_for(DISCARD, one(resource)))


@kernel
def may_discard(state: State, cards: int) -> bool:
    player = state.players[state.mover]
    return (
        state.step == DISCARDING and covers(player.hand, cards) and 0 < size(cards) <= player.owes
    )


@kernel
def discard(state: State, cards: int) -> None:
    state.pay(state.mover, cards)
    state.players[state.mover].owes -= size(cards)
    call_discards(state)


@kernel
def list_robberies(state: State, moves: Any) -> None:
    """The robber must move, and must steal where an opponent there has a card."""
    for tile in range(HEXES):
        if tile == state.robber:
            continue
        victims = 0
        for seat in range(state.seats):
            player = state.players[seat]
            if player.buildings & HEX_NODES[tile] and player.hand and seat != state.active:
                moves.append(robbery(tile, seat))
                victims += 1
        if not victims:
            moves.append(robbery(tile, NOBODY))


@kernel
def rob(state: State, action: int, steals: Stream) -> None:
    state.robber, state.step, victim = hex_in(action), state.resume, victim_in(action)
    state.rolled_seven = False
    if victim != NOBODY:
        card = drawn(state.players[victim].hand, steals)
        state.players[victim].hand -= card
        state.players[state.active].hand += card
