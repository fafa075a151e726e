"""Telling decks apart as players do: by the cards that matter, and not by their filling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.kinds.metagame.deck_model import Penalty
from evenhand.protocol.records import Array

NAMING_CARDS = 2


@dataclass(frozen=True, eq=False)
class Built:
    deck: Array
    core: Array
    """The half of its cards that it would miss most."""
    worth: Array
    """Of a copy of each card, to this deck."""

    @classmethod
    def of(cls, deck: Array, worth: Array) -> "Built":
        order = np.argsort(-worth, kind="stable")
        left = np.maximum((deck.sum() + 1) // 2 - np.cumsum(deck[order]) + deck[order], 0)
        core = np.zeros_like(deck)
        core[order] = np.minimum(deck[order], left)
        return cls(deck, core, worth)

    def likeness(self, decks: Array) -> Array:
        return likeness(decks, self.core)


def likeness(decks: Array, core: Array) -> Array:
    """How far each deck has over half of a core. A copy counts for two, or else a deck with the
    same cards and fewer of each would pass for another archetype."""
    return np.maximum(np.minimum(2 * decks, core).sum(axis=-1) - core.sum() // 2, 0)


def unlike(leaders: Sequence[Built]) -> Penalty:
    """For a search that must find another archetype."""
    return lambda decks: np.sum([each.likeness(decks) for each in leaders], axis=0)


def grouped(decks: Sequence[Built]) -> list[list[Built]]:
    """The first deck of each group leads it, so give the most played first."""
    groups: list[list[Built]] = []
    for each in decks:
        if own := next((group for group in groups if group[0].likeness(each.deck)), None):
            own.append(each)
        else:
            groups.append([each])
    return groups


def names_for(leaders: Sequence[Built], cards: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Each by the cards that matter most to it, and that those before it lack."""
    names = list(taken)
    for place, each in enumerate(leaders):
        others = np.max([0 * each.deck, *(earlier.deck for earlier in leaders[:place])], axis=0)
        special = np.where(each.core, np.maximum(each.deck - others, 0.01), 0)
        merit = special * (each.worth - np.median(np.repeat(each.worth, each.deck)) + 0.01)
        order = [cards[n] for n in np.argsort(-merit, kind="stable") if each.core[n]]
        tries = ["/".join(order[:count]) for count in range(NAMING_CARDS, len(order) + 3)]
        names.append(
            next((name for name in tries if name not in names), f"{tries[0]} {len(names)}")
        )
    return names[len(taken) :]
