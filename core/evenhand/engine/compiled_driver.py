"""Plays compiled games between compiled bots."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand.engine.compiled_loop import FullLoop, Job, PlainLoop, choose, listen, play_all
from evenhand.engine.gifts import gifts_of
from evenhand.engine.native import native
from evenhand.engine.python_driver import play_games
from evenhand.errors import InputError
from evenhand.protocol.bot import Bot, fresh, listens
from evenhand.protocol.driver import Driver
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.match import Match
from evenhand.protocol.moves import Moves
from evenhand.protocol.records import (
    Array,
    Packed,
    Record,
    address,
    addresses,
    class_of,
    layout,
    pack,
    packed_blank,
    zeroed,
)
from evenhand.protocol.rows import Rows, kinds_of_action
from evenhand.protocol.rules import overrides
from evenhand.protocol.streams import (
    chance_class,
    seed_keys,
)

_NO_FIELDS = 0  # the address of a loop, which has nothing to read


def prepacked(bot: Bot, game: Game) -> Bot:
    """The bot, ready for many short matches. It must not be changed afterwards."""
    if isinstance(game, Packed) and is_kernel(type(bot)):
        vars(bot)["_packed"] = pack(fresh(bot, class_of(game)))
    return bot


class CompiledDriver(Driver):
    def __init__(self, game: Game, match: Match) -> None:
        super().__init__(game, match)
        cls: Any = class_of(game)
        chance = chance_class(cls.streams)
        self._job = job = zeroed(Job)
        for name in ("rotate", "part", "held", "banned_action", "banned_part", "watched"):
            setattr(job, name, getattr(match, name))
        job.kinds, job.metrics = kinds_of_action(game), len(game.metrics)
        job.gifts_each, self._gifts = gifts_of(match).shape[2], gifts_of(match).ravel()
        job.streams = len(cls.streams)
        self._alive: list[Record] = []  # compiled code holds only their addresses
        for player, bot in zip(job.lineup, match.lineup(game.players), strict=False):
            blank = vars(bot).get("_packed") or pack(fresh(bot, cls))
            kind = class_of(blank)
            self._alive += [zeroed(kind), blank]
            player.bot, player.blank = map(address, self._alive[-2:])
            player.reset_size = layout(kind).reset_size
            player.choose = native(choose, kind, cls, cls.state, Moves, tuned_by=kind).address
            player.needs_moves = bot.needs_moves or not overrides(cls, "allows")
            if listens(kind):
                player.listen = native(listen, kind, cls, cls.state, int, int, int).address
                job.listeners = True
        self._records = [zeroed(cls.state), packed_blank(cls.state), zeroed(chance)]
        bans = match.banned_action >= 0 or match.banned_part >= 0
        extras = bans or job.watched or job.listeners or any(bot.deviation for bot in match.bots)
        loop = FullLoop if extras or not game.slim_loop else PlainLoop
        records = (loop, Job, cls, cls.state, cls.state, chance)
        arrays = ("integers", "integers", "integers", "integers", "matrix")
        self._run = native(play_all, *records, *arrays, tuned_by=cls).run

    def clock(self) -> float:
        return time.process_time()

    @classmethod
    def seconds_per_action(cls, table: Game, match: Match) -> float:
        return 4e-8

    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Rows
    ) -> None:
        stopped = self._until_fault(tables, seeds, first, count, rows.array)
        if stopped is not None:
            self._finish(tables, seeds, first, rows.array.reshape(len(tables), count, -1), stopped)

    def _finish(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, rows: Array, stopped: int
    ) -> None:
        """Compiled code only stops at a fault. Python plays that game, and notes the cause."""
        table, done = divmod(stopped, rows.shape[1])
        for game, seed, own in zip(tables[table:], seeds[table:], rows[table:], strict=True):
            while done < len(own):
                own[done] = 0
                good = self._until_fault([game], [seed], first + done, len(own) - done, own[done:])
                if good is None:
                    break
                done += good
                own[done] = 0
                if not play_games(game, self.match, seed, first + done, own[done : done + 1]):
                    cause = f"game {first + done} of {game.name} broke a rule only when compiled"
                    raise InputError(cause, f"Run `evenhand verify {game.name}` to find out why.")
                done += 1
            done = 0

    def _until_fault(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Array
    ) -> int | None:
        """Fill `rows`. If a rule or bot misbehaves, stop and return that game's row."""
        job = self._job
        job.first, job.count, job.fault = first, count, False
        longest = max(table.max_actions for table in tables) if job.watched else 0
        records = (address(job), address(tables[0]), *map(address, self._records))
        keys, leaders = seed_keys(seeds).view(np.int64), np.zeros(longest, np.int64)
        try:
            self._run((_NO_FIELDS, *records, addresses(tables), keys, leaders, self._gifts, rows))
        except Exception:  # whose it is comes out when the game is played again in Python
            return job.row
        return job.row if job.fault else None
