"""What a seat sees of a state's piles, and dealing afresh what it does not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from evenhand.cards.piles import LARGEST_PILE, Pile, PileField, pile_class
from evenhand.engine.lowered import lowered
from evenhand.engine.observing import as_data
from evenhand.engine.pointers import address_of
from evenhand.protocol.kernels import kernel
from evenhand.protocol.outcomes import NOBODY
from evenhand.protocol.records import Array, Finder, Record, class_of, layout
from evenhand.protocol.streams import Stream

OFFSET, SEER, POOL = range(3)
_pile_at = Finder(pile_class(LARGEST_PILE)).at


@dataclass(frozen=True)
class _Hidden:
    name: str
    seat: int | None
    offset: int
    seer: int
    pool: tuple[int, int]
    """Piles of one pool may hold each other's cards, for all that a seat knows."""


def _hidden_in(cls: type) -> Iterator[_Hidden]:
    plan = layout(cls)
    for name, field in plan.fields.items():
        if not isinstance(field, PileField) or field.seen_by == "everyone":
            continue
        source = field
        while source.drawn_from:
            source = source.drawn_from
        number = next(n for n, each in enumerate(plan.fields.values()) if each is source)
        for seat in range(field.shape[0]) if field.shape else [None]:
            offset = plan.offsets[name] + (seat or 0) * layout(field.kind).size
            seer = seat if seat is not None and field.seen_by == "owner" else NOBODY
            yield _Hidden(name, seat, offset, seer, (number, (seat or 0) if source.shape else 0))


@cache
def _hidden(cls: type) -> list[_Hidden]:
    return sorted(_hidden_in(cls), key=lambda each: each.pool)


def hidden_piles(cls: type) -> Array:
    """A row for each hidden pile of a state's class, pool by pool."""
    pools = [each.pool for each in _hidden(cls)]
    rows = [(each.offset, each.seer, pools.index(each.pool)) for each in _hidden(cls)]
    return np.array(rows, np.int64).reshape(-1, 3)


@kernel
def _by_address(state: Record, hidden: Array, number: int) -> Pile:
    return _pile_at(address_of(state) + hidden[number, OFFSET])


@lowered(_by_address)
def _hidden_pile(state: Record, hidden: Array, number: int) -> Pile:
    each = _hidden(class_of(state))[number]
    piles = getattr(state, each.name)
    return piles if each.seat is None else piles[each.seat]


@kernel
def _redeal_pool(state: Record, hidden: Array, pool: int, seat: int, rng: Stream) -> None:
    total, highest = 0, 0
    for number in range(pool, len(hidden)):
        if hidden[number, POOL] == pool and hidden[number, SEER] != seat:
            for card in _hidden_pile(state, hidden, number).cards():
                total, highest = total + 1, max(highest, int(card))
    copies, cards = np.zeros(highest + 1, np.int64), np.zeros(total, np.int64)
    for number in range(pool, len(hidden)):
        if hidden[number, POOL] == pool and hidden[number, SEER] != seat:
            for card in _hidden_pile(state, hidden, number).cards():
                copies[card] += 1
    # In the order of their numbers, so that nothing is left of where they lay.
    for card in range(highest + 1):
        for _ in range(copies[card]):
            total -= 1
            cards[total] = card
    rng.shuffle(cards)
    for number in range(pool, len(hidden)):
        if hidden[number, POOL] == pool and hidden[number, SEER] != seat:
            places = _hidden_pile(state, hidden, number).cards()
            for place in range(len(places)):
                places[place] = cards[total]
                total += 1


@kernel
def redeal_piles(state: Record, hidden: Array, seat: int, rng: Stream) -> None:
    for number in range(len(hidden)):
        if hidden[number, POOL] == number:
            _redeal_pool(state, hidden, number, seat, rng)


def seen(state: Record, seat: int | None, names: Sequence[str]) -> dict[str, object]:
    """Every field, with a pile as its cards' names, or as their number if it is hidden.

    With no seat, nothing is hidden.
    """

    def shown(pile: Pile, field: PileField, owner: int | None) -> list[str] | int:
        own = field.seen_by == "owner" and owner == seat
        if seat is None or own or field.seen_by == "everyone":
            return [names[card] if card < len(names) else str(card) for card in pile.cards()]
        return int(pile.size)

    found: dict[str, object] = {}
    for name, field in layout(class_of(state)).fields.items():
        value = getattr(state, name)
        if not isinstance(field, PileField):
            found[name] = as_data(value)
        elif field.shape:
            found[name] = [shown(each, field, owner) for owner, each in enumerate(value)]
        else:
            found[name] = shown(value, field, None)
    return found
