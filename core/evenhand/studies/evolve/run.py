"""One run of an evolution: a random pool, its generations, then its best on fresh games."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from evenhand.contests import standings
from evenhand.engine.bridge import table_for
from evenhand.engine.compiled_driver import prepacked
from evenhand.engine.measuring import Meter
from evenhand.engine.runner import Runner, seconds_per_game
from evenhand.errors import InputError, about
from evenhand.loading.plugins import load_bot
from evenhand.progress import Report
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import Plugin, configured, given
from evenhand.protocol.records import Array
from evenhand.protocol.space import Space
from evenhand.stats.ratings import Elo
from evenhand.studies.checkpoints import Checkpoint, announce_resume
from evenhand.studies.duels import Duel
from evenhand.studies.evolve.pool import Pool
from evenhand.studies.run import Case, Run, Scores, affordable
from evenhand.studies.schema import Bounds, Games, Study, Whole, named
from evenhand.studies.tuning import setting_cell, setting_value, tunable

FINALISTS = 10
SERIES = ("best", "survivors", "pool", "diversity", "leader_share")


class EvolveStudy(Study):
    bot: str | None = None
    opponent: str | None = None
    parameters: dict[str, Bounds] | None = None
    population: Whole = Field(default=100, ge=4, le=10_000)
    generations: Whole = Field(default=30, ge=1, le=100_000)
    rounds: Whole = Field(default=10, ge=1, le=10_000)
    games: Whole | None = Field(default=None, ge=1, le=100_000)
    tolerance: float = Field(default=0.02, ge=0, le=1)
    fresh_games: Games | None = None

    _lists = field_validator("parameters", mode="before")(named)


class EvolveRun(Run[EvolveStudy]):
    model = EvolveStudy
    stages = ("start", "front", "final")

    def __init__(self, study: EvolveStudy, folder: Path, repeat: int = 0) -> None:
        super().__init__(study, folder, repeat)
        with about("bot"):
            self.bot = load_bot(study.bot or self.game.default_bot, self.game, folder)
        with about("opponent"):
            self.opponent = load_bot(study.opponent or self.bot, self.game, folder)
        cls = type(self.bot)
        free = {name: Bounds() for name in tunable(cls) if name not in given(self.bot)}
        cells = []
        for name, bounds in (study.parameters or free).items():
            with about("parameters", name):
                cells.append(setting_cell(self.bot, name, bounds))
        self.space = Space(cells)
        if not (cells and self.space.free.all()):
            with about("bot"):
                fix = "Name a bot that declares ranges with param(), or list `parameters`."
                raise InputError(f"{self.bot} has no range of parameters to evolve", fix)
        self._seats = max(2, self.game.players)
        if study.population < self._seats:
            with about("population"):
                raise InputError(f"{study.population} bots cannot fill a table", "Raise it.")
        self._games = study.games or self._seats
        self._pace = seconds_per_game(self.game, Match([self.bot, self.opponent]))
        self._fresh = study.fresh_games or affordable(0.5, self._pace)
        self._duels: dict[bytes, dict[str, Objective]] = {}

    def parameters(self, values: Array) -> dict[str, Any]:
        cells = zip(self.space.cells, values, strict=True)
        return {cell.column: setting_value(type(self.bot), cell, value) for cell, value in cells}

    def member(self, values: Array) -> Bot:
        return configured(type(self.bot), given(self.bot) | self.parameters(values))

    def plugins(self) -> Sequence[Plugin]:
        return [self.bot, self.opponent]

    def files(self) -> list[str]:
        return ["champion.json"]

    def guess_seconds(self) -> dict[str, float]:
        tables = self.study.generations * self.study.rounds * self.study.population / self._seats
        return {
            "start": 0,
            "optimise": tables * (self._games * self._pace + 5e-4),
            "front": FINALISTS * self._fresh * self._pace,
            "final": 2 * self._fresh * self._pace,
        }

    def generate(self) -> list[Case]:
        rng = np.random.default_rng(self.seed("pool"))
        values = self.space.draw(rng, self.study.population, self.space.low)
        return [Case(f"member {n}", self.seed("pool"), {}, row) for n, row in enumerate(values)]

    def measures(self, case: Case) -> Mapping[str, Objective]:
        if (key := case.values.tobytes()) not in self._duels:
            self._duels[key] = {"duel": Duel(self.member(case.values), self.opponent)}
        return self._duels[key]

    def _contest(self, table: Game, bots: list[Bot], seed: int, members: Sequence[int]) -> Array:
        lineup, first = [bots[member] for member in members], members[0] * self._games
        if table.players == 1:  # lone players are compared on the same deals
            alone = [
                Runner(table, Match([b])).play([table], [seed], first, self._games) for b in lineup
            ]
            return np.hstack([standings(played) for played in alone])
        played = Runner(table, Match(lineup)).play([table], [seed], first, self._games)
        return played.by_bot(standings(played))

    def _rate(self, table: Game, pool: Pool, number: int, *purpose: object) -> list[Bot]:
        """Breed the next generation, and have it play its rounds."""
        rng = np.random.default_rng(self.seed(*purpose, "generation", number))
        if number:
            pool.breed(rng, self.space)
        bots = [prepacked(self.member(values), table) for values in pool.values]
        for round_ in range(self.study.rounds):
            contest = partial(
                self._contest, table, bots, self.seed(*purpose, "round", number, round_)
            )
            pool.play_round(rng, self._seats, contest)
        return bots

    def evolved(self, table: Game, seed: int) -> tuple[Array, int]:
        """The survivors' median, which is less luck than their best; and the games played."""
        study, rng = self.study, np.random.default_rng(seed)
        pool = Pool(
            self.space.draw(rng, study.population, self.space.low), Elo.of(study.population)
        )
        for number in range(study.generations):
            self._rate(table, pool, number, seed)
        tables = study.generations * study.rounds * (study.population // self._seats)
        middle = np.quantile(pool.values[pool.survivors()], 0.5, axis=0, method="nearest")
        return middle, tables * self._games

    def _generation(self, table: Game, pool: Pool, number: int) -> list[float]:
        bots = self._rate(table, pool, number)
        # Ratings are relative to the pool, so a fixed opponent shows whether the pool improves.
        yardstick = Meter(table, {"": Duel(bots[pool.ranked()[0]], self.opponent)})
        share = yardstick.values([table], [self.seed("yardstick")], max(20, self._fresh // 20))[""][
            0
        ]
        ratings = np.array(pool.elo.ratings)
        means = [ratings[pool.survivors()].mean(), ratings.mean()]
        return [ratings.max(), *means, pool.diversity(self.space), share]

    def optimise(
        self, cases: list[Case], scores: Scores, checkpoint: Checkpoint, progress: Report
    ) -> tuple[list[Case], dict[str, Array]]:
        table, history = table_for(self.game), []
        pool = Pool(np.array([case.values for case in cases]), Elo.of(len(cases)))
        if saved := checkpoint.load():
            pool, history = Pool.restored(saved), saved["history"].tolist()
            announce_resume(f"generation {len(history)}")
        while not self._done(history):
            history.append(self._generation(table, pool, len(history)))
            progress(len(history) / self.study.generations)
            if checkpoint.due or self._done(history):
                checkpoint.save(pool.saved() | {"history": np.array(history)})
        best = list(dict.fromkeys(map(tuple, pool.values[pool.ranked()].tolist())))[:FINALISTS]
        seed, games = self.seed("fresh"), {"duel": self._fresh}
        finalists = [Case(f"finalist {n}", seed, games, np.array(v)) for n, v in enumerate(best)]
        return finalists, dict(zip(SERIES, np.array(history).T, strict=True))

    def _done(self, history: list[list[float]]) -> bool:
        settled = bool(history) and history[-1][SERIES.index("diversity")] < self.study.tolerance
        return settled or len(history) >= self.study.generations

    def pick(self, cases: list[Case], scores: Scores) -> list[Case]:
        best = max(cases, key=lambda case: scores[case.name]["share"].mean)
        games = {"duel": 2 * self._fresh}
        return [Case("champion", self.seed("final"), games, best.values, {"finalist": best.name})]


RUN = EvolveRun
