"""What is read from a sheet of any workbook, and what is changed in one."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

from evenhand.sheets.sheet import Merge, Place

Value = str | float | bool | datetime | time | timedelta


@dataclass
class Tab:
    title: str
    visible: bool = True
    values: dict[Place, Value] = field(default_factory=dict)
    formats: dict[Place, str] = field(default_factory=dict)
    """How numbers are shown, in Excel's notation."""
    formulas: dict[Place, str] = field(default_factory=dict)
    stale: set[Place] = field(default_factory=set)
    """The formulas whose values are from before an edit."""
    merged: list[Merge] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """The ranges that its formulas may call by name."""


@dataclass
class Changes:
    """To one sheet. A time or a date is a number of days."""

    edits: dict[Place, float | str] = field(default_factory=dict)
    """An edit to a cell that a merge covers undoes the merge."""
    results: dict[Place, float | str] = field(default_factory=dict)
    """The new values of formulas, which stay."""
    stale: set[Place] = field(default_factory=set)
    """The formulas that are left for a spreadsheet program to work out."""
