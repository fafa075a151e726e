"""A formula as a tree, and the cells that it reads."""

from dataclasses import dataclass
from typing import NamedTuple

Address = tuple[str, int, int]
"""A sheet's title, and a row and a column from 0."""


class Unworkable(Exception):
    """A formula needs something that is not provided here."""


class Area(NamedTuple):
    """A block of cells, with both ends included."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @property
    def single(self) -> bool:
        return (self.top, self.left) == (self.bottom, self.right)

    @property
    def corner(self) -> Address:
        return self.sheet, self.top, self.left


class Call(NamedTuple):
    """A function or an operator."""

    name: str
    arguments: tuple["Node", ...]


Node = Call | Area | float | str | bool


@dataclass(frozen=True)
class Formula:
    tree: Node | None
    """None if it cannot be parsed."""
    areas: tuple[Area, ...] | None
    """What it reads; None if that could be any cell."""
    volatile: bool = False
    """Whether it gives another value each time."""
