"""PyCatan's board: lists of dicts, which an agent may also build on to try moves of its own."""

import random
from functools import cache
from typing import Any

from evenhand import NOBODY
from evenhand_plugins.catan.design import Island
from evenhand_plugins.catan.rules.board import (
    ADJACENT,
    ANY,
    COAST,
    DESERT,
    HEXES,
    NO_PORT,
    NODES,
    RINGS,
    TOUCHING,
)
from evenhand_plugins.catan.rules.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS

Row = dict[str, Any]
_COAST = sorted({node for ends in COAST for node in ends})
_ADJACENT = [sorted(ADJACENT[n], key=lambda other: abs(other - n)) for n in range(NODES)]
_DESERT_NUMBER = 7


@cache
def _fixed_map() -> Island:
    return Island.sample(None)


def _result(refusal: str = "", **more: Any) -> Row:
    return {"response": not refusal, "error_msg": refusal, **more}


class Board:
    """The `valid_` lists follow the real rules: they are empty once the pieces run out."""

    nodes: list[Row]
    terrain: list[Row]

    def __init__(self, nodes: list[Row] | None = None, terrain: list[Row] | None = None) -> None:
        self.contacting_nodes = {tile: sorted(ring) for tile, ring in enumerate(RINGS)}
        self.coastal_nodes = list(_COAST)
        island = _fixed_map()
        ports = zip(island.sites, island.ports, strict=True)
        self.lay(island.terrain, island.numbers, {n: kind for site, kind in ports for n in site})
        self.nodes, self.terrain = nodes or self.nodes, terrain or self.terrain

    def lay(self, terrain: Any, numbers: Any, harbors: dict[int, int]) -> None:
        """Start afresh with this layout."""
        self.terrain_types, self.harbors = dict(enumerate(terrain)), harbors
        self.probabilities = {tile: n or _DESERT_NUMBER for tile, n in enumerate(numbers)}
        self.nodes = [
            {
                "id": node,
                "adjacent": _ADJACENT[node][:],
                "harbor": harbors.get(node, NO_PORT),
                "roads": [],
                "has_city": False,
                "player": NOBODY,
                "contacting_terrain": TOUCHING[node][:],
            }
            for node in range(NODES)
        ]
        self.terrain = [
            {
                "id": tile,
                "has_thief": tile == terrain.index(DESERT),
                "probability": numbers[tile],
                "terrain_type": terrain[tile],
                "contacting_nodes": self.contacting_nodes[tile],
            }
            for tile in range(HEXES)
        ]

    def get_board(self) -> "Board":
        return type(self)()

    def visualize_board(self) -> None:
        print(*self.nodes, *self.terrain, sep="\n")

    def __get_contacting_terrain__(self, node_id: int) -> list[int]:
        return TOUCHING[node_id][:] if node_id in range(NODES) else []

    def __get_contacting_nodes__(self, terrain_id: int) -> Any:
        return self.contacting_nodes.get(terrain_id, DESERT)

    def __get_probability__(self, terrain_id: int) -> int:
        return self.probabilities[terrain_id]

    def __get_terrain_type__(self, terrain_id: int) -> int:
        return self.terrain_types[terrain_id]

    def __get_adjacent_nodes__(self, node_id: int) -> list[int]:
        return _ADJACENT[node_id][:] if node_id in range(NODES) else []

    def __get_harbors__(self, node_id: int) -> int:
        return self.harbors.get(node_id, NO_PORT)

    def is_coastal_node(self, node_id: int) -> bool:
        return node_id in self.coastal_nodes

    def empty_adjacent_nodes(self, node_id: int) -> bool:
        return all(self.nodes[other]["player"] == NOBODY for other in _ADJACENT[node_id])

    # Their names in 2024.
    is_it_a_coastal_node, adjacent_nodes_dont_have_towns = is_coastal_node, empty_adjacent_nodes

    def _is_site(self, node: int) -> bool:
        return self.nodes[node]["player"] == NOBODY and self.empty_adjacent_nodes(node)

    def _road_ends(self, player: int) -> list[int]:
        """A node once for each of the player's roads that ends there."""
        return [n["id"] for n in self.nodes for road in n["roads"] if road["player_id"] == player]

    def _built(self, player: int, city: bool) -> list[int]:
        return [n["id"] for n in self.nodes if n["player"] == player and n["has_city"] == city]

    def valid_starting_nodes(self) -> list[int]:
        """Inland sites while there are any, as agents expect; the game allows the coast too."""
        sites = [node for node in range(NODES) if self._is_site(node)]
        return [node for node in sites if node not in _COAST] or sites

    def valid_town_nodes(self, player_id: int) -> list[int]:
        sites = [node for node in dict.fromkeys(self._road_ends(player_id)) if self._is_site(node)]
        return sites if sites and len(self._built(player_id, False)) < MAX_SETTLEMENTS else []

    def valid_city_nodes(self, player_id: int) -> list[int]:
        return (
            self._built(player_id, False) if len(self._built(player_id, True)) < MAX_CITIES else []
        )

    def valid_road_nodes(self, player_id: int) -> list[Row]:
        ends, found = self._road_ends(player_id), []
        for start in dict.fromkeys(ends) if len(ends) < 2 * MAX_ROADS else ():
            node = self.nodes[start]
            if node["player"] in (player_id, NOBODY):
                taken = [road["node_id"] for road in node["roads"]]
                found += [(end, start) for end in _ADJACENT[start] if end not in taken]
        return [{"starting_node": start, "finishing_node": end} for end, start in sorted(found)]

    def check_for_player_harbors(self, player: int, material_harbor: int | None = None) -> int:
        own = {kind for node, kind in self.harbors.items() if self.nodes[node]["player"] == player}
        return next(
            (kind for kind in (material_harbor, ANY) if kind is not None and kind in own), NO_PORT
        )

    def build_town(self, player: int, node: int = -1) -> Row:
        if node not in self.valid_town_nodes(player):
            return _result("A town cannot go there.")
        self.nodes[node]["player"] = player
        return _result()

    def build_city(self, player: int, node: int = -1) -> Row:
        if node not in self.valid_city_nodes(player):
            return _result("A city cannot go there.")
        self.nodes[node]["has_city"] = True
        return _result()

    def build_road(self, player: int, start: int = -1, end: int = -1, **ends: int) -> Row:
        start, end = ends.get("starting_node", start), ends.get("finishing_node", end)
        node = self.nodes[start]
        reached = node["player"] == player or (
            node["player"] == NOBODY and start in self._road_ends(player)
        )
        if (
            not reached
            or end not in node["adjacent"]
            or any(r["node_id"] == end for r in node["roads"])
        ):
            return _result("A road cannot go there.")
        self.add_road(player, start, end)
        return _result()

    def add_road(self, player: int, start: int, end: int) -> None:
        for here, there in ((start, end), (end, start)):
            roads = self.nodes[here]["roads"]  # without one that the agent tried out here
            roads[:] = [road for road in roads if road["node_id"] != there]
            roads.append({"player_id": player, "node_id": there})

    def move_thief(self, terrain_id: int) -> Row:
        before = next(tile["id"] for tile in self.terrain if tile["has_thief"])
        after = (
            terrain_id if terrain_id != before else (before + random.randrange(1, HEXES)) % HEXES
        )
        self.terrain[before]["has_thief"], self.terrain[after]["has_thief"] = False, True
        refusal = "" if after == terrain_id else "The thief must move, so it went to a random hex."
        return _result(refusal, terrain_id=after, last_thief_terrain=before)
