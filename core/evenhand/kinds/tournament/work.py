"""A tournament's keys and its work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from pydantic import Field, field_validator

from evenhand.engine.bridge import table_for
from evenhand.engine.bringing import with_named_decks
from evenhand.engine.measuring import Meter
from evenhand.errors import about
from evenhand.kinds.common.batches import BATCHES
from evenhand.kinds.common.staged import Case, Scores, Stage, Staged, Tallies
from evenhand.kinds.tournament.arena import Arena
from evenhand.kinds.tournament.ring import Entries
from evenhand.kinds.tournament.round_robin import CONTEST
from evenhand.kinds.tournament.summary import Standings, TournamentSummary
from evenhand.loading.decks import deck_files
from evenhand.pipeline.schema import Games, Study
from evenhand.protocol.blocks import Page
from evenhand.protocol.game import Game, no_trials, usual_bot
from evenhand.protocol.match import Match, by_side
from evenhand.protocol.objective import Objective
from evenhand.protocol.outcomes import Teams, team_seats
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task

FEW_BOTS, MANY_BOTS = 6, 12


class TournamentStudy(Study):
    bots: list[str] | None = None
    decks: list[str] | None = None
    games: Games | None = None
    time_limit: float | None = Field(default=None, ge=0, le=86_400)

    @field_validator("bots", "decks", mode="before")
    @classmethod
    def _one_folder(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


@dataclass(frozen=True, eq=False)
class Rounds(Case):
    forfeits: dict[str, str]
    """Those of the first rounds, which every later piece starts from."""


class Contest(Stage):
    case: Rounds
    elo: list[float]

    def cases(self) -> list[Case]:
        return [self.case]


class Piece(Tallies):
    forfeits: dict[str, str]


class Outcome(Scores):
    forfeits: dict[str, str]


class Tournament(Staged[TournamentStudy, Rounds, TournamentSummary]):
    """A round robin between bots, with ratings."""

    settings_type = TournamentStudy
    summary_type = TournamentSummary

    @property
    def loaded(self) -> Game:
        return self._game

    def prepare(self) -> None:
        study, folder, lists = self.study, self._run.folder, self.study.decks or []
        with about("decks"):
            game, decks = with_named_decks(self._run.game, lists, folder)
        searchers = [] if no_trials(game) else [game.search_bot]
        usual = [usual_bot(game)] if decks else [*game.ladder, *searchers]
        self._game, specs = game, study.bots or dict.fromkeys(usual)
        named = study.model_dump(mode="json", include={"game", "design", "rules", "time_limit"})
        with about("bots"):
            entries = Entries(folder=folder, bots=list(specs), decks=lists, **named)
            self._arena = Arena(game, entries)
        self._entrants, self._round_robin = self._arena.entrants, self._arena.round_robin
        self._rounds = study.games or self._round_robin.default_rounds(game)
        # A folder's files give the bots their names, and some may be left out.
        facts = self._round_robin.names, self._entrants.warnings(), decks
        files = [path for spec in lists for path in deck_files(spec, folder)]
        self._run.depends_on(self._entrants.bots, files, facts)

    def tasks(self) -> dict[str, Task]:
        contest = Task(self.generate, seconds=0, step="generate")
        seconds = self._arena.guess_seconds(self._rounds)
        return {"contest": contest, "scores": self.scored(contest, seconds)}

    def generate(self) -> Contest:
        seed = self.seed("tournament")
        forfeits = self._round_robin.forfeits = {}
        elo = self._round_robin.elo(self._arena, table_for(self.loaded), seed, self._rounds)
        return Contest(case=Rounds("tournament", seed, {CONTEST: self._rounds}, forfeits), elo=elo)

    def measures(self, case: Case) -> Mapping[str, Objective]:
        return {CONTEST: self._round_robin}

    def meters(self, case: Case) -> list[tuple[int, Meter]]:
        return [(self._rounds, self._arena)]

    def simulate(self, case: Rounds, meter: Meter, games: int, span: tuple[int, int]) -> Piece:
        # Not those that this process has met in other pieces: that would depend on the jobs.
        forfeits = self._round_robin.forfeits = dict(case.forfeits)
        return Piece(**dict(super().simulate(case, meter, games, span)), forfeits=forfeits)

    def evaluate(self, stage: Stage, pieces: Mapping[str, Tallies]) -> Outcome:
        latest_first = cast(Sequence[Piece], list(pieces.values()))[::-1]
        forfeits = {name: why for piece in latest_first for name, why in piece.forfeits.items()}
        self._round_robin.forfeits = forfeits
        return Outcome(by_case=super().evaluate(stage, pieces).by_case, forfeits=forfeits)

    def batches(self, case: Case) -> int:
        """For a sweep's paired tests. Each holds a number for every two pairs of bots."""
        bots = len(self._entrants.bots)
        if bots <= FEW_BOTS:
            return BATCHES
        return BATCHES // 4 if bots <= MANY_BOTS else 1

    def _standings(self, results: Mapping[str, Any]) -> Standings:
        contest: Contest = results["contest"]
        scores: Outcome = results["scores"]
        self._round_robin.forfeits = scores.forfeits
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
            forfeits=found.forfeits,
            teams=team_seats(self.loaded),
        )

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        """The leaders, against one another."""
        bots, sides = {str(bot): bot for bot in self._entrants.bots}, Teams.of(self.loaded).sides
        found = self._standings(results)
        sound = [rated.name for rated in found.bots if rated.name not in (found.forfeits or ())]
        if not (best := [bots[name] for name in sound[: len(sides)]]):
            return {}
        if len(sides) == self.loaded.players:
            return {"": (self.loaded, Match(best))}
        return {"": (self.loaded, by_side(Match(best).lineup(len(sides)), self.loaded))}

    @staticmethod
    def page(summary: TournamentSummary) -> Page:
        from evenhand.kinds.tournament.page import page  # it loads Altair

        return page(summary)
