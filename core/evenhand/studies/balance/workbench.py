"""What a balance study may change, and turning a row of values into a table to play at."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

import numpy as np

from evenhand.designs import Cell, Design, Space
from evenhand.engine.bridge import blank_table, load_values, table_for
from evenhand.engine.game import Game, overrides
from evenhand.engine.records import Array, class_of
from evenhand.errors import InputError, about, unknown
from evenhand.loading import variant
from evenhand.params import checked, declared, kind_of, settings
from evenhand.studies.balance.schema import BalanceStudy, Bounds

RULES_ROW = "rules options"
_KEPT_TABLES = 256


def _bounded(cell: Cell, bounds: Bounds, value: float | None) -> Cell:
    if cell.categorical or cell.group:
        return cell
    low = cell.low if bounds.low is None else bounds.low
    high = cell.high if bounds.high is None else bounds.high
    step = cell.step if bounds.step is None else bounds.step
    if low > high:
        cause = f"{cell.column} would run from {low:g} down to {high:g}"
        raise InputError(cause, "Give both low and high, with low below high.")
    if step and math.ceil(low / step - 1e-9) > math.floor(high / step + 1e-9):
        cause = f"no multiple of {step:g} lies from {low:g} to {high:g} in {cell.column}"
        raise InputError(cause, "Use a smaller step.")
    if bounds.within and value is not None:
        centre, reach = min(max(value, low), high), abs(value) * bounds.within
        low, high = max(low, centre - reach), min(high, centre + reach)
    if step and low < high:
        least, most = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        least, most = (least, most) if least <= most else (round(low / step),) * 2
        low, high = round(least * step, 9), round(most * step, 9)
    return replace(cell, low=low, high=high, step=step)


def _design_cells(design: Design, study: BalanceStudy, from_nothing: bool) -> list[Cell]:
    cells, values = list(design.cells()), design.values()
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    for column in study.bounds:
        if column != "*" and column not in columns:
            with about("bounds", column):
                raise unknown("column", column, columns)
    for column in columns if study.bounds else ():
        given = [
            study.bounds[k].model_dump(exclude_none=True)
            for k in ("*", column)
            if k in study.bounds
        ]
        bounds = Bounds(**{key: value for each in given for key, value in each.items()})
        with about("bounds", column):
            cells = [
                _bounded(cell, bounds, None if from_nothing else value)
                if cell.column == column
                else cell
                for cell, value in zip(cells, values, strict=True)
            ]
    for number, lock in enumerate(study.locked):
        with about("locked", number):
            if from_nothing:
                raise InputError(
                    "a design made from nothing has no values to lock", "Name a design."
                )
            for index in _locked(lock, cells, rows, columns):
                cells[index] = replace(cells[index], low=values[index], high=values[index])
    return cells


def _locked(lock: Any, cells: Sequence[Cell], rows: set[str], columns: set[str]) -> list[int]:
    if not isinstance(lock, list | dict):
        if str(lock) not in rows | columns | {"*"}:
            raise unknown("row or column", lock, rows | columns)
        return [i for i, cell in enumerate(cells) if str(lock) in (cell.row, cell.column, "*")]
    if not isinstance(lock, list) or len(lock) != 2:
        raise InputError("this is not a lock", "Write a row, a column, or [row, column].")
    for what, name, known in (("row", str(lock[0]), rows), ("column", str(lock[1]), columns)):
        if name not in known:
            raise unknown(what, name, known)
    return [i for i, cell in enumerate(cells) if [cell.row, cell.column] == list(map(str, lock))]


def _choices(cls: type, name: str) -> tuple[Any, ...]:
    """The values of an option that is not a number."""
    hint = kind_of(cls, name)
    return (False, True) if hint is bool else get_args(hint) if get_origin(hint) is Literal else ()


def _option_cell(cls: type, name: str, bounds: Bounds, value: Any) -> Cell:
    if name not in declared(cls):
        raise unknown("rules option", name, declared(cls))
    if choices := _choices(cls, name):
        return Cell(RULES_ROW, name, 0, len(choices) - 1, 1, categorical=True)
    option, hint = declared(cls)[name], kind_of(cls, name)
    kinds = {hint, *get_args(hint)}
    low = option.low if bounds.low is None else checked(cls, name, bounds.low)
    high = option.high if bounds.high is None else checked(cls, name, bounds.high)
    if not kinds & {int, float} or get_origin(hint) is list or low is None or high is None:
        raise InputError(f"{name} has no range of numbers", "Give low and high, or sweep it.")
    if value is None:
        raise InputError(f"{name} has no value to start from", "Set it under rules.")
    return _bounded(Cell(RULES_ROW, name, low, high, float(int in kinds)), bounds, value)


class Workbench:
    """A row of values holds the design's cells, then the rules options that are tuned."""

    def __init__(self, game: Game, study: BalanceStudy, from_nothing: bool) -> None:
        self.game, self._cls = game, class_of(game)
        cells = _design_cells(game.design, study, from_nothing) if game.design else []
        if not cells and (study.bounds or study.locked):
            with about("bounds" if study.bounds else "locked"):
                raise InputError(f"{game.name} has no design", "Bound its options under `tune`.")
        self._split = len(cells)
        tune = study.tune if study.tune is not None or cells else self._tunable()
        self.tuned, start = list(tune or ()), list(game.design.values() if cells else ())
        for name, bounds in (tune or {}).items():
            with about("tune", name):
                value = settings(game).get(name)
                cells.append(_option_cell(self._cls, name, bounds, value))
                choices = _choices(self._cls, name)
                start.append(choices.index(value) if choices else value)
                for end in (cells[-1].low, cells[-1].high):
                    self._check_shape(name, self._option(cells[-1], end))
        self._cells, self.start = cells, np.array(start, float)
        if not any(cell.low < cell.high for cell in cells):
            raise InputError(
                "nothing may change", "Unlock some cells, or list options under `tune`."
            )
        self._quick = overrides(self._cls, "load") and not self.tuned
        self._pool: list[Game] = []
        self._built: dict[bytes, Game] = {}

    def _tunable(self) -> dict[str, Bounds]:
        ranged = {
            n for n, p in declared(self._cls).items() if None not in (p.low, p.high, p.default)
        }
        return {
            name: Bounds()
            for name, option in declared(self._cls).items()
            if option.tunable
            and name != "players"
            and (name in ranged or _choices(self._cls, name))
        }

    def _check_shape(self, name: str, value: Any) -> None:
        other = variant(self.game, self.game.design, {name: value})
        if any(getattr(other, n) != getattr(self.game, n) for n in ("players", "metrics", "parts")):
            raise InputError(f"{name} changes the seats, parts or metrics", "Sweep it instead.")

    @cached_property
    def space(self) -> Space:
        return Space(self._cells, self.game.design)

    def _option(self, cell: Cell, value: float) -> Any:
        if cell.categorical:
            return _choices(self._cls, cell.column)[int(value)]
        return int(value) if cell.step and float(value).is_integer() else float(value)

    def rules(self, values: Array) -> dict[str, Any]:
        pairs = zip(self._cells[self._split :], values[self._split :], strict=True)
        return {cell.column: self._option(cell, value) for cell, value in pairs}

    def design(self, values: Array) -> Design | None:
        return self.game.design and self.game.design.with_values(values[: self._split])

    def tables(self, values: Array) -> list[Game]:
        """A table for each row. They are valid until the next call."""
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
