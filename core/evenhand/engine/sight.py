"""Telling positions apart as a seat would, for a search that plans on what it will have seen."""

from evenhand.engine.observing import as_data
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel, kernel
from evenhand.protocol.records import Packed, class_of, layout, pack
from evenhand.protocol.rules import State
from evenhand.protocol.search_bot import SearchBot, copy_into

KEY_MASK = 2**60 - 1

# These two are the Python forms. `lowering` has the compiled ones. Their numbers differ, but they
# tell the same states apart, so both tiers play the same games.


def observed_key(game: Game[State], state: State, seat: int) -> int:
    """By `observe`, or -1 if the game has none that a search can call."""
    seen = None if is_kernel(class_of(game)) else game.observe(state, seat)
    return -1 if seen is None else hash(repr(as_data(seen))) & KEY_MASK


def state_key(game: Game[State], state: State) -> int:
    """Fields that are not zeroed are left out: they hold what earlier games left there."""
    if not is_kernel(class_of(game)):
        return hash(repr(as_data(state))) & KEY_MASK
    packed = state if isinstance(state, Packed) else pack(state)  # type: ignore[type-var]
    assert isinstance(packed, Packed)
    return hash(packed._bytes[: layout(class_of(state)).reset_size].tobytes()) & KEY_MASK


@kernel
def sight_key(bot: SearchBot, game: Game[State], level: int, seat: int) -> int:
    """A number below 2**60 that is the same for trials which look the same to a seat.

    It overwrites the next trial. Only compare these numbers: they differ from run to run.
    """
    key = observed_key(game, bot.trials[level], seat)
    if key >= 0:
        return key
    copy_into(bot.trials, level + 1, bot.trials[level])
    luck, bot.rng.state = bot.rng.state, 0  # the same redeal every time leaves what the seat sees
    game.redeal(bot.trials[level + 1], seat, bot.rng)
    bot.rng.state = luck
    return state_key(game, bot.trials[level + 1])
