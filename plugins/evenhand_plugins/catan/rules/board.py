"""The island: 19 hexes, 54 nodes and 72 edges, and the terrain, numbers and ports laid on it.

Hexes and nodes are numbered from 0 by rows, left to right. A set of nodes is a number with a bit
for each.
"""

from collections.abc import Iterable

import numpy as np

from evenhand import Record, Stream, array, kernel

HEXES, NODES, EDGES = 19, 54, 72
DESERT = NO_PORT = NO_EDGE = -1
ANY = 5  # the 3:1 port
MAX_PORTS = 15
SHUFFLES = 1000  # tries to keep 6s and 8s apart; the box's pieces need about seven

# Places are counted in half hex widths across, and in half sides down.
CENTRES = [
    (2 * column - length + 1, 3 * row - 6)
    for row, length in enumerate((3, 4, 5, 4, 3))
    for column in range(length)
]
CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
PLACES = sorted(
    {(x + across, y + down) for x, y in CENTRES for across, down in CORNERS},
    key=lambda place: ((place[1] + 8) // 3, place[0]),
)
RINGS = [[PLACES.index((x + across, y + down)) for across, down in CORNERS] for x, y in CENTRES]
"""Each hex's nodes, clockwise from the top."""
_SIDES = [(min(r[n - 1], r[n]), max(r[n - 1], r[n])) for r in RINGS for n in range(6)]
ENDS = sorted(set(_SIDES))
"""Each edge's two nodes."""
COAST = [ends for ends in ENDS if _SIDES.count(ends) == 1]
EDGE_BETWEEN = {pair: edge for edge, (a, b) in enumerate(ENDS) for pair in ((a, b), (b, a))}
ADJACENT = [[b for b in range(NODES) if (a, b) in EDGE_BETWEEN] for a in range(NODES)]
TOUCHING = [[tile for tile in range(HEXES) if node in RINGS[tile]] for node in range(NODES)]
"""Each node's hexes."""


def node_set(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in set(nodes))


def nodes_in(nodes: int) -> list[int]:
    found, nodes = [], int(nodes)
    while nodes:
        found.append((nodes & -nodes).bit_length() - 1)
        nodes &= nodes - 1
    return found


def _padded(rows: Iterable[list[int]]) -> np.ndarray:
    return np.array([[*row, -1, -1][:3] for row in rows])


ALL_NODES = node_set(range(NODES))
HEX_NODES = np.array([node_set(ring) for ring in RINGS])
EDGE_NODES = np.array([node_set(ends) for ends in ENDS])
NEIGHBOURS = np.array([node_set(nodes) for nodes in ADJACENT])
# A coastal node has fewer than three of each of these, and -1 for the rest.
NODE_HEXES = _padded(TOUCHING)
NEXT_NODES = _padded(ADJACENT)
NODE_EDGES = _padded([EDGE_BETWEEN[a, b] for b in ADJACENT[a]] for a in range(NODES))
PIPS = np.array([0, 0, 1, 2, 3, 4, 5, 0, 5, 4, 3, 2, 1])
"""In how many of 36 rolls each number produces."""
RED = 5  # the pips of a 6 or an 8

# Powers of two all leave different remainders by 67, which names a bit without a loop.
_BIT_NUMBER = np.zeros(67, np.int64)
_BIT_NUMBER[[2**node % 67 for node in range(NODES)]] = range(NODES)


@kernel
def first_node(nodes: int) -> int:
    return int(_BIT_NUMBER[(nodes & -nodes) % 67])


class Board(Record):
    terrain = array("int8", HEXES)
    """A resource, or `DESERT`."""
    number = array("int8", HEXES)
    """0 on a desert."""
    ports: int
    port_kind = array("int8", MAX_PORTS)
    """A resource, or `ANY`."""
    port_nodes = array("int64", MAX_PORTS)

    def port_at(self, node: int) -> int:
        for port in range(self.ports):
            if self.port_nodes[port] >> node & 1:
                return int(self.port_kind[port])
        return NO_PORT

    def nodes_by(self, pips: int) -> int:
        """The nodes that touch a number with at least so many pips."""
        nodes = 0
        for tile in range(HEXES):
            if PIPS[self.number[tile]] >= pips:
                nodes |= HEX_NODES[tile]
        return nodes

    def reds_touch(self) -> bool:
        nodes = 0
        for tile in range(HEXES):
            if PIPS[self.number[tile]] == RED:
                if nodes & HEX_NODES[tile]:
                    return True
                nodes |= HEX_NODES[tile]
        return False


@kernel
def shuffle(board: Board, rng: Stream) -> None:
    """Lay the same pieces at random, with no 6 or 8 beside another."""
    terrain, number = board.terrain, board.number
    for _ in range(SHUFFLES):
        for last in range(HEXES - 1, 0, -1):  # a desert takes its lack of a number along
            other = rng.below(last + 1)
            terrain[last], terrain[other] = terrain[other], terrain[last]
            number[last], number[other] = number[other], number[last]
        if not board.reds_touch():
            break
    for last in range(HEXES - 1, 0, -1):
        other = rng.below(last + 1)
        while terrain[last] != DESERT and terrain[other] == DESERT:
            other = rng.below(last + 1)
        if terrain[last] != DESERT:
            terrain[last], terrain[other] = terrain[other], terrain[last]
    kinds = board.port_kind
    for last in range(board.ports - 1, 0, -1):
        other = rng.below(last + 1)
        kinds[last], kinds[other] = kinds[other], kinds[last]
