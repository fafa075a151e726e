"""A position as JSON data."""

from typing import Any

from evenhand import NOBODY
from evenhand_plugins.catan.rules.actions import (
    BUY_CARD,
    CITY,
    END_TURN,
    ROAD,
    SETTLEMENT,
    asked_in,
    given_in,
    kind_in,
)
from evenhand_plugins.catan.rules.board import ENDS, nodes_in
from evenhand_plugins.catan.rules.bundles import RESOURCES, counts, size
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    BUILDING,
    CARDS,
    DISCARDING,
    ENDED,
    FREE_ROADS,
    ROBBING,
    ROLLING,
    TRADING,
    State,
)


def named(cards: int, names: tuple[str, ...] = RESOURCES) -> dict[str, int]:
    return {name: number for name, number in zip(names, counts(cards), strict=True) if number}


def when(state: State, action: int | None) -> dict[str, int | str]:
    """The first purchase opens the build phase, and ending the turn is the end phase."""
    if not state.turns:
        return {"round": 0, "turn": 0, "phase": "set-up"}
    step, kind = state.step, None if action is None else kind_in(action)
    if step == DISCARDING or (step == ROBBING and state.rolled_seven):
        step = ROLLING
    elif step in (
        ROBBING,
        FREE_ROADS,
    ):  # a card's effect belongs to the phase that it was played in
        step = state.resume
    phase = {ROLLING: "production", BUILDING: "build", ENDED: "end"}.get(step, "trade")
    if state.step == TRADING and kind in (ROAD, SETTLEMENT, CITY, BUY_CARD):
        phase = "build"
    return {
        "round": (state.turns - 1) // state.seats + 1,
        "turn": state.turns,
        "phase": "end" if kind == END_TURN else phase,
    }


def _offer(action: int, maker: int, taker: int) -> dict[str, Any]:
    gives, receives = named(given_in(action)), named(asked_in(action))
    return {"from": maker, "to": taker, "gives": gives, "receives": receives}


def _player(state: State, seat: int, open_: bool) -> dict[str, Any]:
    player, owners = state.players[seat], state.road_owner.tolist()
    return {
        "points": state.points(seat) if open_ else state.public_points(seat),
        "hand": named(player.hand) if open_ else size(player.hand),
        "cards": named(player.cards, CARDS) if open_ else size(player.cards),
        "gained": named(player.gained),
        "played": named(player.played, CARDS),
        "settlements": nodes_in(player.buildings & ~state.cities),
        "cities": nodes_in(player.buildings & state.cities),
        "roads": [list(ENDS[edge]) for edge, owner in enumerate(owners) if owner == seat],
        "road_length": player.road_length,
    }


def position(state: State, seat: int) -> dict[str, Any]:
    """What a seat sees, or everything for `NOBODY`. Hidden cards are given only as a count."""
    offer = None
    if state.step == ANSWERING:
        offer = _offer(state.offer, state.active, state.asked)
    elif state.step == ANSWERING_COUNTER:
        offer = _offer(state.counter, state.asked, state.active)
    return {
        "active": state.active,
        "dice": state.dice.tolist() if state.dice[0] else None,
        "robber": state.robber,
        "offer": offer,
        "players": [_player(state, n, seat in (n, NOBODY)) for n in range(state.seats)],
        "longest_road": None if state.road_holder == NOBODY else state.road_holder,
        "largest_army": None if state.army_holder == NOBODY else state.army_holder,
        "bank": named(state.bank),
        "deck": size(state.deck),
    }


def seen_by(state: State, seat: int) -> dict[str, Any]:
    board, own_turn = state.board, seat == state.active
    ports = range(board.ports)
    return position(state, seat) | {
        **when(state, None),
        "offers_made": state.offers,
        "card_played": state.card_played,
        "bought": named(state.bought, CARDS) if own_turn else size(state.bought),
        "to_discard": state.players[seat].owes,
        "terrain": board.terrain.tolist(),
        "numbers": board.number.tolist(),
        "ports": [[*nodes_in(board.port_nodes[n]), int(board.port_kind[n])] for n in ports],
    }
