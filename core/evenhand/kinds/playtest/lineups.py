"""The bots of a playtest."""

import math
from pathlib import Path

from evenhand.errors import about, unknown
from evenhand.kinds.playtest.questions import Who
from evenhand.kinds.playtest.settings import PlaytestStudy
from evenhand.loading.plugins import load_bot, load_lineup
from evenhand.protocol.bot import Bot, altered
from evenhand.protocol.game import Game, no_trials, plainest_bot, usual_bot
from evenhand.protocol.params import checked, declared

MOST_DOUBLINGS = 6  # unless the study names more


class Lineups:
    def __init__(self, study: PlaytestStudy, game: Game, folder: Path) -> None:
        self._doublings = study.ladder
        with about("bots"):
            self.own = load_lineup(study.bots or [usual_bot(game)], game, folder)
        with about("skills"):
            specs = game.ladder if study.skills is None else study.skills
            self.skills = [load_bot(spec, game, folder) for spec in specs]
        self.random = load_bot(plainest_bot(game), game, folder)
        self.searcher: Bot | None = None
        asked = study.ladder.doublings or study.ladder.bot
        if study.ladder.doublings != 0 and (asked or not no_trials(game)):
            with about("ladder"):
                self.searcher = load_bot(study.ladder.bot or game.search_bot, game, folder)
                cls, name = type(self.searcher), study.ladder.parameter
                if name not in declared(cls):
                    raise unknown(f"{cls.name} parameter", name, declared(cls))
                checked(cls, name, self._effort(study.ladder.doublings or 1))

    def all_bots(self) -> list[Bot]:
        return [*self.own, *self.skills, self.random, *filter(None, [self.searcher])]

    def _effort(self, doublings: int) -> int:
        return self._doublings.start * 2**doublings

    def doubled(self, times: int) -> Bot:
        """The search bot, with its effort doubled so many times."""
        assert self.searcher is not None
        effort = {self._doublings.parameter: self._effort(times)}
        return altered(self.searcher, effort)

    def before_doubling(self, times: int) -> Bot:
        return self.doubled(times - 1) if times else self.random

    def possible_doublings(self) -> list[int]:
        assert self.searcher is not None
        limit = declared(type(self.searcher))[self._doublings.parameter].high or math.inf
        return [n for n in range(1, MOST_DOUBLINGS + 1) if self._effort(n) <= limit]

    def of(self, who: Who) -> list[Bot]:
        if who.doubling is not None:
            return [self.doubled(who.doubling)]
        return self.own if who.skill is None else [self.skills[who.skill]]

    def names(self, who: Who) -> list[str]:
        return [str(bot) for bot in self.of(who)]
