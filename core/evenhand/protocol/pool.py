"""What a seat may bring to a game: a faction, or a deck or team within some limits."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from evenhand.errors import InputError

MAX_ITEMS, MAX_SIZE = 1024, 200


@dataclass(frozen=True)
class Pool:
    """`Pool(["elf", "orc"])` is a choice of factions. With a `size`, a seat brings a deck.

    Each list has an entry for every name.
    """

    names: Sequence[str]
    size: int | tuple[int, int] = 1
    """Exactly so many, or the fewest and the most."""
    copies: int | Sequence[int] = 1
    """The most of each."""
    classes: Sequence[str] = ()
    class_limits: Mapping[str, int] = field(default_factory=dict)
    """The most of a class, in all."""
    costs: Sequence[float] = ()
    budget: float = math.inf
    colours: Sequence[str | Collection[str]] = ()
    """One or several each. An item with none fits any deck."""
    most_colours: int = 1
    stock: Sequence[int] = ()
    """The copies of each in the deck that is played when none is named."""

    @property
    def sizes(self) -> tuple[int, int]:
        size = self.size
        return (size[0], size[-1]) if isinstance(size, Sequence) else (size, size)

    @property
    def most(self) -> list[int]:
        each = self.copies
        return list(each) if isinstance(each, Collection) else [each] * len(self.names)

    def colours_of(self, item: int) -> set[str]:
        own = self.colours[item] if len(self.colours) else ""
        return set(filter(None, [own] if isinstance(own, str) else own))

    def _faults(self, copies: Sequence[int]) -> Iterator[str]:
        (least, most), held = self.sizes, [item for item, count in enumerate(copies) if count]
        if not least <= (size := sum(copies)) <= most:
            yield f"has {size} in all, not {least}" + (f" to {most}" if most > least else "")
        for name, count, limit in zip(self.names, copies, self.most, strict=True):
            if count > limit:
                yield f"has {count} of {name}, over the limit of {limit}"
        by_class = Counter[str]()
        for name, count in zip(self.classes, copies, strict=False):
            by_class[name] += count
        for name, limit in self.class_limits.items():
            if by_class[name] > limit:
                yield f"has {by_class[name]} of the class {name}, over the limit of {limit}"
        cost = sum(cost * count for cost, count in zip(self.costs, copies, strict=False))
        if cost > self.budget + 1e-9:
            yield f"costs {cost:g}, over the budget of {self.budget:g}"
        colours = sorted({colour for item in held for colour in self.colours_of(item)})
        if len(colours) > self.most_colours:
            yield f"mixes {', '.join(colours)}, over the limit of {self.most_colours}"


def faults_in(pool: Pool, copies: Sequence[int]) -> list[str]:
    """Each limit that a deck breaks, in words that follow its name."""
    return list(pool._faults(copies))


def check_pool(pool: object) -> Pool:
    if not isinstance(pool, Pool):
        raise InputError(f"pool() gave a {type(pool).__name__}", "Return an evenhand.Pool.")
    count, (least, most) = len(pool.names), pool.sizes
    if not 1 <= count <= MAX_ITEMS or len(set(pool.names)) < count:
        raise InputError(f"the pool has {count} names", f"Give 1 to {MAX_ITEMS:,}, all different.")
    if not 1 <= least <= most <= MAX_SIZE:
        raise InputError(f"the pool's size is {pool.size}", f"Keep it from 1 to {MAX_SIZE}.")
    lists = {"classes": pool.classes, "costs": pool.costs, "colours": pool.colours}
    for name, values in {"copies": pool.most, "stock": pool.stock, **lists}.items():
        if len(values) not in (0, count):
            cause = f"the pool has {count} names, but {len(values)} {name}"
            raise InputError(cause, "Give one for each name.")
    return pool


@dataclass(frozen=True)
class Deck:
    name: str
    copies: tuple[int, ...]
    """Of each item of its pool."""


def listed_cards(pool: Pool, copies: Sequence[int]) -> dict[str, int]:
    return {name: int(count) for name, count in zip(pool.names, copies, strict=True) if count}
