"""One run of a tournament."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from evenhand.contests import RoundRobin
from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.errors import about
from evenhand.loading.entrants import load_entrants
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import Plugin
from evenhand.studies.run import Case, Run
from evenhand.studies.schema import Games, Study


class TournamentStudy(Study):
    bots: list[str] | None = None
    games: Games | None = None
    time_limit: float | None = Field(default=None, ge=0, le=86_400)

    @field_validator("bots", mode="before")
    @classmethod
    def _one_folder(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class TournamentRun(Run[TournamentStudy]):
    model = TournamentStudy

    def __init__(self, study: TournamentStudy, folder: Path, repeat: int = 0) -> None:
        super().__init__(study, folder, repeat)
        specs = study.bots or dict.fromkeys([*self.game.ladder, self.game.search_bot])
        with about("bots"):
            self.entrants = load_entrants(list(specs), self.game, folder, study.time_limit)
            self.contest = RoundRobin(self.game, self.entrants.bots)
        self._pace = Meter(self.game, {"": self.contest}).guess_seconds(1)
        self.rounds = study.games or self.contest.default_rounds(self.game)

    def plugins(self) -> Sequence[Plugin]:
        return self.entrants.bots

    def fingerprint(self) -> str:
        """A folder's files give the bots their names, and some may be left out."""
        facts = super().fingerprint(), self.contest.names, self.entrants.warnings()
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]

    def guess_seconds(self) -> dict[str, float]:
        return {"start": self._pace * self.rounds}

    def generate(self) -> list[Case]:
        seed = self.seed("tournament")
        elo = self.contest.elo(table_for(self.game), seed, self.rounds)
        return [Case("tournament", seed, {"contest": self.rounds}, note={"elo": elo})]

    def measures(self, case: Case) -> Mapping[str, Objective]:
        return {"contest": self.contest}


RUN = TournamentRun
