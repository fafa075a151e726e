"""Plays games in Python: plain games, Python bots at compiled games, and anything recorded.

It makes the same draws in the same order as the compiled driver, so both give the same games.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evenhand.engine import watching
from evenhand.engine.bot import Bot, fresh, listens
from evenhand.engine.bridge import new_state, quick_bot, quick_rules
from evenhand.engine.game import OVER, UNFINISHED, Game
from evenhand.engine.match import ACTIONS, SCORES, WINNER, Match, kinds_of_action
from evenhand.engine.records import Array, Packed, class_of, layout, pack
from evenhand.engine.streams import FIRST_NAMED, INTERVENTION, Stream, chance_class, stream_keys
from evenhand.errors import InputError
from evenhand.params import Plugin

Onlooker = Callable[[Any, int, list[int], int, Bot], None]
"""Called before each action is applied, with the state, seat, moves, action and bot."""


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
    if not simple or cls.__init__ is not Plugin.__init__:
        return lambda: fresh(bot, game)
    attributes = dict(vars(first))

    def renew() -> Bot:
        first.__dict__ = attributes.copy()
        return first

    return renew


def _restricted(table: Game, state: Any, moves: list[int], bot: Bot, match: Match) -> int:
    bans = match.banned_action, match.banned_part
    kept = watching.keep_allowed(table, state, moves, *bans)
    offered = moves[:kept] or moves
    if bot.deviation and bot.rng.uniform() < bot.deviation:
        return int(bot.rng.choice(offered))
    action = bot.choose(table, state, offered)
    legal = isinstance(action, int | np.integer) and table.allows(state, action, moves)
    if kept and legal and watching.is_banned(table, state, action, *bans):
        return int(bot.rng.choice(offered))
    return action


def _stuck(table: Game, seat: int, number: int) -> InputError:
    if seat in range(table.players):
        cause = f"{table.name} gives seat {seat} no legal action in game {number}"
        return InputError(cause, "List a pass, or have turn() return OVER.")
    cause = f"turn() of {table.name} returned {seat!r} in game {number}"
    return InputError(cause, f"Return a seat from 0 to {table.players - 1}, or OVER.")


def _illegal(bot: Bot, action: Any, moves: list[int], number: int) -> InputError:
    if action in moves:
        cause = f"the action {action!r} is not a whole number"
        return InputError(cause, "Have legal() list numbers; `actions` can give them names.")
    cause = f"the bot {bot.name} chose {action!r} in game {number}, which is not legal"
    return InputError(cause, f"Have choose() return one of its moves: {moves[:20]}.")


def play_games(
    table: Game,
    match: Match,
    seed: int,
    first: int,
    rows: Array,
    onlooker: Onlooker | None = None,
) -> None:
    """Fill one row per game, starting with game number `first`.

    One long loop with everything in locals: a call per step would cost a fifth of the speed.
    """
    cls: Any = class_of(table)
    players, max_actions, kinds = table.players, table.max_actions, kinds_of_action(table)
    packed, watched = isinstance(table, Packed), match.watched
    chance = pack(chance_class(cls.streams)()) if packed else chance_class(cls.streams)()
    named = [getattr(chance, name) for name in cls.streams]
    numbers = [*range(players), *range(FIRST_NAMED, FIRST_NAMED + len(named)), INTERVENTION]
    renewers = [_renewer(bot, table) for bot in match.lineup(players)]
    any_listens = any(listens(type(bot)) for bot in match.bots)
    bans = match.banned_action >= 0 or match.banned_part >= 0
    slow = watched or any_listens or onlooker is not None
    legal, apply = quick_rules(table)
    turn, score, seats = table.turn, table.score, range(players)
    measured = len(table.metrics)
    results: list[float] = []
    bots: list[Any] = [None] * players

    for index, keys in enumerate(stream_keys(seed, first, len(rows), numbers)):
        shift = (first + index) % players if match.rotate else 0
        for seat in seats:
            bots[seat] = bot = renewers[seat - shift]()
            bot.seat, bot.rng.state = seat, keys[seat]
        for position, stream in enumerate(named, players):
            stream.state = keys[position]
        state = new_state(table) if packed else cls.state()
        table.setup(state, chance)
        if match.part >= 0:
            rng: Any = Stream()
            rng.state = keys[-1]
            table.set_part(state, match.part, shift, match.held, rng)
        if any_listens:
            for bot in bots:
                bot.start(table, state)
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
            else:
                action = bot.choose(table, state, moves)
            if action not in moves or not (index or isinstance(action, int | np.integer)):
                moves = []  # listed again, as the bot may have taken its choice out
                legal(state, moves)
                if not (
                    isinstance(action, int | np.integer) and table.allows(state, action, moves)
                ):
                    raise _illegal(bot, action, moves, first + index)
            actions += 1
            if not slow:
                apply(state, action, chance)
                continue
            if onlooker:
                onlooker(state, seat, moves, action, bot)
            if watched:
                watching.count_choice(table, state, moves, action, bot, rows[index], kinds)
            apply(state, action, chance)
            if watched and table.running_score:
                leaders.append(watching.sole_leader(table, state))
            for bot in bots:
                bot.hear(table, state, seat, action)
        if any_listens:
            for bot in bots:
                bot.end(table, state)
        if watched and table.running_score:
            watching.count_leads(leaders, rows[index])
        results += table.winner(state) if seat == OVER else UNFINISHED, actions
        for seat in seats:
            results.append(score(state, seat))
        if measured:
            table.measure(state, rows[index, SCORES + players : SCORES + players + measured])

    columns = [WINNER, ACTIONS, *range(SCORES, SCORES + players)]
    rows[:, columns] = np.reshape(results, (len(rows), len(columns)))


class PythonDriver:
    """One match, ready to be played at any tables of one game."""

    def __init__(self, match: Match) -> None:
        self._match = match

    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Array
    ) -> None:
        for index, (table, seed) in enumerate(zip(tables, seeds, strict=True)):
            play_games(table, self._match, seed, first, rows[index * count : (index + 1) * count])
