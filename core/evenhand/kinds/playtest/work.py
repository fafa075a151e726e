"""A playtest's work: its questions, their games, and the summary of the answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evenhand.engine.notes import unnoted
from evenhand.errors import InputError, about
from evenhand.kinds.common.batches import BATCHES
from evenhand.kinds.common.interventions import family
from evenhand.kinds.common.staged import Scores, Staged, all_settings
from evenhand.kinds.playtest import verdicts
from evenhand.kinds.playtest.lineups import Lineups
from evenhand.kinds.playtest.piloting import Pilot
from evenhand.kinds.playtest.questions import MEASURE, Question, Questions
from evenhand.kinds.playtest.settings import PlaytestDraft, PlaytestStudy
from evenhand.kinds.playtest.summary import (
    Doubling,
    Lengths,
    Lineup,
    LineupAtSetting,
    PlaytestSummary,
)
from evenhand.kinds.pricing.appraiser import Appraisal, Appraiser
from evenhand.kinds.pricing.price_list import noun_for, price_list
from evenhand.pipeline.workspace import PlannedRun
from evenhand.protocol.blocks import Page
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.outcomes import declared_scoring, team_seats
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task

SIDE_BY_SIDE = 6  # a sweep of up to this many settings is given in full
_COMPARED = (
    "win_rate",
    "draws",
    "unfinished",
    "length",
    "branching",
    "lead_changes",
    "comebacks",
    "metric",
)


def _answered(results: Mapping[str, Any]) -> tuple[Questions, Scores]:
    return results["questions"], results["scores"]


class Playtest(Staged[PlaytestStudy, Question, PlaytestSummary]):
    """Seats, draws, length, skill, and what each part and action is worth."""

    settings_type = PlaytestStudy
    summary_type = PlaytestSummary
    draft_type = PlaytestDraft

    def prepare(self) -> None:
        if self.study.games and self.study.precision:
            with about("precision"):
                raise InputError("both games and precision are set", "Keep one.")
        self._lineups = Lineups(self.study, self.loaded, self._run.folder)
        self._pilot = Pilot(self.study, self.loaded, self._lineups, self.seed)
        self._measures: dict[str, Objective] = {}
        self._run.depends_on(self._lineups.all_bots())
        with about("price"):
            listed = price_list(self.loaded, self.study.price)
        self._appraiser = listed and Appraiser(
            self.loaded, listed, [self._lineups.own], self._run.crew
        )

    def tasks(self) -> dict[str, Task]:
        questions = Task(self.generate, seconds=0, step="generate")
        tasks = {
            "questions": questions,
            "scores": self.scored(questions, self._pilot.guess_seconds()),
        }
        if self._appraiser:
            seconds = self._appraiser.seconds(pairs=True)
            tasks["prices"] = Task(self.appraise, seconds=seconds, step="simulate")
        return tasks

    @unnoted()
    def appraise(self) -> Appraisal:
        assert self._appraiser
        return self._appraiser.in_full(self.seed("prices"), pairs=True)

    @unnoted()
    def generate(self) -> Questions:
        return self._pilot.questions()

    def measures(self, case: Question) -> Mapping[str, Objective]:
        if case.name not in self._measures:  # a new one would get a meter and bots of its own
            self._measures[case.name] = self._pilot.measure(case)
        return {MEASURE: self._measures[case.name]}

    def usual_length(self, case: Question) -> float:
        return case.length

    def batches(self, case: Question) -> int:
        """A run cannot tell whether it is in a sweep, as its results serve with and without one."""
        return BATCHES if case.name == "main" else 1

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        questions, scores = _answered(results)
        return [
            Figure(
                case.name,
                name,
                estimate,
                case is questions.main and name.split("/")[0] in _COMPARED,
            )
            for case in questions.cases()
            for name, estimate in scores.of(case).items()
        ]

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        bots = self._lineups.of(_answered(results)[0].main.who)
        return {"": (self.loaded, Match(bots, rotate=not self.study.fixed_seats))}

    def _lineup(self, question: Question, scores: Scores) -> Lineup:
        bots = self._lineups.of(question.who)
        return verdicts.lineup(self.loaded, bots, scores.of(question), self.study.tolerance)

    def _doubling(self, question: Question, scores: Scores) -> Doubling:
        found = scores.of(question)
        return Doubling(
            bot=self._lineups.names(question.who)[0],
            against=str(self._lineups.before_doubling(question.who.doubling or 0)),
            games=found["share"].count,
            share=found["share"],
            gain=found["gain"],
        )

    def _each_setting(self, results: Mapping[str, Any]) -> list[LineupAtSetting]:
        assert isinstance(results, PlannedRun)
        if not 1 < len(results.workspace.plan.settings) <= SIDE_BY_SIDE:
            return []
        found = []
        for setting in all_settings(results):
            playtest, (questions, scores) = setting.runs[0].run.kind, _answered(setting.runs[0])
            assert isinstance(playtest, Playtest)
            lineup = playtest._lineup(questions.main, scores)
            found.append(LineupAtSetting(point=setting.point, **dict(lineup)))
        return found

    def summary(self, results: Mapping[str, Any], folder: Path) -> PlaytestSummary:
        questions, scores = _answered(results)
        game, main = self.loaded, scores.of(questions.main)
        lineups = [self._lineup(each, scores) for each in (questions.main, *questions.skills)]
        shares = [estimate.mean for estimate in family(main, "length_bin").values()]
        scoring = declared_scoring(game)
        appraisal: Appraisal | None = results["prices"] if self._appraiser else None
        return PlaytestSummary(
            prices=appraisal.prices if appraisal else None,
            pricing=appraisal.pricing if appraisal else None,
            **dict(lineups[0]),
            seeds={"games": questions.main.seed},
            lengths=Lengths(edges=questions.main.edges, shares=shares),
            action_use=verdicts.action_use(main),
            skills=lineups,
            ladder=[self._doubling(question, scores) for question in questions.doublings],
            parts=verdicts.parts(scores.of(questions.parts)) if questions.parts else [],
            noun=noun_for(game, self._appraiser.listed if self._appraiser else None),
            per_copy=bool(game.copies),
            bans=verdicts.bans(scores.of(questions.bans)) if questions.bans else [],
            warnings=verdicts.warnings(game, lineups),
            each_setting=self._each_setting(results),
            tolerance=self.study.tolerance,
            fixed_seats=self.study.fixed_seats,
            fair_shares=verdicts.fair_shares(game),
            teams=team_seats(game),
            for_score=(scoring.worst, scoring.best) if scoring else None,
        )

    @staticmethod
    def page(summary: PlaytestSummary) -> Page:
        from evenhand.kinds.playtest.page.sections import page  # it loads Altair

        return page(summary)
