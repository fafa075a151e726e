"""Actions and positions in words."""

from functools import lru_cache

from evenhand import NOBODY
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules import state as steps
from evenhand_plugins.catan.rules.board import ENDS, TOUCHING
from evenhand_plugins.catan.rules.bundles import RESOURCES, size
from evenhand_plugins.catan.rules.state import CARDS, State
from evenhand_plugins.catan.rules.trading import open_offer
from evenhand_plugins.catan.view.facts import named
from evenhand_plugins.catan.view.places import edge_place, hex_name, hex_place, node_place

_PLAIN = {
    act.ROLL: "roll the dice",
    act.END_TURN: "end the turn",
    act.BUY_CARD: "buy a development card",
    act.PLAY_KNIGHT: "play a knight",
    act.PLAY_ROAD_BUILDING: "play road building",
}


@lru_cache(4096)  # some bots make thousands of illegal offers a game
def listed(cards: int, names: tuple[str, ...] = RESOURCES) -> str:
    return ", ".join(f"{n} {name}" for name, n in named(cards, names).items()) or "nothing"


def terms(action: int) -> str:
    return f"{listed(act.given_in(action))} for {listed(act.asked_in(action))}"


def _theft(action: int) -> str:
    victim = act.victim_in(action)
    return f", robbing Player {victim + 1}" if victim != NOBODY else ""


def described(state: State, action: int) -> str:
    """For a bot's author, with the board's numbers: "build a city at node 3"."""
    kind, detail = act.kind_in(action), act.detail_in(action)
    if kind == act.ROAD:
        return "build a road from node {} to {}".format(*ENDS[detail])
    if kind in (act.SETTLEMENT, act.CITY):
        hexes = ", ".join(hex_name(state, tile) for tile in TOUCHING[detail])
        return f"build a {act.NAMES[kind]} at node {detail} ({hexes})"
    if kind == act.MOVE_ROBBER:
        tile = act.hex_in(action)
        return f"move the robber to hex {tile} ({hex_name(state, tile)}){_theft(action)}"
    if kind == act.OFFER:
        return f"{'counter with' if state.step == steps.ANSWERING else 'offer'} {terms(action)}"
    if kind in (act.ACCEPT, act.REFUSE):
        return f"{act.NAMES[kind]} {terms(open_offer(state))}"
    if kind == act.PLAY_MONOPOLY:
        return f"play monopoly on {RESOURCES[detail]}"
    if kind == act.PLAY_YEAR_OF_PLENTY:
        return f"play year of plenty for {listed(detail)}"
    if kind == act.BANK_TRADE:
        return f"give the bank {terms(action)}"
    return f"discard {listed(detail)}" if kind == act.DISCARD else _PLAIN[kind]


def said(state: State, action: int) -> str:
    """It follows the player's name. It tells of no card that chance gives, so all may hear it."""
    kind, detail = act.kind_in(action), act.detail_in(action)
    if kind == act.ROAD:
        return f"builds a road {edge_place(state, detail)}"
    if kind in (act.SETTLEMENT, act.CITY):
        return f"builds a {act.NAMES[kind]} {node_place(state, detail)}"
    if kind == act.MOVE_ROBBER:
        return f"moves the robber to {hex_place(state, act.hex_in(action))}{_theft(action)}"
    return described(state, action).replace(" ", "s ", 1)


def prompt(state: State, seat: int) -> str:
    """What the game is waiting for."""
    if state.step == steps.ENDED:
        return (
            "The game is unfinished"
            if state.winner == NOBODY
            else f"Player {state.winner + 1} wins"
        )
    task = {
        steps.PLACING_SETTLEMENT: "place a settlement",
        steps.PLACING_ROAD: "place a road",
        steps.ROLLING: "roll the dice",
        steps.DISCARDING: f"discard {state.players[state.mover].owes}",
        steps.ROBBING: "move the robber",
        steps.TRADING: "trade, then build",
        steps.ANSWERING: "answer the offer",
        steps.ANSWERING_COUNTER: "answer the counter-offer",
        steps.BUILDING: "build",
        steps.FREE_ROADS: "place a free road",
    }[state.step]
    return f"Your move: {task}" if seat == state.mover else f"Player {state.mover + 1} to {task}"


def shown(state: State) -> str:
    lines = [f"{prompt(state, NOBODY)}. The robber is on {hex_name(state, state.robber)}."]
    for seat in range(state.seats):
        player = state.players[seat]
        cards = f"; {listed(player.cards, CARDS)}" if size(player.cards) else ""
        awards = ", longest road" * (state.road_holder == seat)
        awards += ", largest army" * (state.army_holder == seat)
        lines.append(
            f"Player {seat + 1}: {state.points(seat)} points{awards}; {listed(player.hand)}{cards}"
        )
    return "\n".join(lines)
