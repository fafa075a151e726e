"""Where the items of a table lie among its workbook's formulas."""

import math

from evenhand.sheets.columns import Column
from evenhand.sheets.formulas.calculator import DAY, same
from evenhand.sheets.formulas.tree import Address
from evenhand.sheets.numbers import CLOCK, Exact, quantity
from evenhand.sheets.table import Table
from evenhand.sheets.workbook import Workbook


class TableView:
    def __init__(self, table: Table, sheet: Workbook) -> None:
        from evenhand.sheets.formulas.reading import read_formulas  # it loads openpyxl

        self.table, self._title = table, sheet.title
        self.played = [c for c in table.columns if c.index in {*table._figures, *table._asked_for}]
        """The columns that a design has asked for by name, or as numbers."""
        cells = [self.address(row, column) for row in range(len(table)) for column in table.columns]
        self.book = read_formulas(sheet.path, sheet.xlsx, cells)

    @classmethod
    def of(cls, table: Table | None) -> "TableView | None":
        """None unless the table's sheet has formulas."""
        if table is None or not isinstance(table._sheet, Workbook) or not table._sheet.formulas:
            return None
        return cls(table, table._sheet)

    def address(self, row: int, column: Column) -> Address:
        return self._title, *self.table._layout.place(self.table._rows[row], column.index)

    def scale(self, row: int, column: Column, value: float) -> float | None:
        """How many times its stored number a cell is read as, if that gives this value."""
        text, stored = column.texts[row], self.book.stored[self.address(row, column)]
        if not isinstance(stored, float) or not (cell := quantity(text)):
            return None
        if cell.unit == CLOCK:
            return DAY if math.isclose(stored * DAY, value, abs_tol=1e-3) else None
        scale = 100 if cell.unit == "%" else 1
        return scale if isinstance(text, Exact) and same(stored * scale, value) else None
