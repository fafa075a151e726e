"""The balance study of match-3: tune each level to its target, and measure it on fresh runs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from evenhand import (
    Array,
    Bot,
    Draft,
    Estimate,
    InputError,
    Match,
    Page,
    Task,
    balancing,
    param,
    words,
)
from evenhand_plugins.match3.design import Pack, edits
from evenhand_plugins.match3.formats.parsing import rate
from evenhand_plugins.match3.levels import Level
from evenhand_plugins.match3.rules.game import Match3
from evenhand_plugins.match3.studies.balance_summary import BalanceSummary, TunedLevel
from evenhand_plugins.match3.studies.base import (
    MOST_GAMES,
    NEVER,
    LevelStudy,
    Results,
    at_key,
    bare,
    moves_to_win,
    win_rate,
)
from evenhand_plugins.match3.studies.pruning import Pruner
from evenhand_plugins.match3.studies.rates_file import read_rates
from evenhand_plugins.match3.studies.tuning import KNOBS, SURE, Tuner

USUAL_CURVE = [0.85, 0.45]
BASELINE_GAMES = 4000
PLAUSIBLE = 0.25
GUESSED = "No target was given, so a usual curve stands in. Set your own with `curve`."


def _tuned(level: Level, result: Mapping[str, Any]) -> Level:
    return replace(
        level, moves=result["moves"], goals=result["goals"], weights=tuple(result["weights"])
    )


def _front_row(level: TunedLevel) -> dict[str, object]:
    return {
        "level": level.name,
        "target": level.target,
        "win_rate": round(level.after.mean, 4),
        "win_rate_low": round(level.after.low, 4),
        "win_rate_high": round(level.after.high, 4),
        "win_rate_search": round(level.search, 4),
        "win_rate_before": level.before.mean,
        "met": level.met,
        "changes": "; ".join(level.changes),
    }


class PlausibleDraft(Draft):
    """`evenhand balance` keeps edits small. A stored study without these keys keeps its meaning."""

    def finish(self, run: object) -> None:
        self.study.setdefault("within", PLAUSIBLE)
        self.study.setdefault("one_step", True)


class Balance(LevelStudy[BalanceSummary]):
    """Tunes move limits, goal counts and colours to a curve of win rates."""

    summary_type = BalanceSummary
    draft_type = PlausibleDraft
    declines = ("objectives", "optimizer")

    curve: list[float | str] | float | str = param(
        [], help="win rates, spread evenly over the levels"
    )
    targets: dict[str, float | str] = param({}, help="win rates by level")
    targets_file: Path | None = param(None, help="a table of win rates by level")
    tolerance: float = param(0.03, 0.005, 0.5, "how near its target a level must be")
    within: float = param(0.5, 0, 10, "the most that a limit or a goal may change, as a share")
    one_step: bool = param(False, help="whether a limit or a goal may always change by one")
    locked: list[Any] = param([], help="levels, or moves, goals or colours, or LEVEL:moves")
    final_games: int = param(20_000, 2, MOST_GAMES, "fresh runs of each tuned level")

    def prepare(self) -> None:
        super().prepare()
        self.wanted: dict[str, float] = {}
        for key, read in (
            ("curve", self._read_curve),
            ("targets", self._read_targets),
            ("locked", self._read_locks),
        ):
            try:
                read()
            except InputError as error:
                raise at_key(error, key) from None
        self.levels = tuple(level for level in self.levels if level.name in self.wanted)
        if not self.levels:
            raise at_key(InputError("this level has no target", "Give it one."), "rules", "level")

    def _read_curve(self) -> None:
        """With no target anywhere, every level gets one from the usual curve."""
        levels = self.levels
        own = {level.name: level.target for level in levels if level.target is not None}
        given = self.curve if isinstance(self.curve, list) else [self.curve]
        self.guessed = not (given or own or self.targets or self.targets_file)
        if points := USUAL_CURVE if self.guessed else [rate(p, "a win rate") for p in given]:
            places = np.linspace(0, 1, len(levels)) if len(levels) > 1 else [0.5]
            rates = np.interp(places, np.linspace(0, 1, len(points)), points)
            own = {level.name: round(float(r), 3) for level, r in zip(levels, rates, strict=True)}
        self.wanted |= own

    def _read_targets(self) -> None:
        pack = self.table.design
        self.wanted |= read_rates(self.targets_file, pack) if self.targets_file else {}
        self.wanted |= {
            pack.find(name).name: rate(v, "a win rate") for name, v in self.targets.items()
        }

    def _read_locks(self) -> None:
        names = {level.name for level in self.table.design.levels}
        self._locks = balancing.Locks(self.locked, names, KNOBS, words=("level", "setting"))

    def _knobs(self, level: Level) -> list[str]:
        return [knob for knob in KNOBS if not self._locks.holds(level.name, knob)]

    def tasks(self) -> dict[str, Task]:
        tasks = {}
        for level in self.levels:
            pack, bot = bare(level), self.player(self.deviation_of(level))
            aim = [self.wanted[level.name], self.tolerance, self.within, self.games]
            aim += [self.one_step, self.final_games]
            knobs, cost = (
                self._knobs(level),
                self.seconds(level, 3 * SURE * self.games + self.final_games // 2),
            )
            tune = Task(self.tune, pack, bot, aim, knobs, seconds=cost, alone=True, step="optimise")
            games, cost = self.final_games, self.seconds(level, self.final_games + BASELINE_GAMES)
            tasks[level.name] = Task(
                self.confirm, pack, bot, tune, games, seconds=cost, alone=True, step="simulate"
            )
        return tasks

    def tune(self, pack: Pack, bot: Bot, aim: list[Any], knobs: list[str]) -> dict[str, Any]:
        def play(purpose: str, level: Level, first: int, games: int) -> Array:
            runs = self.runs(self.seat(level), bot, self.seed_for(purpose), games, first)
            moves = np.concatenate([moves_to_win(played) for played in runs])
            return np.where(moves < NEVER, moves - self.table.extra_moves, NEVER)

        target, tolerance, within, games, one_step, fresh_games = aim
        own = pack.levels[0]
        tuner = Tuner(own, target, tolerance, within, games, partial(play, "search"), one_step)
        pruner = Pruner(own, target, tolerance, fresh_games, partial(play, "pruning"))
        level = pruner.pruned(tuner.tune(knobs))
        found = {"moves": level.moves, "goals": level.goals, "weights": level.weights}
        return found | {"search": tuner.rate(level, games), "straddles": tuner.straddles()}

    def confirm(self, pack: Pack, bot: Bot, found: dict[str, Any], games: int) -> dict[str, Any]:
        """The tuned level and the user's, on runs that the search never saw."""
        tuned, seed = Pack((_tuned(pack.levels[0], found),)), self.seed_for("final")
        after = self.race(tuned, bot, seed, games, 0)
        before = (
            after if tuned == pack else self.race(pack, bot, seed, min(games, BASELINE_GAMES), 0)
        )
        return found | {"before": before["moves"], "after": after["moves"]}

    def _band(self, level: Level) -> balancing.Target:
        wanted = self.wanted[level.name]
        return balancing.Target(at_least=wanted - self.tolerance, at_most=wanted + self.tolerance)

    def check(self, games: int | None) -> dict[str, tuple[Estimate, float, float]]:
        found, seed = {}, self.seed_for("final")
        for level in self.levels:
            bot = self.player(self.deviation_of(level))
            moves = self.race(bare(level), bot, seed, games or self.final_games, 0)["moves"]
            band = self._band(level)
            found[level.name] = win_rate(moves), band.low, band.high
        return found

    def figures(self, results: Results) -> dict[str, Estimate]:
        return {name: win_rate(result["after"]) for name, result in results.items()}

    def _best_file(self) -> str:
        return f"best{self.table.design.suffix}"

    def files(self) -> list[str]:
        return ["front.csv", self._best_file()]

    def _why(self, level: Level, result: Mapping[str, Any], after: Estimate) -> str:
        band, knobs = self._band(level), self._knobs(level)
        if not knobs:
            return "It is locked."
        if (
            abs(result["search"] - self.wanted[level.name]) < self.tolerance
            and after.low < band.high
            and after.high > band.low
        ):
            return "Its interval reaches past the tolerance. Raise `final_games`, and `games`."
        if result["straddles"]:
            return (
                "The smallest edit that is allowed jumps over the target. Unlock more, or raise"
                " `tolerance`."
            )
        way = "hard" if after.mean < band.low else "easy"
        allowed = f"whatever change to {words.listed(knobs)} is allowed"
        return f"It is still too {way}, {allowed}. Raise `within`, or redraw the board."

    def _row(self, level: Level, result: Mapping[str, Any]) -> TunedLevel:
        after = win_rate(result["after"])
        met = self._band(level).met(after)
        return TunedLevel(
            name=level.name,
            deviation=self.deviation_of(level),
            target=self.wanted[level.name],
            before=win_rate(result["before"]),
            after=after,
            search=result["search"],
            changes=edits(level, _tuned(level, result)),
            met=met,
            why=None if met else self._why(level, result, after),
        )

    def summary(self, results: Results, folder: Path) -> BalanceSummary:
        pack = self.table.design
        levels = [_tuned(v, results[v.name]) if v.name in results else v for v in pack.levels]
        replace(pack, levels=tuple(levels)).write(folder / self._best_file())
        rows = [self._row(level, results[level.name]) for level in self.levels]
        balancing.write_front(folder, [_front_row(row) for row in rows])
        return BalanceSummary(
            levels=rows,
            best={row.name: row.after for row in rows},
            baseline={row.name: row.before for row in rows},
            targets_met=all(row.met for row in rows),
            tolerance=self.tolerance,
            within=self.within,
            one_step=self.one_step,
            final_games=self.final_games,
            best_file=self._best_file(),
            seeds={purpose: self.seed_for(purpose) for purpose in ("search", "pruning", "final")},
            warnings=[GUESSED] if self.guessed else [],
        )

    def showcases(self, results: Results) -> dict[str, tuple[Match3, Match]]:
        """The level that moved furthest, as tuned."""
        level = max(
            self.levels,
            key=lambda v: abs(win_rate(results[v.name]["before"]).mean - self.wanted[v.name]),
        )
        table = self.seat(_tuned(level, results[level.name]))
        return {f"{level.name}, tuned": (table, Match([self.player(self.deviation_of(level))]))}

    @staticmethod
    def page(summary: BalanceSummary) -> Page:
        from evenhand_plugins.match3.report import tuning_page  # it loads Altair

        return tuning_page.page(summary)
