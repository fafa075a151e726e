"""How far each value of a design may move: by the study's bounds and locks, and by good sense."""

from dataclasses import replace

import numpy as np
import yaml

from evenhand.errors import InputError, about, unknown
from evenhand.kinds.balance.locks import ALL, Locks
from evenhand.kinds.balance.plausible import by_column, is_fixed_fact, narrowed
from evenhand.kinds.balance.settings import FixKeys
from evenhand.kinds.common.tuning import bounded
from evenhand.pipeline.schema import Bounds
from evenhand.protocol.design import Cell, Design
from evenhand.report.words import listed
from evenhand.shell import quoted

LARGEST = 1e100  # a search squares and scales its values


def sets_reach(bounds: Bounds) -> bool:
    """Whether the user has said how far a value may move, which then stands."""
    return (bounds.low, bounds.high, bounds.within) != (None, None, None)


class Limits:
    """They are checked against the whole design, and apply to any choice from it too."""

    def __init__(self, design: Design, study: FixKeys, from_nothing: bool) -> None:
        cells, self._from_nothing = list(design.cells()), from_nothing
        columns = by_column(cells, design.values())
        for column in study.bounds:
            if column != ALL and column not in columns:
                with about("bounds", column):
                    raise unknown("column", column, columns)
        self._bounds = {}
        for column in columns if study.bounds else ():
            given = [study.bounds[key] for key in (ALL, column) if key in study.bounds]
            merged = {k: v for each in given for k, v in each if v is not None}
            self._bounds[column] = Bounds(**merged)
        with about("locked"):
            if study.locked and from_nothing:
                cause = "a design made from nothing has no values to lock"
                raise InputError(cause, "Name a design.")
            self.locks = Locks(study.locked, {cell.row for cell in cells}, columns)
        self._file, self._rows = study.design, len({cell.row for cell in cells})
        self._share = None if from_nothing else study.plausible
        self._spans = {column: float(np.ptp(values)) for column, values in columns.items()}
        self._lone = {column for column, values in columns.items() if len(values) == 1}
        quantities = {cell.column for cell in cells if not (cell.categorical or cell.group)}
        self.fixed_facts = [
            column
            for column, values in columns.items()
            if self._share and column in quantities - study.bounds.keys()
            if is_fixed_fact(column, values)
        ]
        """The columns of years, dates and identifiers that are left alone."""

    def _limited(self, cell: Cell, value: float) -> Cell:
        if self.locks.holds(cell.row, cell.column) or cell.column in self.fixed_facts:
            return replace(cell, low=value, high=value)
        if bounds := self._bounds.get(cell.column):
            with about("bounds", cell.column):
                cell = bounded(cell, bounds, None if self._from_nothing else value)
        if self._share and not (bounds and sets_reach(bounds)):
            # A lone value, as in a file of settings, has only its own range to go by.
            span = cell.high - cell.low if cell.column in self._lone else self._spans[cell.column]
            return narrowed(cell, value, span, self._share)
        return cell

    def cells(self, design: Design) -> list[Cell]:
        pairs = zip(design.cells(), design.values().tolist(), strict=True)
        cells = [self._limited(cell, value) for cell, value in pairs]
        vast = [c for c in cells if c.low < c.high and max(-c.low, c.high) > LARGEST]
        if columns := list(dict.fromkeys(cell.column for cell in vast)):
            cause = (
                f"the values of {listed(columns)} are too large to search: they reach"
                f" {max(max(-c.low, c.high) for c in vast):.3g}, and the limit is {LARGEST:g}"
            )
            locks = " ".join(f"--lock {quoted(column)}" for column in columns)
            fix = f"Write them in a larger unit, or keep them with {locks}."
            raise InputError(cause, fix, self._file)
        return cells

    @property
    def all_alike(self) -> bool:
        """Whether the design has several rows, and no column has two different values."""
        return self._rows > 1 and not (self._lone or any(self._spans.values()))

    def why_fixed(self, design: Design, by_formulas: bool) -> InputError:
        """The error for a design none of whose values may change."""
        cells, causes, fixes = design.cells(), [], []
        loose = [cell for cell in cells if not self.locks.holds(cell.row, cell.column)]
        if len(loose) < len(cells):
            causes.append(f"{len(cells) - len(loose)} of its {len(cells)} values are locked")
            fixes.append("Unlock some cells.")
        columns = list(dict.fromkeys(cell.column for cell in loose))
        if facts := [column for column in columns if column in self.fixed_facts]:
            causes.append(f"years, dates and identifiers are left alone ({listed(facts)})")
            fixes.append("To free those, give --with plausible=false.")
        if flat := [c for c in columns if c not in facts and not self._spans[c]]:
            causes.append(
                f"every row has the same value in {listed(flat)}, and a search keeps a column"
                " within its own range"
            )
            value = next(float(cell.low) for cell in loose if cell.column == flat[0])
            reach = max(abs(value), 1)
            wider = {flat[0]: {"low": value - reach, "high": value + reach}}
            bounds = quoted(f"bounds={yaml.safe_dump(wider, default_flow_style=True).strip()}")
            fixes.append(f"Give the rows different values, or a column a range: --with {bounds}.")
        if by_formulas:
            causes.append("values that formulas give, or that they depend on, are not edited")
            fixes.append("Paste in the formulas' values.")
        cause = "; ".join(causes) or "the bounds leave each value no room"
        fix = " ".join(fixes) or "Widen them."
        fix += " Or list options under `tune`."
        return InputError(f"nothing may change: {cause}", fix, self._file)
