"""Finding the line at which a game's compiled code raised an exception. Machine code has none."""

from collections.abc import Callable
from typing import NoReturn

from evenhand.engine.bridge import interpreted
from evenhand.errors import InputError
from evenhand.loading.provenance import is_users
from evenhand.loading.slips import users_frame
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import Reach
from evenhand.protocol.records import Packed, class_of


def retrace(error: Exception, table: Game, again: Callable[[Game], object]) -> NoReturn:
    """Do the same `again` with the rules run in Python, where it fails with its line."""
    files = list(filter(is_users, Reach(class_of(table)).files))
    if isinstance(error, InputError) or users_frame(error):
        raise error
    if not (files and isinstance(table, Packed)) or interpreted(table) is table:
        raise error
    again(interpreted(table))
    cause = f"the compiled code of {table.name} raised {type(error).__name__}: {error}"
    fix = "To learn the line, give the command again with NUMBA_DISABLE_JIT=1 in the environment."
    raise InputError(cause, fix, files[0]) from error
