"""Whether a fix holds for players that had no part in finding it."""

from collections.abc import Mapping
from typing import Literal

from evenhand.engine.measuring import DRAWN, Ended
from evenhand.engine.runner import affordable
from evenhand.errors import InputError
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.balance.cautions import MORE_DRAWS
from evenhand.kinds.balance.gains import clearly_better, unmet
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.stand_ins import StandIn, StandIns
from evenhand.kinds.balance.summary import Challenge, Challenger
from evenhand.kinds.common.batches import measured
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.learn.bot import Learned, knowing
from evenhand.learning.costs import USUAL_SECONDS
from evenhand.learning.survey import check_learnable
from evenhand.learning.training import Trainer
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.store import Stored
from evenhand.progress import silent
from evenhand.protocol.bot import Bot, altered
from evenhand.protocol.estimates import ALPHA, Estimate, Estimates
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import declared, given
from evenhand.stats.pairing import difference

LEARNER = "fresh learners"
LEARNERS = 4  # for each design. With one, the luck of its training would pass for the fix's doing
SHARE = 0.06  # of the search's time, for one learner
LEAST_SECONDS, MOST_SECONDS = 0.8, USUAL_SECONDS / 2
FEWEST_GAMES, QUICK_PLAYOUTS = 100, 100


class Faced(Stored):
    """One design's figures under each challenger."""

    figures: dict[str, dict[str, Estimate]] = {}
    learner_edge: Estimate | None = None
    warnings: list[str] = []


class Challengers:
    def __init__(self, brief: Brief, search_seconds: float, games: int) -> None:
        self._brief, self._most_games = brief, games
        self._seconds = min(MOST_SECONDS, max(LEAST_SECONDS, SHARE * search_seconds))
        self.bot = brief.main_bot if brief.study.challenge and brief.has_own else None
        """The one that they stand in for; None if there is to be no challenge."""
        self._goals = {
            label: goal
            for label, goal in brief.goals.items()
            if str(self.bot) in map(str, goal.bots) and not goal.exact
        }
        self._training = self._seconds / USUAL_SECONDS
        if isinstance(self.bot, Learned):  # far weaker ones would find nothing that this had not
            self._training = max(self._training, self.bot.training / LEARNERS)
        self._measures: dict[str, Objective] = {k: g.objective for k, g in self._goals.items()}
        matches = [m for each in self._measures.values() for m in each.matches(brief.game)]
        self._measures[DRAWN] = Ended(matches, "draws")
        self.other = self._other_family(self.bot) if self.bot else None

    def _other_family(self, own: Bot) -> Bot | None:
        """The game's own bot, or else a search or a rung of its ladder, if it is quick enough."""
        game, folder = self._brief.game, self._brief.folder
        for spec in (game.default_bot, game.search_bot, *reversed(game.ladder)):
            try:
                bot = load_bot(spec, game, folder)
            except InputError:
                continue
            if "playouts" in declared(type(bot)) and "playouts" not in given(bot):
                bot = altered(bot, {"playouts": QUICK_PLAYOUTS})
            quick = FEWEST_GAMES * self._pace(bot) <= self._seconds
            if quick and bot.name not in (own.name, Game.default_bot):
                return bot
        return None

    def _pace(self, bot: Bot) -> float:
        assert self.bot
        return StandIn(self._brief.game, self._measures, self.bot, bot).guess_seconds(1)

    def _games(self, pace: float, least: int) -> int:
        return affordable(self._seconds / 2, pace, least, max(least, self._most_games))

    def seconds(self) -> float:
        """A guess, for one design."""
        return LEARNERS * self._training * USUAL_SECONDS + 3 * self._seconds

    def _learners(self, table: Game) -> list[Learned]:
        seeds = [self._brief.seed("challenge", number) for number in range(LEARNERS)]
        learners = [knowing(Trainer(table, seed, self._training).run()) for seed in seeds]
        for learner in learners:
            vars(learner)["_alias"] = LEARNER  # the study's own bot may be `learned` too
        return learners

    def _face_other(self, table: Game, seed: int, faced: Faced) -> None:
        if self.bot and self.other:
            meter = StandIn(table, self._measures, self.bot, self.other)
            games = self._games(self._pace(self.other), FEWEST_GAMES)
            faced.figures[str(self.other)] = measured(meter, table, games, seed, silent)

    def _face_learners(self, table: Game, seed: int, faced: Faced) -> None:
        assert self.bot
        check_learnable(table)
        learners = self._learners(table)
        games = self._games(self._pace(learners[0]), LEARNERS * FEWEST_GAMES)
        duel = StandIns(table, {"": Duel(learners[0], self.bot)}, learners[0], learners)
        faced.learner_edge = measured(duel, table, games, seed, silent)["gain"]
        meter = StandIns(table, self._measures, self.bot, learners)
        faced.figures[LEARNER] = measured(meter, table, games, seed, silent)

    def face(self, case: Candidate) -> Faced:
        """Both designs get the same deals."""
        table, seed, faced = self._brief.table(case), self._brief.seed("challenge"), Faced()
        for name, face in ((self.other, self._face_other), (LEARNER, self._face_learners)):
            try:
                face(table, seed, faced)
            except Exception as error:  # they use parts of a game that its own bots may never need
                cause = str(error).rstrip(".") or type(error).__name__
                faced.warnings.append(f"The fix could not be tried with {name}: {cause}.")
        return faced

    def judged(self, fix: Faced, own: Faced) -> Challenge | None:
        if not (names := [name for name in fix.figures if name in own.figures]):
            return None
        challengers = []
        for name in names:
            before, after = own.figures[name], fix.figures[name]
            goals = against(self._goals, before)
            worse = _worse(goals, after, before)
            challengers.append(
                Challenger(
                    name=name,
                    games=after[DRAWN].count,
                    verdict="fails" if worse else _verdict(goals, after, before),
                    worse=worse,
                    more_draws=difference(after[DRAWN], before[DRAWN]).low > MORE_DRAWS,
                    best={label: after[label] for label in goals},
                    baseline={label: before[label] for label in goals},
                    draws=(before[DRAWN], after[DRAWN]),
                )
            )
        was, now = own.learner_edge, fix.learner_edge
        return Challenge(
            bot=str(self.bot),
            challengers=challengers,
            learner_training=self._training,
            learner_edges=(was, now) if was and now else None,
        )


def _worse(goals: Mapping[str, Goal], after: Estimates, before: Estimates) -> list[str]:
    """Those that the fix surely makes worse, and leaves short of any target."""
    return [
        label
        for label, goal in goals.items()
        if (goal.missed(after[label]) or not goal.is_limited)
        and clearly_better({label: goal}, before, after, ALPHA / len(goals))
    ]


def _verdict(
    goals: Mapping[str, Goal], after: Estimates, before: Estimates
) -> Literal["holds", "unclear"]:
    return "holds" if not unmet(goals, after) or clearly_better(goals, after, before) else "unclear"
