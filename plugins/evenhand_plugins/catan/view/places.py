"""Places on the board, named by what a player sees around them."""

from evenhand_plugins.catan.rules.board import CENTRES, DESERT, ENDS, HEXES, RINGS, TOUCHING
from evenhand_plugins.catan.rules.bundles import RESOURCES
from evenhand_plugins.catan.rules.state import State

_CORNERS = ("north", "north-east", "south-east", "south", "south-west", "north-west")
_SIDES = ("north-east", "east", "south-east", "south-west", "west", "north-west")


def hex_name(state: State, tile: int) -> str:
    terrain = state.board.terrain[tile]
    return "desert" if terrain == DESERT else f"{RESOURCES[terrain]} {state.board.number[tile]}"


def hex_place(state: State, tile: int) -> str:
    """Where two hexes are alike, it says which."""
    name = hex_name(state, tile)
    twins = [other for other in range(HEXES) if hex_name(state, other) == name]
    if len(twins) == 1:
        return "the desert" if name == "desert" else name
    if len(twins) > 2:
        return f"{name} (no. {twins.index(tile) + 1} from the top)"
    in_a_row = CENTRES[twins[0]][1] == CENTRES[twins[1]][1]
    return (
        f"the {(('left', 'right') if in_a_row else ('upper', 'lower'))[twins.index(tile)]} {name}"
    )


def node_place(state: State, node: int) -> str:
    *others, last = (hex_place(state, tile) for tile in TOUCHING[node])
    if not others:
        return f"at the {_CORNERS[RINGS[TOUCHING[node][0]].index(node)]} corner of {last}"
    return f"{'on the coast ' * (len(others) == 1)}between {', '.join(others)} and {last}"


def edge_place(state: State, edge: int) -> str:
    one, other = ENDS[edge]
    tiles = [tile for tile in TOUCHING[one] if tile in TOUCHING[other]]
    if len(tiles) == 2:
        return f"between {hex_place(state, tiles[0])} and {hex_place(state, tiles[1])}"
    ring = RINGS[tiles[0]]
    side = next(n for n in range(6) if {ring[n], ring[(n + 1) % 6]} == {one, other})
    return f"on the {_SIDES[side]} coast of {hex_place(state, tiles[0])}"
