"""The board in play. A cell is one number; a margin of holes spares every test for the edge."""

from evenhand import Record, array, kernel
from evenhand_plugins.match3.levels import MAX_OBJECTS, MAX_SIDE
from evenhand_plugins.match3.mechanics import COLOUR_BOMB, FALLS, GEM, ROW_CLEARER, THINGS

MARGIN = 2
ACROSS, DOWN = 1, MAX_SIDE + MARGIN
AROUND = (-DOWN, -ACROSS, ACROSS, DOWN)
TOP_LEFT = MARGIN * DOWN
CELLS = (MAX_SIDE + 2 * MARGIN) * DOWN
NO_COLOUR = 0


@kernel
def cell_at(row: int, column: int) -> int:
    return TOP_LEFT + row * DOWN + column


@kernel
def place_of(cell: int) -> tuple[int, int]:
    return cell // DOWN - MARGIN, cell % DOWN


@kernel
def swap_of(first: int, second: int) -> int:
    """The action that swaps two cells."""
    return min(first, second) * CELLS + max(first, second)


class Board(Record):
    kind = array("int8", CELLS)
    colour = array("int8", CELLS)
    layers = array("int8", CELLS)
    """A blocker's, kept at its first cell. On a gem, 1 means that the level set its colour."""
    locked = array("bool", CELLS)
    ice = array("int8", CELLS)
    sand = array("int8", CELLS)
    coating = array("int8", CELLS)
    buried = array("int16", MAX_OBJECTS + 1)
    """How many of each object's cells are under sand."""

    def movable(self, cell: int) -> bool:
        return FALLS[self.kind[cell]] and not self.locked[cell]

    def clearable(self, cell: int) -> bool:
        """Whether a match or blast would take a gem or special from here."""
        return GEM <= self.kind[cell] <= COLOUR_BOMB and not self.locked[cell]

    def special(self, cell: int) -> bool:
        return ROW_CLEARER <= self.kind[cell] <= COLOUR_BOMB

    def put(self, cell: int, kind: int, colour: int, layers: int) -> None:
        self.kind[cell], self.colour[cell], self.layers[cell] = kind, colour, layers

    def exchange(self, one: int, other: int) -> None:
        kind, colour, layers = self.kind[one], self.colour[one], self.layers[one]
        self.put(one, self.kind[other], self.colour[other], self.layers[other])
        self.put(other, kind, colour, layers)

    def run(self, cell: int, step: int) -> tuple[int, int]:
        """The first cell and the length of the line of one colour through a coloured cell."""
        first, length = cell, 1
        while self.colour[first - step] == self.colour[cell]:
            first, length = first - step, length + 1
        while self.colour[first + length * step] == self.colour[cell]:
            length += 1
        return first, length

    def starts_match(self, cell: int) -> bool:
        # With & and |, as a mispredicted branch costs more than all the comparisons.
        colours, own = self.colour, self.colour[cell]
        across = (colours[cell + ACROSS] == own) & (colours[cell + 2 * ACROSS] == own)
        down = (colours[cell + DOWN] == own) & (colours[cell + 2 * DOWN] == own)
        return (own != NO_COLOUR) & (across | down)

    def lines_up(self, cell: int, step: int, side: int) -> bool:
        """Whether the piece here would match if it moved one step. `side` is the other axis."""
        colours, own, to = self.colour, self.colour[cell], cell + step
        ahead = (colours[to + step] == own) & (colours[to + 2 * step] == own)
        left, right = colours[to - side] == own, colours[to + side] == own
        far_left, far_right = colours[to - 2 * side] == own, colours[to + 2 * side] == own
        return (own != NO_COLOUR) & (ahead | (left & (right | far_left)) | (right & far_right))

    def can_swap(self, cell: int, step: int) -> bool:
        """With the neighbour that is one step ACROSS or DOWN."""
        other, side = cell + step, ACROSS + DOWN - step
        if not (self.movable(cell) and self.movable(other)):
            return False
        if self.kind[cell] > GEM or self.kind[other] > GEM:
            if self.special(cell) and self.special(other):
                return True
            if self.kind[cell] == COLOUR_BOMB or self.kind[other] == COLOUR_BOMB:
                return self.clearable(cell) and self.clearable(other)
        return self.lines_up(cell, step, side) | self.lines_up(other, -step, side)


class State(Record):
    board: Board
    moves: int
    shuffles: int
    won: bool
    dead: bool
    collected = array("int64", len(THINGS))
    added = array("int32", len(THINGS))
    """Blockers that arrived during play."""
    hits = array("int32", len(THINGS))
    """The last move's progress on each thing, where a layer counts too. Tactics judge by it."""
    spawned = array("int32", MAX_SIDE)
    swept = array("bool", CELLS)
    """Where a piece has been cleared."""

    # The present step of a cascade.
    struck = array("int16", MAX_SIDE * MAX_SIDE)
    strikes: int
    fate = array("int8", CELLS)
    """0 for a cell that is not struck; else EMPTY, or the special that is made there."""

    def count(self, thing: int, finished: bool) -> None:
        self.hits[thing] += 1
        self.collected[thing] += finished
