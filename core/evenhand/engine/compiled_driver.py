"""Plays batches of games in machine code.

The loop is compiled once per game, with the rules inlined. Bots are compiled one by one and called
by address, so any line-up runs without compiling again.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from evenhand.engine import watching
from evenhand.engine.native import native
from evenhand.engine.pointers import address_of, at, call, copy_bytes, reset
from evenhand.protocol.bot import Bot, Seat, fresh, listens
from evenhand.protocol.game import OVER, UNFINISHED, Game, Moves, overrides
from evenhand.protocol.kernels import is_kernel, kernel
from evenhand.protocol.match import ACTIONS, SCORES, WINNER, Match, kinds_of_action
from evenhand.protocol.records import (
    Array,
    Packed,
    Record,
    address,
    addresses,
    array,
    class_of,
    layout,
    pack,
    packed_blank,
    zeroed,
)
from evenhand.protocol.streams import (
    FIRST_NAMED,
    INTERVENTION,
    MAX_SEATS,
    chance_class,
    child,
    seed_keys,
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


class Job(Record):
    extras: ClassVar[bool] = True

    first: int
    count: int
    rotate: bool
    part: int
    held: bool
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


class PlainJob(Job):
    """A match with no bans, deviation, listeners or watching: its loop is compiled without them."""

    extras = False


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
def _tell(job: Job, game: Any, state: Any, event: int, seat: int, action: int) -> None:
    for listener in range(game.players):
        player = job.seated[listener]
        if player.listen:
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
def _ask(job: Job, game: Any, state: Any, player: Player, offered: int) -> int:
    """The bot's choice from the first `offered` moves. It may name any legal action."""
    moves, legal = job.moves, job.moves.count
    moves.count = offered
    action = call(
        player.choose, (player.bot, address_of(game), address_of(state), address_of(moves))
    )
    moves.count = legal
    if not game.allows(state, action, moves.listed()):
        job.fault = True
    return action


@kernel
def _decide(job: Job, game: Any, state: Any, player: Player, restricted: bool) -> int:
    moves, bot = job.moves.listed(), at(job.spare, player.bot)
    kind, part = job.banned_action, job.banned_part
    kept = watching.keep_allowed(game, state, moves, kind, part) if restricted else 0
    offered = kept if kept else len(moves)
    if bot.deviation > 0 and bot.rng.uniform() < bot.deviation:
        return bot.rng.choice(moves[:offered])
    action = _ask(job, game, state, player, offered)
    if kept and not job.fault and watching.is_banned(game, state, action, kind, part):
        return bot.rng.choice(moves[:offered])
    return action


@kernel
def _play(job: Job, game: Any, state: Any, chance: Any, shift: int, row: Any, leaders: Any) -> None:
    moves, watched, listeners = job.moves, job.extras and job.watched, job.extras and job.listeners
    restricted_seat = shift if job.banned_action >= 0 or job.banned_part >= 0 else OVER
    if listeners:
        _tell(job, game, state, START, 0, 0)
    actions = 0
    seat = game.turn(state)
    while 0 <= seat < game.players and actions < game.max_actions:
        player = job.seated[seat]
        moves.clear()
        if job.extras or player.needs_moves:
            game.legal(state, moves)
            if moves.count == 0:
                job.fault = True
                return
        if job.extras:
            action = _decide(job, game, state, player, seat == restricted_seat)
        else:
            action = _ask(job, game, state, player, moves.count)
        if job.fault:
            return
        if watched:
            bot = at(job.spare, player.bot)
            watching.count_choice(game, state, moves.listed(), action, bot, row, job.kinds)
        game.apply(state, action, chance)
        if watched and game.running_score:
            leaders[actions] = watching.sole_leader(game, state)
        if listeners:
            _tell(job, game, state, HEAR, seat, action)
        actions += 1
        seat = game.turn(state)
    job.fault = not OVER <= seat < game.players
    if listeners:
        _tell(job, game, state, END, 0, 0)
    if watched and game.running_score:
        watching.count_leads(leaders[:actions], row)
    row[WINNER] = game.winner(state) if seat == OVER else UNFINISHED
    row[ACTIONS] = actions
    for seat in range(game.players):
        row[SCORES + seat] = game.score(state, seat)
    game.measure(state, row[SCORES + game.players : SCORES + game.players + job.metrics])


@kernel
def _play_all(
    job: Job,
    like: Any,
    state: Any,
    blank: Any,
    chance: Any,
    tables: Array,
    keys: Array,
    leaders: Array,
    rows: Array,
) -> int:
    for table in range(len(tables)):
        game = at(like, tables[table])
        shift = job.first % game.players if job.rotate else 0
        for index in range(job.count):
            job.row = table * job.count + index
            reset(state, blank)
            _begin(
                job, game, state, chance, child(np.uint64(keys[table]), job.first + index), shift
            )
            _play(job, game, state, chance, shift, rows[job.row], leaders)
            if job.fault:
                return 0
            if job.rotate:
                shift = shift + 1 if shift + 1 < game.players else 0
    return 0


def prepacked(bot: Bot, game: Game) -> Bot:
    """The bot, ready for many short matches. It must not be changed afterwards."""
    if isinstance(game, Packed) and is_kernel(type(bot)):
        vars(bot)["_packed"] = pack(fresh(bot, class_of(game)))
    return bot


class CompiledDriver:
    """One match, ready to be played at any tables of one game."""

    def __init__(self, game: Game, match: Match) -> None:
        cls: Any = class_of(game)
        chance = chance_class(cls.streams)
        self._job = job = zeroed(Job)
        for name in ("rotate", "part", "held", "banned_action", "banned_part", "watched"):
            setattr(job, name, getattr(match, name))
        job.kinds, job.metrics = kinds_of_action(game), len(game.metrics)
        job.streams = len(cls.streams)
        self._alive: list[Record] = []  # compiled code holds only their addresses
        for player, bot in zip(job.lineup, match.lineup(game.players), strict=False):
            blank = vars(bot).get("_packed") or pack(fresh(bot, cls))
            kind = class_of(blank)
            self._alive += [zeroed(kind), blank]
            player.bot, player.blank = map(address, self._alive[-2:])
            player.reset_size = layout(kind).reset_size
            player.choose = native(choose, kind, cls, cls.state, Moves).address
            player.needs_moves = bot.needs_moves or not overrides(cls, "allows")
            if listens(kind):
                player.listen = native(listen, kind, cls, cls.state, int, int, int).address
                job.listeners = True
        self._records = [zeroed(cls.state), packed_blank(cls.state), zeroed(chance)]
        bans = match.banned_action >= 0 or match.banned_part >= 0
        extras = bans or job.watched or job.listeners or any(bot.deviation for bot in match.bots)
        records = (
            Job if extras or not game.slim_loop else PlainJob,
            cls,
            cls.state,
            cls.state,
            chance,
        )
        self._run = native(_play_all, *records, *["integers"] * 3, "matrix").run

    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Array
    ) -> int | None:
        """Fill `rows`. If a rule or bot misbehaves, stop and return that game's row."""
        job = self._job
        job.first, job.count, job.fault = first, count, False
        longest = max(table.max_actions for table in tables) if job.watched else 0
        records = (address(job), address(tables[0]), *map(address, self._records))
        keys, leaders = seed_keys(seeds).view(np.int64), np.zeros(longest, np.int64)
        try:
            self._run((*records, addresses(tables), keys, leaders, rows))
        except Exception:  # whose it is comes out when the game is played again in Python
            return job.row
        return job.row if job.fault else None
