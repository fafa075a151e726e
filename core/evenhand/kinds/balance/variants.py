"""What a balance study may change, and turning a row of values into a table to play at."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand.engine.bridge import blank_table, load_values, table_for
from evenhand.errors import InputError, about
from evenhand.kinds.balance.limits import Limits, sets_reach
from evenhand.kinds.balance.plausible import narrowed
from evenhand.kinds.balance.recalculation import Recalculation
from evenhand.kinds.balance.settings import FixKeys
from evenhand.kinds.common.tuning import (
    SettingValue,
    choices,
    set_option,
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


def same_shape(one: Game, other: Game) -> bool:
    """Whether the same objectives and matches fit both."""
    same = all(getattr(one, name) == getattr(other, name) for name in ("metrics", "parts"))
    return same and Teams.of(one) == Teams.of(other)


class Variants:
    """A row of values holds the design's cells, then the rules options that are tuned."""

    def __init__(
        self,
        game: Game,
        study: FixKeys,
        limits: Limits | None,
        from_nothing: bool,
        few_edits: bool = False,
    ) -> None:
        self.game, self._cls = game, class_of(game)
        self._from_nothing, self._few_edits = from_nothing, few_edits
        cells = limits.cells(game.design) if limits else []
        start = list(game.design.values()) if cells else []
        self.formulas = Recalculation(game.design) if cells else None
        for index in self.formulas.locked if self.formulas else ():
            cells[index] = replace(cells[index], low=start[index], high=start[index])
        self._split = len(cells)
        tune = study.tune
        if tune is None and not cells:
            tune = {name: Bounds() for name in tunable(self._cls) if name != "players"}
        self.tuned = list(tune or ())
        for name, bounds in (tune or {}).items():
            with about("tune", name):
                cell, value = self._option(name, bounds, study.plausible)
            cells.append(cell)
            start.append(value)
        self._cells, self.start = cells, np.array(start, float)
        self.can_change = any(cell.low < cell.high for cell in cells)
        self._quick = overrides(self._cls, "load") and not self.tuned
        self._pool: list[Game] = []
        self._built: dict[bytes, Game] = {}

    def _option(self, name: str, bounds: Bounds, plausible: float | None) -> tuple[Cell, float]:
        cell = setting_cell(self.game, name, bounds)
        if (value := settings(self.game)[name]) is None:
            raise InputError(f"{name} has no value to start from", "Set it under rules.")
        if cell.categorical:
            value = choices(self._cls, name).index(value)
        elif plausible and not sets_reach(bounds):
            cell = narrowed(cell, value, cell.high - cell.low, plausible)
        for end in (cell.low, cell.high):
            self._check_shape(name, setting_value(self._cls, cell, end))
        return cell, value

    def _check_shape(self, name: str, value: Any) -> None:
        other = variant(self.game, self.game.design, {name: value})
        if not same_shape(other, self.game):
            raise InputError(f"{name} changes the seats, parts or metrics", "Sweep it instead.")

    @cached_property
    def space(self) -> Space:
        return Space(self._cells, self.game.design, self.start if self._few_edits else None)

    @cached_property
    def unchanged(self) -> Array:
        """The user's values, but for any that the study's bounds force to move."""
        return self.space.settle(self.start[None].copy())[0]

    @property
    def out_of_bounds(self) -> bool:
        """Whether the study's bounds force some of the user's own values to move."""
        outside = (self.start < self.space.low) | (self.start > self.space.high)
        return bool((outside & (self.start != self.unchanged)).any())

    def edits(self, values: Array) -> int:
        return int(np.count_nonzero(values != self.unchanged))

    def completed(self, values: Array) -> Array:
        """Rows of the design's own values, with those that a workbook's formulas give."""
        own = values[:, : self._split]
        return self.formulas.completed(own) if self.formulas else own

    def extent(self) -> list[list[float]]:
        """Each value's ends and step, and what formulas make of the ends. It keys the cache."""
        ends = np.array([(cell.low, cell.high, cell.step) for cell in self._cells]).reshape(-1, 3).T
        return [*ends.tolist(), *self.completed(ends[:2]).tolist()]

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
        return self.game.design and self.game.design.with_values(self.completed(values[None])[0])

    def rule_changes(self, values: Array) -> list[str]:
        before, after = self.rules(self.start), self.rules(values)
        return [set_option(self._cls, k, v, before[k]) for k, v in after.items() if v != before[k]]

    def design_changes(self, values: Array) -> list[str]:
        """The edits to type in, which leave out what a workbook's formulas then work out."""
        own = self.game.design
        return own.with_values(values[: self._split]).changes(own) if own else []

    def changes(self, values: Array) -> list[str]:
        """How a row differs from the user's design and rules, in sentences."""
        return self.design_changes(values) + [f"{words}." for words in self.rule_changes(values)]

    def tables(self, values: Array, with_edits: bool = True) -> list[Game]:
        """A table for each row. They are valid until the next call."""
        tables = self._tables(values)
        if self._few_edits and with_edits:
            for table, row in zip(tables, values, strict=True):
                vars(table)["edits"] = self.space.edits(row)
        return tables

    def _tables(self, values: Array) -> list[Game]:
        if not self._quick:
            return [self._rebuilt(row) for row in values]
        self._pool += [blank_table(self.game) for _ in range(len(values) - len(self._pool))]
        load_values(self._pool[: len(values)], self.completed(values))
        return self._pool[: len(values)]

    def _rebuilt(self, row: Array) -> Game:
        if (key := row.tobytes()) not in self._built:
            if len(self._built) >= _KEPT_TABLES:
                self._built.clear()
            self._built[key] = table_for(variant(self.game, self.design(row), self.rules(row)))
        return self._built[key]
