"""The 4 by 4 board. A set of cells is a bit mask, in which cell `n` is the bit `1 << n`."""

import numpy as np

from evenhand import Record, array, kernel
from evenhand_plugins.knights_and_crosses import effects as fx

SIDE = 4
CELLS = SIDE * SIDE
EVERY_CELL = (1 << CELLS) - 1
FROST_TURNS, ROCK_TURNS = 4, 6

_GRID = np.arange(CELLS).reshape(SIDE, SIDE)
LINES = np.array([*_GRID, *_GRID.T, _GRID.diagonal(), _GRID[:, ::-1].diagonal()])
LINE_MASKS = np.sum(1 << LINES, axis=1)
_SETS = np.arange(1 << CELLS)
_COUNTS = np.bitwise_count(_SETS).astype(np.int8)  # signed, since counts are subtracted
_FIRSTS = np.bitwise_count((_SETS & -_SETS) - 1)
_FINISHES = np.zeros(1 << CELLS, np.uint16)
for _line in LINE_MASKS:
    _FINISHES |= np.where(_COUNTS[_line & ~_SETS] == 1, _line & ~_SETS, 0).astype(np.uint16)


@kernel
def count_of(cells: int) -> int:
    return int(_COUNTS[cells & EVERY_CELL])


@kernel
def first_of(cells: int) -> int:
    return int(_FIRSTS[cells & EVERY_CELL]) & (CELLS - 1)


@kernel
def finishing(pieces: int) -> int:
    """The cells that would give these pieces four in a line."""
    return int(_FINISHES[pieces & EVERY_CELL])


class Board(Record):
    pieces = array("int64", 2)
    """Each seat's cells."""
    shielded: int
    frozen: int
    """The cells whose `frost` is above 0; `rocky` is the same for `rock`."""
    rocky: int
    frost = array("int8", CELLS)
    rock = array("int8", CELLS)

    def occupied(self) -> int:
        return int(self.pieces[0] | self.pieces[1])

    def free(self) -> int:
        return EVERY_CELL & ~(self.occupied() | self.frozen | self.rocky)

    def own_rocks(self) -> int:
        """The mover's. Counters start even and drop after every turn."""
        cells, own = self.rocky, 0
        while cells:
            own |= int(self.rock[first_of(cells)] % 2 == 0) << first_of(cells)
            cells &= cells - 1
        return own

    def targets(self, kind: int, side: int, seat: int) -> int:
        """The cells that an effect of a seat's card can act on."""
        pieces = self.occupied()
        if side != fx.EITHER:
            pieces = int(self.pieces[seat if side == fx.OWN else 1 - seat])
        if kind == fx.DAMAGE or kind == fx.DESTROY:
            return pieces
        if kind == fx.SHIELD:
            return pieces & ~self.shielded
        if kind == fx.UNSHIELD:
            return pieces & self.shielded
        if kind == fx.FREEZE or kind == fx.BLOCK:
            return self.free()
        if kind == fx.THAW:
            return self.frozen
        if kind == fx.CLAIM:
            return self.own_rocks() & ~finishing(int(self.pieces[seat]))
        if kind == fx.FREEZE_ALL:
            return EVERY_CELL & ~(pieces | self.rocky)
        return pieces if kind == fx.DAMAGE_ALL or kind == fx.DESTROY_ALL else 0

    def strike(self, kind: int, cells: int, seat: int) -> None:
        """Apply an effect of a seat's card to some of its targets."""
        if kind == fx.DAMAGE or kind == fx.DAMAGE_ALL:
            self.remove(cells & ~self.shielded)  # a shield absorbs the hit
            self.shielded &= ~cells
        elif kind == fx.DESTROY or kind == fx.DESTROY_ALL:
            self.remove(cells)
            self.shielded &= ~cells
        elif kind == fx.SHIELD:
            self.shielded |= cells
        elif kind == fx.UNSHIELD:
            self.shielded &= ~cells
        elif kind == fx.BLOCK:
            self.rocky |= cells
            self.rock[first_of(cells)] = ROCK_TURNS
        elif kind == fx.CLAIM:
            self.rocky &= ~cells
            self.rock[first_of(cells)] = 0
            self.pieces[seat] |= cells
        elif kind == fx.THAW:
            self.frozen &= ~cells
            self.frost[first_of(cells)] = 0
        else:
            self.frozen |= cells
            while cells:
                self.frost[first_of(cells)] = FROST_TURNS
                cells &= cells - 1

    def remove(self, cells: int) -> None:
        self.pieces[0] &= ~cells
        self.pieces[1] &= ~cells

    def count_down(self) -> None:
        cells = self.frozen | self.rocky
        while cells:
            cell = first_of(cells)
            self.frost[cell] = max(self.frost[cell] - 1, 0)
            self.rock[cell] = max(self.rock[cell] - 1, 0)
            self.frozen &= ~(int(self.frost[cell] == 0) << cell)
            self.rocky &= ~(int(self.rock[cell] == 0) << cell)
            cells &= cells - 1
