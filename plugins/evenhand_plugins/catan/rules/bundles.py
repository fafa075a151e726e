"""Bundles of cards. A bundle is one number that holds five counts, so `+` and `-` move cards.

Hands, the bank, costs and offers are bundles of resources. The development deck, and the cards
that a player holds, are bundles of the five kinds of development card.
"""

import operator
from collections.abc import Iterable

from evenhand import Stream, kernel

CEREAL, MINERAL, CLAY, WOOD, WOOL = range(5)
RESOURCES = ("cereal", "mineral", "clay", "wood", "wool")
KINDS = 5
WIDTH = 5  # bits for each count
MOST = 2**WIDTH - 1
BUNDLE_BITS = KINDS * WIDTH
_SHIFTS = tuple(range(0, BUNDLE_BITS, WIDTH))
CARRIES = sum(1 << WIDTH * (kind + 1) for kind in range(KINDS))


def bundle(amounts: Iterable[int]) -> int:
    return sum(map(operator.lshift, map(int, amounts), _SHIFTS))


def counts(cards: int) -> list[int]:
    cards = int(cards)
    return [cards >> shift & MOST for shift in _SHIFTS]


@kernel
def one(kind: int) -> int:
    return 1 << WIDTH * kind


@kernel
def count(cards: int, kind: int) -> int:
    return cards >> WIDTH * kind & MOST


@kernel
def size(cards: int) -> int:
    total = 0
    for shift in range(0, BUNDLE_BITS, WIDTH):
        total += cards >> shift & MOST
    return total


@kernel
def covers(cards: int, cost: int) -> bool:
    """Whether no count of `cost` is higher: then subtracting it borrows from no neighbour."""
    return ((cards - cost) ^ cards ^ cost) & CARRIES == 0


@kernel
def beyond(cards: int, other: int) -> int:
    """The cards that `other` does not match: what a cost lacks, or what a hand can spare."""
    rest = 0
    for shift in range(0, BUNDLE_BITS, WIDTH):
        rest += max((cards >> shift & MOST) - (other >> shift & MOST), 0) << shift
    return rest


@kernel
def drawn(cards: int, rng: Stream) -> int:
    """A bundle of one card, each of these being as likely."""
    place, kind = rng.below(size(cards)), 0
    while place >= count(cards, kind):
        place -= count(cards, kind)
        kind += 1
    return one(kind)


@kernel
def dealt(cards: int, number: int, rng: Stream) -> int:
    """So many of the cards, at random."""
    taken = 0
    for _ in range(number):
        taken += drawn(cards - taken, rng)
    return taken
