"""A card list as a pool, from which each player builds a deck."""

from dataclasses import replace
from typing import Self

import numpy as np

from evenhand import Array, Cell, InputError, Pool
from evenhand_plugins.knights_and_crosses.design import CLASSES, MAX_ELITES, Card, CardList


def _most(card: Card) -> int:
    return CLASSES.index(card.rarity) + 1


def pool_of(design: CardList) -> Pool:
    cards = design.dealt
    stock = [card.copies for card in cards]
    elites = sum(card.copies for card in cards if card.rarity == "elite")
    return Pool(
        [card.name for card in cards],
        design.size,
        [_most(card) for card in cards],
        classes=[card.rarity for card in cards],
        class_limits={"elite": max(MAX_ELITES, elites)},  # a search may have gone past the limit
        stock=stock,
    )


def _restocked(cards: list[Card], size: int) -> tuple[Card, ...]:
    """The stock deck after changes of class. Copies that must go are made up by its other cards."""
    counts, elites = [min(card.copies, _most(card)) for card in cards], 0
    for row, card in enumerate(cards):
        if card.rarity == "elite" and (elites := elites + counts[row]) > MAX_ELITES:
            counts[row] = 0
    for row in sorted(range(len(cards)), key=lambda row: not counts[row]):
        if cards[row].rarity != "elite":
            counts[row] = min(_most(cards[row]), counts[row] + size - sum(counts))
    if sum(counts) < size:
        raise InputError(f"these classes leave no deck of {size} cards", "Add cards to the list.")
    return tuple(replace(card, copies=count) for card, count in zip(cards, counts, strict=True))


class CardPool(CardList):
    """Every card is played, even one with no copies. The copies are only the stock deck."""

    @property
    def dealt(self) -> list[Card]:
        return list(self.cards)

    def _kept(self) -> Array:
        return np.array([cell.column != "copies" for cell in super().cells()])

    def cells(self) -> list[Cell]:
        return [cell for cell in super().cells() if cell.column != "copies"]

    def values(self) -> Array:
        return super().values()[self._kept()]

    def with_values(self, values: Array) -> Self:
        whole = super().values()
        whole[self._kept()] = values
        numbers = iter(np.rint(whole).astype(int).tolist())
        cards = [card.with_numbers(numbers) for card in self.cards]
        return replace(self, cards=_restocked(cards, self.size))

    def repair(self, values: Array, low: Array, high: Array) -> Array:
        """A study's own bounds cannot lift the game's limits."""
        cells = self.cells()
        return np.clip(values, [cell.low for cell in cells], [cell.high for cell in cells])

    def changes(self, before: Self) -> list[str]:
        pairs = list(zip(before.cards, self.cards, strict=True))
        unstocked = tuple(replace(new, copies=old.copies) for old, new in pairs)
        lines = CardList(unstocked).changes(before)
        stock = [f"{new.copies} {new.name}" for old, new in pairs if old.copies != new.copies]
        return [*lines, f"The stock deck now has {', '.join(stock)}."] if stock else lines
