"""Plays games in Python: plain games, Python bots at compiled games, and anything recorded.

It makes the same draws in the same order as the compiled driver, so both give the same games.
"""

import reprlib
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from evenhand.engine import watching
from evenhand.engine.bridge import new_state, quick_bot, quick_rules
from evenhand.engine.gifts import NO_GIFT, Gifted
from evenhand.engine.retracing import retrace
from evenhand.engine.secrecy import hearers
from evenhand.errors import InputError
from evenhand.protocol.bot import (
    Bot,
    fresh,
    hears,
    in_engine,
    listens,
    new_referee,
    referee_of,
    trusted,
)
from evenhand.protocol.clock import ticking
from evenhand.protocol.driver import Driver
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.match import Match
from evenhand.protocol.params import Plugin
from evenhand.protocol.records import Array, Packed, class_of, layout, pack
from evenhand.protocol.referee import Referee
from evenhand.protocol.remembering import RememberingBot
from evenhand.protocol.rows import (
    Rows,
    first_metric,
    kinds_of_action,
    write_ending,
)
from evenhand.protocol.rules import OVER
from evenhand.protocol.seeding import borrowed_globals, seed_globals
from evenhand.protocol.streams import (
    FIRST_NAMED,
    INTERVENTION,
    Stream,
    chance_class,
    derive,
    stream_keys,
)

Onlooker = Callable[[Any, int, list[int], int, Bot], None]
"""Called before each action is applied, with the state, seat, moves, action and bot."""
Opening = Callable[[int, Any, Any, Stream], None]
"""Makes a game's first moves before the bots sit down: from its row, state, chance and a stream."""
_WHOLE = (int, np.integer)
_LOST = object()  # the answer of a bot whose fault has been noted


def _renewer(bot: Bot, table: Game) -> Callable[[], Bot]:
    """A quick way to get this bot with empty memory, once per game."""
    game: Any = class_of(table)
    first: Any = quick_bot(fresh(bot, game), table)
    cls: Any = class_of(first)
    if isinstance(first, Packed):
        size = layout(cls).reset_size
        memory, blank = first._bytes[:size], first._bytes[:size].copy()

        def wipe() -> Any:
            memory[:] = blank
            return first

        return wipe
    simple = all(n == "rng" or not (f.shape or f.nested) for n, f in layout(cls).fields.items())
    if not simple or cls.__init__ is not Plugin.__init__ or isinstance(bot, RememberingBot):
        return lambda: fresh(bot, game)
    attributes = dict(vars(first))

    def renew() -> Bot:
        first.__dict__ = attributes.copy()
        return first

    return renew


def _watched_renewer(bot: Bot, referee: Referee, table: Game) -> Callable[[], Bot]:
    if trusted(bot):
        return _renewer(bot, table)
    return partial(referee.made, referee.made(partial(_renewer, bot, table), type(bot)), type(bot))


def _answer(table: Game, state: Any, moves: list[int], bot: Bot) -> Any:
    """What a bot chooses, or `_LOST`. Compiled bots are not timed, as they cannot be stopped."""
    if not trusted(bot):
        return referee_of(bot).shown(state, bot.choose, (table, state, moves[:]), _LOST)
    try:
        return bot.choose(table, state, moves)
    except Exception as error:
        return _crashed(bot, error)


def _crashed(bot: Bot, error: Exception) -> object:
    if isinstance(error, InputError):  # it cannot be compiled
        raise error
    referee_of(bot).blame(type(bot).choose, error)
    return _LOST


def _allowed(table: Game, state: Any, action: Any, moves: list[int]) -> bool:
    if not (isinstance(action, _WHOLE) and abs(int(action)) < 2**63):
        return False
    try:
        return bool(table.allows(state, int(action), moves))
    except (IndexError, OverflowError):  # a payload that the rules cannot even look up
        return False


def _settled(
    table: Game, state: Any, action: Any, moves: list[int], bot: Bot, legal: Callable[..., None]
) -> int:
    """The action if it is legal; otherwise the bot loses its move to the game's neutral one."""
    if is_kernel(class_of(bot)):  # listed again, as the bot may have changed its list
        moves.clear()
        legal(state, moves)
    if _allowed(table, state, action, moves):
        return int(action)
    if not isinstance(moves[0], _WHOLE):
        cause = f"the action {moves[0]!r} is not a whole number"
        raise InputError(cause, "Have legal() list numbers; `actions` can give them names.")
    if action is not _LOST:
        cause = f"it chose {reprlib.repr(action)}, and its moves were {reprlib.repr(moves)}"
        referee_of(bot).foul(cause, type(bot).choose if is_kernel(class_of(bot)) else None)
    return int(table.neutral(state, moves, bot.rng))


def decide(table: Game, state: Any, moves: list[int], bot: Bot) -> int:
    """A legal action from a bot, whatever it does."""
    if bot.deviation and bot.rng.uniform() < bot.deviation:
        return int(bot.rng.choice(moves))
    return _settled(
        table, state, _answer(table, state, moves, bot), moves, bot, quick_rules(table)[0]
    )


def _restricted(table: Game, state: Any, moves: list[int], bot: Bot, match: Match) -> Any:
    bans = match.banned_action, match.banned_part
    kept = watching.keep_allowed(table, state, moves, *bans)
    offered = moves[:kept] or moves
    if bot.deviation and bot.rng.uniform() < bot.deviation:
        return int(bot.rng.choice(offered))
    action = _answer(table, state, offered, bot)
    if (
        kept
        and _allowed(table, state, action, moves)
        and watching.is_banned(table, state, action, *bans)
    ):
        return int(bot.rng.choice(offered))
    return action


def _stuck(table: Game, seat: int, number: int) -> InputError:
    if seat in range(table.players):
        cause = f"{table.name} gives seat {seat} no legal action in game {number}"
        return InputError(cause, "List a pass, or have turn() return OVER.")
    cause = f"turn() of {table.name} returned {seat!r} in game {number}"
    return InputError(cause, f"Return a seat from 0 to {table.players - 1}, or OVER.")


def keeps_to_itself(bot: Bot) -> bool:
    """Whether it runs no Python of a user's, and so needs no timer and no global seed."""
    return (is_kernel(type(bot)) or in_engine(type(bot))) and trusted(bot)


def _all_compiled(match: Match) -> bool:
    return all(map(keeps_to_itself, match.bots))


def _tell(bot: Bot, method: Callable[..., None], table: Game, state: object, *news: int) -> None:
    if trusted(bot):
        referee_of(bot).attempt(method, (table, state, *news))
    else:
        referee_of(bot).shown(state, method, (table, state, *news))


def play_games(
    table: Game,
    match: Match,
    seed: int,
    first: int,
    rows: Array,
    onlooker: Onlooker | None = None,
    opening: Opening | None = None,
) -> int:
    """Fill one row per game, starting with game number `first`. Counts the bots' faults."""

    def play_at(table: Game) -> int:
        if _all_compiled(match):
            return _play_games(table, match, seed, first, rows, onlooker, opening)
        with ticking(), borrowed_globals(0):
            return _play_games(table, match, seed, first, rows, onlooker, opening)

    try:
        return play_at(table)
    except Exception as error:
        retrace(error, table, play_at)


def _hand_out(table: Game, state: object, match: Match, number: int, rng: Stream) -> None:
    if match.part >= 0:
        seat = number % table.players if match.rotate else 0
        table.set_part(state, match.part, seat, match.held, rng)
    for seat, parts in enumerate(match.gifts[number].tolist() if isinstance(match, Gifted) else ()):
        for part in (part for part in parts if part != NO_GIFT):
            table.set_part(state, part, seat, match.held, rng)


def _play_games(
    table: Game,
    match: Match,
    seed: int,
    first: int,
    rows: Array,
    onlooker: Onlooker | None,
    opening: Opening | None,
) -> int:
    # One long loop with everything in locals: a call per step would cost a fifth of the speed.
    cls: Any = class_of(table)
    players, max_actions, kinds = table.players, table.max_actions, kinds_of_action(table)
    packed, watched = isinstance(table, Packed), match.watched
    chance = pack(chance_class(cls.streams)()) if packed else chance_class(cls.streams)()
    named = [getattr(chance, name) for name in cls.streams]
    numbers = [*range(players), *range(FIRST_NAMED, FIRST_NAMED + len(named)), INTERVENTION]
    lineup = match.lineup(players)
    referees = [new_referee(bot) for bot in lineup]
    renewers = [_watched_renewer(*each, table) for each in zip(lineup, referees, strict=True)]
    unwatched, seeded = [trusted(bot) for bot in lineup], not _all_compiled(match)
    listening = [listens(type(bot)) for bot in lineup]
    any_listens = any(listening)
    bans = match.banned_action >= 0 or match.banned_part >= 0
    intervenes = match.part >= 0 or isinstance(match, Gifted) or opening
    slow = watched or any(hears(type(bot)) for bot in lineup) or onlooker is not None
    legal, apply = quick_rules(table)
    turn, seats = table.turn, range(players)
    metrics = slice(first_metric(players), first_metric(players) + len(table.metrics))
    bots: list[Any] = [None] * players
    listeners: list[Any] = []

    for index, keys in enumerate(stream_keys(seed, first, len(rows), numbers)):
        shift = (first + index) % players if match.rotate else 0
        if seeded:
            seed_globals(derive(keys[0], "globals"))
        for seat in seats:
            referees[seat - shift].begin(first + index)
            bots[seat] = bot = renewers[seat - shift]()
            bot.seat, bot.rng.state = seat, keys[seat]
            bots[seat]._referee = referees[seat - shift]
        for position, stream in enumerate(named, players):
            stream.state = keys[position]
        state = new_state(table) if packed else cls.state()
        table.setup(state, chance)
        if intervenes:
            rng = Stream()
            rng.state = keys[-1]
            _hand_out(table, state, match, first + index, rng)
            if opening:
                opening(index, state, chance, rng)
        if any_listens:
            listeners = [bots[seat] for seat in seats if listening[seat - shift]]
            for bot in listeners:
                _tell(bot, bot.start, table, state)
        leaders: list[int] = []
        actions = 0
        while (seat := turn(state)) != OVER and actions < max_actions:
            moves: list[int] = []
            legal(state, moves)
            if not (moves and 0 <= seat < players):
                raise _stuck(table, seat, first + index)
            bot = bots[seat]
            if bans and seat == shift:
                action = _restricted(table, state, moves, bot, match)
            elif bot.deviation and bot.rng.uniform() < bot.deviation:
                action = bot.rng.choice(moves)
            elif not unwatched[seat - shift]:
                action = bot._referee.shown(state, bot.choose, (table, state, moves[:]), _LOST)
            else:
                try:
                    action = bot.choose(table, state, moves)
                except Exception as error:
                    action = _crashed(bot, error)
            if not (isinstance(action, _WHOLE) and action in moves):
                action = _settled(table, state, action, moves, bot, legal)
            actions += 1
            if not slow:
                apply(state, action, chance)
                continue
            if onlooker:
                onlooker(state, seat, moves, action, bot)
            if watched:
                watching.count_choice(table, state, moves, action, bot, rows[index], kinds)
            hearing = hearers(table, state, seat, action, listeners)
            apply(state, action, chance)
            if watched and table.running_score:
                leaders.append(watching.sole_leader(table, state))
            for bot in hearing:
                _tell(bot, bot.hear, table, state, seat, action)
        for bot in listeners:
            _tell(bot, bot.end, table, state)
        if watched and table.running_score:
            watching.count_leads(leaders, rows[index])
        write_ending(table, state, seat == OVER, actions, rows[index])
        if metrics.stop > metrics.start:
            table.measure(state, rows[index, metrics])

    return sum(referee.faults for referee in referees)


class PythonDriver(Driver):
    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Rows
    ) -> None:
        for index, (table, seed) in enumerate(zip(tables, seeds, strict=True)):
            own = rows.array[index * count : (index + 1) * count]
            play_games(table, self.match, seed, first, own)

    def clock(self) -> float:
        return time.process_time()
