"""The things that triggers are given and return."""

import operator
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import lru_cache
from typing import NamedTuple

from evenhand_plugins.catan.rules import building, state
from evenhand_plugins.catan.rules.bundles import counts


class Resource(IntEnum):
    CEREAL = 0
    MINERAL = 1
    CLAY = 2
    WOOD = 3
    WOOL = 4


class Card(Enum):
    """A development card. Return one to play it. Victory points count without being played."""

    KNIGHT = state.KNIGHT
    VICTORY_POINT = state.VICTORY_POINT
    ROAD_BUILDING = state.ROAD_BUILDING
    YEAR_OF_PLENTY = state.YEAR_OF_PLENTY
    MONOPOLY = state.MONOPOLY


class _Amounts(NamedTuple):
    cereal: int = 0
    mineral: int = 0
    clay: int = 0
    wood: int = 0
    wool: int = 0


class Materials(_Amounts):
    """So many cards of each resource: `Materials(wood=2)`. It takes `+`, `-` and `[Resource]`."""

    __slots__ = ()

    @classmethod
    def of(cls, *resources: Resource) -> "Materials":
        """A card for each resource named."""
        return cls(*map(resources.count, Resource))

    @property
    def total(self) -> int:
        return sum(self)

    def each(self) -> list[Resource]:
        """The cards one by one."""
        return [resource for resource in Resource for _ in range(self[resource])]

    def covers(self, cost: "Materials") -> bool:
        return all(map(operator.ge, self, cost))

    def __bool__(self) -> bool:
        return any(self)

    def __add__(self, other: "Materials") -> "Materials":  # type: ignore[override]
        return Materials(*map(operator.add, self, other))

    def __sub__(self, other: "Materials") -> "Materials":
        """Never below 0: `cost - hand` is what is missing, and `hand - cost` what is spare."""
        return Materials(*map(operator.sub, self, map(min, self, other)))


@lru_cache(4096)
def materials(cards: int) -> Materials:
    """From one of the game's bundles."""
    return Materials(*counts(cards))


ROAD_COST = materials(building.ROAD_COST)
SETTLEMENT_COST = materials(building.SETTLEMENT_COST)
CITY_COST = materials(building.CITY_COST)
CARD_COST = materials(building.CARD_COST)


@dataclass(frozen=True)
class Road:
    """Between two neighbouring nodes."""

    start: int
    end: int


@dataclass(frozen=True)
class Settlement:
    node: int


@dataclass(frozen=True)
class City:
    node: int


@dataclass(frozen=True)
class BuyCard:
    pass


@dataclass(frozen=True)
class Offer:
    """A trade between players, as whoever proposes it sees it."""

    gives: Materials
    receives: Materials


@dataclass(frozen=True)
class BankTrade:
    """One card from the bank, at the best rate that the player's ports give."""

    gives: Resource
    receives: Resource


@dataclass(frozen=True)
class Robbery:
    """Where the robber goes. With no `victim`, one of those who can be robbed there is drawn."""

    hex: int
    victim: int | None = None
