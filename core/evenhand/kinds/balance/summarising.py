"""A balance study over all its runs: the fronts, and the best of their picks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evenhand.kinds.balance import cautions, winner
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import History
from evenhand.kinds.balance.front_files import Row, front_rows, write_front, write_values
from evenhand.kinds.balance.locks import ALL
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.pickers import best_compromise
from evenhand.kinds.balance.summary import (
    BalanceSummary,
    Evolved,
    Freedom,
    FrontRow,
    Repriced,
    SettingResult,
    search_column,
)
from evenhand.kinds.pricing.price_list import noun_for
from evenhand.kinds.pricing.summary import mispriced
from evenhand.protocol.design import Choosable
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.records import Array
from evenhand.protocol.summary import Point

MAX_PLOTTED = 2000
MAX_HISTORY = 200


@dataclass(frozen=True)
class Winner:
    """The best of one setting's runs. It is chosen on the finalists' games, never on the last."""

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


def _freedom(brief: Brief) -> Freedom:
    formulas, everywhere = brief.variants.formulas, brief.study.bounds.get(ALL)
    on_a_scale = brief.variants.space.ordered.any() and brief.most_edits
    return Freedom(
        plausible=brief.study.plausible if on_a_scale and not brief.from_nothing else None,
        within=everywhere.within if everywhere and on_a_scale else None,
        left_alone=brief.limits.fixed_facts if brief.limits else [],
        formulas=formulas.notes if formulas else [],
        pool=len(brief.pool.items()) if brief.pool else None,
        could_choose=isinstance(brief.game.design, Choosable),
    )


def _repriced(outcome: Outcome) -> Repriced | None:
    (front, *_), listed, space = outcome.fronts, outcome.brief.prices, outcome.brief.variants.space
    if not (front.appraisal and listed):
        return None
    prices, at_limit = front.appraisal.prices, []
    for name, place in zip(listed.names, listed.places, strict=True):
        room = space.high[place] if prices[name].short > 0 else space.low[place]
        if abs(room - prices[name].price) <= listed.step / 2:
            at_limit.append(name)
    fix, brief = front.finalists[0], outcome.brief
    left = bool(brief.variants.edits(fix.values) < brief.most_edits)
    return Repriced(prices=prices, at_limit=at_limit, adapted=bool(fix.bots), edits_left=left)


class Summariser:
    """It is given the settings one at a time, and keeps only what it needs of them."""

    winner: Winner
    """Of the first setting whose pick met its targets when picked, or else of the first."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._values: list[Array] = []
        self._settings: list[SettingResult] = []

    def add(self, setting: int, point: Point, outcomes: Sequence[Outcome]) -> None:
        number = best_compromise(
            outcomes[0].searched_goals, [o.final.when_picked for o in outcomes]
        )
        best = outcomes[number]
        if not self._settings or (best.met_when_picked and not self.winner.outcome.met_when_picked):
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
        outcome, brief, final = best.outcome, best.outcome.brief, best.outcome.final
        pick, file, histories = (
            final.pick,
            winner.best_file(brief),
            [f.history for f in outcome.fronts],
        )
        winner.write_design(brief, pick, folder / file)
        ladder, alternatives = winner.write_fixes(outcome, folder)
        objectives = {k: cautions.objective_facts(outcome, k, best.probes) for k in brief.goals}
        by_bot = cautions.under_each_bot(outcome)
        means = {}
        for label in brief.goals:
            means[label] = float(np.mean([row.score(label) for row in front]))
            means[search_column(label)] = float(np.mean([row.score(label, True) for row in front]))
        appraisal, repriced = outcome.ground.appraisal, _repriced(outcome)
        return BalanceSummary(
            prices=appraisal.prices if appraisal else None,
            pricing=appraisal.pricing if appraisal else None,
            repriced=repriced,
            advice=final.advice,
            seeds={
                "study": brief.study.seed,
                "search": brief.seed("search", 0),
                "fresh": final.finalist.seed,
                "final": outcome.final.pick.seed,
            },
            best=outcome.on_goals(outcome.best),
            baseline=outcome.on_goals(outcome.baseline),
            targets_met=outcome.targets_met and not (repriced and mispriced(repriced.prices)),
            warnings=cautions.warnings_for(outcome, objectives, by_bot),
            objectives=objectives,
            best_file=file,
            best_rules=winner.rules_of(brief, pick),
            rules_file=winner.rules_file(brief),
            rule_changes=[*pick.footing.words, *brief.variants.rule_changes(pick.values)],
            pruned=final.pruned,
            freedom=_freedom(brief),
            noun=noun_for(brief.game, brief.prices),
            best_run=best.run,
            shown_setting=best.point,
            from_nothing=brief.from_nothing,
            front_size=len(front),
            front_meeting_targets=sum(row.meets_targets for row in front),
            front_means=means,
            evaluations=int(sum(history.evaluations[-1] for history in histories)),
            search_games=outcome.search_games,
            games_played=games_played,
            budget=brief.budget,
            by_bot=by_bot,
            by_setting=self._settings if best.point else [],
            front=sorted(front, key=lambda row: row.run != best.run)[:MAX_PLOTTED],
            convergence=_convergence(histories[final.search]),
            design=winner.design_facts(brief, pick),
            evolved=evolved,
            ladder=ladder,
            alternatives=alternatives,
            suggestions=winner.suggestions(outcome),
        )
