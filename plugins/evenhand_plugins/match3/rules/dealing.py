"""Dealing and shuffling colours, so that the board has a move and no match."""

from typing import Any

from evenhand import Stream, kernel
from evenhand_plugins.match3.mechanics import COLOUR_BOMB, GEM
from evenhand_plugins.match3.rules.state import ACROSS, DOWN, NO_COLOUR, TOP_LEFT, Board, State

TRIES = 100


@kernel
def has_move(game: Any, board: Board) -> bool:
    for cell in range(TOP_LEFT, game.end):
        if board.can_swap(cell, ACROSS) or board.can_swap(cell, DOWN):
            return True
    return False


@kernel
def playable(game: Any, board: Board) -> bool:
    for cell in range(TOP_LEFT, game.end):
        if board.starts_match(cell):
            return False
    return has_move(game, board)


@kernel
def fits(board: Board, cell: int, colour: int) -> bool:
    """Give a cell a colour, and say whether it is in no match."""
    board.colour[cell] = colour
    return max(board.run(cell, ACROSS)[1], board.run(cell, DOWN)[1]) < 3


@kernel
def dealt(board: Board, cell: int) -> bool:
    return GEM <= board.kind[cell] < COLOUR_BOMB and board.layers[cell] == 0


@kernel
def deal(game: Any, board: Board, rng: Stream) -> None:
    """Colour every piece that the level leaves to chance."""
    for cell in range(TOP_LEFT, game.end):
        if dealt(board, cell):
            board.colour[cell] = NO_COLOUR
    for cell in range(TOP_LEFT, game.end):
        for _ in range(TRIES if dealt(board, cell) else 0):
            if fits(board, cell, game.any_colour(rng)):
                break


@kernel
def shuffle(game: Any, state: State, rng: Stream) -> None:
    """Rearrange the loose plain gems, with no match where that can be helped."""
    board, bag, count = state.board, state.struck, 0  # no step is under way, so its list is free
    for cell in range(TOP_LEFT, game.end):
        if board.kind[cell] == GEM and not board.locked[cell]:
            bag[count], board.colour[cell] = board.colour[cell], NO_COLOUR
            count += 1
    for cell in range(TOP_LEFT, game.end):
        if board.kind[cell] == GEM and not board.locked[cell]:
            start = index = rng.below(count)
            for offset in range(count):
                index = (start + offset) % count
                if fits(board, cell, bag[index]):
                    break
            count -= 1
            bag[index] = bag[count]
            bag[count] = 0


@kernel
def make_playable(game: Any, state: State, rng: Stream) -> None:
    """Deal again, at the start, and then shuffle. If no try works, the board is dead."""
    for attempt in range(0 if state.moves == 0 else TRIES, 2 * TRIES):
        if attempt < TRIES:
            deal(game, state.board, rng)
        else:
            shuffle(game, state, rng)
        if playable(game, state.board):
            return
    state.dead = True
