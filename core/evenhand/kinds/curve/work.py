"""A curve study's work: each level is rated, tuned by its own row, and rated again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.engine.runner import affordable
from evenhand.errors import InputError, about, unknown
from evenhand.kinds.balance.goals import Goal, read_goals
from evenhand.kinds.balance.limits import Limits
from evenhand.kinds.balance.settings import FixKeys
from evenhand.kinds.balance.thrifty.planner import Planner
from evenhand.kinds.balance.thrifty.search import means_at
from evenhand.kinds.balance.thrifty.seeker import Seeker
from evenhand.kinds.balance.variants import Variants
from evenhand.kinds.common.tuning import choices
from evenhand.kinds.curve.settings import CurveStudy
from evenhand.kinds.curve.summary import CurveSummary, Level
from evenhand.loading.plugins import variant
from evenhand.pipeline.run import Run
from evenhand.pipeline.schema import Bounds
from evenhand.pipeline.store import Stored
from evenhand.protocol.blocks import Page
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game, usual_bot
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import declared
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.study_kind import Showcases, StudyKind, Targets
from evenhand.protocol.tasks import Task
from evenhand.sheets.table import Table

WINS, LEVELS = "wins", "levels.csv"
MAX_LEVELS, NEIGHBOURS = 2000, 2
SECONDS, GAMES = 120, (1000, 10_000)  # for all the levels; and for one
SEARCH = 2  # times a level's games


class _Wins(Objective):
    bounds = (0, 1)

    def __init__(self, bot: Bot) -> None:
        super().__init__()
        self._bot = bot

    def matches(self, game: Game) -> Sequence[Match]:
        return [Match([self._bot])]

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return played[0].points[:, 0]


class Tuned(Stored):
    values: Array
    before: Estimate
    after: Estimate
    games: int


def _is_spike(rates: Sequence[Estimate], number: int, times: float) -> bool:
    """Whether it surely takes so many times the attempts of the levels around it."""
    around = [*rates[max(0, number - NEIGHBOURS) : number], *rates[number + 1 :][:NEIGHBOURS]]
    return bool(around and times * rates[number].high < np.median([each.low for each in around]))


def _row(level: Level) -> list[object]:
    rate, target = level.win_rate, "" if level.target is None else level.target
    ends = (round(end, 4) for end in (rate.mean, rate.low, rate.high))
    return [level.name, *ends, target, round(level.tuned.mean, 4), " ".join(level.changes)]


class Curve(StudyKind[CurveSummary]):
    """Rates a game's levels, and tunes them to a difficulty curve."""

    _evenhand_gives_way = True
    settings_type = CurveStudy
    summary_type = CurveSummary
    _run: Run

    def prepare(self) -> None:
        self._study = study = cast(CurveStudy, self._run.study)
        self._levels = self._listed()
        with about("bot"):
            self._bot = self.bot(study.bot or usual_bot(self.table))
        self._meter = Meter(self.table, {WINS: _Wins(self._bot)})
        pace = self._meter.guess_seconds(len(self._levels))
        self._games = study.games or affordable(SECONDS, pace, *GAMES)
        self._run.depends_on(facts=self._games)

    def _listed(self) -> list[str]:
        game, option, cls = self.table, self._study.option, class_of(self.table)
        if option not in declared(cls):
            with about("option"):
                fix = "Give the game a rules option that picks the level, and name it as `option`."
                raise InputError(f"{game.name} has no rules option '{option}'", fix)
        known = game.choices().get(option) or choices(cls, option)
        levels = list(dict.fromkeys(self._study.levels or map(str, known)))
        with about("levels"):
            if not 1 <= len(levels) <= MAX_LEVELS:
                fix = f"List 1 to {MAX_LEVELS:,} values of {option} as `levels`."
                raise InputError(f"there are {len(levels):,} levels", fix)
            for name in levels:
                self._at(name)
        return levels

    def _at(self, level: str) -> Game:
        return variant(self.table, self.table.design, {self._study.option: level})

    @cached_property
    def _targets(self) -> dict[str, float]:
        study, places = self._study, np.linspace(0, 1, len(self._levels))
        for name in study.targets.keys() - set(self._levels):
            with about("targets", name):
                raise unknown("level", name, self._levels)
        if not study.curve:
            return dict(study.targets)
        rates = np.interp(places, np.linspace(0, 1, len(study.curve)), study.curve)
        return dict(zip(self._levels, rates.round(3).tolist(), strict=True)) | study.targets

    @cached_property
    def _rows(self) -> list[str]:
        """Those that may be edited. Any other would change several levels at once."""
        cells = self.table.design.cells() if self.table.design else ()
        rows = list(dict.fromkeys(cell.row for cell in cells))
        if self._targets and not self._targets.keys() & set(rows):
            with about("curve" if self._study.curve else "targets"):
                fix = "Give each level a row of its name, with values that may change."
                raise InputError("no level has values of its own to tune", fix)
        return rows

    def _variants(self, level: str) -> Variants:
        study, others = self._study, [row for row in self._rows if row != level]
        keys = FixKeys(kind=study.kind, game=study.game, locked=[*study.locked, *others], tune={})
        keys.bounds = {"*": Bounds(within=study.within)} | study.bounds
        return Variants(self._at(level), keys, Limits(self.table.design, keys, False), False, True)

    def tasks(self) -> dict[str, Task]:
        if self._rows and self._targets:
            self._run.depends_on(facts=self._variants(self._levels[0]).extent())
        search = self._searching + 2 * self._games
        return {
            name: Task(self.tune, name, seconds=self._meter.guess_seconds(games), step="optimise")
            for name in self._levels
            for games in [self._games + search * (name in self._targets)]
        }

    @property
    def _searching(self) -> int:
        return self._study.budget or SEARCH * self._games

    def _rate(self, game: Game, seed: int, games: int) -> Estimate:
        tally = self._meter.tallies(table_for(game), seed, 0, games)[WINS]
        return self._meter.objectives[WINS].estimate(tally)

    def _goal(self, level: str, own: Estimate | None = None) -> Goal:
        target, room = self._targets[level], self._study.tolerance
        wins = self._meter.objectives[WINS]
        return Goal(target - room, target + room, objective=wins, games=1, baseline=own)

    def _searched(self, level: str, variants: Variants, own: Estimate) -> tuple[Array, int]:
        limit = {"edits": {"at_most": self._study.max_edits}}
        (edits,) = read_goals(limit, self.table, 1, self._run.folder).values()
        goals = {WINS: self._goal(level, own), "edits": replace(edits, baseline=Estimate.exact(0))}

        def play(values: Array, seeds: list[int], games: Array) -> dict[str, Array]:
            return means_at(self._meter, variants.tables(values), seeds, games)

        planner = Planner(variants.space, variants.unchanged, goals, variants.tables, self._games)
        *_, last = Seeker(planner, play, self._searching, self.seed("search", level)).heats({})
        return last.leader, last.games

    def tune(self, level: str) -> Tuned:
        """An edit stands only if the level surely needs one, and is nearer with it."""
        first = self._rate(self._at(level), self.seed("rating", level), self._games)
        found = Tuned(values=np.zeros(0), before=first, after=first, games=self._games)
        if level not in self._targets or not self._goal(level).missed(first):
            return found
        if not (variants := self._variants(level)).can_change:
            return found
        values, games = self._searched(level, variants, first)
        found.games += games
        if variants.edits(values):
            seed, (table,) = self.seed("final", level), variants.tables(values[None])
            before, after = (self._rate(t, seed, self._games) for t in (self._at(level), table))
            found.games += 2 * self._games
            if abs(after.mean - self._targets[level]) < abs(before.mean - self._targets[level]):
                found.values, found.before, found.after = values, before, after
        return found

    def files(self) -> list[str]:
        return [LEVELS, *[f"best{self.table.design.suffix}" for _ in self._targets][:1]]

    def check(self, games: int | None) -> Targets:
        seed, goals = self.seed("check"), {name: self._goal(name) for name in self._targets}
        return {
            name: (self._rate(self._at(name), seed, games or self._games), goal.low, goal.high)
            for name, goal in goals.items()
        }

    def _level(self, name: str, found: Tuned, spike: bool) -> Level:
        goal = self._goal(name) if name in self._targets else None
        return Level(
            name=name,
            win_rate=found.before,
            spike=spike,
            target=self._targets.get(name),
            changes=self._variants(name).changes(found.values) if len(found.values) else [],
            tuned=found.after,
            met=goal.met(found.after) if goal else None,
            missed=bool(goal and goal.missed(found.after)),
        )

    def _write_design(self, found: Sequence[Tuned], path: Path) -> None:
        own = self.table.design.values()
        values = own.copy()
        for each in (each for each in found if len(each.values)):
            values = np.where(each.values != own, each.values, values)
        self.table.design.with_values(values).write(path)

    def summary(self, results: Mapping[str, Any], folder: Path) -> CurveSummary:
        found: list[Tuned] = [results[name] for name in self._levels]
        rates, spike = [each.before for each in found], self._study.spike
        levels = [
            self._level(name, found[n], _is_spike(rates, n, spike))
            for n, name in enumerate(self._levels)
        ]
        header = ["level", "win rate", "low", "high", "target", "tuned win rate", "changes"]
        Table.write_new(folder / LEVELS, header, map(_row, levels))
        if best := self.files()[1] if self._targets else None:
            self._write_design(found, folder / best)
        return CurveSummary(
            levels=levels,
            bot=str(self._bot),
            tolerance=self._study.tolerance,
            within=self._study.within,
            targets_met=all(each.met is not False for each in levels) if best else None,
            tuned_file=best,
            games_played=sum(each.games for each in found),
        )

    def figures(self, results: Mapping[str, Any]) -> dict[str, Estimate]:
        return {f"win_rate/{name}": results[name].before for name in self._levels}

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        hardest = min(self._levels, key=lambda name: results[name].before.mean)
        return {f"The hardest level, {hardest}": (self._at(hardest), Match([self._bot]))}

    def page(self, summary: CurveSummary) -> Page:
        from evenhand.kinds.curve.page import page  # it loads Altair

        return page(summary)
