"""How far each value of a design may move: by the study's bounds and locks, and by good sense."""

from dataclasses import replace

import numpy as np

from evenhand.errors import InputError, about, unknown
from evenhand.kinds.balance.locks import ALL, Locks
from evenhand.kinds.balance.plausible import by_column, is_fixed_fact, narrowed
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.common.tuning import bounded
from evenhand.pipeline.schema import Bounds
from evenhand.protocol.design import Cell, Design


def sets_reach(bounds: Bounds) -> bool:
    """Whether the user has said how far a value may move, which then stands."""
    return (bounds.low, bounds.high, bounds.within) != (None, None, None)


class Limits:
    """They are checked against the whole design, and apply to any choice from it too."""

    def __init__(self, design: Design, study: BalanceStudy, from_nothing: bool) -> None:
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
        self._share = None if from_nothing else study.plausible
        self._spans = {column: float(np.ptp(values)) for column, values in columns.items()}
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
            return narrowed(cell, value, self._spans[cell.column], self._share)
        return cell

    def cells(self, design: Design) -> list[Cell]:
        pairs = zip(design.cells(), design.values().tolist(), strict=True)
        return [self._limited(cell, value) for cell, value in pairs]
