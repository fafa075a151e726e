"""PyCatan's constants, hands, offers and development cards."""

import random
from collections.abc import Iterable
from itertools import count
from typing import Any

from evenhand_plugins.catan.pycatan.materials import COSTS
from evenhand_plugins.catan.pycatan.materials import Materials as Materials
from evenhand_plugins.catan.rules.bundles import KINDS, counts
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


BuildMaterialsConstants = COSTS


class Hand:
    def __init__(self) -> None:
        self.resources = Materials()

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
    def __init__(self, gives: Materials | None = None, receives: Materials | None = None) -> None:
        self.gives = Materials() if gives is None else gives
        self.receives = Materials() if receives is None else receives

    def __str__(self) -> str:
        return f"{self.gives} for {self.receives}"

    def __to_object__(self) -> dict[str, Any]:
        return {side: getattr(self, side).__to_object__() for side in ("gives", "receives")}


class DevelopmentCard:
    """Its `effect` is the game's kind of card. Cards are told apart by identity."""

    def __init__(self, *given: int, type: int | str = "", effect: int = 0, id: int = 0) -> None:
        """In 2024 its id came first."""
        self.id, self.type, self.effect = id, type, effect
        names = ("id", "type", "effect") if len(given) == 3 else ("type", "effect")
        vars(self).update(zip(names, given, strict=False))

    def __str__(self) -> str:
        return f"DevelopmentCard(type={self.type}, effect={self.effect})"

    def __to_object__(self) -> dict[str, Any]:
        return {"type": self.type, "effect": self.effect}


def card_of(effect: int, held: Iterable[DevelopmentCard] = ()) -> DevelopmentCard:
    """Ids go through the deck kind by kind. It gets the first that none of those `held` has."""
    taken = {card.id for card in held}
    free = next(n for n in count(sum(counts(FULL_DECK)[:effect])) if n not in taken)
    return DevelopmentCard(free, min(effect, DevelopmentCardConstants.PROGRESS_CARD), effect)


class DevelopmentDeck:
    """A deck for an agent's own reckoning. It has nothing to do with the game's."""

    def __init__(self) -> None:
        self.deck: list[DevelopmentCard] = []
        for kind, number in enumerate(counts(FULL_DECK)):
            for _ in range(number):
                self.deck.append(card_of(kind, self.deck))
        self.shuffle_deck()

    def shuffle_deck(self) -> None:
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

    def select_card_by_array_index(self, index: int) -> DevelopmentCard | None:
        return self.hand[index] if self.hand else None

    def select_card_by_id(self, id: int) -> DevelopmentCard | None:
        return next((card for card in self.hand if card.id == id), None)

    def check_hand(self) -> list[dict[str, int | str]]:
        return [{"id": card.id, **card.__to_object__()} for card in self.hand]

    def delete_card(self, card: DevelopmentCard | int) -> None:
        """The card, or its id."""
        self.hand = [other for other in self.hand if card not in (other, other.id)]

    def find_card_by_effect(self, effect: int) -> list[DevelopmentCard]:
        return [card for card in self.hand if card.effect == effect]
