"""What blockers do after the player's move: coral spreads, and a boss attacks."""

from typing import Any

from evenhand import Stream, kernel
from evenhand_plugins.match3.mechanics import ATTACKS, BLOCKER_COUNT, FIRST_BLOCKER, GEM, SPREADS
from evenhand_plugins.match3.rules.state import AROUND, NO_COLOUR, TOP_LEFT, Board, State

ANYWHERE = -1
KINDS = len(SPREADS)


@kernel
def exposed(board: Board, cell: int, beside: int) -> bool:
    """Whether a blocker may take this cell: any loose piece beside its kind, or any plain gem."""
    if not board.clearable(cell):
        return False
    if beside == ANYWHERE:
        return board.kind[cell] == GEM
    for step in AROUND:  # noqa: SIM110
        if board.kind[cell + step] == beside:
            return True
    return False


@kernel
def invade(game: Any, state: State, kind: int, layers: int, beside: int, rng: Stream) -> None:
    cells, count = state.struck, 0
    for cell in range(TOP_LEFT, game.end):
        if exposed(state.board, cell, beside):
            cells[count] = cell
            count += 1
    if count:
        state.board.put(cells[rng.below(count)], kind, NO_COLOUR, layers)
        state.added[kind + BLOCKER_COUNT] += 1
        cells[:count] = 0


@kernel
def threaten(game: Any, state: State, rng: Stream) -> None:
    for kind in range(FIRST_BLOCKER, KINDS):
        thing = kind + BLOCKER_COUNT
        if game.supply[thing] + state.added[thing] == state.collected[thing]:
            continue
        if SPREADS[kind] and not state.hits[thing]:
            invade(game, state, kind, 1, kind, rng)
        if ATTACKS[kind] and state.moves % game.boss_every == 0:
            invade(game, state, game.boss_adds, game.boss_layers, ANYWHERE, rng)
