"""A balance study's results over all its runs: the fronts, and the best of their picks."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from evenhand.files import atomic
from evenhand.loading.plugins import load_bot, variant
from evenhand.protocol.match import Match
from evenhand.protocol.study_kind import Showcases
from evenhand.sheets.table import Table
from evenhand.studies.balance.goals import RESERVED
from evenhand.studies.balance.run import REFERENCE, BalanceRun
from evenhand.studies.balance.winner import (
    Winner,
    as_json,
    baseline_of,
    bots_of,
    picked_in,
    warnings_for,
)
from evenhand.studies.outcomes import Figure, Outcome, Repeats

MAX_PLOTTED = 2000
MAX_HISTORY = 200


class Summary:
    def __init__(self) -> None:
        self._winner: Winner | None = None
        self._front: list[dict[str, Any]] = []
        self._values: list[list[float]] = []
        self._settings: list[dict[str, Any]] = []

    def figures(self, repeats: Repeats) -> list[Figure]:
        run = repeats.run
        assert isinstance(run, BalanceRun)
        picks = [outcome.scores["front"][picked_in(outcome)] for outcome in repeats.outcomes]
        winner = Winner(
            repeats, run.best_of(picks, run.goals_for(repeats.outcomes[0].cases["front"])) + 1
        )
        if self._winner is None or (winner.met and not self._winner.met):
            self._winner = winner
        self._settings.append(
            {
                "setting": repeats.number,
                **repeats.point,
                "targets_met": winner.met,
                "best": as_json(winner.best, run.goals),
            }
        )
        figures = []
        for number, outcome in enumerate(repeats.outcomes, 1):
            figures += self._add_front(run, repeats, number, outcome)
            for case, scores in (
                ("best", outcome.scores["final"]["best"]),
                ("baseline", baseline_of(outcome)),
            ):
                figures += [Figure(number, case, label, scores[label]) for label in run.goals]
        return figures

    def _add_front(
        self, run: BalanceRun, repeats: Repeats, number: int, outcome: Outcome
    ) -> list[Figure]:
        figures, goals = [], run.goals_for(outcome.cases["front"])
        for case in outcome.cases["front"]:
            if not (case.note.get("front") or case.name == picked_in(outcome)):
                continue
            fresh = outcome.scores["front"][case.name]
            row: dict[str, Any] = {
                "setting": repeats.number,
                **repeats.point,
                "run": number,
                "finalist": case.name,
            }
            row["recommended"] = case.name == picked_in(outcome)
            row["meets_targets"] = all(goal.met(fresh[label]) for label, goal in goals.items())
            for label, search in zip(run.goals, case.note["search"], strict=True):
                row |= {label: fresh[label].mean, f"{label}_search": search}
                figures.append(
                    Figure(number, case.name, label, fresh[label], search, compared=True)
                )
            self._values.append(case.values.tolist())
            self._front.append(
                row | {f"rules.{k}": v for k, v in run.bench.rules(case.values).items()}
            )
        return figures

    def showcases(self) -> Showcases:
        """The best design, played by the first bots that an objective sets against their like."""
        assert self._winner is not None
        run, values = self._winner.run, self._winner.values
        best = variant(run.game, run.bench.design(values), run.bench.rules(values))
        lineups = sorted(filter(None, map(bots_of, run.goals.values())), key=len)
        bot = lineups[0][0] if lineups else load_bot(best.default_bot, best)
        return {"The best design": (best, Match([bot]))}

    def finish(self, folder: Path) -> dict[str, Any]:
        winner = self._winner
        assert winner is not None
        run, history = winner.run, winner.outcome.history
        header = list(dict.fromkeys(key for row in self._front for key in row))
        cells = [[row.get(key, "") for key in header] for row in self._front]
        Table.write_new(folder / "front.csv", header, cells)
        with atomic(folder / "front_values.parquet") as partial:
            keys = pl.DataFrame([{k: row[k] for k in RESERVED[:3]} for row in self._front])
            values = pl.Series("values", self._values, pl.List(pl.Float64))
            keys.with_columns(values).write_parquet(partial, metadata={"format_version": "1"})
        winner.write(folder / run.files()[1], winner.values)

        objectives, by_bot = winner.objectives(), winner.by_bot()
        front = [row for row in self._front if row["setting"] == winner.repeats.number]
        shown = [
            row | {"recommended": row["recommended"] and row["run"] == winner.number}
            for row in front
        ]
        shown.sort(key=lambda row: row["run"] != winner.number)
        steps = np.unique(np.linspace(0, len(history["games"]) - 1, MAX_HISTORY).astype(int))
        seeds = {
            "fresh": winner.outcome.cases["front"][0].seed,
            "final": winner.outcome.cases["final"][0].seed,
        }
        return {
            "seeds": {
                "study": run.study.seed,
                "search": winner.outcome.cases["start"][0].seed,
                **seeds,
            },
            "best": as_json(winner.best, run.goals),
            "baseline": as_json(winner.baseline, run.goals),
            "targets_met": winner.met,
            "warnings": warnings_for(winner, objectives, by_bot),
            "objectives": objectives,
            "best_file": run.files()[1],
            "best_rules": run.bench.rules(winner.values),
            "best_run": winner.number,
            "shown_setting": winner.repeats.point,
            "from_nothing": run.from_nothing,
            "front_size": len(front),
            "front_meeting_targets": sum(row["meets_targets"] for row in front),
            "front_means": {
                key: float(np.mean([row[key] for row in front]))
                for label in run.goals
                for key in (label, f"{label}_search")
            },
            "evaluations": int(history["evaluations"][-1]),
            "search_games": int(history["games"][-1]),
            "games_played": sum(_games_played(run, outcome) for outcome in winner.repeats.outcomes),
            "by_bot": by_bot,
            "by_setting": self._settings if winner.repeats.point else [],
            "front": shown[:MAX_PLOTTED],
            "convergence": {name: series[steps].tolist() for name, series in history.items()},
            "design": winner.design(),
            **run.extras(winner.outcome.cases["final"], winner.outcome.scores["final"]),
            "ladder": winner.ladder(folder),
            "suggestions": winner.suggestions(),
        }


def _games_played(run: BalanceRun, outcome: Outcome) -> int:
    later = [case for stage in ("front", "final") for case in outcome.cases[stage]]
    later += [case for case in outcome.cases["start"] if case.name == REFERENCE]
    played = sum(
        games * meter.matches for case in later for games, meter in run.meters(case).items()
    )
    played += sum(case.note.get("evolving", 0) for case in later)
    return int(outcome.history["games"][-1]) + played
