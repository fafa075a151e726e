"""A tournament's keys and its work."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.errors import about
from evenhand.kinds.common.batches import BATCHES
from evenhand.kinds.common.staged import Case, Scores, Stage, Staged
from evenhand.kinds.tournament.round_robin import RoundRobin
from evenhand.kinds.tournament.summary import Standings, TournamentSummary
from evenhand.loading.entrants import load_entrants
from evenhand.pipeline.schema import Games, Study
from evenhand.protocol.blocks import Page
from evenhand.protocol.match import Match, by_side
from evenhand.protocol.objective import Objective
from evenhand.protocol.outcomes import Teams, team_seats
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task

FEW_BOTS, MANY_BOTS = 6, 12


class TournamentStudy(Study):
    bots: list[str] | None = None
    games: Games | None = None
    time_limit: float | None = Field(default=None, ge=0, le=86_400)

    @field_validator("bots", mode="before")
    @classmethod
    def _one_folder(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class Contest(Stage):
    case: Case
    elo: list[float]

    def cases(self) -> list[Case]:
        return [self.case]


class Tournament(Staged[TournamentStudy, Case, TournamentSummary]):
    """A round robin between bots, with ratings."""

    settings_type = TournamentStudy
    summary_type = TournamentSummary

    def prepare(self) -> None:
        game, study = self.loaded, self.study
        specs = study.bots or dict.fromkeys([*game.ladder, game.search_bot])
        with about("bots"):
            self._entrants = load_entrants(list(specs), game, self._run.folder, study.time_limit)
            self._round_robin = RoundRobin(game, self._entrants.bots)
        self._rounds = study.games or self._round_robin.default_rounds(game)
        # A folder's files give the bots their names, and some may be left out.
        facts = self._round_robin.names, self._entrants.warnings()
        self._run.depends_on(self._entrants.bots, facts=facts)

    def tasks(self) -> dict[str, Task]:
        contest = Task(self.generate, seconds=0, step="generate")
        seconds = Meter(self.loaded, {"": self._round_robin}).guess_seconds(self._rounds)
        return {"contest": contest, "scores": self.scored(contest, seconds)}

    def generate(self) -> Contest:
        seed = self.seed("tournament")
        elo = self._round_robin.elo(table_for(self.loaded), seed, self._rounds)
        return Contest(case=Case("tournament", seed, {"contest": self._rounds}), elo=elo)

    def measures(self, case: Case) -> Mapping[str, Objective]:
        return {"contest": self._round_robin}

    def batches(self, case: Case) -> int:
        """For a sweep's paired tests. Each holds a number for every two pairs of bots."""
        bots = len(self._entrants.bots)
        if bots <= FEW_BOTS:
            return BATCHES
        return BATCHES // 4 if bots <= MANY_BOTS else 1

    def _standings(self, results: Mapping[str, Any]) -> Standings:
        contest: Contest = results["contest"]
        scores: Scores = results["scores"]
        return self._round_robin.results(scores.of(contest.case), contest.elo, self._rounds)

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        scores: Scores = results["scores"]
        return [
            Figure(case, name, estimate, compared=name.startswith("rating/"))
            for case, found in scores.by_case.items()
            for name, estimate in found.items()
        ]

    def summary(self, results: Mapping[str, Any], folder: Path) -> TournamentSummary:
        found = self._standings(results)
        return TournamentSummary(
            bots=found.bots,
            head_to_head=found.head_to_head,
            rounds=found.rounds,
            games=found.games,
            warnings=found.warnings + self._entrants.warnings(),
            absent=self._entrants.absent,
            teams=team_seats(self.loaded),
        )

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        """The leaders, against one another."""
        bots, sides = {str(bot): bot for bot in self._entrants.bots}, Teams.of(self.loaded).sides
        best = [bots[rated.name] for rated in self._standings(results).bots[: len(sides)]]
        if len(sides) == self.loaded.players:
            return {"": (self.loaded, Match(best))}
        return {"": (self.loaded, by_side(Match(best).lineup(len(sides)), self.loaded))}

    @staticmethod
    def page(summary: TournamentSummary) -> Page:
        from evenhand.kinds.tournament.page import page  # it loads Altair

        return page(summary)
