"""One step of a cascade: matches and blasts strike cells, and then all are cleared together."""

from typing import Any

import numpy as np

from evenhand import kernel
from evenhand_plugins.match3.levels import MAX_SIDE
from evenhand_plugins.match3.mechanics import (
    ATTACKS,
    BARE,
    BLOCKER_COUNT,
    BOMB,
    COATED,
    COATING,
    COLOUR_BOMB,
    COLOURS,
    COLUMN_CLEARER,
    DIVER,
    EMPTY,
    FIRST_BLOCKER,
    GEM,
    ICE,
    LARGE,
    LOCKS,
    OBJECTS,
    ROW_CLEARER,
    SAND,
    SCORE,
    SPECIALS,
)
from evenhand_plugins.match3.rules.state import (
    ACROSS,
    AROUND,
    CELLS,
    DOWN,
    NO_COLOUR,
    TOP_LEFT,
    State,
    cell_at,
    place_of,
)

POINTS = 10
ALL_THE_WAY = MAX_SIDE
LAST_COLOUR = len(COLOURS)
REACH = np.zeros((COLOUR_BOMB, 2), np.int64)
"""How many rows and columns each special's blast reaches."""
REACH[[ROW_CLEARER, COLUMN_CLEARER, BOMB]] = (0, ALL_THE_WAY), (ALL_THE_WAY, 0), (1, 1)


@kernel
def strike(game: Any, state: State, cell: int) -> None:
    """Each cell is struck at most once in a step, and so is a blocker of many cells."""
    kind = state.board.kind[cell]
    target = int(game.first_cell[cell]) if LARGE[kind] else cell
    if kind >= GEM and not state.fate[target]:
        state.fate[target] = EMPTY
        state.struck[state.strikes] = target
        state.strikes += 1


@kernel
def blast(game: Any, state: State, centre: int, rows: int, columns: int) -> None:
    row, column = place_of(centre)
    for y in range(max(row - rows, 0), min(row + rows + 1, game.rows)):
        for x in range(max(column - columns, 0), min(column + columns + 1, game.columns)):
            strike(game, state, cell_at(y, x))


@kernel
def blast_colour(game: Any, state: State, colour: int, becomes: int) -> None:
    """Strike every piece of a colour, having turned its plain gems into `becomes`."""
    board = state.board
    for cell in range(TOP_LEFT, game.end):
        if board.colour[cell] == colour:
            if board.kind[cell] == GEM and not board.locked[cell]:
                row, column = place_of(cell)
                clearer = ROW_CLEARER + (row + column) % 2
                board.kind[cell] = clearer if ROW_CLEARER <= becomes < BOMB else becomes
            strike(game, state, cell)


@kernel
def commonest_colour(game: Any, state: State) -> int:
    """Among the pieces that are not yet struck."""
    best, most = 1, 0
    for colour in range(1, LAST_COLOUR + 1):
        count = 0
        for cell in range(TOP_LEFT, game.end):
            count += int((state.board.colour[cell] == colour) & (state.fate[cell] == 0))
        if count > most:
            best, most = colour, count
    return best


@kernel
def earned(across: int, down: int) -> int:
    """What lines of these lengths through one cell make. The kinds are in order of rank."""
    if max(across, down) >= 5:
        return COLOUR_BOMB
    if min(across, down) >= 3:
        return BOMB
    if max(across, down) == 4:
        return COLUMN_CLEARER if across == 4 else ROW_CLEARER
    return EMPTY


@kernel
def strike_match(game: Any, state: State, start: int) -> None:
    """Strike the lines through a cell and all that cross them. Together they make one special."""
    board, index = state.board, state.strikes
    if board.colour[start] == NO_COLOUR or state.fate[start]:
        return
    if max(board.run(start, ACROSS)[1], board.run(start, DOWN)[1]) < 3:
        return
    strike(game, state, start)
    prize, site, site_earns = EMPTY, 0, 0
    while index < state.strikes:
        cell = int(state.struck[index])
        index += 1
        (left, across), (top, down) = board.run(cell, ACROSS), board.run(cell, DOWN)
        for first, length, step in ((left, across, ACROSS + 0), (top, down, DOWN + 0)):
            for n in range(length if length >= 3 else 0):
                strike(game, state, first + n * step)
        earns = earned(across, down)
        prize = max(prize, earns)
        if earns > site_earns and not board.locked[cell]:
            site, site_earns = cell, earns
    if site:
        state.fate[site] = prize


@kernel
def strike_beside_matches(game: Any, state: State) -> None:
    board = state.board
    for index in range(state.strikes if game.has_blockers else 0):
        cell = int(state.struck[index])
        if not board.locked[cell]:
            for step in AROUND:
                if board.kind[cell + step] >= FIRST_BLOCKER and not board.locked[cell + step]:
                    strike(game, state, cell + step)


@kernel
def strike_pair(game: Any, state: State, first: int, second: int) -> None:
    """Two specials, or a colour bomb and a gem. Both are spent; the blast is from the second."""
    board = state.board
    low = int(min(board.kind[first], board.kind[second]))
    high = int(max(board.kind[first], board.kind[second]))
    colour = int(max(board.colour[first], board.colour[second]))
    for cell in (first, second):
        if board.kind[cell] == COLOUR_BOMB or high != COLOUR_BOMB:
            board.kind[cell] = GEM
            strike(game, state, cell)
    if high == COLOUR_BOMB and low != COLOUR_BOMB:
        blast_colour(game, state, colour, low)
        return
    if low >= BOMB:
        long = short = 2 if low == BOMB else ALL_THE_WAY
    else:
        long, short = ALL_THE_WAY, int(high == BOMB)
    for rows, columns in ((long, short), (short, long)):
        blast(game, state, second, rows, columns)


@kernel
def strike_swap(game: Any, state: State, action: int) -> None:
    board = state.board
    first, second = action // CELLS, action % CELLS
    for thing in range(len(state.hits)):
        state.hits[thing] = 0
    board.exchange(first, second)
    uses_colour_bomb = board.kind[first] == COLOUR_BOMB or board.kind[second] == COLOUR_BOMB
    if uses_colour_bomb or (board.special(first) and board.special(second)):
        strike_pair(game, state, first, second)
    else:
        for cell in (first, second):
            strike_match(game, state, cell)
        strike_beside_matches(game, state)


@kernel
def strike_matches(game: Any, state: State) -> None:
    for row in range(game.rows):
        for cell in range(cell_at(row, 0), cell_at(row, game.columns)):
            if state.board.starts_match(cell):
                strike_match(game, state, cell)
    strike_beside_matches(game, state)


@kernel
def fire_specials(game: Any, state: State) -> None:
    """Those that a blast strikes join the list, so each fires once."""
    board, index = state.board, 0
    while index < state.strikes:
        cell = int(state.struck[index])
        index += 1
        if board.special(cell) and not board.locked[cell]:
            kind = board.kind[cell]
            if kind == COLOUR_BOMB:
                blast_colour(game, state, commonest_colour(game, state), GEM)
            else:
                blast(game, state, cell, REACH[kind, 0], REACH[kind, 1])


@kernel
def spread_coating(state: State) -> None:
    board, spreading = state.board, True
    while spreading:
        spreading = False
        for index in range(state.strikes):
            cell = int(state.struck[index])
            if board.coating[cell] == BARE and board.clearable(cell):
                for step in AROUND:
                    beside = cell + step
                    if (
                        board.coating[beside] == COATED
                        and state.fate[beside]
                        and board.clearable(beside)
                    ):
                        board.coating[cell], spreading = COATED, True
                        state.count(COATING, True)
                        break


@kernel
def clear_piece(game: Any, state: State, cell: int) -> int:
    """Returns how many pieces and layers went."""
    board, cleared = state.board, 1
    colour, leaves = board.colour[cell], state.fate[cell]
    if colour != NO_COLOUR:
        state.count(colour, True)
    if leaves != EMPTY:
        state.count(SPECIALS, True)
        state.hits[SPECIALS] += max(leaves - COLUMN_CLEARER, 0)  # the rarer, the better
    board.put(cell, leaves, colour if GEM < leaves < COLOUR_BOMB else NO_COLOUR, 0)
    state.swept[cell] = True
    if board.ice[cell]:
        board.ice[cell] -= 1
        state.count(ICE, board.ice[cell] == 0)
        cleared += 1
    if board.sand[cell]:
        board.sand[cell] -= 1
        state.count(SAND, board.sand[cell] == 0)
        cleared += 1
        under = game.object_at[cell]
        if under:
            board.buried[under] -= int(board.sand[cell] == 0)
            state.count(OBJECTS, board.buried[under] == 0)
    return cleared


@kernel
def damage_blocker(game: Any, state: State, cell: int) -> None:
    board, kind = state.board, state.board.kind[cell]
    board.layers[cell] -= 1
    gone = board.layers[cell] == 0
    state.count(kind + BLOCKER_COUNT, gone or ATTACKS[kind])
    if gone:
        board.kind[cell] = EMPTY
        for other in range(cell, game.end if LARGE[kind] else cell):
            if game.first_cell[other] == cell:
                board.kind[other] = EMPTY


@kernel
def clear(game: Any, state: State, step: int) -> None:
    """Fire the struck specials, and then take a piece, lock or layer from every struck cell."""
    board, cleared = state.board, 0
    fire_specials(game, state)
    if game.has_coating:
        spread_coating(state)
    for index in range(state.strikes):
        cell = int(state.struck[index])
        if board.locked[cell]:
            board.locked[cell] = False
            state.count(LOCKS, True)
            cleared += 1
        elif board.kind[cell] >= FIRST_BLOCKER:
            damage_blocker(game, state, cell)
            cleared += 1
        elif board.kind[cell] != DIVER:
            cleared += clear_piece(game, state, cell)
        state.fate[cell], state.struck[index] = 0, 0
    state.strikes = 0
    state.hits[SCORE] += cleared
    state.collected[SCORE] += POINTS * step * cleared
