"""An evolution's work: a random pool, its generations, then its best on fresh games."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, unfinished_warning
from evenhand.engine.notes import unnoted
from evenhand.engine.runner import affordable, seconds_per_game
from evenhand.errors import about
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.common.staged import Case, Scores, Stage, Staged, all_settings
from evenhand.kinds.evolve.breeder import Breeder
from evenhand.kinds.evolve.champion import CHAMPION, write_champion
from evenhand.kinds.evolve.pool import Pool
from evenhand.kinds.evolve.settings import EvolveStudy
from evenhand.kinds.evolve.summary import EvolveSummary, Generations
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.checkpoints import announce_resume
from evenhand.pipeline.store import Stored
from evenhand.pipeline.workspace import PlannedRun
from evenhand.protocol.blocks import Page
from evenhand.protocol.bot import peeking_warnings
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import settings
from evenhand.protocol.records import Array
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task
from evenhand.stats.ratings import Elo

FINALISTS = 10
SERIES = tuple(Generations.model_fields)


@dataclass(frozen=True, eq=False)
class Member(Case):
    """One bot of the pool, against the opponent."""

    values: Array


class FirstPool(Stored):
    values: Array


class Finalists(Stage):
    members: list[Member]
    generations: Generations

    def cases(self) -> list[Member]:
        return self.members


class Final(Stage):
    champion: Member
    share_when_picked: float

    def cases(self) -> list[Member]:
        return [self.champion]


class Evolve(Staged[EvolveStudy, Member, EvolveSummary]):
    """A genetic algorithm over a bot's parameters, whose champion is confirmed on fresh games."""

    settings_type = EvolveStudy
    summary_type = EvolveSummary

    def prepare(self) -> None:
        study, game, folder = self.study, self.loaded, self._run.folder
        self._breeder = Breeder(study, game, folder, self.seed)
        with about("opponent"):
            self._opponent = load_bot(study.opponent or self._breeder.bot, game, folder)
        self._pace = seconds_per_game(game, Match([self._breeder.bot, self._opponent]))
        self._fresh = study.fresh_games or affordable(0.5, self._pace)
        self._duels: dict[bytes, dict[str, Objective]] = {}
        self._run.depends_on([self._breeder.bot, self._opponent])

    def files(self) -> list[str]:
        return [CHAMPION]

    def tasks(self) -> dict[str, Task]:
        pool = Task(self.generate, seconds=0, step="generate")
        finalists = Task(self.optimise, pool, seconds=self._breeder.seconds, step="optimise")
        fresh = self.scored(finalists, FINALISTS * self._fresh * self._pace)
        final = Task(self.pick, finalists, fresh, seconds=0, step="pick")
        scores = self.scored(final, 2 * self._fresh * self._pace)
        return {"finalists": finalists, "final": final, "scores": scores}

    def generate(self) -> FirstPool:
        return FirstPool(values=self._breeder.drawn(self.seed("pool")))

    def measures(self, case: Member) -> Mapping[str, Objective]:
        if (key := case.values.tobytes()) not in self._duels:
            self._duels[key] = {"duel": Duel(self._breeder.member(case.values), self._opponent)}
        return self._duels[key]

    def _generation(self, table: Game, pool: Pool, number: int) -> list[float]:
        """Its value for each of `SERIES`."""
        bots = self._breeder.rate(table, pool, number)
        # Ratings are relative to the pool, so a fixed opponent shows whether the pool improves.
        yardstick = Meter(table, {"": Duel(bots[pool.ranked()[0]], self._opponent)})
        shares = yardstick.values([table], [self.seed("yardstick")], max(20, self._fresh // 20))
        ratings = np.array(pool.elo.ratings)
        means = [ratings[pool.survivors()].mean(), ratings.mean()]
        return [ratings.max(), *means, pool.diversity(self._breeder.space), shares[""][0]]

    def _done(self, history: list[list[float]]) -> bool:
        settled = bool(history) and history[-1][SERIES.index("diversity")] < self.study.tolerance
        return settled or len(history) >= self.study.generations

    @unnoted()
    def optimise(self, first: FirstPool) -> Finalists:
        table, checkpoint, history = table_for(self.loaded), self._run.checkpoint, []
        pool = Pool(first.values, Elo.of(len(first.values)))
        if saved := checkpoint.load():
            pool, history = Pool.restored(saved), saved["history"].tolist()
            announce_resume(f"generation {len(history)}")
        while not self._done(history):
            history.append(self._generation(table, pool, len(history)))
            self._run.progress(len(history) / self.study.generations)
            if checkpoint.due:
                checkpoint.save(pool.saved() | {"history": np.array(history)})
        best = list(dict.fromkeys(map(tuple, pool.values[pool.ranked()].tolist())))[:FINALISTS]
        seed, games = self.seed("fresh"), {"duel": self._fresh}
        return Finalists(
            members=[Member(f"finalist {n}", seed, games, np.array(v)) for n, v in enumerate(best)],
            generations=Generations(**dict(zip(SERIES, np.array(history).T.tolist(), strict=True))),
        )

    def pick(self, finalists: Finalists, scores: Scores) -> Final:
        best = max(finalists.members, key=lambda member: scores.of(member)["share"].mean)
        champion = Member("champion", self.seed("final"), {"duel": 2 * self._fresh}, best.values)
        return Final(champion=champion, share_when_picked=scores.of(best)["share"].mean)

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        scores: Scores = results["scores"]
        return [
            Figure(case, name, estimate, compared=name == "share", searched=True)
            for case, found in scores.by_case.items()
            for name, estimate in found.items()
        ]

    def _best_run(self, results: Mapping[str, Any]) -> tuple[PlannedRun, Member]:
        """Of the first setting's. It is chosen on the second seed, never on the third."""
        runs = next(all_settings(results)).runs
        finals: list[Final] = [run["final"] for run in runs]
        best = max(range(len(runs)), key=lambda number: finals[number].share_when_picked)
        return runs[best], finals[best].champion

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        champion = self._breeder.member(self._best_run(results)[1].values)
        return {"": (self.loaded, Match.against(champion, self._opponent, self.loaded))}

    def summary(self, results: Mapping[str, Any], folder: Path) -> EvolveSummary:
        best, champion = self._best_run(results)
        finalists: Finalists = best["finalists"]
        scores: Scores = best["scores"]
        bot, found = self._breeder.bot, scores.of(champion)
        evolved, home = self._breeder.parameters(champion.values), best.workspace.results.folder
        write_champion(folder / CHAMPION, self.loaded.name, bot, evolved, home)
        return EvolveSummary(
            seeds={"fresh": finalists.members[0].seed, "final": champion.seed},
            bot=str(bot),
            opponent=str(self._opponent),
            champion=evolved,
            defaults={name: settings(bot)[name] for name in evolved},
            ranges={cell.column: (cell.low, cell.high) for cell in self._breeder.space.cells},
            share=found["share"],
            gain=found["gain"],
            games=found["share"].count,
            confirmed=found["gain"].low > 0,
            converged=finalists.generations.diversity[-1] < self.study.tolerance,
            generations=finalists.generations,
            warnings=peeking_warnings([bot, self._opponent]) + unfinished_warning(found),
        )

    @staticmethod
    def page(summary: EvolveSummary) -> Page:
        from evenhand.kinds.evolve.page import page  # it loads Altair

        return page(summary)
