"""The playtest of match-3: every level's runs, at several deviations and with moves to spare."""

from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from evenhand import Array, Bot, Estimate, InputError, Match, Page, Task, param
from evenhand_plugins.match3 import view
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.levels import MAX_MOVES, Level
from evenhand_plugins.match3.rules.game import FIRST_GOAL, METRICS, Match3
from evenhand_plugins.match3.studies import calibration, flags, playtest_files, rating
from evenhand_plugins.match3.studies.base import NEVER, LevelStudy, Results, at_key, bare, win_rate
from evenhand_plugins.match3.studies.playtest_summary import (
    Calibration,
    PlaytestSummary,
    RatedLevel,
)
from evenhand_plugins.match3.studies.rates_file import read_rates

LEVEL_DEVIATIONS, PACK_DEVIATIONS = [0.1, 0.2, 0.4, 0.6, 0.8], [0.2, 0.5]
RUNS_SHOWN, LEVELS_DRAWN = 1000, 100


class Playtest(LevelStudy[PlaytestSummary]):
    """Rates a level, or every level of a pack."""

    summary_type = PlaytestSummary
    declines = ("ladder", "skills", "bans", "parts", "precision")

    deviations: list[float] = param([], help="the skill levels to compare, beside 0 and 1")
    player_rates: Path | None = param(None, help="a table of players' real win rates")
    spike: float = param(1.5, 1, 100, "how many times its neighbours' attempts a spike takes")

    def prepare(self) -> None:
        super().prepare()
        if not all(0 <= value <= 1 for value in self.deviations) or len(self.deviations) > 20:
            raise at_key(
                InputError("these are not deviations", "List up to 20, from 0 to 1."), "deviations"
            )
        usual = LEVEL_DEVIATIONS if len(self.levels) == 1 else PACK_DEVIATIONS
        self.skills = sorted({0.0, 1.0, *(self.deviations or usual)})
        self.real = read_rates(self.player_rates, self.table.design) if self.player_rates else {}
        known = sum(level.name in self.real for level in self.levels)
        if self.player_rates and known < calibration.FEWEST_LEVELS:
            cause = f"has win rates for {known} of the study's levels"
            raise InputError(cause, f"A fit needs {calibration.FEWEST_LEVELS}.", self.player_rates)

    def _limit(self, level: Level) -> int:
        return level.moves + self.table.extra_moves

    def _spare(self, level: Level) -> int:
        return min(max(10, level.moves // 2), MAX_MOVES - self.table.extra_moves)

    def _deviations(self, level: Level) -> list[float]:
        fitting = calibration.DEVIATIONS if self.real else []
        return sorted({*self.skills, *fitting, self.deviation_of(level)})

    def tasks(self) -> dict[str, Task]:
        tasks, seed = {}, self.seed_for("runs")
        for level in self.levels:
            pack, own = bare(level), self.deviation_of(level)
            task = partial(
                Task, seconds=self.seconds(level, self.games), alone=True, step="simulate"
            )
            tasks[f"runs/{level.name}"] = task(
                self.detail, pack, self.player(own), seed, self.games
            )
            for deviation in self._deviations(level):
                spare = self._spare(level) if deviation == own else 0
                tasks[f"{deviation}/{level.name}"] = task(
                    self.race, pack, self.player(deviation), seed, self.games, spare
                )
        return tasks

    def detail(self, pack: Pack, bot: Bot, seed: int, games: int) -> dict[str, Array]:
        table, parts, uncleared = self.seat(pack.levels[0], map_cells=True), [], []
        cells = FIRST_GOAL + table.goals
        for played in self.runs(table, bot, seed, games):
            won, metrics = played.wins[:, 0], played.metrics
            columns = {name: metrics[:, n].astype(np.float32) for n, name in enumerate(METRICS)}
            columns |= {"won": won, "moves": played.actions.astype(np.int16)}
            columns |= {"score": played.scores[:, 0].astype(np.int64)}
            parts.append(columns | {"left": metrics[:, FIRST_GOAL:cells].astype(np.int32)})
            uncleared.append(metrics[~won, cells:].sum(axis=0))
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return joined | {"uncleared": np.sum(uncleared, axis=0)}

    def _moves(self, results: Results, level: Level, deviation: float) -> Array:
        moves = results[f"{deviation}/{level.name}"]["moves"]
        return np.where(moves <= self._limit(level), moves, NEVER)

    def _rate(self, results: Results, level: Level, deviation: float) -> Estimate:
        return win_rate(self._moves(results, level, deviation))

    def figures(self, results: Results) -> dict[str, Estimate]:
        if len(self.levels) == 1:
            (level,) = self.levels
            return {
                f"win rate at deviation {d:g}": self._rate(results, level, d)
                for d in self._deviations(level)
            }
        return {v.name: self._rate(results, v, self.deviation_of(v)) for v in self.levels}

    def _rated(self, results: Results, level: Level) -> RatedLevel:
        own, limit = self.deviation_of(level), self._limit(level)
        return rating.rate_level(
            level,
            results[f"runs/{level.name}"],
            limit=limit,
            extended=results[f"{own}/{level.name}"]["moves"],
            most=limit + self._spare(level),
            by_deviation={d: self._moves(results, level, d) for d in self._deviations(level)},
            deviation=own,
            bot=self.spec_at(own),
            tactics=self.table.tactics or level.priorities(),
        )

    def _pictures(self, level: Level, rated: RatedLevel) -> dict[str, str]:
        table, drawn = self.seat(level), {}
        if len(self.levels) == 1 or not rated.losses:
            drawn["The level"] = view.level_picture(table)
        if rated.losses:
            what = "still to clear" if table.has_obstacles else "never cleared"
            drawn[f"Cells {what}, in % of losses"] = view.level_picture(table, rated.uncleared)
        return {caption: picture.svg() for caption, picture in drawn.items()}

    def _calibration(self, results: Results) -> Calibration:
        rates = {
            level.name: [self._rate(results, level, d).mean for d in calibration.DEVIATIONS]
            for level in self.levels
        }
        return calibration.calibrate(rates, self.real, self.seed("fit"))

    def files(self) -> list[str]:
        return [playtest_files.LEVELS, playtest_files.RUNS]

    def summary(self, results: Results, folder: Path) -> PlaytestSummary:
        levels, seed = [self._rated(results, v) for v in self.levels], self.seed_for("runs")
        flags.flag_spikes(levels, self.spike)
        flagged_first = sorted(zip(self.levels, levels, strict=True), key=lambda p: not p[1].flags)
        for level, rated in flagged_first[:LEVELS_DRAWN]:
            rated.pictures = self._pictures(level, rated)
        playtest_files.write_levels(folder, levels, self.skills)
        runs = ((v.name, rating.each_run(results[f"runs/{v.name}"])) for v in levels)
        playtest_files.write_runs(folder, runs, seed)
        shown = None
        if len(levels) == 1:
            shown = list(islice(rating.each_run(results[f"runs/{levels[0].name}"]), RUNS_SHOWN))
        return PlaytestSummary(
            levels=levels,
            skills=self.skills,
            calibration=self._calibration(results) if self.real else None,
            spike=self.spike,
            extra_moves=self.table.extra_moves,
            tactics=self.table.tactics,
            runs=shown,
            seeds={"runs": seed},
        )

    def showcases(self, results: Results) -> dict[str, tuple[Match3, Match]]:
        """The level, or the hardest of a pack."""
        level = min(self.levels, key=lambda v: self._rate(results, v, self.deviation_of(v)).mean)
        return {level.name: (self.seat(level), Match([self.player(self.deviation_of(level))]))}

    @staticmethod
    def page(summary: PlaytestSummary) -> Page:
        from evenhand_plugins.match3.report import level_page, pack_page  # they load Altair

        return level_page.page(summary) if len(summary.levels) == 1 else pack_page.page(summary)
