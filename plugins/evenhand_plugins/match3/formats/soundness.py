"""What makes a well-formed level unplayable, or a goal out of reach whatever the player does."""

import math

from evenhand import InputError
from evenhand_plugins.match3.levels import (
    ALL,
    JOINS_ABOVE,
    JOINS_LEFT,
    LAYERS,
    MAX_OBJECTS,
    NOTHING,
    Level,
    Place,
)
from evenhand_plugins.match3.mechanics import COLOURS, blocker_of

_NO_CELL = ("#", "|")
_FROM_PLAY = ("score", "specials", *COLOURS)


class Flaw(InputError):
    """It concerns one of a level's keys, and perhaps one cell of that grid."""

    def __init__(self, cause: str, fix: str, key: str, cell: Place | None = None) -> None:
        super().__init__(cause, fix)
        self.key, self.cell = key, cell


def _check_joins(level: Level) -> None:
    for grid in ("board", "objects"):
        for place, first in level.joined(grid).items():
            token, owner = level.at(grid, place), level.at(grid, first)
            blocker = blocker_of(owner[0])
            if token in (JOINS_LEFT, JOINS_ABOVE) and not (
                owner == "O" or (blocker and blocker.large)
            ):
                side = "to its left" if token == JOINS_LEFT else "above it"
                cause = f"'{token}' joins the cell {side}, which cannot cover several cells"
                raise Flaw(cause, "Start with a wreck, a boss or an object.", grid, place)


def _check_layers(level: Level) -> None:
    firsts = level.joined("board")
    for grid in LAYERS.keys() - {"spawners"}:
        for place in level.marks(grid):
            if level.at("board", place) in _NO_CELL:
                raise Flaw("this lies on a hole", "Remove it, or the hole.", grid, place)
    for place in level.marks("locks"):
        blocker = blocker_of(level.at("board", firsts[place])[0])
        if level.at("board", place) == "_" or (blocker and blocker.large):
            raise Flaw("a lock needs a piece of one cell", "Remove it.", "locks", place)
    for place in level.marks("spawners"):
        if level.at("board", (0, place[1])) == "#":
            cause = "no piece enters this column, as its top is a hole"
            raise Flaw(cause, "Make that hole a pipe (|), or move the spawner.", "spawners", place)
    objects = level.joined("objects")
    buried = {first for place, first in objects.items() if level.at("sand", place) != NOTHING}
    for index, place in enumerate(level.holding("objects")):
        if place not in buried:
            raise Flaw("no sand covers this object", "Bury it in `sand`.", "objects", place)
        if index >= MAX_OBJECTS:
            raise Flaw(f"there are over {MAX_OBJECTS} objects", "Remove some.", "objects", place)


def _check_presets(level: Level) -> None:
    board = level.marks("board")
    for (row, column), token in board.items():
        for down, across in ((0, 1), (1, 0)) if token.islower() else ():
            if all(board.get((row + n * down, column + n * across)) == token for n in (1, 2)):
                cause = "three pieces of one colour start in a line"
                raise Flaw(
                    cause, "Change one: a level starts with no match.", "board", (row, column)
                )


def stranded_divers(level: Level) -> list[Place]:
    """Those that no fall, slide or swap could bring to an exit."""
    board = {place: token for place, token in level.marks("board").items() if token != "#"}
    queue = level.exits()
    reached = set(queue)
    for row, column in queue:
        steps = [(-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1), (1, 0)]
        for down, across in steps:
            source = row + down, column + across
            if source in board and source not in reached:
                piped = "|" in (board[source], board[row, column])
                if not piped or (down == -1 and (not across or board[source] != "|")):
                    reached.add(source)
                    queue.append(source)
    return [place for place in level.holding("divers") if place not in reached]


def barren(level: Level) -> set[Place]:
    """Cells that hold no piece to clear, and that none could fall, slide or be swapped into."""
    board = {place: token for place, token in level.marks("board").items() if token != "#"}
    queue = [p for p, token in board.items() if p[0] == 0 or token.islower() or token in ".HVXS"]
    reached = set(queue)
    for row, column in queue:
        for down, across in ((1, 0), (1, -1), (1, 1), (0, -1), (0, 1), (-1, 0)):
            to = row + down, column + across
            if to in board and to not in reached and (down == 1 or board[to] not in "_|"):
                reached.add(to)
                queue.append(to)
    return board.keys() - reached


def _check_reach(level: Level, name: str) -> None:
    if name == "divers":
        grid, lost, why = "board", stranded_divers(level), "this diver has no way to an exit"
    elif name in ("ice", "sand", "coating", "objects"):
        dry = barren(level)
        grid, lost, why = (
            name,
            [p for p in level.holding(name) if p in dry],
            "no piece can get here",
        )
    else:
        return
    if level.count(name) > level.supply(name) - len(lost):
        cause = f"the goal {name} cannot be met, as {why}"
        raise Flaw(cause, "Open a way, or lower the goal.", grid, lost[0])


def _check_goal(level: Level, name: str) -> None:
    supply, present = level.supply(name), level.holding(name)
    if level.goals[name] == ALL and (
        name in _FROM_PLAY or (name == "divers" and supply == math.inf)
    ):
        raise Flaw(
            f"the goal {name} cannot be all, as more keeps coming", "Give a number.", "goals"
        )
    if not 0 < level.count(name) <= supply:
        fix = (
            "Add that colour to `colours`." if name in COLOURS else "Lower the goal, or draw more."
        )
        cause = (
            f"the goal {name}: {level.goals[name]} cannot be met, as the level has"
            f" {len(present) and int(supply)}"
        )
        if present:
            cause += f" (the last at row {present[-1][0] + 1}, column {present[-1][1] + 1})"
        raise Flaw(cause, fix, "goals")
    _check_reach(level, name)
    if name == "coating" and "C" not in level.marks("coating").values():
        cause = "the goal coating cannot be met, as no coated cell can spread to this one"
        raise Flaw(cause, "Start one coated, with C.", "coating", present[0])


def check(level: Level) -> None:
    if all(token in _NO_CELL for token in level.marks("board").values()):
        raise Flaw("the board has only holes", "Draw pieces with full stops.", "board")
    _check_joins(level)
    _check_layers(level)
    _check_presets(level)
    for name in level.goals:
        _check_goal(level, name)
