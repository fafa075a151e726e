"""A balance study over all its runs: the fronts, and the best of their picks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evenhand.kinds.balance import cautions, winner
from evenhand.kinds.balance.cases import History
from evenhand.kinds.balance.front_files import Row, front_rows, write_front, write_values
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.pickers import best_compromise
from evenhand.kinds.balance.summary import (
    BalanceSummary,
    Evolved,
    FrontRow,
    SettingResult,
    search_column,
)
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.records import Array
from evenhand.protocol.summary import Point

MAX_PLOTTED = 2000
MAX_HISTORY = 200


@dataclass(frozen=True)
class Winner:
    """The best of one setting's runs. It is chosen on the second seed, never on the third."""

    setting: int
    point: Point
    run: int
    outcome: Outcome
    probes: Sequence[Estimates]
    """The first run's, which got the most games."""


def _convergence(history: History) -> dict[str, list[float]]:
    series = {"evaluations": history.evaluations, "games": history.games}
    series |= {f"median/{label}": values for label, values in history.median.items()}
    series |= {f"best/{label}": values for label, values in history.best.items()}
    steps = np.unique(np.linspace(0, len(history.games) - 1, MAX_HISTORY).astype(int))
    return {name: [values[step] for step in steps] for name, values in series.items()}


class Summariser:
    """It is given the settings one at a time, and keeps only what it needs of them."""

    winner: Winner
    """Of the first setting whose pick met its targets, or else of the first."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._values: list[Array] = []
        self._settings: list[SettingResult] = []

    def add(self, setting: int, point: Point, outcomes: Sequence[Outcome]) -> None:
        number = best_compromise(outcomes[0].searched_goals, [o.when_picked for o in outcomes])
        best = outcomes[number]
        if not self._settings or (best.targets_met and not self.winner.outcome.targets_met):
            self.winner = Winner(setting, point, number + 1, best, outcomes[0].probes)
        found = {
            "setting": setting,
            "targets_met": best.targets_met,
            "best": best.on_goals(best.best),
        }
        self._settings.append(SettingResult.model_validate({**point, **found}))
        for run, outcome in enumerate(outcomes, 1):
            self._rows += front_rows(outcome, setting, point, run)
            self._values += [case.values for case in outcome.on_front]

    def _write_fronts(self, folder: Path) -> list[FrontRow]:
        """Gives the winning setting's rows."""
        rows = [FrontRow.model_validate(row) for row in self._rows]
        write_front(folder, self._rows)
        write_values(folder, rows, self._values)
        own = [row for row in rows if row.setting == self.winner.setting]
        for row in own:
            row.recommended = row.recommended and row.run == self.winner.run
        return own

    def finish(self, folder: Path, games_played: int, evolved: Evolved | None) -> BalanceSummary:
        best, front = self.winner, self._write_fronts(folder)
        outcome, brief, history = best.outcome, best.outcome.brief, best.outcome.front.history
        values, file = outcome.final.pick.values, winner.best_file(brief)
        winner.write_design(brief, values, folder / file)
        objectives = {k: cautions.objective_facts(outcome, k, best.probes) for k in brief.goals}
        by_bot = cautions.under_each_bot(outcome)
        means = {}
        for label in brief.goals:
            means[label] = float(np.mean([row.score(label) for row in front]))
            means[search_column(label)] = float(np.mean([row.score(label, True) for row in front]))
        return BalanceSummary(
            seeds={
                "study": brief.study.seed,
                "search": outcome.start.cases()[0].seed,
                "fresh": outcome.front.finalists[0].seed,
                "final": outcome.final.pick.seed,
            },
            best=outcome.on_goals(outcome.best),
            baseline=outcome.on_goals(outcome.baseline),
            targets_met=outcome.targets_met,
            warnings=cautions.warnings_for(outcome, objectives, by_bot),
            objectives=objectives,
            best_file=file,
            best_rules=brief.variants.rules(values),
            best_run=best.run,
            shown_setting=best.point,
            from_nothing=brief.from_nothing,
            front_size=len(front),
            front_meeting_targets=sum(row.meets_targets for row in front),
            front_means=means,
            evaluations=int(history.evaluations[-1]),
            search_games=int(history.games[-1]),
            games_played=games_played,
            by_bot=by_bot,
            by_setting=self._settings if best.point else [],
            front=sorted(front, key=lambda row: row.run != best.run)[:MAX_PLOTTED],
            convergence=_convergence(history),
            design=winner.design_facts(brief, values),
            evolved=evolved,
            ladder=winner.write_fixes(outcome, folder),
            suggestions=winner.suggestions(outcome),
        )
