"""How the moves of a search tree have fared, apart for each thing that their mover saw."""

from evenhand import Record, array

SLOTS = 2**15
NO_SLOT = -1
FREE = 0  # the root, which is no move
SPREAD = 40_503  # keeps the moves of one sight from crowding together


class Sightings(Record):
    """A hash table, by a move's node and the `sight_key` of the position that it was made in."""

    size: int
    used: int
    node = array("int32", SLOTS, zeroed=False)
    sight = array("int64", SLOTS, zeroed=False)
    visits = array("int32", SLOTS, zeroed=False)
    earned = array("float64", SLOTS, zeroed=False)

    def clear(self, playouts: int) -> None:
        self.size, self.used = 64, 0
        while self.size < min(8 * playouts, SLOTS):
            self.size *= 2
        self.node[: self.size] = FREE

    def place(self, node: int, sight: int) -> int:
        """The slot that holds this pair, or the free one that would."""
        slot = (sight + node * SPREAD) & (self.size - 1)
        while self.node[slot] != FREE and (self.node[slot] != node or self.sight[slot] != sight):
            slot = (slot + 1) & (self.size - 1)
        return slot

    def record(self, node: int, sight: int) -> tuple[int, float]:
        """The visits, and what they earned."""
        slot = self.place(node, sight)
        if self.node[slot] == FREE:
            return 0, 0.0
        return int(self.visits[slot]), float(self.earned[slot])

    def enter(self, node: int, sight: int) -> int:
        """The slot in which to count a visit, or `NO_SLOT` for a new pair when it is half full."""
        slot = self.place(node, sight)
        if self.node[slot] == FREE:
            if 2 * self.used >= self.size:
                return NO_SLOT
            self.used += 1
            self.node[slot], self.sight[slot] = node, sight
            self.visits[slot], self.earned[slot] = 0, 0
        return slot

    def count(self, slot: int, earned: float) -> None:
        if slot != NO_SLOT:
            self.visits[slot] += 1
            self.earned[slot] += earned
