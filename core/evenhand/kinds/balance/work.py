"""A balance study's work: survey, search, pick and measure, each on seeds of its own."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from evenhand.engine.measuring import LENGTH, Meter
from evenhand.engine.notes import unnoted
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate, Final, Front, Ground
from evenhand.kinds.balance.challenge import Faced
from evenhand.kinds.balance.check import checked
from evenhand.kinds.balance.draft import BalanceDraft
from evenhand.kinds.balance.final import Picking, PricePicking, ThriftyPicking
from evenhand.kinds.balance.front_files import FRONT, FRONT_VALUES
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.method import Method, method_for
from evenhand.kinds.balance.of_metagame.settings import reads_metagame
from evenhand.kinds.balance.of_metagame.work import MetagameBalance
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.repricing import aims_in_words
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.balance.summarising import Summariser, Winner
from evenhand.kinds.balance.summary import BalanceSummary
from evenhand.kinds.balance.winner import fix_files
from evenhand.kinds.common.batches import BATCHES
from evenhand.kinds.common.staged import Scores, Staged, all_settings
from evenhand.kinds.pricing.words import headline
from evenhand.loading.plugins import load_bot, variant
from evenhand.pipeline.workspace import PlannedRun
from evenhand.protocol.blocks import Page
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.study_kind import Showcases, StudyKind, Targets
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task

CHALLENGED = FIX, OWN = "challenged fix", "challenged design"
PRUNED_EDITS = 15  # a guess, which sizes the job


class Balance(Staged[BalanceStudy, Candidate, BalanceSummary]):
    """Searches for the design, or the rules options, that best meet some objectives."""

    settings_type = BalanceStudy
    summary_type = BalanceSummary
    draft_type = BalanceDraft

    _winner: Winner
    """Found by `summary`, which is called before `showcases`."""

    @classmethod
    def _evenhand_form_for(cls, study: Mapping[str, object], folder: Path) -> type[StudyKind[Any]]:
        return MetagameBalance if reads_metagame(study, folder) else cls

    # These two wait for `tasks`, since `check` must also serve a design that may not change.

    @cached_property
    def brief(self) -> Brief:
        run = self._run
        return Brief(self.study, run.game, run.folder, self.seed, run.crew)

    @cached_property
    def method(self) -> Method:
        return method_for(self.brief, Measurer(self, self._run.crew), self._run.repeat)

    @property
    def loaded(self) -> Game:
        return self.brief.game

    def check(self, games: int | None) -> Targets:
        return checked(self._run, self.study, games)

    def files(self) -> list[str]:
        return [FRONT, FRONT_VALUES, *fix_files(self.brief)]

    def tasks(self) -> dict[str, Task]:
        rivals = self.study.evolve.rivals.values() if self.study.evolve else ()
        files = [self._run.folder / rival.design for rival in rivals if rival.design]
        designs = [game.design for game in self.brief.rivals.values()]
        self._run.depends_on(self.brief.plugins(), files, [designs, self.brief.variants.extent()])
        self._run.depends_on(facts=self.brief.budget)

        method, budget = self.method, self.method.players.budget
        seconds = method.search.seconds()
        surveying = method.survey.seconds() + (
            method.appraiser.seconds() if method.appraiser else 0
        )
        ground = Task(self.generate, seconds=surveying, step="generate")
        fronts = [
            Task(self.optimise, ground, number, seconds=seconds.search, step="optimise")
            for number in range(method.survey.searches)
        ]
        fresh = [self.scored(front, seconds.front) for front in fronts]
        picking = method.players.seconds(3)
        if not (self.brief.from_nothing or self.brief.reprices or self.brief.budget):
            picking += 2 * PRUNED_EDITS * budget.seconds(budget.by_goal(budget.per_edit))
        final = Task(self.pick, ground, fronts, fresh, seconds=picking, step="pick")
        challenges = {
            name: Task(self.challenge, ground, final, name, seconds=method.challengers.seconds())
            for name in (CHALLENGED if method.challengers.bot else ())
        }
        self._run.depends_on(filter(None, [method.challengers.other]))
        return {
            **challenges,
            "ground": ground,
            **{f"front {number}": front for number, front in enumerate(fronts)},
            **{f"fresh scores {number}": scores for number, scores in enumerate(fresh)},
            "final": final,
            "final scores": self.scored(final, budget.final_seconds()),
        }

    @unnoted()
    def generate(self) -> Ground:
        tell, appraiser = self._run.tell, self.method.appraiser
        if self.brief.reprices:
            tell(aims_in_words(self.brief))
        appraisal = appraiser.in_full(self.seed("prices")) if appraiser else None
        if appraisal and (found := headline(appraisal.prices)):
            tell(found)
        ground = self.method.survey.run(self._run.progress, tell)
        ground.appraisal = appraisal
        ground.games += appraisal.pricing.games if appraisal else 0
        return ground

    @unnoted()
    def optimise(self, ground: Ground, number: int) -> Front:
        return self.method.search.run(ground, number, self._run.checkpoint, self._run.progress)

    @unnoted()
    def pick(self, ground: Ground, fronts: list[Front], scores: list[Scores]) -> Final:
        picking = PricePicking if self.brief.reprices else Picking
        picking = ThriftyPicking if self.brief.budget else picking
        return picking(self.method, ground).run(fronts, scores)

    @unnoted()
    def challenge(self, ground: Ground, final: Final, which: str) -> Faced:
        if final.advice != "change" or not final.baseline:
            return Faced()
        way = ground.appraisal.pricing.way if ground.appraisal and self.brief.reprices else None
        return self.method.challengers.face(final.pick if which == FIX else final.baseline, way)

    def batches(self, case: Candidate) -> int:
        return BATCHES if case.batched and self.brief.has_own else 1

    def measures(self, case: Candidate) -> Mapping[str, Objective]:
        brief = self.brief
        again = {label: each.objective for label, each in brief.under_bots.items()}
        always = {**brief.endings, LENGTH: brief.length, **self.method.players.measures}
        return {**brief.objectives, **again, **always}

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
        counted = outcome.ground.games + outcome.search_games + outcome.final.games
        return counted + self.method.measurer.games_in(outcome.measured_apart)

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
                method, won = kinds[0].method, setting.runs[summariser.winner.run - 1]
        self._winner = summariser.winner
        outcome = self._winner.outcome
        evolved = method.players.described(outcome.final, outcome.final_scores)
        summary = summariser.finish(folder, games, evolved)
        if method.challengers.bot:
            summary.challenge = method.challengers.judged(won[FIX], won[OWN])
            summary.warnings += dict.fromkeys([*won[FIX].warnings, *won[OWN].warnings])
        return summary

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        """The best design, played by the first bots that an objective sets against their like."""
        brief, pick = self._winner.outcome.brief, self._winner.outcome.final.pick
        variants = brief.on(pick.footing)
        best = variant(variants.game, variants.design(pick.values), variants.rules(pick.values))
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
