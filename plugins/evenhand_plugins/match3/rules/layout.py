"""From a level to the fields that compiled play reads."""

import heapq
from typing import Any

from evenhand_plugins.match3 import mechanics as m
from evenhand_plugins.match3.levels import ALL, Level, checked_tactics, split
from evenhand_plugins.match3.rules.state import ACROSS, DOWN, Board, cell_at

FAR = 999
# Going back from an exit: what it costs a diver to fall, to be swapped sideways, and to be lifted.
_DIVER_STEPS = ((-DOWN, 1), (ACROSS, 3), (-ACROSS, 3), (DOWN, 6))


def _pieces(game: Any, level: Level) -> None:
    board = game.start
    for place, first in level.joined("board").items():
        letter, layers = split(level.at("board", first))
        cell, kind = cell_at(*place), m.LETTERS[letter]
        colour = next((n for n, name in enumerate(m.COLOURS, 1) if name[0] == letter), 0)
        board.put(cell, kind, colour, layers or int(colour > 0))
        game.first_cell[cell] = cell_at(*first)
    game.has_divers = level.supply("divers") > 0
    game.has_blockers = bool((board.kind >= m.FIRST_BLOCKER).any())


def _layers(game: Any, level: Level) -> None:
    board = game.start
    for name in ("ice", "sand"):
        for place, token in level.marks(name).items():
            getattr(board, name)[cell_at(*place)] = int(token)
    for place in level.marks("locks"):
        board.locked[cell_at(*place)] = True
    for place, token in level.marks("coating").items():
        board.coating[cell_at(*place)] = m.COATED if token == "C" else m.BARE
    for (_, column), token in level.marks("spawners").items():
        game.spawner[column] = m.SPAWNERS[token]
    numbers: dict[tuple[int, int], int] = {}
    for place, first in level.joined("objects").items():
        number = game.object_at[cell_at(*place)] = numbers.setdefault(first, len(numbers) + 1)
        board.buried[number] += int(board.sand[cell_at(*place)] > 0)
    game.has_coating = bool(board.coating.any())
    holes = "#" in level.marks("board").values()
    game.has_shelter = holes or game.has_blockers or bool(board.locked.any())
    covered = any(level.marks(name) for name in ("ice", "sand", "locks", "coating"))
    game.has_obstacles = covered or game.has_blockers or game.has_divers


def _ways_out(game: Any, level: Level) -> None:
    game.to_exit[:] = FAR
    queue = [(0, cell_at(*place)) for place in level.exits()] if game.has_divers else []
    heapq.heapify(queue)
    while queue:
        distance, cell = heapq.heappop(queue)
        if distance < game.to_exit[cell] and game.start.kind[cell] != m.HOLE:
            game.to_exit[cell] = distance
            for step, cost in _DIVER_STEPS:
                kinds = game.start.kind[cell], game.start.kind[cell + step]
                if step == -DOWN or m.PIPE not in kinds:
                    heapq.heappush(queue, (distance + cost, cell + step))


def _aims(game: Any, level: Level) -> None:
    game.goals = len(level.goals)
    game.supply[:] = [level.on_board(name) for name in m.THINGS]
    game.wanted[:], game.wants_all[:] = 0, False
    for index, (name, count) in enumerate(level.goals.items()):
        thing = game.goal_thing[index] = m.THINGS.index(name)
        game.wants_all[thing] = count == ALL
        game.wanted[thing] = level.count(name)
    game.stars[:] = level.stars or 0
    tactics = checked_tactics(game.tactics) or level.priorities()
    game.priorities = len(tactics)
    game.serves[:] = -1
    for row, tactic in zip(game.serves, tactics, strict=False):
        things = [m.THINGS.index(name) for name in m.TACTICS[tactic] or level.goals]
        row[: len(things)] = things


def lay_out(game: Any, level: Level) -> None:
    game.rows, game.columns = level.size
    game.end = cell_at(game.rows - 1, game.columns)
    game.move_limit = level.moves + game.extra_moves
    game.start = Board()
    for field in (game.first_cell, game.object_at, game.spawner):
        field[:] = 0
    bag = [colour for colour, weight in enumerate(level.weights, 1) for _ in range(weight)]
    game.bag[: len(bag)], game.bag_size = bag, len(bag)
    letter, game.boss_layers = split(level.boss_adds)
    game.boss_adds, game.boss_every = m.LETTERS[letter], level.boss_every
    _pieces(game, level)
    _layers(game, level)
    _ways_out(game, level)
    _aims(game, level)
