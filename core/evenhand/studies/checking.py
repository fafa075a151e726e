"""Measuring a design against a balance study's targets, with no search and no files."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, estimates, unfinished_warning
from evenhand.errors import InputError, about
from evenhand.loading.plugins import open_game
from evenhand.progress import Progress
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.space import Space
from evenhand.protocol.streams import derive
from evenhand.studies import sweeps
from evenhand.studies.balance.goals import Goal, against, read_goals
from evenhand.studies.plugin_run import PluginRun
from evenhand.studies.run import affordable, run_class
from evenhand.studies.schema import named, validated

SECONDS = 5
Targets = Mapping[str, tuple[Estimate, float, float]]


def quick_games(game: Game, goals: Mapping[str, Goal]) -> int:
    """As many as measure these goals in a few seconds."""
    pace = Meter(game, {label: goal.objective for label, goal in goals.items()}).guess_seconds(1)
    return affordable(SECONDS, pace, least=200)


@dataclass
class Checker:
    """Its fields replace the study's. The study's design stays the base of targets in per cent."""

    design: Path | None
    rules: Mapping[str, str]
    games: int | None
    seed: int | None
    _warnings: list[str] = field(default_factory=list)

    def check(self, data: Any, folder: Path) -> dict[str, Any]:
        kind = run_class(data, folder)
        if data["kind"] != "balance":
            with about("kind"):
                raise InputError(f"a {data['kind']} study has no targets", "Check a balance study.")
        outline = validated(kind.model, {"kind": "balance", "game": "", "sweep": data.get("sweep")})
        plain = kind.spelled_out({k: v for k, v in data.items() if k != "sweep"}, folder)
        rows = []
        for point in sweeps.points(outline.sweep, 1):
            study = validated(kind.model, sweeps.applied(plain, point))
            seed = study.seed if self.seed is None else self.seed
            study = study.model_copy(update={"rules": {**study.rules, **self.rules}, "seed": seed})
            own = self._by_plugin(kind, study, folder) if issubclass(kind, PluginRun) else None
            at = f" at {', '.join(f'{k}={v}' for k, v in point.items())}" * bool(point)
            for name, target in (
                self._by_objectives(study, folder) if own is None else own
            ).items():
                rows.append(self._row(name + at, *target))
        if not rows:
            fix = "Give an objective at_most or at_least, or give --target NAME=VALUE."
            raise InputError("there is no target to check", " ".join([*self._warnings, fix]))
        met = all(row["met"] for row in rows)
        return {
            "targets_met": met,
            "targets": rows,
            "warnings": list(dict.fromkeys(self._warnings)),
        }

    def _row(self, name: str, value: Estimate, low: float, high: float) -> dict[str, Any]:
        met = bool(low <= value.low and value.high <= high)
        if not met and value.low <= high and low <= value.high:
            self._warnings.append(
                f"{name} is too near its target to be sure of. More --games may settle it."
            )
        ends = {"at_least": low, "at_most": high}
        limits = {key: float(end) if math.isfinite(end) else None for key, end in ends.items()}
        return {"name": name, "value": value.json(), "games": value.count, **limits, "met": met}

    def _by_plugin(self, kind: type[PluginRun], study: Any, folder: Path) -> Targets | None:
        run = kind(
            study.model_copy(update={"design": str(self.design)} if self.design else {}), folder
        )
        self._warnings += run.game.design.warnings() if run.game.design else []
        return run.kind.check(self.games)

    def _by_objectives(self, study: Any, folder: Path) -> Targets:
        original = game = open_game(study.game, study.design, study.rules, folder)
        if self.design:
            game = open_game(study.game, self.design, study.rules, folder)
        elif game.design and not study.design:
            self._warnings.append("The study names no design, so the game's sample was checked.")
        self._warnings += game.design.warnings() if game.design else []
        wanted = named(getattr(study, "objectives", None)) or game.default_objectives
        goals = {k: g for k, g in read_goals(wanted, game, 1, folder).items() if g.has_target}
        table = table_for(game)
        if (
            self.design
            and game.design
            and len(original.design.values()) == len(game.design.values())
        ):
            space = Space(original.design.cells(), origin=original.design.values())
            vars(table)["edits"] = space.edits(game.design.values())
        else:
            goals = {label: goal for label, goal in goals.items() if not goal.counts_edits}
        if not self.design and (relative := [k for k, goal in goals.items() if goal.relative]):
            self._warnings.append(
                f"Not checked: {', '.join(relative)}. A target in per cent compares a new version,"
                " named with --design, with the first."
            )
            goals = {label: goal for label, goal in goals.items() if not goal.relative}
        games = self.games or getattr(study, "final_games", None) or quick_games(game, goals)

        def measured(at: Game, some: Mapping[str, Goal]) -> dict[str, Estimate]:
            objectives = {label: goal.objective for label, goal in some.items()}
            return estimates(
                at, objectives, games, derive(study.seed, "check"), Progress("Playing")
            )

        found = measured(table, goals)
        self._warnings += unfinished_warning(found)
        before = measured(table_for(original), {k: g for k, g in goals.items() if g.relative})
        return {k: (found[k], goal.low, goal.high) for k, goal in against(goals, before).items()}
