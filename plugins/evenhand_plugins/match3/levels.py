"""A level as its designer wrote it, whatever the file's format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from evenhand import InputError, unknown
from evenhand_plugins.match3.mechanics import BLOCKERS, COLOURS, TACTICS, blocker_of

MAX_SIDE = 14
MAX_MOVES = 500
MAX_GOALS = 8
MAX_TACTICS = 16
MAX_OBJECTS = 100
MAX_WEIGHT = 100
MAX_LAYERS = 99
ALL = "all"
NOTHING, JOINS_LEFT, JOINS_ABOVE = ".", "~", "^"
LAYERS = {
    "ice": "123456789",
    "sand": "123456789",
    "objects": "O~^",
    "locks": "L",
    "coating": "oC",
    "exits": "E",
    "spawners": "HVMXD",
}
"""The grids that may lie over the board, and their letters."""
GRIDS = ("board", *LAYERS)
Place = tuple[int, int]
Grid = tuple[tuple[str, ...], ...]


def split(token: str) -> tuple[str, int]:
    """A cell's letter, and its layers if it is a blocker."""
    blocker = blocker_of(token[0])
    return token[0], int(token[1:] or blocker.layers) if blocker else 0


def checked_tactics(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name not in TACTICS:
            raise unknown("tactic", name, TACTICS)
    if len(names) > MAX_TACTICS:
        raise InputError(f"{len(names)} tactics are listed", f"Keep at most {MAX_TACTICS}.")
    return tuple(names)


@dataclass(frozen=True)
class Level:
    name: str
    moves: int
    goals: dict[str, int | str]
    grids: dict[str, Grid]
    weights: tuple[int, ...] = (1,) * 5
    """How often each colour spawns, in the order of COLOURS."""
    tactics: tuple[str, ...] = ()
    stars: tuple[int, ...] = ()
    deviation: float | None = None
    """Of the players that it is meant for."""
    target: float | None = None
    """The win rate that it is meant to have."""
    boss_every: int = 3
    boss_adds: str = "R"
    notes: str = field(default="", compare=False)

    @property
    def size(self) -> Place:
        return len(self.grids["board"]), len(self.grids["board"][0])

    @property
    def colours(self) -> list[str]:
        """Those that spawn."""
        return [name for name, weight in zip(COLOURS, self.weights, strict=False) if weight]

    def at(self, grid: str, place: Place) -> str:
        return self.grids[grid][place[0]][place[1]] if grid in self.grids else NOTHING

    @cached_property
    def _marks(self) -> dict[str, dict[Place, str]]:
        return {
            name: {
                (row, column): token
                for row, tokens in enumerate(grid)
                for column, token in enumerate(tokens)
                if token != NOTHING or name == "board"
            }
            for name, grid in self.grids.items()
        }

    def marks(self, grid: str) -> dict[Place, str]:
        """Every cell of the board, or those of another grid that hold something."""
        return self._marks.get(grid, {})

    def joined(self, grid: str) -> dict[Place, Place]:
        """For each of `marks`, the first cell of what covers it: itself, unless it is joined."""
        firsts: dict[Place, Place] = {}
        for (row, column), token in self.marks(grid).items():
            towards = {JOINS_LEFT: (row, column - 1), JOINS_ABOVE: (row - 1, column)}
            firsts[row, column] = firsts.get(towards.get(token, (-1, -1)), (row, column))
        return firsts

    def exits(self) -> list[Place]:
        """By default the lowest cell of each column."""
        cells = [place for place, token in self.marks("board").items() if token not in "#|"]
        return list(
            self.marks("exits") or {column: (row, column) for row, column in cells}.values()
        )

    def holding(self, thing: str) -> list[Place]:
        """The cells where a thing is at the start."""
        letters = {"divers": "D"} | {name: name[0] for name in COLOURS}
        letters |= {blocker.name: blocker.letter for blocker in BLOCKERS}
        if thing in letters:
            return [p for p, token in self.marks("board").items() if token[0] == letters[thing]]
        return [place for place, token in self.marks(thing).items() if token not in "C~^"]

    def on_board(self, thing: str) -> int:
        """How much of a thing there is at the start. For a boss that is its hit points."""
        if any(blocker.attacks and blocker.name == thing for blocker in BLOCKERS):
            return sum(split(self.at("board", place))[1] for place in self.holding(thing))
        return len(self.holding(thing))

    def supply(self, thing: str) -> float:
        """The most that a run could collect; infinite where more keeps coming."""
        endless = ["score", "specials", *self.colours]
        endless += ["divers"] * ("D" in self.marks("spawners").values())
        if thing not in endless:
            for blocker in BLOCKERS:
                if (blocker.spreads or blocker.attacks) and self.holding(blocker.name):
                    made = blocker_of(self.boss_adds[0]) if blocker.attacks else blocker
                    endless += [made.name] if made else []
        return math.inf if thing in endless else self.on_board(thing)

    def count(self, goal: str) -> int:
        return self.on_board(goal) if self.goals[goal] == ALL else int(self.goals[goal])

    def priorities(self) -> tuple[str, ...]:
        """Its tactics; by default what spreads, its goals, specials, and what is in the way."""
        spreading = [b.name for b in BLOCKERS if b.spreads and self.holding(b.name)]
        return self.tactics or (*spreading, "goals", "specials", "blockers", "points")

    def data(self) -> dict[str, Any]:
        """As the YAML format has it, without what is at its default."""
        plain = set(self.weights) == {1}
        found: dict[str, Any] = {"name": self.name, "notes": self.notes, "moves": self.moves}
        found |= {"colours": len(self.weights) if plain else list(self.weights)}
        found |= {"goals": self.goals, "tactics": list(self.tactics), "stars": list(self.stars)}
        for key in ("deviation", "target", "boss_every", "boss_adds"):
            if getattr(self, key) != getattr(Level, key):
                found[key] = getattr(self, key)
        for name in filter(self.grids.__contains__, GRIDS):
            width = max(len(token) for row in self.grids[name] for token in row)
            found[name] = [
                " ".join(t.ljust(width) for t in row).rstrip() for row in self.grids[name]
            ]
        return {key: value for key, value in found.items() if value not in ("", [])}
