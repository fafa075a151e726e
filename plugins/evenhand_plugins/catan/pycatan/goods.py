"""PyCatan's constants, materials, hands, offers and development cards."""

import operator
import random
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from evenhand_plugins.catan.rules import building
from evenhand_plugins.catan.rules.bundles import KINDS, RESOURCES, counts
from evenhand_plugins.catan.rules.state import FULL_DECK


class MaterialConstants:
    CEREAL, MINERAL, CLAY, WOOD, WOOL = range(KINDS)


class HarborConstants(MaterialConstants):
    ALL, NONE = 5, -1


class TerrainConstants(MaterialConstants):
    DESERT = -1


class BuildConstants:
    TOWN, CITY, ROAD, CARD = "town", "city", "road", "card"


class DevelopmentCardConstants:
    KNIGHT, VICTORY_POINT, PROGRESS_CARD = range(3)
    (
        KNIGHT_EFFECT,
        VICTORY_POINT_EFFECT,
        ROAD_BUILDING_EFFECT,
        YEAR_OF_PLENTY_EFFECT,
        MONOPOLY_EFFECT,
    ) = range(5)


BuildMaterialsConstants = {
    BuildConstants.TOWN: tuple(counts(building.SETTLEMENT_COST)),
    BuildConstants.CITY: tuple(counts(building.CITY_COST)),
    BuildConstants.ROAD: tuple(counts(building.ROAD_COST)),
    BuildConstants.CARD: tuple(counts(building.CARD_COST)),
}


class _Amounts(NamedTuple):
    cereal: int
    mineral: int
    clay: int
    wood: int
    wool: int


def _each(operation: Any) -> Any:
    def compare(self: "Materials", other: Iterable[int]) -> Iterator[bool]:
        return map(operation, self, other)

    return compare


def _pairwise(operation: Any) -> Any:
    def combine(self: "Materials", other: Iterable[int]) -> "Materials":
        return Materials(*map(operation, self, other))

    return combine


class Materials(_Amounts):
    """Comparisons and arithmetic go resource by resource, as agents expect: `all(a <= b)`."""

    __slots__ = ()
    __eq__, __lt__, __le__ = _each(operator.eq), _each(operator.lt), _each(operator.le)
    __gt__, __ge__ = _each(operator.gt), _each(operator.ge)
    __add__, __sub__ = _pairwise(operator.add), _pairwise(operator.sub)
    __mul__ = __rmul__ = _pairwise(operator.mul)

    @classmethod
    def from_ids(cls, ids: Any, amount: int = 1) -> "Materials":
        named = list(ids) if hasattr(ids, "__iter__") else [ids]
        return cls(*[named.count(kind) * amount for kind in range(KINDS)])

    @classmethod
    def from_iterable(cls, iterable: Iterable[int]) -> "Materials":
        return cls(*iterable)

    @classmethod
    def from_building(cls, building: str) -> Any:
        return building in BuildMaterialsConstants and cls(*BuildMaterialsConstants[building])

    def replace_negative(self) -> "Materials":
        return Materials(*[max(amount, 0) for amount in self])

    def is_empty(self) -> bool:
        return not any(self)

    def check_negative(self) -> bool:
        return min(self) < 0

    def get_from_id(self, material_constant: int) -> int:
        return self[material_constant]

    def add_from_id(self, material_constant: Any, amount: int) -> "Materials":
        return self + self.from_ids(material_constant, amount)

    def remove_from_id(self, material_constant: Any, amount: int) -> "Materials":
        return self - self.from_ids(material_constant, amount)

    def has_more(self, materials: Any) -> bool:
        """Whether it covers some materials, or the cost of a building by name."""
        cost = BuildMaterialsConstants[materials] if isinstance(materials, str) else materials
        return all(map(operator.ge, self, cost))

    def __to_object__(self) -> dict[str, str]:
        return dict(zip(RESOURCES, map(str, self), strict=True))


NOTHING = Materials(0, 0, 0, 0, 0)


class Hand:
    def __init__(self) -> None:
        self.resources = NOTHING

    def add_material(self, resource_id: Any, amount: int) -> None:
        self.resources = (
            Materials.from_ids(resource_id, amount) + self.resources
        ).replace_negative()

    def remove_material(self, resource: Any, amount: int) -> None:
        self.add_material(resource, -amount)

    def get_from_id(self, material_id: int) -> int:
        return self.resources[material_id]

    def get_total(self) -> int:
        return sum(self.resources)

    def __str__(self) -> str:
        return f"Hand({self.resources})"


class TradeOffer:
    def __init__(self, gives: Materials = NOTHING, receives: Materials = NOTHING) -> None:
        self.gives, self.receives = gives, receives

    def __str__(self) -> str:
        return f"{self.gives} for {self.receives}"

    def __to_object__(self) -> dict[str, Any]:
        return {side: getattr(self, side).__to_object__() for side in ("gives", "receives")}


class DevelopmentCard:
    """Its `effect` is the game's kind of card. Cards are told apart by identity."""

    def __init__(self, type: Any = "", effect: int = 0) -> None:
        self.type, self.effect = type, effect

    def __str__(self) -> str:
        return f"DevelopmentCard(type={self.type}, effect={self.effect})"

    def __to_object__(self) -> dict[str, Any]:
        return {"type": self.type, "effect": self.effect}


def card_of(effect: int) -> DevelopmentCard:
    return DevelopmentCard(min(effect, DevelopmentCardConstants.PROGRESS_CARD), effect)


class DevelopmentDeck:
    """A deck for an agent's own reckoning. It has nothing to do with the game's."""

    def __init__(self) -> None:
        self.deck = [card_of(kind) for kind, n in enumerate(counts(FULL_DECK)) for _ in range(n)]
        random.shuffle(self.deck)

    def draw_card(self) -> DevelopmentCard | None:
        return self.deck.pop(0) if self.deck else None


class DevelopmentCardsHand:
    def __init__(self) -> None:
        self.hand: list[DevelopmentCard] = []

    def add_card(self, card: DevelopmentCard) -> None:
        self.hand.append(card)

    def select_card(self, idx: int) -> DevelopmentCard:
        return self.hand[idx]

    def delete_card(self, card: DevelopmentCard) -> None:
        self.hand = [other for other in self.hand if other is not card]

    def find_card_by_effect(self, effect: int) -> list[DevelopmentCard]:
        return [card for card in self.hand if card.effect == effect]
