"""From what a trigger returns to the game's action, or to the reason why there is none."""

import reprlib
from functools import lru_cache
from numbers import Integral
from typing import Any

from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules import building
from evenhand_plugins.catan.rules.board import EDGE_BETWEEN, NODES
from evenhand_plugins.catan.rules.bundles import KINDS, beyond, bundle, count, covers, one
from evenhand_plugins.catan.rules.state import FULL_BANK, State
from evenhand_plugins.catan.triggers.terms import (
    BankTrade,
    BuyCard,
    City,
    Materials,
    Offer,
    Road,
    Settlement,
)
from evenhand_plugins.catan.view.words import described, listed, terms

_COSTS = {
    act.ROAD: building.ROAD_COST,
    act.SETTLEMENT: building.SETTLEMENT_COST,
    act.CITY: building.CITY_COST,
    act.BUY_CARD: building.CARD_COST,
}


class Illegal(Exception):
    """A trigger's answer cannot be played. The text says why."""


def unexpected(answer: Any, wanted: str) -> Illegal:
    short = isinstance(answer, int | float | str | tuple | list | dict | None)
    what = reprlib.repr(answer) if short else f"a {type(answer).__name__}"
    return Illegal(f"it gave {what} in place of {wanted}")


def whole(value: Any, limit: int, what: str) -> int:
    if (type(value) is int or isinstance(value, Integral)) and 0 <= int(value) < limit:
        return int(value)
    raise unexpected(value, f"{what} from 0 to {limit - 1}")


def cards_in(materials: Any) -> int:
    if not isinstance(materials, Materials):
        raise unexpected(materials, "Materials")
    try:
        return _bundled(*materials)
    except TypeError:  # it holds a list, say
        raise unexpected(tuple(materials), "five whole numbers") from None


@lru_cache(4096, typed=True)
def _bundled(*amounts: Any) -> int:
    return bundle(whole(n, count(FULL_BANK, 0) + 1, "a number of cards") for n in amounts)


def road_for(road: Any) -> int:
    if not isinstance(road, Road):
        raise unexpected(road, "a Road")
    ends = whole(road.start, NODES, "a node"), whole(road.end, NODES, "a node")
    if ends not in EDGE_BETWEEN:
        raise Illegal("nodes {} and {} are not neighbours".format(*ends))
    return act.action_for(act.ROAD, EDGE_BETWEEN[ends])


def purchase_for(answer: Any) -> int:
    if isinstance(answer, Road):
        return road_for(answer)
    if isinstance(answer, Settlement | City):
        kind = act.CITY if isinstance(answer, City) else act.SETTLEMENT
        return act.action_for(kind, whole(answer.node, NODES, "a node"))
    if isinstance(answer, BuyCard):
        return act.BUY_CARD
    raise unexpected(answer, "something to build, a card or None")


def trade_for(answer: Any, rates: int) -> int:
    if isinstance(answer, Offer):
        return act.exchange(act.OFFER, cards_in(answer.gives), cards_in(answer.receives))
    if isinstance(answer, BankTrade):
        gives, receives = (whole(n, KINDS, "a resource") for n in (answer.gives, answer.receives))
        return act.exchange(act.BANK_TRADE, count(rates, gives) * one(gives), one(receives))
    raise unexpected(answer, "a trade, a card or None")


@lru_cache(4096)
def _unsound(action: int, hand: int) -> str:
    gives, asks = act.given_in(action), act.asked_in(action)
    if not covers(hand, gives):
        return f"it cannot trade {terms(action)} while it holds {listed(hand)}"
    if not (gives and asks):
        return f"{terms(action)} is a gift, which the rules forbid"
    if beyond(gives, asks) != gives:
        return f"{terms(action)} is like for like, which the rules forbid"
    return f"the bank has no {listed(asks)[2:]}"


def refusal(state: State, action: int) -> Illegal:
    """Why the game does not allow an action."""
    kind, hand = act.kind_in(action), state.players[state.mover].hand
    if kind in (act.OFFER, act.BANK_TRADE):
        gives = act.given_in(action)
        return Illegal(_unsound(action, gives if covers(hand, gives) else hand))
    words = described(state, action)
    if kind in _COSTS and state.turns and not state.free_roads and not covers(hand, _COSTS[kind]):
        return Illegal(f"it cannot pay to {words} with {listed(hand)}")
    if kind == act.BUY_CARD:
        return Illegal("no development card is left to buy")
    if kind in _COSTS:
        return Illegal(f"it cannot {words}: the place is not open, or it has no piece left")
    return Illegal(f"it cannot {words} now")
