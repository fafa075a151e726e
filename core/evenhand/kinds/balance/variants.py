"""What a balance study may change, and turning a row of values into a table to play at."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand.engine.bridge import blank_table, load_values, table_for
from evenhand.errors import InputError, about, unknown
from evenhand.kinds.balance.locks import Locks
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.common.tuning import (
    SettingValue,
    bounded,
    choices,
    setting_cell,
    setting_value,
    tunable,
)
from evenhand.loading.plugins import variant
from evenhand.pipeline.schema import Bounds
from evenhand.protocol.design import Cell, Design
from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import Teams
from evenhand.protocol.params import settings
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.rules import overrides
from evenhand.protocol.space import Space

_KEPT_TABLES = 256


def _design_cells(design: Design, study: BalanceStudy, from_nothing: bool) -> list[Cell]:
    cells, values = list(design.cells()), design.values()
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    for column in study.bounds:
        if column != "*" and column not in columns:
            with about("bounds", column):
                raise unknown("column", column, columns)
    limits = {}
    for column in columns if study.bounds else ():
        given = [study.bounds[key] for key in ("*", column) if key in study.bounds]
        limits[column] = Bounds(**{k: v for each in given for k, v in each if v is not None})
    for index, cell in enumerate(cells if limits else ()):
        with about("bounds", cell.column):
            cells[index] = bounded(
                cell, limits[cell.column], None if from_nothing else values[index]
            )
    with about("locked"):
        if study.locked and from_nothing:
            raise InputError("a design made from nothing has no values to lock", "Name a design.")
        locks = Locks(study.locked, rows, columns)
    return [
        replace(cell, low=value, high=value) if locks.holds(cell.row, cell.column) else cell
        for cell, value in zip(cells, values, strict=True)
    ]


def same_shape(one: Game, other: Game) -> bool:
    """Whether the same objectives and matches fit both."""
    same = all(getattr(one, name) == getattr(other, name) for name in ("metrics", "parts"))
    return same and Teams.of(one) == Teams.of(other)


class Variants:
    """A row of values holds the design's cells, then the rules options that are tuned."""

    def __init__(
        self, game: Game, study: BalanceStudy, from_nothing: bool, few_edits: bool = False
    ) -> None:
        self.game, self._cls = game, class_of(game)
        self._from_nothing, self._few_edits = from_nothing, few_edits
        cells = _design_cells(game.design, study, from_nothing) if game.design else []
        if not cells and (study.bounds or study.locked):
            with about("bounds" if study.bounds else "locked"):
                raise InputError(f"{game.name} has no design", "Bound its options under `tune`.")
        self._split = len(cells)
        tune = study.tune
        if tune is None and not cells:
            tune = {name: Bounds() for name in tunable(self._cls) if name != "players"}
        self.tuned, start = list(tune or ()), list(game.design.values() if cells else ())
        for name, bounds in (tune or {}).items():
            with about("tune", name):
                cells.append(setting_cell(game, name, bounds))
                if (value := settings(game)[name]) is None:
                    raise InputError(f"{name} has no value to start from", "Set it under rules.")
                start.append(
                    choices(self._cls, name).index(value) if cells[-1].categorical else value
                )
                for end in (cells[-1].low, cells[-1].high):
                    self._check_shape(name, setting_value(self._cls, cells[-1], end))
        self._cells, self.start = cells, np.array(start, float)
        if not any(cell.low < cell.high for cell in cells):
            raise InputError(
                "nothing may change", "Unlock some cells, or list options under `tune`."
            )
        self._quick = overrides(self._cls, "load") and not self.tuned
        self._pool: list[Game] = []
        self._built: dict[bytes, Game] = {}

    def _check_shape(self, name: str, value: Any) -> None:
        other = variant(self.game, self.game.design, {name: value})
        if not same_shape(other, self.game):
            raise InputError(f"{name} changes the seats, parts or metrics", "Sweep it instead.")

    @cached_property
    def space(self) -> Space:
        return Space(self._cells, self.game.design, self.start if self._few_edits else None)

    def drawn(self, seed: int, count: int, farthest: float) -> Array:
        """Random designs, or the user's own and then variations with ever more cells redrawn."""
        rng, space = np.random.default_rng(seed), self.space
        values = space.draw(rng, count, self.start)
        if self._from_nothing:
            return values
        kept = rng.random(values.shape) >= np.linspace(0, farthest, count)[:, None]
        kept[1:, self._split :] = False
        for group in space.groups:
            kept[:, group] = kept[:, group[:1]]
        return space.settle(np.where(kept, self.start, values))

    def lightly_edited(self, seed: int, count: int, most: float) -> Array:
        """The user's design, and then copies of it with ever more edits."""
        rng, values = np.random.default_rng(seed), np.tile(self.start, (count, 1))
        for row, edits in zip(values[1:], np.geomspace(1, most, count - 1), strict=True):
            for _ in range(int(edits)):
                self.space.edit(rng, row)
        return self.space.settle(values)

    def rules(self, values: Array) -> dict[str, SettingValue]:
        pairs = zip(self._cells[self._split :], values[self._split :], strict=True)
        return {cell.column: setting_value(self._cls, cell, value) for cell, value in pairs}

    def design(self, values: Array) -> Design | None:
        return self.game.design and self.game.design.with_values(values[: self._split])

    def changes(self, values: Array) -> list[str]:
        """How a row differs from the user's design and rules, in sentences."""
        design, before = self.design(values), self.rules(self.start)
        rules = [
            f"Set {k} to {v}, from {before[k]}."
            for k, v in self.rules(values).items()
            if v != before[k]
        ]
        return (design.changes(self.game.design) if design else []) + rules

    def tables(self, values: Array) -> list[Game]:
        """A table for each row. They are valid until the next call."""
        tables = self._tables(values)
        if self._few_edits:
            for table, row in zip(tables, values, strict=True):
                vars(table)["edits"] = self.space.edits(row)
        return tables

    def _tables(self, values: Array) -> list[Game]:
        if not self._quick:
            return [self._rebuilt(row) for row in values]
        self._pool += [blank_table(self.game) for _ in range(len(values) - len(self._pool))]
        load_values(self._pool[: len(values)], values)
        return self._pool[: len(values)]

    def _rebuilt(self, row: Array) -> Game:
        if (key := row.tobytes()) not in self._built:
            if len(self._built) >= _KEPT_TABLES:
                self._built.clear()
            self._built[key] = table_for(variant(self.game, self.design(row), self.rules(row)))
        return self._built[key]
