"""One run of a playtest. Short pilots, on seeds of their own, decide how much to play."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.engine.runner import Runner, seconds_per_game
from evenhand.errors import InputError, about, unknown
from evenhand.loading.plugins import load_bot, load_lineup
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate, critical
from evenhand.protocol.game import Game, overrides
from evenhand.protocol.match import Match, Played
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import Plugin, checked, configured, declared, given
from evenhand.studies.duels import Duel
from evenhand.studies.playtest.interventions import Bans, PartStrength
from evenhand.studies.playtest.overview import Overview
from evenhand.studies.run import Case, Run, affordable
from evenhand.studies.schema import Games, Model, Study, Whole

SECONDS = 2.0  # for each question, unless the study gives a number of games
FEWEST = 50
SURE = 10_000  # games that give a win rate to within a point
LENGTH_BINS = 24
MAIN = "main"


class Ladder(Model):
    bot: str | None = None
    parameter: str = "playouts"
    start: Whole = Field(default=4, ge=1)
    doublings: Whole | None = Field(default=None, ge=0, le=16)
    games: Games | None = None


class PlaytestStudy(Study):
    bots: list[str] | None = None
    fixed_seats: bool = False
    games: Games | None = None
    precision: float | None = Field(default=None, ge=1e-5, le=0.25)
    skills: list[str] | None = None
    ladder: Ladder = Field(default_factory=Ladder)
    parts: bool = True
    bans: bool = True
    part_games: Games | None = None
    tolerance: float = Field(default=0.02, ge=0, le=0.5)

    @field_validator("ladder", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        return {} if value is True else {"doublings": 0} if value is False else value

    @field_validator("bots", "skills", mode="before")
    @classmethod
    def _one_bot(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class PlaytestRun(Run[PlaytestStudy]):
    model = PlaytestStudy

    def __init__(self, study: PlaytestStudy, folder: Path, repeat: int = 0) -> None:
        super().__init__(study, folder, repeat)
        if study.games and study.precision:
            with about("precision"):
                raise InputError("both games and precision are set", "Keep one.")
        with about("bots"):
            self._bots = load_lineup(study.bots or [self.game.default_bot], self.game, folder)
        with about("skills"):
            specs = self.game.ladder if study.skills is None else study.skills
            self._skills = [load_bot(spec, self.game, folder) for spec in specs]
        self._random = load_bot(Game.default_bot, self.game, folder)
        self._searcher: Bot | None = None
        if study.ladder.doublings != 0:
            with about("ladder"):
                self._searcher = load_bot(
                    study.ladder.bot or self.game.search_bot, self.game, folder
                )
                cls, name = type(self._searcher), study.ladder.parameter
                if name not in declared(cls):
                    raise unknown(f"{cls.name} parameter", name, declared(cls))
                checked(cls, name, study.ladder.start * 2 ** (study.ladder.doublings or 1))
        self._measures: dict[str, dict[str, Objective]] = {}

    def plugins(self) -> Sequence[Plugin]:
        return [*self._bots, *self._skills, self._random, *filter(None, [self._searcher])]

    def guess_seconds(self) -> dict[str, float]:
        study = self.study
        games = study.games or (math.ceil((1 / study.precision) ** 2) if study.precision else 0)
        pace = seconds_per_game(self.game, Match(self._bots, watched=True))
        side, cap = games * pace or SECONDS, SECONDS
        seconds = side + len(self._skills) * min(cap, side)
        seconds += 7 * min(cap, 100 * side) if self._searcher else 0
        tested = 2 * len(self.game.parts) * study.parts
        tested += (len(self.game.actions) + len(self.game.parts)) * study.bans
        seconds += tested * (study.part_games or 0) * pace or min(4 * cap, tested * side)
        return {"start": seconds}

    def _rung(self, number: int) -> Bot:
        assert self._searcher is not None
        effort = {self.study.ladder.parameter: self.study.ladder.start * 2**number}
        return configured(type(self._searcher), given(self._searcher) | effort)

    def lineup(self, note: Mapping[str, Any]) -> list[Bot]:
        """The bots that a case's note names: a rung of the ladder, a skill, or the study's own."""
        if "rung" in note:
            return [self._rung(note["rung"])]
        return [self._skills[note["skill"]]] if "skill" in note else self._bots

    def measures(self, case: Case) -> Mapping[str, Objective]:
        if case.name not in self._measures:
            bots, note = self.lineup(case.note), case.note
            measure: Objective
            if note["asks"] == "ladder":
                measure = Duel(
                    bots[0], self._rung(note["rung"] - 1) if note["rung"] else self._random
                )
            elif note["asks"] == "overview":
                measure = Overview(bots, note.get("edges", ()), not self.study.fixed_seats)
            else:
                measure = PartStrength(bots) if note["asks"] == "parts" else Bans(bots)
            self._measures[case.name] = {note["asks"]: measure}
        return self._measures[case.name]

    def _pilot(self, bots: Sequence[Bot], games: int) -> Played:
        table = table_for(self.game)
        return Runner(table, Match(bots)).play([table], [self.seed("pilot")], 0, games)

    @cached_property
    def _length(self) -> float:
        return max(1.0, float(self._pilot([self._random], FEWEST).actions.mean()))

    def _pace(self, bots: Sequence[Bot]) -> float:
        return seconds_per_game(self.game, Match(bots), self._length)

    def _doublings(self) -> int:
        """As many as asked for, or else as many, up to six, as stay quick."""
        if self._searcher is None or self.study.ladder.doublings:
            return self.study.ladder.doublings or 0
        limit = declared(type(self._searcher))[self.study.ladder.parameter].high or math.inf
        possible = [n for n in range(1, 7) if self.study.ladder.start * 2**n <= limit]
        return max(
            n for n in possible if n == 1 or 200 * self._pace([self._rung(n)]) <= SECONDS * 2
        )

    def _main(self, note: dict[str, Any]) -> tuple[int, list[int]]:
        """How many games the main figures get, and the bins for their lengths."""
        study, bots = self.study, self.lineup(note)
        size = affordable(SECONDS / 10, self._pace(bots), least=FEWEST // 2, most=2000)
        pilot = self._pilot(bots, size)
        low, high = int(pilot.actions.min()), int(np.quantile(pilot.actions, 0.995))
        step = (
            int(np.gcd.reduce(pilot.actions.astype(int) - low)) or 1
        )  # a turn may be several actions
        width = step * math.ceil((high - low + 1) / step / LENGTH_BINS)
        edges = list(range(max(low - width, 0), high + 2 * width, width))
        if not study.precision:
            return study.games or affordable(2 * SECONDS, self._pace(bots), least=2 * FEWEST), edges
        # Fixing the count beforehand keeps intervals honest, unlike stopping when they look good.
        rates = [
            Estimate.share(hits, size, 0.001)
            for hits in (*pilot.wins.sum(axis=0), pilot.draws.sum())
        ]
        spread = max(p * (1 - p) for p in (min(max(0.5, rate.low), rate.high) for rate in rates))
        return max(FEWEST, math.ceil(spread * (critical(10**9) / study.precision) ** 2)), edges

    def generate(self) -> list[Case]:
        study, top = self.study, self._doublings()
        # Random play says little about a design, so a game with no bot of its own gets a search.
        searched = top and not study.bots and self.game.default_bot == Game.default_bot
        quick = (
            [n for n in range(top + 1) if SURE * self._pace([self._rung(n)]) <= 2 * SECONDS]
            if searched
            else []
        )
        main: dict[str, Any] = {"rung": max(quick, default=0)} if searched else {}
        games, edges = self._main(main)
        notes = {MAIN: main | {"asks": "overview", "edges": edges}}
        levels: list[dict[str, Any]] = [{"skill": n} for n in range(len(self._skills))]
        levels += [{"rung": n} for n in (0, top)] if top and study.skills is None else []
        for level in levels:
            if [str(b) for b in self.lineup(level)] != [str(b) for b in self.lineup(main)]:
                notes[f"skill {self.lineup(level)[0]}"] = level | {"asks": "overview"}
        notes |= {f"rung {n}": {"asks": "ladder", "rung": n} for n in range(top + 1) if top}
        if study.parts and self.game.parts and overrides(type(self.game), "set_part"):
            notes["parts"] = main | {"asks": "parts"}
        if study.bans and Bans(self._bots).matches(self.game):
            notes["bans"] = main | {"asks": "bans"}
        cases = [
            Case(name, self.seed("games"), {}, note=note | {"length": self._length})
            for name, note in notes.items()
        ]
        for case in cases:
            case.games = {
                case.note["asks"]: games if case.name == MAIN else self._side_games(case, games)
            }
        return cases

    def _side_games(self, case: Case, main_games: int) -> int:
        asks = case.note["asks"]
        if wanted := {"ladder": self.study.ladder.games, "overview": None}.get(
            asks, self.study.part_games
        ):
            return wanted
        pace = Meter(self.game, self.measures(case), self._length).guess_seconds(1)
        games = affordable(SECONDS * (2 if asks in ("parts", "bans") else 1), pace, least=FEWEST)
        return min(games, main_games) if self.study.games or self.study.precision else games


RUN = PlaytestRun
