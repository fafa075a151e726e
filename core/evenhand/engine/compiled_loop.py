"""The loop that plays a batch of games in machine code.

The loop is compiled once per game, with the rules inlined. Bots are compiled one by one and called
by address, so any line-up runs without compiling again.
"""

from typing import Any

import numpy as np

from evenhand.engine import watching
from evenhand.engine.gifts import NO_GIFT
from evenhand.engine.pointers import address_of, at, call, copy_bytes, reset
from evenhand.protocol.bot import Seat
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import kernel
from evenhand.protocol.moves import Moves
from evenhand.protocol.records import (
    Array,
    Record,
    array,
)
from evenhand.protocol.rows import (
    first_metric,
    write_ending,
)
from evenhand.protocol.rules import OVER
from evenhand.protocol.streams import (
    FIRST_NAMED,
    INTERVENTION,
    MAX_SEATS,
    child,
)

START, HEAR, END = range(3)


class Player(Record):
    """Addresses of one bot's code and memory."""

    choose: int
    listen: int
    bot: int
    blank: int
    reset_size: int
    needs_moves: bool
    hears: bool
    """Whether it may know the action in hand."""


class Job(Record):
    first: int
    count: int
    rotate: bool
    part: int
    held: bool
    gifts_each: int
    banned_action: int
    banned_part: int
    watched: bool
    kinds: int
    metrics: int
    streams: int
    listeners: bool
    lineup = array(Player, MAX_SEATS)
    seated = array(Player, MAX_SEATS)
    spare: Seat
    fault: bool
    row: int
    """The game in play."""
    moves: Moves


@kernel
def choose(bot: Any, game: Any, state: Any, moves: Moves) -> int:
    return np.int64(bot.choose(game, state, moves.listed()))  # type: ignore[return-value]


@kernel
def listen(bot: Any, game: Any, state: Any, event: int, seat: int, action: int) -> int:
    if event == START:
        bot.start(game, state)
    elif event == HEAR:
        bot.hear(game, state, seat, action)
    else:
        bot.end(game, state)
    return 0


@kernel
def _mark_hearers(job: Job, game: Game, state: object, mover: int, action: int) -> None:
    for seat in range(game.players):
        player = job.seated[seat]
        if player.listen:
            player.hears = seat == mover or not game._evenhand_secret(state, action, seat)


@kernel
def _tell(job: Job, game: Any, state: Any, event: int, seat: int, action: int) -> None:
    for listener in range(game.players):
        player = job.seated[listener]
        if player.listen and (event != HEAR or player.hears):
            where = (player.bot, address_of(game), address_of(state), event, seat, action)
            call(player.listen, where)


@kernel
def _begin(job: Job, game: Any, state: Any, chance: Any, key: Any, shift: int) -> None:
    """Seat fresh bots, seed every stream and set the game up."""
    for index in range(game.players):
        seat = index + shift - (game.players if index + shift >= game.players else 0)
        player = job.lineup[index]
        reset(job.seated[seat], player)
        copy_bytes(player.bot, player.blank, player.reset_size)
        bot = at(job.spare, player.bot)
        bot.seat = seat
        bot.rng.state = child(key, seat)
    for index in range(job.streams):  # the chance record is a row of 8-byte streams
        at(job.spare.rng, address_of(chance) + 8 * index).state = child(key, FIRST_NAMED + index)
    game.setup(state, chance)
    if job.part >= 0:
        job.spare.rng.state = child(key, INTERVENTION)
        game.set_part(state, job.part, shift, job.held, job.spare.rng)


@kernel
def _give(job: Job, game: Game, state: object, key: int, gifts: Array) -> None:
    job.spare.rng.state = child(key, INTERVENTION)
    for place in range(len(gifts)):
        if gifts[place] != NO_GIFT:
            game.set_part(state, gifts[place], place // job.gifts_each, job.held, job.spare.rng)


@kernel
def _ask(player: Player, game: Any, state: Any, moves: Moves) -> int:
    return call(player.choose, (player.bot, address_of(game), address_of(state), address_of(moves)))


@kernel
def _decide(job: Job, game: Any, state: Any, player: Player, restricted: bool) -> int:
    moves, bot = job.moves.listed(), at(job.spare, player.bot)
    kind, part = job.banned_action, job.banned_part
    kept = watching.keep_allowed(game, state, moves, kind, part) if restricted else 0
    offered = kept if kept else len(moves)
    if bot.deviation > 0 and bot.rng.uniform() < bot.deviation:
        return bot.rng.choice(moves[:offered])
    job.moves.count = offered  # it is shown only these, but may name any legal action
    action = _ask(player, game, state, job.moves)
    job.moves.count = len(moves)
    job.fault = not game.allows(state, action, moves)
    if kept and not job.fault and watching.is_banned(game, state, action, kind, part):
        return bot.rng.choice(moves[:offered])
    return action


@kernel
def _finish(job: Job, game: Any, state: Any, seat: int, actions: int, row: Array) -> None:
    job.fault = not OVER <= seat < game.players
    write_ending(game, state, seat == OVER, actions, row)
    metrics = first_metric(game.players)
    game.measure(state, row[metrics : metrics + job.metrics])


class PlainLoop(Record):
    """For a match with no bans, deviation, listeners or watching."""

    def play(
        self, job: Job, game: Any, state: Any, chance: Any, shift: int, row: Array, leaders: Array
    ) -> None:
        moves, actions, seat = job.moves, 0, game.turn(state)
        while 0 <= seat < game.players and actions < game.max_actions:
            player = job.seated[seat]
            moves.clear()
            if player.needs_moves:
                game.legal(state, moves)
                if moves.count == 0:
                    job.fault = True
                    return
            action = _ask(player, game, state, moves)
            if not game.allows(state, action, moves.listed()):
                job.fault = True
                return
            game.apply(state, action, chance)
            actions += 1
            seat = game.turn(state)
        _finish(job, game, state, seat, actions, row)


class FullLoop(Record):
    """For any match."""

    def play(
        self, job: Job, game: Any, state: Any, chance: Any, shift: int, row: Array, leaders: Array
    ) -> None:
        moves, watched, listeners = job.moves, job.watched, job.listeners
        restricted_seat = shift if job.banned_action >= 0 or job.banned_part >= 0 else OVER
        if listeners:
            _tell(job, game, state, START, 0, 0)
        actions, seat = 0, game.turn(state)
        while 0 <= seat < game.players and actions < game.max_actions:
            player = job.seated[seat]
            moves.clear()
            game.legal(state, moves)
            if moves.count == 0:
                job.fault = True
                return
            action = _decide(job, game, state, player, seat == restricted_seat)
            if job.fault:
                return
            if watched:
                bot = at(job.spare, player.bot)
                watching.count_choice(game, state, moves.listed(), action, bot, row, job.kinds)
            if listeners:
                _mark_hearers(job, game, state, seat, action)
            game.apply(state, action, chance)
            if watched and game.running_score:
                leaders[actions] = watching.sole_leader(game, state)
            if listeners:
                _tell(job, game, state, HEAR, seat, action)
            actions += 1
            seat = game.turn(state)
        if listeners:
            _tell(job, game, state, END, 0, 0)
        if watched and game.running_score:
            watching.count_leads(leaders[:actions], row)
        _finish(job, game, state, seat, actions, row)


@kernel
def play_all(
    loop: PlainLoop | FullLoop,
    job: Job,
    like: Any,
    state: Any,
    blank: Any,
    chance: Any,
    tables: Array,
    keys: Array,
    leaders: Array,
    gifts: Array,
    rows: Array,
) -> int:
    for table in range(len(tables)):
        game = at(like, tables[table])
        shift = job.first % game.players if job.rotate else 0
        for index in range(job.count):
            job.row = table * job.count + index
            reset(state, blank)
            number, size = job.first + index, game.players * job.gifts_each
            key = child(np.uint64(keys[table]), number)
            _begin(job, game, state, chance, key, shift)
            if size:
                _give(job, game, state, key, gifts[number * size : (number + 1) * size])
            loop.play(job, game, state, chance, shift, rows[job.row], leaders)
            if job.fault:
                return 0
            if job.rotate:
                shift = shift + 1 if shift + 1 < game.players else 0
    return 0
