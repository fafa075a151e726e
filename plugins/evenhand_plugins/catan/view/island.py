"""The board, drawn round the origin."""

import math

from evenhand import Picture
from evenhand_plugins.catan.rules.board import (
    ANY,
    CENTRES,
    DESERT,
    HEXES,
    PIPS,
    PLACES,
    RED,
    TOUCHING,
    Board,
    nodes_in,
)
from evenhand_plugins.catan.rules.bundles import RESOURCES
from evenhand_plugins.catan.view import art

WIDTH, HEIGHT, SIDE = 700, 620, 63
Point = tuple[float, float]


def _point(place: tuple[int, int]) -> Point:
    return place[0] * SIDE * math.sqrt(3) / 2, place[1] * SIDE / 2


NODE_POINTS = [_point(place) for place in PLACES]
HEX_POINTS = [_point(centre) for centre in CENTRES]


def hexagon(x: float, y: float, side: float) -> list[Point]:
    angles = [n * math.pi / 3 for n in range(6)]
    return [(x + side * math.sin(angle), y - side * math.cos(angle)) for angle in angles]


def _port(sea: Picture, kind: int, nodes: list[int]) -> None:
    (x1, y1), (x2, y2) = (NODE_POINTS[node] for node in nodes)
    (tile,) = set(TOUCHING[nodes[0]]) & set(TOUCHING[nodes[1]])
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    x, y = x + (x - HEX_POINTS[tile][0]) * 0.76, y + (y - HEX_POINTS[tile][1]) * 0.76
    sea.path(
        f"M{x1:.0f} {y1:.0f}L{x:.0f} {y:.0f}L{x2:.0f} {y2:.0f}",
        fill="none",
        stroke="#8a5a2b",
        stroke_width=7,
    )
    what = "3 alike" if kind == ANY else f"2 {RESOURCES[kind]}"
    sign = sea.group(x, y, tip=f"Port at nodes {nodes[0]} and {nodes[1]}: {what} for any card")
    sign.circle(
        0,
        0,
        26,
        fill=art.PAPER if kind == ANY else art.LAND[kind],
        stroke=art.PAPER,
        stroke_width=2,
    )
    if kind == ANY:
        sign.text(0, 7, "3:1", 20, "middle", font_weight=700, fill=art.INK)
    else:
        art.resource(sign.group(0, -10, 0.62), kind)
        sign.text(0, 18, "2:1", 20, "middle", font_weight=700, fill=art.INK)


def _hex(land: Picture, tile: int, terrain: int, number: int) -> None:
    name = "desert" if terrain == DESERT else RESOURCES[terrain]
    face = land.group(*HEX_POINTS[tile], tip=f"Hex {tile}: {name}")
    face.polygon(hexagon(0, 0, SIDE - 4), fill=art.LAND[terrain])
    art.resource(face.group(0, -27, 0.95), terrain)
    if number:
        pips = int(PIPS[number])
        colour = art.RED if pips == RED else art.INK
        face.circle(0, 15, 22, fill=art.PAPER, stroke="#00000040")
        face.text(0, 20, number, 23, "middle", font_weight=700, fill=colour)
        for pip in range(pips):
            face.circle((pip - (pips - 1) / 2) * 5.4, 27, 1.9, fill=colour)


def _island(
    land: Picture, ports: tuple[tuple[int, int], ...], hexes: tuple[tuple[int, int], ...]
) -> None:
    land.rect(-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT, fill=art.SEA)
    for kind, nodes in ports:
        _port(land, kind, nodes_in(nodes))
    for point in HEX_POINTS:
        land.polygon(hexagon(*point, SIDE + 6), fill=art.SAND)
    for tile, (terrain, number) in enumerate(hexes):
        _hex(land, tile, terrain, number)


def draw(land: Picture, board: Board) -> None:
    ports = zip(board.port_kind[: board.ports].tolist(), board.port_nodes.tolist(), strict=False)
    hexes = zip(board.terrain[:HEXES].tolist(), board.number.tolist(), strict=False)
    land.stamp(_island, tuple(ports), tuple(hexes))


def plan(board: Board) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    draw(picture.group(WIDTH / 2, HEIGHT / 2), board)
    return picture
