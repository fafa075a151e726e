"""Choosing a playtest's questions. Short pilots, on a seed of their own, say how much to play."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.engine.runner import Runner, affordable, seconds_per_game
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.common.interventions import Bans, PartStrength
from evenhand.kinds.playtest.lineups import Lineups
from evenhand.kinds.playtest.overview import Overview
from evenhand.kinds.playtest.questions import (
    MEASURE,
    DoesSearchPay,
    HowGamesGo,
    Question,
    Questions,
    WhatBansCost,
    WhatPartsAreWorth,
    Who,
)
from evenhand.kinds.playtest.settings import PlaytestStudy
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate, critical
from evenhand.protocol.game import Game, usual_bot
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.played import Played
from evenhand.protocol.rules import overrides

SECONDS = 2.0  # for each question, unless the study gives a number of games
FEWEST = 50
SURE = 10_000  # games that give a win rate to within a point
LENGTH_BINS = 24
Asked = TypeVar("Asked", bound=Question)


class Pilot:
    def __init__(
        self, study: PlaytestStudy, game: Game, lineups: Lineups, seed: Callable[..., int]
    ) -> None:
        self._study, self._game, self._lineups, self._seed = study, game, lineups, seed

    def guess_seconds(self) -> float:
        """For all the questions, before any pilot has been played."""
        study, game, lineups = self._study, self._game, self._lineups
        games = study.games or (math.ceil((1 / study.precision) ** 2) if study.precision else 0)
        pace = seconds_per_game(game, Match(lineups.own, watched=True))
        each = games * pace or SECONDS
        seconds = each + len(lineups.skills) * min(SECONDS, each)
        if lineups.searcher:
            seconds += 7 * min(SECONDS, 100 * each)
        matches = 2 * len(game.parts) if study.parts else 0
        if study.bans:
            matches += len(game.actions) + len(game.parts)
        if study.part_games:
            return seconds + matches * study.part_games * pace
        return seconds + min(4 * SECONDS, matches * each)

    def measure(self, question: Question) -> Objective:
        bots = self._lineups.of(question.who)
        if isinstance(question, HowGamesGo):
            return Overview(bots, question.edges, not self._study.fixed_seats)
        if isinstance(question, DoesSearchPay):
            return Duel(bots[0], self._lineups.before_doubling(question.who.doubling or 0))
        return PartStrength(bots) if isinstance(question, WhatPartsAreWorth) else Bans(bots)

    def _played(self, bots: Sequence[Bot], games: int) -> Played:
        table = table_for(self._game)
        return Runner(table, Match(bots)).play([table], [self._seed("pilot")], 0, games)

    @cached_property
    def _length(self) -> float:
        return max(1.0, float(self._played([self._lineups.random], FEWEST).actions.mean()))

    def _pace(self, bots: Sequence[Bot]) -> float:
        return seconds_per_game(self._game, Match(bots), self._length)

    def _is_quick(self, doubling: int, games: int) -> bool:
        return games * self._pace([self._lineups.doubled(doubling)]) <= 2 * SECONDS

    def _doublings(self) -> int:
        """As many as asked for, or else as many as stay quick."""
        if self._lineups.searcher is None or self._study.ladder.doublings:
            return self._study.ladder.doublings or 0
        return max(
            n for n in self._lineups.possible_doublings() if n == 1 or self._is_quick(n, 200)
        )

    def _main_players(self, top: int) -> Who:
        # Random play says little about a design, so a game with nothing better gets a search.
        if top and not self._study.bots and usual_bot(self._game) == Game.default_bot:
            return Who(
                doubling=max((n for n in range(top + 1) if self._is_quick(n, SURE)), default=0)
            )
        return Who()

    def _main(self, who: Who) -> HowGamesGo:
        bots = self._lineups.of(who)
        size = affordable(SECONDS / 10, self._pace(bots), least=FEWEST // 2, most=2000)
        pilot = self._played(bots, size)
        low, high = int(pilot.actions.min()), int(np.quantile(pilot.actions, 0.995))
        step = int(np.gcd.reduce(pilot.actions.astype(int) - low)) or 1  # a turn's actions
        width = step * math.ceil((high - low + 1) / step / LENGTH_BINS)
        edges = list(range(max(low - width, 0), high + 2 * width, width))
        if self._study.precision:
            games = _games_for(self._study.precision, pilot)
        else:
            games = self._study.games or affordable(2 * SECONDS, self._pace(bots), least=2 * FEWEST)
        return HowGamesGo("main", self._seed("games"), {MEASURE: games}, who, self._length, edges)

    def _ask(
        self,
        kind: type[Asked],
        name: str,
        who: Who,
        main: Question,
        games: int | None,
        seconds: float,
    ) -> Asked:
        """With the `games` that the study gives it, or else as many as take `seconds`."""
        question = kind(name, main.seed, {}, who, self._length)
        if not games:
            pace = Meter(self._game, {"": self.measure(question)}, self._length).guess_seconds(1)
            games = affordable(seconds, pace, least=FEWEST)
            if self._study.games or self._study.precision:
                games = min(games, main.games[MEASURE])
        return replace(question, games={MEASURE: games})

    def questions(self) -> Questions:
        study, game, names, top = self._study, self._game, self._lineups.names, self._doublings()
        main = self._main(self._main_players(top))
        levels = [Who(skill=n) for n in range(len(self._lineups.skills))]
        if top and study.skills is None:
            levels += [Who(doubling=0), Who(doubling=top)]
        others = {names(who)[0]: who for who in levels if names(who) != names(main.who)}
        skills = [
            self._ask(HowGamesGo, f"skill {name}", who, main, None, SECONDS)
            for name, who in others.items()
        ]
        doublings = [
            self._ask(
                DoesSearchPay, f"rung {n}", Who(doubling=n), main, study.ladder.games, SECONDS
            )
            for n in (range(top + 1) if top else ())
        ]
        found = Questions(main=main, skills=skills, doublings=doublings, parts=None, bans=None)
        as_main = main.who, main, study.part_games, 2 * SECONDS
        if study.parts and game.parts and overrides(type(game), "set_part"):
            found.parts = self._ask(WhatPartsAreWorth, "parts", *as_main)
        if study.bans and Bans(self._lineups.own).matches(game):
            found.bans = self._ask(WhatBansCost, "bans", *as_main)
        return found


def _games_for(precision: float, pilot: Played) -> int:
    """Fixing the count beforehand keeps intervals honest, unlike stopping when they look good."""
    counts = (*pilot.win_shares.sum(axis=0), pilot.draws.sum())
    rates = [Estimate.share(hits, len(pilot), 0.001) for hits in counts]
    spread = max(p * (1 - p) for p in (min(max(0.5, rate.low), rate.high) for rate in rates))
    return max(FEWEST, math.ceil(spread * (critical(10**9) / precision) ** 2))
