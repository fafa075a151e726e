"""Finding the line at which a game's compiled code raised an exception. Machine code has none."""

from collections.abc import Callable
from typing import NoReturn

from evenhand.engine.bridge import interpreted
from evenhand.engine.verified import users_files
from evenhand.errors import InputError
from evenhand.loading.slips import users_frame
from evenhand.protocol.game import Game
from evenhand.protocol.records import class_of


def retrace(error: Exception, table: Game, again: Callable[[Game], object]) -> NoReturn:
    """Do the same `again` with the rules run in Python, where it fails with its line."""
    if isinstance(error, InputError) or users_frame(error):
        raise error
    in_python, files = interpreted(table), users_files(class_of(table))
    if in_python is table or not files:
        raise error
    again(in_python)
    cause = f"the compiled code of {table.name} raised {type(error).__name__}: {error}"
    fix = "To learn the line, give the command again with NUMBA_DISABLE_JIT=1 in the environment."
    raise InputError(cause, fix, min(files)) from error
