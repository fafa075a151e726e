"""What a player can tell of a move beforehand: the measure of every tactic."""

from typing import Any

from evenhand import kernel
from evenhand_plugins.match3.mechanics import DIVER, DIVERS, SCORE, SPECIALS
from evenhand_plugins.match3.rules.clearing import clear, strike_swap
from evenhand_plugins.match3.rules.falling import drop
from evenhand_plugins.match3.rules.state import TOP_LEFT, State


@kernel
def way_to_go(game: Any, state: State) -> int:
    """How far all the divers are from their exits."""
    distance = 0
    for cell in range(TOP_LEFT, game.end if game.has_divers else 0):
        if state.board.kind[cell] == DIVER:
            distance += int(game.to_exit[cell])
    return distance


@kernel
def foresee(game: Any, trial: State, action: int, distance: int) -> None:
    """Play a move's first step on a copy, with no new pieces, which sets the copy's `hits`."""
    strike_swap(game, trial, action)
    clear(game, trial, 1)
    if distance:
        for column in range(game.columns):
            drop(game, trial.board, column)
        trial.hits[DIVERS] = distance - way_to_go(game, trial)


@kernel
def progress(game: Any, state: State, trial: State, rank: int) -> int:
    """What a foreseen move does for one of the level's tactics. A goal once met is left alone."""
    total, index = 0, 0
    while game.serves[rank, index] >= 0:
        thing = game.serves[rank, index]
        met = game.wanted[thing] > 0 and game.left(state, thing) == 0
        # Points and specials are of use to every other goal, and so is a blocker out of the way.
        if not met or thing in (SCORE, SPECIALS) or thing > DIVERS:
            total += int(trial.hits[thing])
        index += 1
    return total
