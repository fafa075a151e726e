"""Actions: a kind, and a detail that says where, which cards or from whom."""

from evenhand import kernel
from evenhand_plugins.catan.rules.bundles import BUNDLE_BITS

(
    ROLL,
    END_TURN,
    ROAD,  # an edge
    SETTLEMENT,  # a node
    CITY,  # a node
    BUY_CARD,
    PLAY_KNIGHT,
    PLAY_ROAD_BUILDING,
    PLAY_YEAR_OF_PLENTY,  # a bundle
    PLAY_MONOPOLY,  # a resource
    MOVE_ROBBER,  # see `robbery`
    DISCARD,  # a bundle: all that is owed, or a part
    BANK_TRADE,  # see `exchange`
    OFFER,  # see `exchange`; in answer to an offer, it is a counter-offer
    ACCEPT,
    REFUSE,
) = range(16)
KIND_BITS, HEX_BITS = 4, 5
NAMES = (
    "roll",
    "end turn",
    "road",
    "settlement",
    "city",
    "buy a card",
    "knight",
    "road building",
    "year of plenty",
    "monopoly",
    "move the robber",
    "discard",
    "bank trade",
    "offer",
    "accept",
    "refuse",
    "counter-offer",
)
COUNTER_OFFER = NAMES.index("counter-offer")


@kernel
def action_for(kind: int, detail: int) -> int:
    return kind + (detail << KIND_BITS)


@kernel
def kind_in(action: int) -> int:
    return action & (1 << KIND_BITS) - 1


@kernel
def detail_in(action: int) -> int:
    return action >> KIND_BITS


@kernel
def exchange(kind: int, gives: int, receives: int) -> int:
    """A trade, as the seat that proposes it sees it."""
    return kind + (gives + (receives << BUNDLE_BITS) << KIND_BITS)


@kernel
def given_in(action: int) -> int:
    return action >> KIND_BITS & (1 << BUNDLE_BITS) - 1


@kernel
def asked_in(action: int) -> int:
    return action >> KIND_BITS + BUNDLE_BITS


@kernel
def robbery(tile: int, victim: int) -> int:
    """The victim is a seat, or `NOBODY`."""
    return MOVE_ROBBER + (tile + (victim + 1 << HEX_BITS) << KIND_BITS)


@kernel
def hex_in(action: int) -> int:
    return action >> KIND_BITS & (1 << HEX_BITS) - 1


@kernel
def victim_in(action: int) -> int:
    return (action >> KIND_BITS + HEX_BITS) - 1
