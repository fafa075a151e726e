"""A compiled game or bot as Python sees it: the same methods, running as machine code."""

import copy
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from evenhand.engine import compiled_loop
from evenhand.engine.native import native
from evenhand.engine.pointers import at
from evenhand.errors import InputError
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game, fix_outcome
from evenhand.protocol.kernels import can_compile, is_kernel, kernel
from evenhand.protocol.moves import MAX_MOVES, Moves
from evenhand.protocol.records import Array, Packed, address, addresses, class_of, pack
from evenhand.protocol.rules import overrides


@kernel
def _legal(game: Any, state: Any, moves: Moves) -> int:
    moves.clear()
    game.legal(state, moves)
    return moves.count


@kernel
def _apply(game: Any, state: Any, action: int, chance: Any) -> None:
    game.apply(state, action, chance)


@kernel
def _load_all(like: Any, tables: Array, values: Array) -> None:
    for index in range(len(tables)):
        at(like, tables[index]).load(values[index])


def load_values(tables: Sequence[Game], values: Array) -> None:
    """Give each table its row of a design's searchable values."""
    if isinstance(tables[0], Packed):
        run = native(_load_all, class_of(tables[0]), "integers", "matrix").run
        run((address(tables[0]), addresses(tables), np.ascontiguousarray(values, np.float64)))
    else:
        for table, row in zip(tables, values, strict=True):
            table.load(row)


def blank_table(game: Game, compiled: bool = True) -> Game:
    """A copy of a prepared game to play at, which `load_values` has yet to fill."""
    fix_outcome(game)  # for one that was made by hand, and never seated
    packed = compiled and is_kernel(class_of(game)) and can_compile()
    table = pack(game) if packed else copy.deepcopy(game, {id(game.design): game.design})
    vars(table)["_loaded"] = True
    return table


def table_for(game: Game, compiled: bool = True) -> Game:
    """A copy of a prepared game with its design loaded: packed, if the game is compiled."""
    table = blank_table(game, compiled)
    if game.design is not None and overrides(class_of(game), "load"):
        load_values([table], game.design.values()[None])
    return table


def interpreted(table: Game) -> Game:
    """The same table with its rules run in Python: one game does not repay compiling them.

    Compiled bots still run as machine code at it.
    """
    if isinstance(table, Packed) and "_interpreted" not in vars(table):
        table = copy.deepcopy(table)
        vars(table)["_interpreted"] = True
    return table


def new_state(table: Game) -> Any:
    state = type(table).state()
    return pack(state) if isinstance(table, Packed) else state


def quick_rules(table: Game) -> tuple[Callable[..., None], Callable[..., None]]:
    """A table's `legal` and `apply`, which do most of the work, compiled where the game is."""
    if not isinstance(table, Packed) or "_interpreted" in vars(table):
        return table.legal, table.apply
    cls: Any = class_of(table)
    buffer = pack(Moves())
    items, place, buffer_place = buffer.items, address(table), address(buffer)
    list_moves = cache(lambda: native(_legal, cls, cls.state, Moves).run)  # compiled on first use
    applier: Any = cache(lambda kind: native(_apply, cls, cls.state, int, kind._plain).run)

    def legal(state: Any, moves: list[int]) -> None:
        count = list_moves()((place, state._address, buffer_place))
        if count > MAX_MOVES:
            cause = (
                f"legal() of {table.name} listed {count:,} actions, over the limit of {MAX_MOVES:,}"
            )
            fix = "List a sample of them, and have allows() accept the rest."
            raise InputError(cause, fix, getattr(cls, "_file", None))
        moves += items[:count].tolist()

    def apply(state: Any, action: int, chance: Any) -> None:
        if isinstance(chance, Packed):
            applier(type(chance))((place, state._address, action, chance._address))
        else:  # scripted and recording streams are Python's
            table.apply(state, action, chance)

    return legal, apply


def quick_bot(bot: Bot, table: Game) -> Bot:
    """The bot itself, or a packed one whose `choose` is compiled, if it and the table allow."""
    if not (isinstance(table, Packed) and is_kernel(type(bot))):
        return bot
    packed = pack(bot)
    vars(packed)["choose"] = partial(_choose, address(packed), type(bot), pack(Moves()))
    return packed


def _choose(bot: int, kind: type, buffer: Moves, table: Any, state: Any, moves: list[int]) -> int:
    buffer.count = len(moves)
    buffer.items[: len(moves)] = moves
    run = native(
        compiled_loop.choose, kind, class_of(table), class_of(state), Moves, tuned_by=kind
    ).run
    return int(run((bot, address(table), address(state), address(buffer))))
