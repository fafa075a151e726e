"""The starting monsters: a table with a row for each, giving name, element, attack and defence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from evenhand import Array, Cell, Design, InputError, Picture, Table, unknown
from evenhand_plugins.monsters_of_darwin import art
from evenhand_plugins.monsters_of_darwin.genes import (
    ATTACK,
    DEFENCE,
    ELEMENTS,
    FOUNDERS,
    HIGHEST,
    KINDS,
    LOWEST,
)

SAMPLE = Path(__file__).parent / "samples" / "monsters.csv"
COLUMNS = {"Name": ("monster", "card"), "Element": (), "Attack": (), "Defence": ("defense",)}
STATS = {"Attack": ATTACK, "Defence": DEFENCE}


def _element_faults(table: Table) -> Iterator[InputError]:
    names, column, *_ = table.named(COLUMNS)
    elements = [text.lower() for text in column.texts]
    for row, (name, element) in enumerate(zip(names.texts, elements, strict=True)):
        if element not in ELEMENTS:
            error = unknown("element", element, ELEMENTS)
            yield table.error(row, column, f"{name} has an {error.cause}", error.fix)
        elif elements[:row].count(element) == FOUNDERS // KINDS:
            cause = f"{name} is a third {element} monster"
            yield table.error(row, column, cause, "Give each element two.")


def _stat_faults(table: Table) -> Iterator[InputError]:
    for column, gene in zip(table.named(COLUMNS)[2:], STATS.values(), strict=True):
        try:
            values = [number.value for number in table.numbers(column)]
        except InputError as error:
            yield error
            continue
        for row, value in enumerate(values):
            if value % 1 or not LOWEST[gene] <= value <= HIGHEST[gene]:
                fix = f"Give a whole number from {LOWEST[gene]} to {HIGHEST[gene]}."
                yield table.error(row, column, f"{column.name} cannot be {value:g}", fix)


@dataclass(frozen=True, eq=False)
class Monsters(Design):
    names: list[str]
    elements: list[str]
    stats: Array
    """A row of attack and defence for each."""
    table: Table | None = None

    @classmethod
    def read(cls, path: Path, game: Any) -> Self:
        table = Table.read(path)
        name, element, *columns = table.named(COLUMNS)
        faults = []
        if len(table) != FOUNDERS:
            faults.append(
                InputError(f"has {len(table)} monsters", f"List exactly {FOUNDERS}.", path)
            )
        if len(table) <= 2 * FOUNDERS:  # a far longer table is some other list
            with InputError.noted(faults):
                table.distinct(name)
            faults += [*_stat_faults(table), *_element_faults(table)]
        if faults:
            raise InputError.together(faults)
        stats = np.array([[int(n.value) for n in table.numbers(column)] for column in columns]).T
        return cls(table.distinct(name), [text.lower() for text in element.texts], stats, table)

    @classmethod
    def sample(cls, game: Any) -> Self:
        return cls.read(SAMPLE, game)

    @classmethod
    def restore(cls, described: dict[str, Any], game: Any) -> Self:
        stats = np.array([described["attack"], described["defence"]]).T
        return cls(described["monsters"], described["elements"], stats)

    def describe(self) -> dict[str, Any]:
        attack, defence = self.stats.T.tolist()
        return {
            "monsters": self.names,
            "elements": self.elements,
            "attack": attack,
            "defence": defence,
        }

    def _rows(self) -> list[list[Any]]:
        rows = zip(self.names, self.elements, self.stats.tolist(), strict=True)
        return [[name, element, *stats] for name, element, stats in rows]

    def write(self, path: Path) -> None:
        if self.table is None:
            Table.write_new(path, list(COLUMNS), self._rows())
            return
        edits = {
            (row, column.index): float(new)
            for column, values in zip(self.table.named(COLUMNS)[2:], self.stats.T, strict=True)
            for row, (old, new) in enumerate(zip(self.table.numbers(column), values, strict=True))
            if old.value != new
        }
        self.table.write(path, edits)

    def chromosomes(self) -> Array:
        looks = np.tile(np.arange(FOUNDERS)[:, None], ATTACK)
        return np.column_stack([looks, self.stats, [ELEMENTS.index(e) for e in self.elements]])

    def notes(self) -> list[str]:
        rows = ["{}: {}, attack {}, defence {}.".format(*row) for row in self._rows()]
        return super().notes() + rows

    def printed(self, game: Any) -> list[Picture]:
        return list(self.pictures(game).values())

    def pictures(self, game: Any) -> dict[str, Picture]:
        return {n: art.card_face(n, g) for n, g in zip(self.names, self.chromosomes(), strict=True)}

    def cells(self) -> list[Cell]:
        spans = [(stat, int(LOWEST[gene]), int(HIGHEST[gene])) for stat, gene in STATS.items()]
        return [Cell(name, *span, 1) for name in self.names for span in spans]

    def values(self) -> Array:
        return self.stats.ravel().astype(float)

    def with_values(self, values: Array) -> Self:
        return replace(self, stats=np.rint(values).astype(int).reshape(self.stats.shape))

    def repair(self, values: Array, low: Array, high: Array) -> Array:
        """A study's own bounds cannot take a gene out of its range."""
        genes = list(STATS.values()) * FOUNDERS
        return np.clip(values, LOWEST[genes], HIGHEST[genes])
