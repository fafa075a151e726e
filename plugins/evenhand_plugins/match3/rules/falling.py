"""Gravity: pieces fall straight, enter at the top, and then slide diagonally under obstacles."""

from typing import Any

from evenhand import Stream, kernel
from evenhand_plugins.match3.mechanics import (
    DIVER,
    DIVERS,
    EITHER_CLEARER,
    EMPTY,
    GEM,
    PIPE,
    ROW_CLEARER,
    SCORE,
)
from evenhand_plugins.match3.rules.clearing import POINTS
from evenhand_plugins.match3.rules.state import (
    ACROSS,
    DOWN,
    NO_COLOUR,
    TOP_LEFT,
    Board,
    State,
    cell_at,
)

SPAWNER_PERIOD = 12
SPAWNER_HEAD_START = 9  # so that the first special comes with the third piece


@kernel
def above(board: Board, cell: int) -> int:
    """The next cell up that is not a pipe."""
    cell -= DOWN
    while board.kind[cell] == PIPE:
        cell -= DOWN
    return cell


@kernel
def drop(game: Any, board: Board, column: int) -> int:
    """Let a column's pieces fall. Returns the lowest gap that is open to the top, or 0."""
    gap = 0
    for cell in range(cell_at(game.rows - 1, column), TOP_LEFT - 1, -DOWN):
        if board.kind[cell] == EMPTY:
            gap = max(gap, cell)
        elif gap and board.movable(cell):
            board.exchange(cell, gap)
            gap = above(board, gap)
        elif board.kind[cell] != PIPE:
            gap = 0
    return gap


@kernel
def refill(game: Any, state: State, column: int, spawns: Stream) -> None:
    gap = drop(game, state.board, column)
    while gap >= TOP_LEFT:
        kind, colour = GEM, game.any_colour(spawns)
        state.spawned[column] += 1
        due = (state.spawned[column] + SPAWNER_HEAD_START) % SPAWNER_PERIOD == 0
        if game.spawner[column] and due:
            kind = game.spawner[column]
            kind = ROW_CLEARER + spawns.below(2) if kind == EITHER_CLEARER else kind
        state.board.put(gap, kind, NO_COLOUR if kind == DIVER else colour, 0)
        gap = above(state.board, gap)


@kernel
def slide_into(board: Board, gap: int) -> bool:
    """From above and to the right if it can, or else the left; also into a pipe over the gap."""
    for over in range(gap - DOWN, above(board, gap) - 1, -DOWN):
        for source in (over + ACROSS, over - ACROSS):
            if board.movable(source):
                board.exchange(source, gap)
                return True
    return False


@kernel
def slide_one(game: Any, board: Board) -> int:
    """Fill the highest gap that a piece can slide into. Returns its cell, or 0."""
    for cell in range(TOP_LEFT + DOWN, game.end):
        if board.kind[cell] == EMPTY and slide_into(board, cell):
            return cell
    return 0


@kernel
def collect_divers(game: Any, state: State, step: int) -> bool:
    found = False
    for cell in range(TOP_LEFT, game.end):
        if (
            state.board.kind[cell] == DIVER
            and game.to_exit[cell] == 0
            and state.board.movable(cell)
        ):
            state.board.kind[cell], found = EMPTY, True
            state.count(DIVERS, True)
            state.collected[SCORE] += POINTS * step
    return found


@kernel
def settle(game: Any, state: State, step: int, spawns: Stream) -> None:
    """Until nothing can fall, slide or leave. Pieces only ever go down, so it ends."""
    left, right = 0, game.columns
    while True:
        for column in range(left, right):
            refill(game, state, column, spawns)
        slid = slide_one(game, state.board) if game.has_shelter else 0
        if slid:
            left, right = max(slid % DOWN - 1, 0), min(slid % DOWN + 2, game.columns)
        elif game.has_divers and collect_divers(game, state, step):
            left, right = 0, game.columns
        else:
            return
