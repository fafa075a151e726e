"""Finding where a user's unsigned numbers wrap round, which compiled code does without a word."""

import warnings
from contextlib import suppress

from evenhand.engine.bridge import table_for
from evenhand.engine.stepping import play_at_random
from evenhand.engine.verified import is_checked, users_files
from evenhand.errors import InputError
from evenhand.loading.slips import users_frame
from evenhand.protocol.game import Game, state_class
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.records import class_of, layout

GAMES, ACTIONS = 20, 2000


def _has_unsigned(cls: type) -> bool:
    fields = layout(cls).fields.values()
    return any(_has_unsigned(f.kind) if f.nested else f.kind.kind == "u" for f in fields)


def wrap_in(game: Game) -> InputError | None:
    """In some uncompiled games, where NumPy notices. Hashes wrap on purpose, and never subtract."""
    cls: type = class_of(game)
    if not (is_kernel(cls) and (_has_unsigned(cls) or _has_unsigned(state_class(game)))):
        return None
    with warnings.catch_warnings(), suppress(Exception):  # play itself reports any other fault
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", "overflow encountered in scalar subtract")
        try:
            play_at_random(table_for(game, compiled=False), GAMES, ACTIONS)
        except (RuntimeWarning, OverflowError) as error:
            if frame := users_frame(error):
                cause = "a number leaves the range of its type here, and wraps round"
                fix = 'Give its array a signed type that is large enough, such as "int32".'
                return InputError(cause, fix, frame.filename, f"line {frame.lineno}")
    return None


def wrap_warnings(game: Game) -> list[str]:
    """For a game of the user's that has yet to pass `verify`."""
    cls = class_of(game)
    if is_kernel(cls) and any(map(is_checked, users_files(cls))) and (found := wrap_in(game)):
        return [str(found)]
    return []
