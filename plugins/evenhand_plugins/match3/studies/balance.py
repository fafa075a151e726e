"""The balance study of match-3: tune each level to its target, and measure it on fresh runs."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evenhand import Array, Bot, Estimate, InputError, Match, Page, Table, Task, param, unknown
from evenhand_plugins.match3.design import Pack, edits
from evenhand_plugins.match3.formats.parsing import rate
from evenhand_plugins.match3.levels import Level
from evenhand_plugins.match3.studies.base import (
    MOST_GAMES,
    NEVER,
    LevelStudy,
    at_key,
    bare,
    moves_to_win,
)
from evenhand_plugins.match3.studies.rates_file import read_rates
from evenhand_plugins.match3.studies.tuning import KNOBS, SURE, Tuner

Results = Mapping[str, Mapping[str, Any]]
USUAL_CURVE = [0.85, 0.45]
BASELINE_GAMES = 4000


def _tuned(level: Level, result: Mapping[str, Any]) -> Level:
    return replace(
        level, moves=result["moves"], goals=result["goals"], weights=tuple(result["weights"])
    )


def _share(moves: Array) -> Estimate:
    return Estimate.share(int((moves < NEVER).sum()), len(moves))


class Balance(LevelStudy):
    """Tunes move limits, goal counts and colours to a curve of win rates."""

    declines = ("objectives", "optimizer")

    curve: list[float | str] | float | str = param(
        [], help="win rates, spread evenly over the levels"
    )
    targets: dict[str, float | str] = param({}, help="win rates by level")
    targets_file: Path | None = param(None, help="a table of win rates by level")
    tolerance: float = param(0.03, 0.005, 0.5, "how near its target a level must be")
    within: float = param(0.5, 0, 10, "the most that a limit or a goal may change, as a share")
    locked: list[str] = param([], help="levels, or moves, goals or colours, or LEVEL:moves")
    final_games: int = param(20_000, 2, MOST_GAMES, "fresh runs of each tuned level")

    def prepare(self) -> None:
        super().prepare()
        self.wanted: dict[str, float] = {}
        self._knobs = {level.name: list(KNOBS) for level in self.table.design.levels}
        for key, read in (
            ("curve", self._read_curve),
            ("targets", self._read_targets),
            ("locked", self._lock),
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

    def _lock(self) -> None:
        for entry in self.locked:
            name, _, knob = entry.rpartition(":")
            if entry in self._knobs or knob.strip() not in KNOBS:
                name, knob = entry, ""
            if name and name.strip() not in self._knobs:
                raise unknown("level or setting", name, [*self._knobs, *KNOBS])
            for level in [name.strip()] if name else self._knobs:
                self._knobs[level] = [k for k in self._knobs[level] if knob and k != knob.strip()]

    def tasks(self) -> dict[str, Task]:
        tasks = {}
        for level in self.levels:
            pack, bot, name = bare(level), self.player(self.deviation_of(level)), level.name
            aim = [self.wanted[name], self.tolerance, self.within, self.games]
            cost = self.seconds(level, 3 * SURE * self.games)
            tune = Task(self.tune, pack, bot, aim, self._knobs[name], seconds=cost, alone=True)
            cost = self.seconds(level, self.final_games + BASELINE_GAMES)
            tasks[name] = Task(
                self.confirm, pack, bot, tune, self.final_games, seconds=cost, alone=True
            )
        return tasks

    def tune(self, pack: Pack, bot: Bot, aim: list[Any], knobs: list[str]) -> dict[str, Any]:
        def play(level: Level, first: int, games: int) -> Array:
            runs = self.runs(self.seat(level), bot, self.seed_for("search"), games, first)
            moves = np.concatenate([moves_to_win(played) for played in runs])
            return np.where(moves < NEVER, moves - self.table.extra_moves, NEVER)

        target, tolerance, within, games = aim
        tuner = Tuner(pack.levels[0], target, tolerance, within, games, play)
        level = tuner.tune(knobs)
        found = {"moves": level.moves, "goals": level.goals, "weights": level.weights}
        return found | {"search": tuner.rate(level), "straddles": tuner.straddles()}

    def confirm(self, pack: Pack, bot: Bot, found: dict[str, Any], games: int) -> dict[str, Any]:
        """The tuned level and the user's, on runs that the search never saw."""
        tuned, seed = Pack((_tuned(pack.levels[0], found),)), self.seed_for("final")
        after = self.race(tuned, bot, seed, games, 0)
        before = (
            after if tuned == pack else self.race(pack, bot, seed, min(games, BASELINE_GAMES), 0)
        )
        return found | {"before": before["moves"], "after": after["moves"]}

    def _band(self, level: Level) -> tuple[float, float]:
        return self.wanted[level.name] - self.tolerance, self.wanted[level.name] + self.tolerance

    def check(self, games: int | None) -> dict[str, tuple[Estimate, float, float]]:
        found, seed = {}, self.seed_for("final")
        for level in self.levels:
            bot = self.player(self.deviation_of(level))
            moves = self.race(bare(level), bot, seed, games or self.final_games, 0)["moves"]
            found[level.name] = (_share(moves), *self._band(level))
        return found

    def figures(self, results: Results) -> dict[str, Estimate]:
        return {name: _share(result["after"]) for name, result in results.items()}

    def files(self) -> list[str]:
        return ["front.csv", f"best{self.table.design.suffix}"]

    def _why(self, level: Level, result: Mapping[str, Any], after: Estimate) -> str:
        """Why a level is not shown to be on target, and what to do."""
        (low, high), knobs = self._band(level), self._knobs[level.name]
        if not knobs:
            return "It is locked."
        if (
            abs(result["search"] - self.wanted[level.name]) < self.tolerance
            and after.low < high
            and after.high > low
        ):
            return "Its interval reaches past the tolerance. Raise `final_games`, and `games`."
        if result["straddles"]:
            return (
                "The smallest edit that is allowed jumps over the target. Unlock more, or raise"
                " `tolerance`."
            )
        way = "hard" if after.mean < low else "easy"
        allowed = f"{', '.join(knobs)} changed as far as allowed"
        return f"It is still too {way} with {allowed}. Raise `within`, or redraw the board."

    def _row(self, level: Level, result: Mapping[str, Any]) -> dict[str, Any]:
        (low, high), after = self._band(level), _share(result["after"])
        met = low <= after.low and after.high <= high
        return {
            "name": level.name,
            "deviation": self.deviation_of(level),
            "target": self.wanted[level.name],
            "before": _share(result["before"]).json(),
            "after": after.json(),
            "search": result["search"],
            "changes": edits(level, _tuned(level, result)),
            "met": met,
            "why": None if met else self._why(level, result, after),
        }

    def summary(self, results: Results, folder: Path) -> dict[str, Any]:
        pack = self.table.design
        levels = [_tuned(v, results[v.name]) if v.name in results else v for v in pack.levels]
        replace(pack, levels=tuple(levels)).write(folder / self.files()[1])
        rows = [self._row(level, results[level.name]) for level in self.levels]
        header = ["level", "target", "win_rate", "win_rate_low", "win_rate_high", "win_rate_search"]
        Table.write_new(
            folder / "front.csv",
            [*header, "win_rate_before", "met", "changes"],
            [
                [
                    r["name"],
                    r["target"],
                    *(round(x, 4) for x in (*r["after"].values(), r["search"])),
                    r["before"]["mean"],
                    r["met"],
                    "; ".join(r["changes"]),
                ]
                for r in rows
            ],
        )
        guess = "No target was given, so a usual curve stands in. Set your own with `curve`."
        return {
            "levels": rows,
            "best": {row["name"]: row["after"] for row in rows},
            "baseline": {row["name"]: row["before"] for row in rows},
            "targets_met": all(row["met"] for row in rows),
            "seeds": {k: self.seed_for(k) for k in ("search", "final")},
            "warnings": [guess] * self.guessed,
        }

    def showcases(self, results: Results) -> dict[str, Any]:
        """The level that moved furthest, as tuned."""
        level = max(
            self.levels,
            key=lambda v: abs(_share(results[v.name]["before"]).mean - self.wanted[v.name]),
        )
        table = self.seat(_tuned(level, results[level.name]))
        return {f"{level.name}, tuned": (table, Match([self.player(self.deviation_of(level))]))}

    def page(self, summary: Mapping[str, Any]) -> Page:
        from evenhand_plugins.match3.report import tuning_page

        return tuning_page.page(self, summary)
