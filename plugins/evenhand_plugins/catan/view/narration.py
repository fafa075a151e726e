"""What each move brought about, and the rules in brief."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evenhand import NOBODY, Guide, words
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules.board import HEX_NODES
from evenhand_plugins.catan.rules.building import CARD_COST, CITY_COST, ROAD_COST, SETTLEMENT_COST
from evenhand_plugins.catan.rules.bundles import size
from evenhand_plugins.catan.rules.production import ROBBER_ROLL
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    CARDS,
    PLACING_SETTLEMENT,
    State,
)
from evenhand_plugins.catan.rules.trading import open_offer
from evenhand_plugins.catan.view.facts import named
from evenhand_plugins.catan.view.places import hex_place
from evenhand_plugins.catan.view.words import listed

if TYPE_CHECKING:
    from evenhand_plugins.catan.rules.game import Catan


def _roll(after: State) -> Iterator[str]:
    first, second = after.dice.tolist()
    players = list(enumerate(after.players[: after.seats], 1))
    yield f"Rolled {first + second} ({first} + {second})."
    if first + second == ROBBER_ROLL:
        yield from (f"Player {n} must discard {p.owes}." for n, p in players if p.owes)
        yield "The robber moves."
        return
    gains = [f"Player {n} gets {listed(p.gained)}." for n, p in players if p.gained]
    yield from gains or ["Nobody gets a card."]
    is_worked = after.buildings & HEX_NODES[after.robber]
    if after.board.number[after.robber] == first + second and is_worked:
        yield f"The robber blocks {hex_place(after, after.robber)}."


def _theft(before: State, victim: int, after: State, seat: int) -> str:
    thief = before.active
    if victim == NOBODY:
        return "There is nobody to rob."
    card = listed(after.players[thief].hand - before.players[thief].hand)
    known = card if seat in (thief, victim, NOBODY) else "a card"
    return f"Player {thief + 1} steals {known} from Player {victim + 1}."


def _cards_moved(before: State, action: int, after: State, seat: int) -> Iterator[str]:
    kind, mover = act.kind_in(action), before.mover
    who, then, now = f"Player {mover + 1}", before.players[mover], after.players[mover]
    if kind == act.ROLL:
        yield from _roll(after)
    elif kind == act.MOVE_ROBBER:
        yield _theft(before, act.victim_in(action), after, seat)
    elif kind == act.BUY_CARD and seat in (mover, NOBODY):
        yield f"The card is: {next(iter(named(now.cards - then.cards, CARDS)))}."
    elif before.step == PLACING_SETTLEMENT and now.hand != then.hand:
        yield f"{who} gets {listed(now.hand - then.hand)}."
    elif kind == act.ACCEPT:
        offer, maker = (
            open_offer(before),
            before.active if before.step == ANSWERING else before.asked,
        )
        gets, gives = listed(act.given_in(offer)), listed(act.asked_in(offer))
        yield f"{who} gets {gets}, and Player {maker + 1} gets {gives}."
    elif kind == act.REFUSE and after.step not in (ANSWERING, ANSWERING_COUNTER):
        yield from ["No trade is made."] if seat in (before.active, NOBODY) else []
    elif kind == act.PLAY_MONOPOLY:
        lost = {
            n: size(before.players[n].hand) - size(after.players[n].hand)
            for n in range(after.seats)
        }
        taken = [f"{count} from Player {n + 1}" for n, count in lost.items() if count > 0]
        yield f"{who} takes {words.listed(taken) or 'nothing'}."


def outcome(before: State, action: int, after: State, seat: int) -> str:
    said = list(_cards_moved(before, action, after, seat))
    for award, then, now in (
        ("longest road", before.road_holder, after.road_holder),
        ("largest army", before.army_holder, after.army_holder),
    ):
        if now != then:
            said.append(
                f"{'Nobody' if now == NOBODY else f'Player {now + 1}'} now has the {award}."
            )
    for each in range(after.seats if before.turns else 0):
        if (points := after.public_points(each)) != before.public_points(each):
            said.append(f"Player {each + 1} has {words.counted(points, 'point')}.")
    return " ".join(said)


def guide(game: "Catan") -> Guide:
    trade = "trade with the bank or the others" if game.player_trades else "trade with the bank"
    then = (
        "and build, in any order"
        if game.trade_after_building
        else "and then build, which ends your trading"
    )
    return Guide(
        f"Be first to {game.victory_points} points.",
        [
            "Each player first places two settlements, each with a road.",
            f"On your turn, roll the dice, {trade}, {then}. Each hex with the number"
            " rolled gives a card to every settlement at its corners.",
            f"On a 7, whoever holds over {game.discard_limit} cards discards half, and you move"
            " the robber.",
            "The bank gives any card for 4 alike, or for fewer if you have built at a port.",
        ],
        {
            "Road": f"Costs {listed(ROAD_COST)}. It must join your roads or buildings.",
            "Settlement": f"Costs {listed(SETTLEMENT_COST)}. 1 point. It goes on your road, at"
            " least two corners from any other building.",
            "City": f"Costs {listed(CITY_COST)}. 2 points. It replaces a settlement, and gets two"
            " cards for one.",
            "Development card": f"Costs {listed(CARD_COST)}. Play one a turn, from your next. A"
            " knight moves the robber, a point counts by itself, roads builds two, plenty takes"
            " two cards from the bank, and monopoly takes everyone's cards of one kind.",
            "Resources": "Cereal is yellow, mineral grey, clay red, wood dark green and wool"
            " light green.",
            "Robber": "Its hex gives nothing. Whoever moves it steals a card from a player there.",
            "Longest road, largest army": "2 points each, from 5 roads in a line or 3 knights.",
        },
    )
