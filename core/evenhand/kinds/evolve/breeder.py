"""Evolving a bot's parameters at a table."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from evenhand.engine.compiled_driver import prepacked
from evenhand.engine.runner import Runner, seconds_per_game
from evenhand.errors import InputError, about
from evenhand.kinds.common.tuning import SettingValue, setting_cell, setting_value, tunable
from evenhand.kinds.evolve.pool import Pool
from evenhand.kinds.evolve.settings import EvolveStudy
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.schema import Bounds
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match, by_side
from evenhand.protocol.outcomes import Teams
from evenhand.protocol.params import configured, given
from evenhand.protocol.played import side_standings
from evenhand.protocol.records import Array
from evenhand.protocol.space import Space
from evenhand.stats.ratings import Elo

CONTEST_SECONDS = 5e-4  # to seat one table and rate it


class Breeder:
    """`seed` gives a seed for each purpose."""

    def __init__(
        self, study: EvolveStudy, game: Game, folder: Path, seed: Callable[..., int]
    ) -> None:
        self._study, self._seed = study, seed
        with about("bot"):
            self.bot = load_bot(study.bot or game.default_bot, game, folder)
        free = {name: Bounds() for name in tunable(type(self.bot)) if name not in given(self.bot)}
        cells = []
        for name, bounds in (study.parameters or free).items():
            with about("parameters", name):
                cells.append(setting_cell(self.bot, name, bounds))
        self.space = Space(cells)
        if not (cells and self.space.free.all()):
            with about("bot"):
                fix = "Name a bot that declares ranges with param(), or list `parameters`."
                raise InputError(f"{self.bot} has no range of parameters to evolve", fix)
        self._sides = len(Teams.of(game).sides)
        self._rivals = max(2, self._sides)
        if study.population < self._rivals:
            with about("population"):
                raise InputError(f"{study.population} bots cannot fill a table", "Raise it.")
        self._games = study.games or self._rivals
        self._contests = study.generations * study.rounds * (study.population // self._rivals)
        pace = seconds_per_game(game, Match([self.bot]))
        self.seconds = self._contests * (self._games * pace + CONTEST_SECONDS)
        """A guess, for a whole evolution."""

    def parameters(self, values: Array) -> dict[str, SettingValue]:
        cells = zip(self.space.cells, values, strict=True)
        return {cell.column: setting_value(type(self.bot), cell, value) for cell, value in cells}

    def member(self, values: Array) -> Bot:
        return configured(type(self.bot), given(self.bot) | self.parameters(values))

    def drawn(self, seed: int) -> Array:
        """A random pool's parameters."""
        return self.space.draw(np.random.default_rng(seed), self._study.population, self.space.low)

    def _contest(self, table: Game, bots: list[Bot], seed: int, members: Sequence[int]) -> Array:
        """The members' standings, with a row per game."""
        lineup, first = [bots[member] for member in members], members[0] * self._games

        def standings(match: Match, first: int, games: int) -> Array:
            return side_standings(Runner(table, match).play([table], [seed], first, games))

        if self._sides == 1:  # with no rival at the table, they are compared on the same deals
            return np.hstack([standings(Match([bot]), first, self._games) for bot in lineup])
        if self._sides == table.players:
            played = Runner(table, Match(lineup)).play([table], [seed], first, self._games)
            return played.by_bot(played.standings)
        rows = []
        for turn, games in enumerate(np.array_split(np.arange(self._games), self._sides)):
            if len(games):  # each bot plays each team in turn
                match = by_side(lineup[turn:] + lineup[:turn], table)
                rows.append(np.roll(standings(match, first + int(games[0]), len(games)), turn, 1))
        return np.vstack(rows)

    def rate(self, table: Game, pool: Pool, number: int, *purpose: object) -> list[Bot]:
        """Breed the next generation, and have it play its rounds."""
        rng = np.random.default_rng(self._seed(*purpose, "generation", number))
        if number:
            pool.breed(rng, self.space)
        bots = [prepacked(self.member(values), table) for values in pool.values]
        for round_ in range(self._study.rounds):
            seed = self._seed(*purpose, "round", number, round_)
            pool.play_round(rng, self._rivals, partial(self._contest, table, bots, seed))
        return bots

    def evolved(self, table: Game, seed: int) -> tuple[Array, int]:
        """The survivors' median, which is less luck than their best; and the games played."""
        pool = Pool(self.drawn(seed), Elo.of(self._study.population))
        for number in range(self._study.generations):
            self.rate(table, pool, number, seed)
        middle = np.quantile(pool.values[pool.survivors()], 0.5, axis=0, method="nearest")
        return middle, self._contests * self._games
