"""A workbook's formulas: what each reads, which can be worked out, and what they give."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np

from evenhand.sheets.formulas.functions import OVER_RANGES, Block, Numbers, Value, called, stacked
from evenhand.sheets.formulas.tree import Address, Area, Call, Formula, Node, Unworkable

Stored = float | str | bool | None
"""What a file holds for a cell. A time or a date is a number of days."""
_Step = Address | Area
DAY = 86_400  # seconds


@dataclass(frozen=True)
class Results:
    values: dict[Address, float | str]
    unknown: set[Address]
    """The formulas whose stored values may now be wrong, and cannot be worked out."""


def same(one: Stored, other: Stored) -> bool:
    """But for the digits that a file rounds away."""
    if isinstance(one, float | bool) and isinstance(other, float | bool):
        return math.isclose(one, other, rel_tol=1e-11, abs_tol=1e-14)
    return one == other


def _agrees(result: float | str, edit: float | str) -> bool:
    """A time is read, and so given back, only to the millisecond."""
    timed = result if isinstance(result, str) else round(result * DAY, 3) / DAY
    return same(result, edit) or same(timed, edit)


def _value(stored: Stored) -> Value:
    return np.array([float(stored)]) if isinstance(stored, float | bool) else stored


class _Pass:
    """One pass over the formulas. `values` stand in for what the file stores."""

    def __init__(self, book: "Calculator", values: Mapping[Address, Value]) -> None:
        self._book, self.values = book, dict(values)
        # Every row of a column may ask for the same MAX(B:B).
        self._ranges: dict[Area | Call, Value] = {}

    def result(self, address: Address) -> Numbers | str:
        tree = self._book.formulas[address].tree
        if tree is None:
            raise Unworkable
        try:
            with np.errstate(all="ignore"):
                result = self._of(tree)
        except RecursionError:
            raise Unworkable from None
        if isinstance(result, Block):
            raise Unworkable
        if result is None:
            return np.zeros(1)
        return result if isinstance(result, str) else np.atleast_1d(result)

    def single(self, address: Address) -> float | str:
        result = self.result(address)
        return result if isinstance(result, str) else float(result[0])

    def _cell(self, address: Address) -> Value:
        if address in self.values:
            return self.values[address]
        stored = self._book.stored.get(address)
        if stored is None and address in self._book.formulas:
            raise Unworkable
        return _value(stored)

    def _block(self, area: Area) -> Value:
        if area not in self._ranges:
            members = self._book.members(area)
            if any(isinstance(self._book.stored[address], bool) for address in members):
                raise Unworkable  # LibreOffice counts truth in a range, and Excel does not
            cells = map(self._cell, members)
            rows = [cell[None] for cell in cells if isinstance(cell, np.ndarray)]
            self._ranges[area] = Block(stacked(rows))
        return self._ranges[area]

    def _of(self, node: Node) -> Value:
        if isinstance(node, Area):
            return self._cell(node.corner) if node.single else self._block(node)
        if not isinstance(node, Call):
            return node if isinstance(node, str) else np.array(float(node))
        if node.name not in OVER_RANGES:
            return called(node.name, [self._of(argument) for argument in node.arguments])
        if node not in self._ranges:
            parts = [self._block(a) if isinstance(a, Area) else self._of(a) for a in node.arguments]
            self._ranges[node] = called(node.name, parts)
        return self._ranges[node]


class Calculator:
    """`stored` has every cell that holds something, or that may be edited."""

    def __init__(
        self, stored: Mapping[Address, Stored], formulas: Mapping[Address, Formula]
    ) -> None:
        self.stored, self.formulas = dict.fromkeys(formulas) | dict(stored), formulas
        self._columns: dict[tuple[str, int], list[Address]] = defaultdict(list)
        for address in sorted(self.stored):
            self._columns[address[0], address[2]].append(address)
        # Ranges are steps of their own, or a column of MAX(B:B) would have its length squared.
        self._reads: dict[_Step, Sequence[_Step]] = {}
        for address, formula in formulas.items():
            self._reads[address] = formula.areas or ()
            for area in formula.areas or ():
                if area not in self._reads:
                    self._reads[area] = self.members(area)
        self._order = self._sorted()
        self._circular = formulas.keys() - set(self._order)
        self._unbounded = {at for at, formula in formulas.items() if formula.areas is None}
        self._as_stored = _Pass(self, {})

    def _sorted(self) -> list[_Step]:
        """Each step after those that it reads, leaving out any that wait on a circle."""
        sorter = TopologicalSorter(self._reads)
        order: list[_Step] = []
        with suppress(CycleError):
            sorter.prepare()
        while ready := sorter.get_ready():
            order += ready
            sorter.done(*ready)
        return order

    def members(self, area: Area) -> list[Address]:
        if area.single:
            return [area.corner] if area.corner in self.stored else []
        return [
            address
            for (sheet, column), cells in self._columns.items()
            if sheet == area.sheet and area.left <= column <= area.right
            for address in cells
            if area.top <= address[1] <= area.bottom
        ]

    def _given(self, address: Address) -> float | str | None:
        """What a formula gives for the stored values, if that is known."""
        with suppress(Unworkable):
            return None if address in self._circular else self._as_stored.single(address)
        return None

    def worked_out(self, address: Address) -> bool:
        """Whether evaluating a formula gives the value that the file stores for it."""
        given = self._given(address)
        return given is not None and same(given, self.stored[address])

    def out_of_date(self, address: Address) -> bool:
        return self._given(address) is not None and not self.worked_out(address)

    def feeding(self, addresses: Iterable[Address]) -> set[Address]:
        """These cells, and all that they depend on."""
        seen: set[_Step] = set(addresses)
        waiting = list(seen)
        while waiting:
            step = waiting.pop()
            if step in self._unbounded:
                return set(self.stored)
            unseen = set(self._reads.get(step, ())) - seen
            seen |= unseen
            waiting += unseen
        return {step for step in seen if not isinstance(step, Area)}

    def following(self, addresses: Collection[Address]) -> list[Address]:
        """The formulas that are known to depend on these cells, in the order to work them out."""
        changed: set[_Step] = set(addresses)
        found = []
        for step in self._order:
            if not changed.isdisjoint(self._reads.get(step, ())):
                changed.add(step)
                if not isinstance(step, Area):
                    found.append(step)
        return found

    def results(
        self, edits: Mapping[Address, Numbers], order: Iterable[Address]
    ) -> Mapping[Address, Value]:
        """What formulas that are worked out give, for each of many sets of edits."""
        run = _Pass(self, edits)
        for address in order:
            run.values[address] = run.result(address)
        return run.values

    def recalculated(self, edits: Mapping[Address, float | str]) -> Results:
        """What becomes of the formulas that edits reach.

        An edit to a formula's own cell is among the results if it is what the formula gives.
        """
        run = _Pass(self, {address: _value(new) for address, new in edits.items()})
        order, found = self.following(edits), dict[Address, float | str]()
        for address in (edits.keys() & self.formulas.keys()) - set(order):
            if same(edits[address], self.stored[address]):
                found[address] = edits[address]
        unknown = self._unbounded | self._circular | set(order)
        for address in filter(self.worked_out, order):
            with suppress(Unworkable):
                result = run.single(address)
                if isinstance(result, float) and math.isnan(result):
                    continue  # which error it is, the spreadsheet program will say
                if address not in edits or _agrees(result, edits[address]):
                    found[address], run.values[address] = result, _value(result)
                    old = self.stored[address]
                    if isinstance(old, float) and result == self._given(address):
                        found[address] = old  # programs round the last digit differently
        unknown -= edits.keys() | found.keys()
        unknown |= set(self.following(unknown)) - edits.keys()
        return Results({at: found[at] for at in found.keys() - unknown}, unknown)
