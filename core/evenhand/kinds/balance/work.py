"""A balance study's work: search on one seed, pick on a second, and measure on a third."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from evenhand.engine.measuring import Meter
from evenhand.engine.notes import unnoted
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.cases import Candidate, Final, Front, Start
from evenhand.kinds.balance.check import checked
from evenhand.kinds.balance.draft import BalanceDraft
from evenhand.kinds.balance.final import final_stage
from evenhand.kinds.balance.front_files import FRONT, FRONT_VALUES
from evenhand.kinds.balance.modelled_search import ModelledSearch
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.pickers import Picker, best_compromise, fewest_edits
from evenhand.kinds.balance.players import EvolvedPlayers, Players
from evenhand.kinds.balance.search import DirectSearch, Search
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.balance.summarising import Summariser, Winner
from evenhand.kinds.balance.summary import BalanceSummary
from evenhand.kinds.balance.winner import SMALLER_FIXES, best_file
from evenhand.kinds.common.staged import Scores, Staged, all_settings
from evenhand.loading.plugins import load_bot, variant
from evenhand.pipeline.workspace import PlannedRun
from evenhand.protocol.blocks import Page
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.study_kind import Showcases, Targets
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task


@dataclass(frozen=True)
class Method:
    search: Search
    picker: Picker
    players: Players


def method_for(brief: Brief, repeat: int) -> Method:
    picker = fewest_edits if brief.by_edits else best_compromise
    if plan := brief.study.evolve:
        evolved = EvolvedPlayers(brief, plan, repeat)
        return Method(ModelledSearch(brief, plan, evolved), picker, evolved)
    budget = Budget(brief, repeat)
    return Method(DirectSearch(brief, budget), picker, Players(brief, budget))


class Balance(Staged[BalanceStudy, Candidate, BalanceSummary]):
    """Searches for the design, or the rules options, that best meet some objectives."""

    settings_type = BalanceStudy
    summary_type = BalanceSummary
    draft_type = BalanceDraft

    _winner: Winner
    """Found by `summary`, which is called before `showcases`."""

    # These two wait for `tasks`, since `check` must also serve a design that may not change.

    @cached_property
    def brief(self) -> Brief:
        return Brief(self.study, self.loaded, self._run.folder, self.seed)

    @cached_property
    def method(self) -> Method:
        return method_for(self.brief, self._run.repeat)

    def check(self, games: int | None) -> Targets:
        return checked(self._run, self.study, games)

    def files(self) -> list[str]:
        files = [FRONT, best_file(self.brief), FRONT_VALUES]
        return [*files, SMALLER_FIXES] if self.brief.edit_goals else files

    def tasks(self) -> dict[str, Task]:
        rivals = self.study.evolve.rivals.values() if self.study.evolve else ()
        files = [self._run.folder / rival.design for rival in rivals if rival.design]
        designs = [game.design for game in self.brief.rivals.values()]
        self._run.depends_on(self.brief.plugins(), files, designs)

        seconds = self.method.search.seconds()
        start = Task(self.generate, seconds=0, step="generate")
        first_scores = self.scored(start, seconds.start)
        front = Task(self.optimise, start, first_scores, seconds=seconds.search, step="optimise")
        fresh_scores = self.scored(front, seconds.front)
        final = Task(self.pick, front, fresh_scores, seconds=0, step="pick")
        return {
            "start": start,
            "front": front,
            "fresh scores": fresh_scores,
            "final": final,
            "final scores": self.scored(final, self.method.players.budget.final_seconds()),
        }

    @unnoted()
    def generate(self) -> Start:
        return self.method.search.start()

    @unnoted()
    def optimise(self, start: Start, scores: Scores) -> Front:
        return self.method.search.run(start, scores, self._run.checkpoint, self._run.progress)

    @unnoted()
    def pick(self, front: Front, scores: Scores) -> Final:
        method = self.method
        return final_stage(self.brief, method.search, method.picker, method.players, front, scores)

    def measures(self, case: Candidate) -> Mapping[str, Objective]:
        brief = self.brief
        again = {label: each.objective for label, each in brief.under_bots.items()}
        return {**brief.objectives, **again, **brief.endings, **self.method.players.measures}

    def table_for(self, case: Candidate) -> Game:
        return self.brief.table(case)

    def meters(self, case: Candidate) -> list[tuple[int, Meter]]:
        players, usual = self.method.players, super().meters(case)
        return [(games, each) for games, meter in usual for each in players.meters(case, meter)]

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        outcome, goals = Outcome.of(self.brief, results), self.brief.goals
        figures = [
            Figure(case.name, label, outcome.fresh_scores.of(case)[label], True, True, score)
            for case in outcome.on_front
            for label, score in zip(goals, case.search_scores, strict=True)
        ]
        for case, found in (("best", outcome.best), ("baseline", outcome.baseline)):
            figures += [Figure(case, label, found[label], searched=True) for label in goals]
        return figures

    def games_played(self, outcome: Outcome) -> int:
        cases = outcome.measured_apart
        measuring = sum(games * meter.matches for c in cases for games, meter in self.meters(c))
        training = sum(case.training_games for case in cases)
        return int(outcome.front.history.games[-1]) + measuring + training

    def summary(self, results: Mapping[str, Any], folder: Path) -> BalanceSummary:
        summariser = Summariser()
        for setting in all_settings(results):
            kinds = [_balance_of(run) for run in setting.runs]
            outcomes = [
                Outcome.of(k.brief, run) for k, run in zip(kinds, setting.runs, strict=True)
            ]
            summariser.add(setting.number, setting.point, outcomes)
            if summariser.winner.setting == setting.number:
                games = sum(map(Balance.games_played, kinds, outcomes))
                players = kinds[0].method.players
        self._winner = summariser.winner
        outcome = self._winner.outcome
        return summariser.finish(
            folder, games, players.described(outcome.final, outcome.final_scores)
        )

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        """The best design, played by the first bots that an objective sets against their like."""
        brief, values = self._winner.outcome.brief, self._winner.outcome.final.pick.values
        best = variant(brief.game, brief.variants.design(values), brief.variants.rules(values))
        lineups = sorted((goal.bots for goal in brief.goals.values() if goal.bots), key=len)
        bot = lineups[0][0] if lineups else load_bot(best.default_bot, best)
        return {"The best design": (best, Match([bot]))}

    @staticmethod
    def page(summary: BalanceSummary) -> Page:
        from evenhand.kinds.balance.page.sections import page  # it loads Altair

        return page(summary)


def _balance_of(results: PlannedRun) -> Balance:
    assert isinstance(results.run.kind, Balance)
    return results.run.kind
