"""One run of a tournament."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.contests import RoundRobin
from evenhand.engine.bridge import table_for
from evenhand.errors import about
from evenhand.loading import load_bot
from evenhand.measuring import Meter
from evenhand.objectives import Objective
from evenhand.params import Plugin
from evenhand.studies.run import Case, Run, affordable
from evenhand.studies.schema import Games, Study


class TournamentStudy(Study):
    bots: list[str] | None = None
    games: Games | None = None


class TournamentRun(Run[TournamentStudy]):
    model = TournamentStudy

    def __init__(self, study: TournamentStudy, folder: Path, repeat: int = 0) -> None:
        super().__init__(study, folder, repeat)
        specs = study.bots or dict.fromkeys([*self.game.ladder, self.game.search_bot])
        with about("bots"):
            self._bots = [load_bot(spec, self.game, folder) for spec in specs]
            self.contest = RoundRobin(self.game, self._bots)
        self._pace = Meter(self.game, {"": self.contest}).guess_seconds(1)
        self.rounds = study.games or affordable(8, self._pace, least=30, most=10_000)

    def plugins(self) -> Sequence[Plugin]:
        return self._bots

    def guess_seconds(self) -> dict[str, float]:
        return {"start": self._pace * self.rounds}

    def generate(self) -> list[Case]:
        seed = self.seed("tournament")
        elo = self.contest.elo(table_for(self.game), seed, self.rounds)
        return [Case("tournament", seed, {"contest": self.rounds}, note={"elo": elo})]

    def measures(self, case: Case) -> Mapping[str, Objective]:
        return {"contest": self.contest}


RUN = TournamentRun
