"""A board: a table with a row for each hex and each port."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np

from evenhand import Array, Cell, Design, InputError, Picture, Table, unknown
from evenhand_plugins.catan.rules.board import (
    COAST,
    DESERT,
    HEX_NODES,
    HEXES,
    PIPS,
    RED,
    Board,
    node_set,
)
from evenhand_plugins.catan.rules.bundles import RESOURCES
from evenhand_plugins.catan.view import island

SAMPLE = Path(__file__).parent / "samples" / "fixed.csv"
HEADER = ("Place", "Resource", "Number")
TERRAINS = ("desert", *RESOURCES)
PORTS = (*RESOURCES, "any")
MOST_ALIKE = 4  # hexes with one number; more could owe over the 31 cards that a bundle counts
BORDERS = np.array([[bool(a & b) and a != b for b in HEX_NODES] for a in HEX_NODES])
_OTHER_NAMES = {
    "cereal": "grain wheat field fields",
    "mineral": "ore stone rock mountain mountains",
    "clay": "brick bricks hill hills",
    "wood": "lumber timber forest",
    "wool": "sheep pasture",
    "any": "3:1 all generic ?",
}
_MEANS = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
_HEX = re.compile(r"(?:hex|tile)?\s*(\d{1,3})", re.IGNORECASE)
_PORT = re.compile(r"(?:port|harbou?r)\s*(\d{1,3})\s*[-\u2013\u2014/ ]\s*(\d{1,3})", re.IGNORECASE)


def touching_reds(numbers: Any) -> int:
    """How many pairs of neighbours both have a 6 or an 8."""
    red = PIPS[np.asarray(numbers, int)] == RED
    return int(BORDERS[red][:, red].sum()) // 2


@dataclass(frozen=True, eq=False)
class Island(Design):
    terrain: tuple[int, ...]
    numbers: tuple[int, ...]
    sites: tuple[tuple[int, int], ...]
    """The two nodes of each port."""
    ports: tuple[int, ...]
    table: Table | None = None
    rows: tuple[int, ...] = ()
    """The table's row for each hex, and then for each port."""

    @classmethod
    def read(cls, path: Path, game: Any) -> Self:
        reader = _Reader(Table.read(path))
        hexes, ports = reader.places()
        tiles, kinds, faults = {}, [], reader.faults
        for tile, row in hexes.items():
            with InputError.noted(faults):
                tiles[tile] = reader.tile(row)
        for row in ports.values():
            with InputError.noted(faults):
                kinds.append(reader.resource(row, PORTS))
        if len(tiles) == HEXES and all(terrain != DESERT for terrain, _ in tiles.values()):
            fix = "Make one hex a desert: the robber starts there."
            faults.append(InputError("has no desert", fix, path))
        for number, times in Counter(number for _, number in tiles.values() if number).items():
            if times > MOST_ALIKE:
                fix = f"Put a number on at most {MOST_ALIKE} hexes."
                faults.append(InputError(f"has {number} on {times} hexes", fix, path))
        if faults:
            raise InputError.together(faults)
        terrain, numbers = zip(*(tiles[tile] for tile in range(HEXES)), strict=True)
        rows = (*(hexes[tile] for tile in range(HEXES)), *ports.values())
        return cls(terrain, numbers, tuple(ports), tuple(kinds), reader.table, rows)

    @classmethod
    def sample(cls, game: Any) -> Self:
        return cls.read(SAMPLE, game)

    @classmethod
    def restore(cls, described: dict[str, Any], game: Any) -> Self:
        return cls(
            tuple(TERRAINS.index(name) - 1 for name in described["terrain"]),
            tuple(described["numbers"]),
            tuple((port["nodes"][0], port["nodes"][1]) for port in described["ports"]),
            tuple(PORTS.index(port["resource"]) for port in described["ports"]),
        )

    def describe(self) -> dict[str, Any]:
        return {
            "terrain": [TERRAINS[terrain + 1] for terrain in self.terrain],
            "numbers": list(self.numbers),
            "ports": [
                {"nodes": list(site), "resource": PORTS[kind]}
                for site, kind in zip(self.sites, self.ports, strict=True)
            ],
        }

    def _lines(self) -> list[tuple[str, str, str]]:
        hexes = enumerate(zip(self.terrain, self.numbers, strict=True))
        ports = zip(self.sites, self.ports, strict=True)
        return [(f"Hex {tile}", TERRAINS[t + 1], str(n or "")) for tile, (t, n) in hexes] + [
            (f"Port {a}-{b}", PORTS[kind], "") for (a, b), kind in ports
        ]

    def write(self, path: Path) -> None:
        if self.table is None:
            Table.write_new(path, HEADER, self._lines())
            return
        reader = _Reader(self.table)
        edits: dict[tuple[int, int], str | float] = {}
        for place, (row, line) in enumerate(zip(self.rows, self._lines(), strict=True)):
            names = TERRAINS if place < HEXES else PORTS
            if names[reader.resource(row, names)] != line[1]:
                edits[row, reader.kind.index] = line[1]
            if place < HEXES and reader.tile(row)[1] != self.numbers[place]:
                edits[row, reader.number.index] = self.numbers[place] or ""
        self.table.write(path, edits)

    def cells(self) -> list[Cell]:
        """Terrain, numbers and ports each only change places."""
        cells = []
        for place, (row, _, _) in enumerate(self._lines()):
            group, labels = ("terrain", TERRAINS) if place < HEXES else ("ports", PORTS)
            cells.append(Cell(row, "Resource", 0, len(labels) - 1, 1, group=group, labels=labels))
            if place < HEXES:
                cells.append(Cell(row, "Number", 0, 12, 1, group="numbers"))
        return cells

    def values(self) -> Array:
        hexes = np.column_stack([np.add(self.terrain, 1), self.numbers])
        return np.concatenate([hexes.ravel(), self.ports]).astype(float)

    def with_values(self, values: Array) -> Self:
        whole = [int(value) for value in values]
        return replace(
            self,
            terrain=tuple(terrain - 1 for terrain in whole[: 2 * HEXES : 2]),
            numbers=tuple(whole[1 : 2 * HEXES : 2]),
            ports=tuple(whole[2 * HEXES :]),
        )

    def repair(self, values: Array, low: Array, high: Array) -> Array:
        """Deserts get no number, and 6s and 8s are parted, as far as the locked cells allow."""
        free = (low < high)[: 2 * HEXES]
        for row in values:
            terrain, numbers = row[: 2 * HEXES : 2], row[1 : 2 * HEXES : 2]
            _clear_deserts(terrain, numbers, free[::2], free[1::2])
            _part_reds(numbers, free[1::2] & (numbers > 0))
        return values

    def changes(self, before: Self) -> list[str]:
        return [
            f"{place}: {' '.join(new).strip()} in place of {' '.join(old).strip()}."
            for (place, *old), (_, *new) in zip(before._lines(), self._lines(), strict=True)
            if old != new
        ]

    def pictures(self, game: Any) -> dict[str, Picture]:
        board = Board()
        board.terrain[:], board.number[:], board.ports = self.terrain, self.numbers, len(self.sites)
        board.port_kind[: board.ports] = self.ports
        board.port_nodes[: board.ports] = [node_set(site) for site in self.sites]
        return {"The board": island.plan(board)}

    def notes(self) -> list[str]:
        lines = [" ".join(line[1:]).strip() for line in self._lines()]
        starts = (0, 3, 7, 12, 16, HEXES)
        rows = [f"Row {n + 1}: {', '.join(lines[starts[n] : starts[n + 1]])}." for n in range(5)]
        ports = [f"{line[1]} at {line[0][5:]}" for line in self._lines()[HEXES:]]
        return [*rows, f"Ports: {', '.join(ports) or 'none'}.", *super().notes()]

    def warnings(self) -> list[str]:
        reds = ["A 6 or an 8 lies beside another."] * bool(touching_reds(self.numbers))
        return super().warnings() + reds


def _clear_deserts(
    terrain: Array, numbers: Array, free_terrain: Array, free_numbers: Array
) -> None:
    numbered = np.flatnonzero((terrain == 0) & (numbers > 0))
    bare = np.flatnonzero((terrain > 0) & (numbers == 0))
    for desert, land in zip(numbered, bare, strict=True):
        if not free_numbers[desert] or (not free_numbers[land] and free_terrain[land]):
            terrain[[desert, land]] = terrain[[land, desert]]
        else:
            numbers[[desert, land]] = numbers[[land, desert]]


def _part_reds(numbers: Array, free: Array) -> None:
    """By swaps that each help, between numbers that are as near in worth as can be."""
    while touching := touching_reds(numbers):
        pips = PIPS[numbers.astype(int)]
        pairs = [list(p) for p in combinations(np.flatnonzero(free), 2) if RED in pips[list(p)]]
        for pair in sorted(pairs, key=lambda pair: -pips[pair].sum()):
            numbers[pair] = numbers[pair[::-1]]
            if touching_reds(numbers) < touching:
                break
            numbers[pair] = numbers[pair[::-1]]
        else:
            return


class _Reader:
    """A table's rows as hexes and ports, with the `faults` of their places."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.faults: list[InputError] = []
        named = {column.name.lower().replace("terrain", "resource") for column in table.columns}
        if absent := [f"'{name}'" for name in HEADER if name.lower() not in named]:
            fix = f"Name the columns {', '.join(HEADER)}, with rows such as: Hex 0, wood, 11."
            raise InputError(f"has no column {' or '.join(absent)}", fix, table.path)
        others = {"Place": (), "Resource": ("terrain",), "Number": ()}
        self.place, self.kind, self.number = table.named(others)

    def places(self) -> tuple[dict[int, int], dict[tuple[int, int], int]]:
        """The row of each hex, and of each port."""
        hexes: dict[int, int] = {}
        ports: dict[tuple[int, int], int] = {}
        for row, text in enumerate(self.place.texts):
            cause = ""
            if (found := _HEX.fullmatch(text)) and int(found[1]) < HEXES:
                if hexes.setdefault(int(found[1]), row) != row:
                    cause, fix = f"hex {found[1]} is listed twice", "Keep one."
            elif found := _PORT.fullmatch(text):
                low, high = sorted(map(int, found.groups()))
                if (low, high) not in COAST:
                    cause = f"nodes {low} and {high} are not neighbours on the coast"
                    fix = f"Choose from {', '.join(f'{a}-{b}' for a, b in COAST)}."
                elif any({low, high} & set(site) for site in ports):
                    cause, fix = "this port shares a node with another", "Move one."
                else:
                    ports[low, high] = row
            else:
                cause = f"'{text[:40]}' is no place on the board"
                fix = "Write Hex 0 to Hex 18, or a port's two nodes, as in Port 0-1."
            if cause:
                self.faults.append(self.table.error(row, self.place, cause, fix))
        if missing := [tile for tile in range(HEXES) if tile not in hexes]:
            fix = "Give each of Hex 0 to Hex 18 a row."
            cause = f"has no row for hex {', '.join(map(str, missing))}"
            self.faults.append(InputError(cause, fix, self.table.path))
        return hexes, ports

    def resource(self, row: int, names: tuple[str, ...]) -> int:
        text = self.kind.texts[row].lower()
        if (name := _MEANS.get(text, text)) not in names:
            error = unknown("resource", text[:40], names)
            raise self.table.error(row, self.kind, error.cause, error.fix)
        return names.index(name)

    def tile(self, row: int) -> tuple[int, int]:
        terrain = self.resource(row, TERRAINS) - 1
        text = re.sub(r"[.,]0+$", "", self.number.texts[row])
        if terrain == DESERT:
            if text not in ("", "0", "7", "-"):
                raise self.table.error(
                    row, self.number, "a desert has no number", "Empty the cell."
                )
            return terrain, 0
        if not (re.fullmatch(r"0?[2-689]|1[012]", text)):
            cause = f"'{text[:40]}' is not a hex's number" if text else "the cell is empty"
            raise self.table.error(row, self.number, cause, "Write 2 to 6, or 8 to 12.")
        return terrain, int(text)
