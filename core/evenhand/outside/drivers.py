"""The two ways in which an engine's games are played: whole, or many at once in steps."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

import numpy as np

from evenhand.engine.gifts import NO_GIFT, Gifted
from evenhand.engine.python_driver import keeps_to_itself, play_games
from evenhand.engine.runner import blocks
from evenhand.outside.flights import MOST_IN_FLIGHT, side_by_side
from evenhand.outside.game import SEEDS, EngineBot, EngineGame, SteppedGame
from evenhand.outside.lockstep import WAVE, play_wave
from evenhand.outside.whole_games import Order
from evenhand.protocol.bot import Bot
from evenhand.protocol.driver import Driver
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.records import Array
from evenhand.protocol.rows import Rows
from evenhand.protocol.streams import child, seed_keys


def seeds_for(seed: int, numbers: Array) -> list[int]:
    return (child(seed_keys([seed]), numbers) % np.uint64(SEEDS)).tolist()


def is_engines_own(match: Match) -> bool:
    return all(isinstance(bot, EngineBot) and not bot.deviation for bot in match.bots)


def flies(match: Match) -> bool:
    """Whether its games can be interleaved. What a bot hands on, its games would share."""
    shares = any(type(b)._evenhand_handed_on is not Bot._evenhand_handed_on for b in match.bots)
    return not shares and all(map(keeps_to_itself, match.bots))


def is_plain_random(match: Match) -> bool:
    """Whether every move is drawn evenly, and nothing is watched, banned or handed out."""
    uniform = all("_evenhand_uniform" in vars(type(b)) and not b.deviation for b in match.bots)
    meddles = max(match.part, match.banned_action, match.banned_part) >= 0
    return uniform and not (meddles or match.watched or isinstance(match, Gifted))


def _gifts(table: Game, match: Match, numbers: Array) -> list[list[list[str]]] | None:
    if isinstance(match, Gifted) and match.held:
        games = match.gifts[numbers].tolist()
        return [[[table.parts[p] for p in own if p != NO_GIFT] for own in game] for game in games]
    if match.part < 0 or not match.held:
        return None
    favoured = int(numbers[0]) % table.players if match.rotate else 0
    gifts = [[table.parts[match.part]] if s == favoured else [] for s in range(table.players)]
    return [gifts] * len(numbers)


def orders_for(table: Game, match: Match, seed: int, first: int, rows: Array) -> Iterator[Order]:
    """One for each way in which the bots are seated."""
    names, players = [bot.name for bot in match.lineup(table.players)], table.players
    ways = players if match.rotate and (len(set(names)) > 1 or match.part >= 0) else 1
    for start in range(min(ways, len(rows))):
        numbers, shift = np.arange(first + start, first + len(rows), ways), (first + start) % ways
        bots, gifts = (
            [names[seat - shift] for seat in range(players)],
            _gifts(table, match, numbers),
        )
        setup = cast(EngineGame, table)._setup
        yield Order(table, setup, bots, seeds_for(seed, numbers), rows[start::ways], gifts)


class WholeDriver(Driver):
    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Rows
    ) -> None:
        each = zip(tables, seeds, np.split(rows.array, len(tables)), strict=True)
        orders = [o for t, seed, own in each for o in orders_for(t, self.match, seed, first, own)]
        cast(EngineGame, tables[0])._whole_games.play(orders)


class StepDriver(Driver):
    def play(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int, rows: Rows
    ) -> None:
        each = list(zip(tables, seeds, np.split(rows.array, len(tables)), strict=True))
        if is_plain_random(self.match) and all(
            play_wave(cast(SteppedGame, table), seed, first + start, own[start : start + games])
            for table, seed, own in each
            for start, games in blocks(0, count, WAVE)
        ):
            return
        together = flies(self.match)
        size = min(count, -(-count * len(tables) // MOST_IN_FLIGHT)) if together else count
        jobs = [
            partial(play_games, table, self.match, seed, first + start, own[start : start + games])
            for table, seed, own in each
            for start, games in blocks(0, count, size)
        ]
        if together:
            side_by_side(jobs, cast(SteppedGame, tables[0])._steps.send)
        else:
            for job in jobs:
                job()


def driver_for(game: EngineGame, match: Match, by_rules: bool) -> type[Driver]:
    """Whole games are quicker, but they cannot be watched or recorded."""
    offers, bans = game._manifest.offers, match.banned_action >= 0 or match.banned_part >= 0
    looks_on = by_rules or (match.watched and "steps" in offers)
    whole = "games" in offers and is_engines_own(match) and not (looks_on or bans)
    if not (whole or "steps" in offers):
        game._refuse()
    return WholeDriver if whole else StepDriver
