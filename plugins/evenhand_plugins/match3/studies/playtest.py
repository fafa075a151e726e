"""The playtest of match-3: every level's runs, at several deviations and with moves to spare."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evenhand import Bot, Estimate, InputError, Match, Page, Table, Task, param
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.levels import MAX_MOVES, Level
from evenhand_plugins.match3.rules.game import FIRST_GOAL, METRICS
from evenhand_plugins.match3.studies import calibration, rating
from evenhand_plugins.match3.studies.base import NEVER, LevelStudy, at_key, bare
from evenhand_plugins.match3.studies.rates_file import read_rates

Results = Mapping[str, Mapping[str, Any]]
LEVEL_DEVIATIONS, PACK_DEVIATIONS = [0.1, 0.2, 0.4, 0.6, 0.8], [0.2, 0.5]
RUNS_SHOWN = 1000
RUN_COLUMNS = ["level", "seed", "run", "won", "moves", "completion", "score", "stars", "shuffles"]


class Playtest(LevelStudy):
    """Rates a level, or every level of a pack."""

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
            cost: dict[str, Any] = {"seconds": self.seconds(level, self.games), "alone": True}
            tasks[f"runs/{level.name}"] = Task(
                self.detail, pack, self.player(own), seed, self.games, **cost
            )
            for deviation in self._deviations(level):
                spare = self._spare(level) if deviation == own else 0
                tasks[f"{deviation}/{level.name}"] = Task(
                    self.race, pack, self.player(deviation), seed, self.games, spare, **cost
                )
        return tasks

    def detail(self, pack: Pack, bot: Bot, seed: int, games: int) -> dict[str, Any]:
        table, parts, uncleared = self.seat(pack.levels[0], map_cells=True), [], 0
        cells = FIRST_GOAL + table.goals
        for played in self.runs(table, bot, seed, games):
            won, metrics = played.wins[:, 0], played.metrics
            columns = {name: metrics[:, n].astype(np.float32) for n, name in enumerate(METRICS)}
            columns |= {"won": won, "moves": played.actions.astype(np.int16)}
            columns |= {"score": played.scores[:, 0].astype(np.int64)}
            parts.append(columns | {"left": metrics[:, FIRST_GOAL:cells].astype(np.int32)})
            uncleared += metrics[~won, cells:].sum(axis=0)
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return joined | {"uncleared": uncleared}

    def _moves(self, results: Results, level: Level, deviation: float) -> Any:
        moves = results[f"{deviation}/{level.name}"]["moves"]
        return np.where(moves <= self._limit(level), moves, NEVER)

    def _rate(self, results: Results, level: Level, deviation: float) -> Estimate:
        return Estimate.share(
            int((self._moves(results, level, deviation) < NEVER).sum()), self.games
        )

    def figures(self, results: Results) -> dict[str, Estimate]:
        if len(self.levels) == 1:
            (level,) = self.levels
            return {
                f"win rate at deviation {d:g}": self._rate(results, level, d)
                for d in self._deviations(level)
            }
        return {v.name: self._rate(results, v, self.deviation_of(v)) for v in self.levels}

    def _rated(self, results: Results, level: Level) -> dict[str, Any]:
        own, limit = self.deviation_of(level), self._limit(level)
        runs, extended = results[f"runs/{level.name}"], results[f"{own}/{level.name}"]["moves"]
        return rating.rate_level(level, limit, runs, extended, limit + self._spare(level)) | {
            "deviation": own,
            "bot": self.spec_at(own),
            "tactics": list(self.table.tactics or level.priorities()),
            "by_deviation": [
                {"deviation": d, **self._rate(results, level, d).json()}
                for d in self._deviations(level)
            ],
            "flags": rating.skill_flags(*(self._moves(results, level, d) for d in (0.0, 1.0))),
        }

    def _rows(self, results: Results, level: Level) -> Iterator[list[Any]]:
        runs, seed = results[f"runs/{level.name}"], self.seed_for("runs")
        columns = [runs[name].tolist() for name in RUN_COLUMNS[3:]]
        for run, (won, moves, completion, *counts) in enumerate(zip(*columns, strict=True)):
            yield [level.name, seed, run, won, moves, round(completion, 3), *map(int, counts)]

    def files(self) -> list[str]:
        return ["levels.csv", "runs.csv"]

    def summary(self, results: Results, folder: Path) -> dict[str, Any]:
        levels = [self._rated(results, level) for level in self.levels]
        rating.flag_spikes(levels, self.spike)
        rows = (row for level in self.levels for row in self._rows(results, level))
        Table.write_new(folder / "runs.csv", RUN_COLUMNS, rows)
        header = [
            "level",
            "moves",
            "deviation",
            "win_rate",
            "win_rate_low",
            "win_rate_high",
            "flags",
        ]
        Table.write_new(
            folder / "levels.csv",
            header + [f"win_rate_at_{deviation:g}" for deviation in self.skills],
            [
                [
                    v["name"],
                    v["moves"],
                    v["deviation"],
                    *(round(x, 4) for x in v["win_rate"].values()),
                    v["flags"],
                    *(e["mean"] for e in v["by_deviation"] if e["deviation"] in self.skills),
                ]
                for v in levels
            ],
        )
        summary = {"levels": levels, "skills": self.skills, "calibration": None, "warnings": []}
        summary["seeds"] = {"runs": self.seed_for("runs")}
        if len(levels) == 1:
            summary["runs"] = [
                r[2:]
                for _, r in zip(
                    range(RUNS_SHOWN), self._rows(results, self.levels[0]), strict=False
                )
            ]
        if self.real:
            rates = {
                v.name: [self._rate(results, v, d).mean for d in calibration.DEVIATIONS]
                for v in self.levels
            }
            summary["calibration"] = calibration.calibrate(rates, self.real, self.seed("fit"))
        return summary

    def showcases(self, results: Results) -> dict[str, Any]:
        """The level, or the hardest of a pack."""
        level = min(self.levels, key=lambda v: self._rate(results, v, self.deviation_of(v)).mean)
        return {level.name: (self.seat(level), Match([self.player(self.deviation_of(level))]))}

    def page(self, summary: Mapping[str, Any]) -> Page:
        from evenhand_plugins.match3.report import level_page, pack_page

        return (level_page if len(self.levels) == 1 else pack_page).page(self, summary)
