"""A learn study's work: training, and then the bot and its past selves on fresh games."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import unfinished_warning
from evenhand.engine.runner import affordable, seconds_per_game
from evenhand.errors import about
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.common.staged import Case, Scores, Stage, Staged
from evenhand.kinds.learn.bot import BEST_SKILL, Learned, knowing
from evenhand.kinds.learn.settings import LearnStudy
from evenhand.kinds.learn.summary import LearnSummary, Milestone, Result, Status
from evenhand.learning.costs import USUAL_SECONDS
from evenhand.learning.saving import packed, read_bot, unpacked, write_bot
from evenhand.learning.survey import check_learnable
from evenhand.learning.training import Trainer
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.checkpoints import announce_resume
from evenhand.protocol.blocks import Page
from evenhand.protocol.bot import peeking_warnings
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.outcomes import has_rivals
from evenhand.protocol.records import Array
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task

BOT_FILE = "bot.json"
MILESTONES = (0.03, 0.1, 0.25, 0.5, 0.75, 1.0)
FINAL, ITSELF = len(MILESTONES) - 1, ""
SECONDS, MOST_GAMES = 1.5, 10_000  # for each of the final bot's figures
ENOUGH_GAMES = 2000  # against random play, before learning is said to have failed
STILL_RISING = 0.02  # a sure gain of this much, in the last quarter of its training


@dataclass(frozen=True, eq=False)
class Trial(Case):
    """One of its selves against an opponent, or against the final bot."""

    knowledge: int
    opponent: str = ITSELF
    skill: int = BEST_SKILL


class Selves(Stage):
    knowledge: list[Array]
    """As `packed` bytes, for each milestone."""
    games: list[int]
    trials: list[Trial]

    def cases(self) -> list[Trial]:
        return self.trials


class Learn(Staged[LearnStudy, Trial, LearnSummary]):
    """Trains a bot by self-play, and measures it against other bots and its past selves."""

    _evenhand_gives_way = True
    settings_type = LearnStudy
    summary_type = LearnSummary

    _selves: Selves

    def prepare(self) -> None:
        study, game, folder = self.study, self.loaded, self._run.folder
        check_learnable(game)
        specs = [Game.default_bot, *(study.opponents or [*game.ladder, game.default_bot])]
        with about("opponents"):
            self._opponents = {spec: load_bot(spec, game, folder) for spec in specs}
        with about("start"):
            self._start = read_bot(folder / study.start, game) if study.start else None
        files = [folder / study.start] if study.start else []
        self._run.depends_on(self._opponents.values(), files, self._start and packed(self._start))
        self._bot = lru_cache(None)(self._make_bot)

    def files(self) -> list[str]:
        return [BOT_FILE]

    def tasks(self) -> dict[str, Task]:
        selves = Task(self.optimise, seconds=self.study.training * USUAL_SECONDS, step="optimise")
        seconds = sum(trial.games["duel"] * self._pace(trial.opponent) for trial in self._trials())
        return {"selves": selves, "scores": self.scored(selves, seconds)}

    def _pace(self, opponent: str) -> float:
        bots = [Learned(), self._opponents.get(opponent) or Learned()]
        return seconds_per_game(self.loaded, Match(bots))

    def _trial(self, knowledge: int, opponent: str = ITSELF, skill: int = BEST_SKILL) -> Trial:
        games = self.study.games or affordable(SECONDS, self._pace(opponent), 200, MOST_GAMES)
        decides = skill == BEST_SKILL and knowledge == (FINAL - 1 if opponent == ITSELF else FINAL)
        if decides and opponent == Game.default_bot and not self.study.games:
            games = max(games, ENOUGH_GAMES)
        name = f"self {knowledge} at skill {skill} against {opponent or 'the last'}"
        count = {"duel": games if decides else max(2, games // 4)}
        return Trial(name, self.seed("fresh"), count, knowledge, opponent, skill)

    def _trials(self) -> list[Trial]:
        return [
            *(self._trial(n, spec) for n in range(FINAL + 1) for spec in self._opponents),
            *(self._trial(n) for n in range(FINAL)),
            *(self._trial(FINAL, skill=skill) for skill in range(1, BEST_SKILL)),
        ]

    def optimise(self) -> Selves:
        run, selves, games = self._run, list[Array](), list[int]()
        trainer = Trainer(
            table_for(self.loaded), self.seed("bot"), self.study.training, self._start
        )
        if saved := run.checkpoint.load():
            trainer.restore(saved)
            games = saved["games"].tolist()
            selves = [saved[f"self {number}"] for number in range(len(games))]
            announce_resume(f"{trainer.done:.0%} of the training")

        def progress(done: float) -> None:
            run.progress(done)
            if run.checkpoint.due:
                earlier = {f"self {number}": each for number, each in enumerate(selves)}
                run.checkpoint.save(trainer.saved() | earlier | {"games": np.array(games, int)})

        for until in MILESTONES[len(selves) :]:
            knowledge = trainer.run(until, run.crew.size(), progress)
            selves.append(np.frombuffer(packed(knowledge), np.uint8))
            games.append(trainer.counts.games)
        return Selves(knowledge=selves, games=games, trials=self._trials())

    def _cases(self, stage: Stage) -> list[Trial]:
        assert isinstance(stage, Selves)
        self._selves = stage  # a case is too small a thing to carry the weights
        return stage.trials

    def _make_bot(self, knowledge: int, skill: int = BEST_SKILL) -> Learned:
        if skill != BEST_SKILL:
            return knowing(self._bot(knowledge).knowledge(), skill=skill)
        bot = knowing(unpacked(self._selves.knowledge[knowledge].tobytes()))
        vars(bot)["_alias"] = BOT_FILE
        return bot

    def measures(self, case: Trial) -> Mapping[str, Objective]:
        other = self._opponents.get(case.opponent) or self._bot(FINAL)
        return {"duel": Duel(self._bot(case.knowledge, case.skill), other)}

    def _result(self, scores: Scores, trial: Trial) -> Result:
        found = scores.of(trial)
        return Result(games=found["share"].count, share=found["share"], gain=found["gain"])

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        scores: Scores = results["scores"]
        shares = {spec: scores.of(self._trial(FINAL, spec))["share"] for spec in self._opponents}
        return [Figure("learned", f"share/{spec}", share, True) for spec, share in shares.items()]

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        self._cases(results["selves"])
        strongest = list(self._opponents.values())[-1]
        return {"": (self.loaded, Match.against(self._bot(FINAL), strongest, self.loaded))}

    def summary(self, results: Mapping[str, Any], folder: Path) -> LearnSummary:
        selves: Selves = results["selves"]
        scores: Scores = results["scores"]
        knowledge = unpacked(selves.knowledge[FINAL].tobytes())
        write_bot(folder / BOT_FILE, knowledge, self.loaded)
        curve = [
            Milestone(
                games=games,
                against={k: self._result(scores, self._trial(n, k)) for k in self._opponents},
                against_final=self._result(scores, self._trial(n)) if n < FINAL else None,
            )
            for n, games in enumerate(selves.games)
        ]
        skills = {
            n: self._result(scores, self._trial(FINAL, skill=n)) for n in range(1, BEST_SKILL)
        }
        warnings = unfinished_warning(scores.of(self._trial(FINAL - 1)))
        return LearnSummary(
            seeds={"training": self.seed("bot"), "fresh": self.seed("fresh")},
            status=_status(curve),
            bot_file=BOT_FILE,
            training=self.study.training,
            training_games=selves.games[FINAL],
            opponents=curve[FINAL].against,
            curve=curve,
            skills=skills,
            has_rivals=has_rivals(self.loaded),
            noticed=sorted({sense.name for sense in knowledge.senses.each}),
            warnings=peeking_warnings(self._opponents.values()) + warnings,
        )

    @staticmethod
    def page(summary: LearnSummary) -> Page:
        from evenhand.kinds.learn.page import page  # it loads Altair

        return page(summary)


def _status(curve: list[Milestone]) -> Status:
    if curve[FINAL].against[Game.default_bot].gain.low <= 0:
        return "failed"
    earlier = curve[FINAL - 1].against_final
    return "unfinished" if earlier and earlier.gain.high < -STILL_RISING else "learned"
