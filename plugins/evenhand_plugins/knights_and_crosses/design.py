"""A card list: a table with a row per card, giving its name, class, copies and effects."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from evenhand import Array, Cell, Design, InputError, Picture, Table, unknown
from evenhand_plugins.knights_and_crosses import art
from evenhand_plugins.knights_and_crosses.effects import (
    MAX_AMOUNT,
    Effect,
    parse_effects,
    split_effects,
)

CLASSES = ("elite", "rare", "basic")
"""A deck holds at most one more copy of a card than its class's place here."""
MAX_ELITES = 5
USUAL_DECK, MIN_DECK, MAX_DECK = 20, 4, 64
MAX_CARDS = 48
MAX_EFFECTS = 6
SAMPLES = Path(__file__).parent / "samples"
COLUMNS = {
    "Card": ("name", "card name", "cards"),
    "Class": ("rarity",),
    "Copies": ("count", "quantity", "qty"),
    "Effects": ("effect", "text"),
}


@dataclass(frozen=True)
class Card:
    name: str
    rarity: str
    copies: int
    effects: tuple[Effect, ...]

    @property
    def text(self) -> str:
        return "; ".join(map(str, self.effects))

    def row(self) -> list[Any]:
        return [self.name, self.rarity, self.copies, self.text]

    def numbers(self) -> list[int]:
        amounts = [effect.amount for effect in self.effects if effect.counted]
        return [CLASSES.index(self.rarity), self.copies, *amounts]

    def with_numbers(self, numbers: Iterator[int]) -> Self:
        rarity, copies = CLASSES[next(numbers)], next(numbers)
        effects = tuple(e.of(next(numbers)) if e.counted else e for e in self.effects)
        return replace(self, rarity=rarity, copies=copies, effects=effects)


def _copies_fault(name: str, rarity: str, count: float) -> InputError | None:
    if count < 0 or count % 1:
        return InputError(f"{name} has {count:g} copies", "Give a whole number.")
    if rarity in CLASSES and count > (limit := CLASSES.index(rarity) + 1):
        cause = (
            f"{name} has {count:g} copies, but a deck holds at most {limit} of each {rarity} card"
        )
        return InputError(cause, "Lower its copies, or change its class.")
    return None


def _read_cards(table: Table) -> list[Card]:
    """Or one error, with every cell that is wrong."""
    names, classes, copies, effects = table.named(COLUMNS)
    if len(table) > MAX_CARDS:
        cause = f"has {len(table)} cards; the limit is {MAX_CARDS}"
        raise InputError(cause, "Remove some.", table.path)
    faults: list[InputError] = []
    counts, cards, elites = [0.0] * len(table), [], 0
    with InputError.noted(faults):
        table.distinct(names)
    with InputError.noted(faults):
        counts = [number.value for number in table.numbers(copies)]
    for row, (name, count) in enumerate(zip(map(str, names.texts), counts, strict=True)):
        rarity = classes.texts[row].lower()
        if rarity not in CLASSES:
            wrong = unknown("class", classes.texts[row], CLASSES)
            faults.append(table.error(row, classes, f"{name} has an {wrong.cause}", wrong.fix))
        if fault := _copies_fault(name, rarity, count):
            faults.append(table.error(row, copies, fault.cause, fault.fix))
        elif rarity == "elite" and count and (elites := elites + 1) > MAX_ELITES:
            cause = f"{name} is elite number {elites}, but a deck holds at most {MAX_ELITES} elites"
            fix = "Change a card's class, or give it 0 copies."
            faults.append(table.error(row, classes, cause, fix))
        parsed = []
        for text in split_effects(effects.texts[row])[: 2 * MAX_EFFECTS]:
            try:
                parsed.append(Effect.parse(text))
            except InputError as error:
                faults.append(table.error(row, effects, f"{name}: {error.cause}", error.fix))
        if (listed := len(split_effects(effects.texts[row]))) > MAX_EFFECTS:
            cause = f"{name} has {listed} effects; the limit is {MAX_EFFECTS}"
            faults.append(table.error(row, effects, cause, "Remove some."))
        cards.append(Card(name, rarity, int(count), tuple(parsed)))
    if faults:
        raise InputError.together(faults)
    return cards


@dataclass(frozen=True, eq=False)
class CardList(Design):
    """Both players' deck. A card with no copies is listed, but not played."""

    cards: tuple[Card, ...]
    table: Table | None = None

    @classmethod
    def read(cls, path: Path, game: Any) -> Self:
        table = Table.read(path)
        design = cls(tuple(_read_cards(table)), table)
        if not MIN_DECK <= design.size <= MAX_DECK:
            fix = f"Have the copies add up to between {MIN_DECK} and {MAX_DECK}."
            raise InputError(f"the deck has {design.size} cards", fix, path)
        return design

    @classmethod
    def sample(cls, game: Any) -> Self:
        return cls.read(SAMPLES / f"{game.card_set}.csv", game)

    @classmethod
    def restore(cls, described: dict[str, Any], game: Any) -> Self:
        cards = described["cards"]
        return cls(
            tuple(
                Card(c["name"], c["class"], c["copies"], parse_effects(c["effects"])) for c in cards
            )
        )

    @property
    def size(self) -> int:
        return sum(card.copies for card in self.cards)

    @property
    def dealt(self) -> list[Card]:
        return [card for card in self.cards if card.copies]

    def write(self, path: Path) -> None:
        if self.table is None:
            Table.write_new(path, list(COLUMNS), [card.row() for card in self.cards])
            return
        columns, pairs = (
            self.table.named(COLUMNS),
            zip(_read_cards(self.table), self.cards, strict=True),
        )
        edits = {
            (row, column.index): new
            for row, (before, card) in enumerate(pairs)
            for column, old, new in zip(columns, before.row(), card.row(), strict=True)
            if old != new
        }
        self.table.write(path, edits)

    def describe(self) -> dict[str, Any]:
        keys = ("name", "class", "copies", "effects")
        return {"cards": [dict(zip(keys, card.row(), strict=True)) for card in self.cards]}

    def notes(self) -> list[str]:
        notes = [*super().notes(), f"{len(self.cards)} cards, in a deck of {self.size}."]
        return notes + [f"{card.name}: {card.text or 'no effect'}." for card in self.cards]

    def warnings(self) -> list[str]:
        odd = [f"The deck has {self.size} cards, not the usual {USUAL_DECK}."]
        return super().warnings() + odd * (self.size != USUAL_DECK)

    def printed(self, game: Any) -> list[Picture]:
        faces = [Picture(art.CARD_WIDTH, art.CARD_HEIGHT) for _ in self.cards]
        for face, card in zip(faces, self.cards, strict=True):
            art.draw_card(face, card)
        return [f for f, card in zip(faces, self.cards, strict=True) for _ in range(card.copies)]

    def pictures(self, game: Any) -> dict[str, Picture]:
        return {card.name: art.card_face(card) for card in self.dealt}

    def cells(self) -> list[Cell]:
        cells = []
        for card in self.dealt:
            cells.append(Cell(card.name, "class", 0, len(CLASSES) - 1, 1, labels=CLASSES))
            cells.append(Cell(card.name, "copies", 1, len(CLASSES), 1))
            seen: Counter[str] = Counter()
            for effect in (effect for effect in card.effects if effect.counted):
                seen[effect.label] += 1
                label = effect.label + " again" * (seen[effect.label] - 1)
                cells.append(Cell(card.name, label, 1, MAX_AMOUNT, 1))
        return cells

    def values(self) -> Array:
        return np.array([number for card in self.dealt for number in card.numbers()], float)

    def with_values(self, values: Array) -> Self:
        numbers = iter(np.rint(values).astype(int).tolist())
        return replace(
            self, cards=tuple(c.with_numbers(numbers) if c.copies else c for c in self.cards)
        )

    def repair(self, values: Array, low: Array, high: Array) -> Array:
        """The deck keeps its size, and a card changes class only to allow more copies."""
        classes = np.cumsum([0, *(len(card.numbers()) for card in self.dealt[:-1])])
        copies, own = classes + 1, self.values()
        # A study's own bounds cannot lift the game's limits, or take a card out.
        cells = self.cells()
        ends = [cell.low for cell in cells], [cell.high for cell in cells]
        values, low, high = (np.clip(each, *ends) for each in (values, low, high))
        least, most = low[copies], np.minimum(high[copies], high[classes] + 1)
        for row in values:
            counts = np.minimum(row[copies], most)
            # Scrambled by the row, so that no card is always the one to give way.
            order = np.sin(copies * (row @ np.arange(len(row)))) * 1e4 % 1
            while extra := counts.sum() - self.size:
                movable = np.flatnonzero(counts > least if extra > 0 else counts < most)
                if not len(movable):
                    fix = "Widen the bounds on copies or class."
                    raise InputError(f"no deck of {self.size} cards is within the bounds", fix)
                # An edit the other way is taken further before an untouched card is, and
                # the edit that is to be paid for is undone last.
                rank = order + np.sign(extra * (counts - own[copies]))
                counts[movable[rank[movable].argmin()]] -= np.sign(extra)
            row[copies] = counts
            row[classes] = np.clip(
                np.maximum(own[classes], counts - 1), low[classes], high[classes]
            )
        return values

    def changes(self, before: Self) -> list[str]:
        sentences = []
        for old, new in zip(before.cards, self.cards, strict=True):
            pairs = zip(old.effects, new.effects, strict=True)
            parts = [f"{now} instead of {was.amount}" for was, now in pairs if was != now]
            if old.copies != new.copies:
                noun = "copy" if new.copies == 1 else "copies"
                parts.append(f"{new.copies} {noun} instead of {old.copies}")
            if old.rarity != new.rarity:
                parts.append(f"{new.rarity} instead of {old.rarity}")
            sentences += [f"{new.name}: {'; '.join(parts)}."] if parts else []
        return sentences
