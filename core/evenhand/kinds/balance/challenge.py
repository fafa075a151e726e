"""Whether a fix holds for players that had no part in finding it."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from evenhand.engine.measuring import DRAWN, Ended
from evenhand.engine.runner import affordable
from evenhand.errors import InputError
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.balance.cautions import MORE_DRAWS
from evenhand.kinds.balance.gains import clearly_better, unmet
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.players import Players, TrainedPlayers
from evenhand.kinds.balance.stand_ins import StandIn, StandIns
from evenhand.kinds.balance.summary import Challenge, Challenger
from evenhand.kinds.common.batches import measured
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.learn.bot import Learned, knowing
from evenhand.kinds.pricing.appraiser import Appraiser
from evenhand.kinds.pricing.trials import Way
from evenhand.learning.costs import USUAL_SECONDS
from evenhand.learning.survey import check_learnable
from evenhand.learning.training import Trainer
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.crew import Crew
from evenhand.pipeline.store import Stored
from evenhand.progress import silent
from evenhand.protocol.bot import Bot, altered
from evenhand.protocol.estimates import ALPHA, Estimate, Estimates
from evenhand.protocol.game import Game, no_steps
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import declared, given
from evenhand.stats.pairing import difference

LEARNER = "fresh learners"
LEARNERS = 4  # for each design. With one, the luck of its training would pass for the fix's doing
SHARE = 0.06  # of the search's time, for one learner
LEAST_SECONDS, MOST_SECONDS = 0.8, USUAL_SECONDS / 2
FEWEST_GAMES, QUICK_PLAYOUTS = 100, 100
PRICING, HALFWAY = 5, 0.5  # times a learner's seconds, for prices; and from an old one to the new


class Faced(Stored):
    """One design's figures under each challenger."""

    figures: dict[str, dict[str, Estimate]] = {}
    learner_edge: Estimate | None = None
    fair: dict[str, dict[str, Estimate]] = {}
    """Of a repriced design: where each new price's fair one lies, from 0 at the old to 1 at it."""
    warnings: list[str] = []


class Challengers:
    def __init__(self, brief: Brief, players: Players, search_seconds: float) -> None:
        self._brief, self._players, self._most_games = brief, players, players.budget.final
        self._seconds = min(MOST_SECONDS, max(LEAST_SECONDS, SHARE * search_seconds))
        affords = not brief.budget or "challenge" in brief.study.model_fields_set
        self.bot = brief.main_bot if brief.study.challenge and brief.has_own and affords else None
        """The one that they stand in for; None if there is to be no challenge."""
        self._goals = {
            label: goal
            for label, goal in brief.goals.items()
            if str(self.bot) in map(str, goal.bots) and not goal.exact
        }
        self._training = self._seconds / USUAL_SECONDS
        if isinstance(self.bot, Learned):  # far weaker ones would find nothing that this had not
            self._training = max(self._training, self.bot.training / LEARNERS)
        if brief.study.challenge == "bots" or no_steps(brief.game):
            self._training = 0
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

    def _face_other(self, case: Candidate, table: Game, seed: int, faced: Faced) -> Sequence[Bot]:
        if not (self.bot and self.other):
            return []
        meter = StandIn(table, self._measures, self.bot, self.other)
        games = self._games(self._pace(self.other), FEWEST_GAMES)
        faced.figures[str(self.other)] = measured(meter, table, games, seed, silent)
        return [self.other]

    def _face_learners(
        self, case: Candidate, table: Game, seed: int, faced: Faced
    ) -> Sequence[Bot]:
        if not (self.bot and self._training):
            return []
        check_learnable(table)
        learners = self._learners(table)
        games = self._games(self._pace(learners[0]), LEARNERS * FEWEST_GAMES)
        defender = self.bot
        if isinstance(self._players, TrainedPlayers) and case.bots:
            defender = self._players.member(case.bots[0])  # one that knows this design
        duel = StandIns(table, {"": Duel(learners[0], defender)}, learners[0], learners)
        faced.learner_edge = measured(duel, table, games, seed, silent)["gain"]
        meter = StandIns(table, self._measures, self.bot, learners)
        faced.figures[LEARNER] = measured(meter, table, games, seed, silent)
        return learners

    def _fair_prices(self, case: Candidate, bots: Sequence[Bot], way: Way) -> dict[str, Estimate]:
        """With no ends, where these bots are too slow to tell."""
        listed, variants = self._brief.prices, self._brief.on(case.footing)
        assert listed
        values = variants.completed(case.values[None])[0]
        pairs = zip(listed.names, listed.prices, values[listed.places], strict=True)
        moves = {name: (old, new - old) for name, old, new in pairs if old != new}
        appraiser = Appraiser(variants.game, listed, [[bot] for bot in bots], Crew())
        if not (moves and appraiser.cut_down(PRICING * self._seconds)):
            return dict.fromkeys(moves, Estimate(0, -math.inf, math.inf))
        prices, found = (
            appraiser.appraise(self._brief.seed("challenge"), values, way=way).prices,
            {},
        )
        for name, (old, move) in moves.items():
            fair = prices[name].fair
            mean, *ends = ((each - old) / move for each in (fair.mean, fair.low, fair.high))
            found[name] = Estimate(mean, min(ends), max(ends), fair.count)
        return found

    def face(self, case: Candidate, way: Way | None) -> Faced:
        """Both designs get the same deals. With a `way`, new prices are measured too."""
        table, seed, faced = self._brief.table(case), self._brief.seed("challenge"), Faced()
        for name, face in ((self.other, self._face_other), (LEARNER, self._face_learners)):
            try:
                if (bots := face(case, table, seed, faced)) and way:
                    faced.fair[str(name)] = self._fair_prices(case, bots, way)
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
            fair = fix.fair.get(name, {})
            old_prices = [card for card, where in fair.items() if where.high < HALFWAY]
            verdict = _verdict(goals, after, before, fair)
            challengers.append(
                Challenger(
                    name=name,
                    games=after[DRAWN].count,
                    verdict="fails" if worse or old_prices else verdict,
                    old_prices=old_prices,
                    worse=worse,
                    more_draws=difference(after[DRAWN], before[DRAWN]).low > MORE_DRAWS,
                    best={label: after[label] for label in goals},
                    baseline={label: before[label] for label in goals},
                    draws=(before[DRAWN].clipped(0, 1), after[DRAWN].clipped(0, 1)),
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
    goals: Mapping[str, Goal], after: Estimates, before: Estimates, fair: Estimates
) -> Literal["holds", "unclear"]:
    if fair:
        sure = [where for where in fair.values() if where.low > HALFWAY]
        return "holds" if 2 * len(sure) >= len(fair) else "unclear"
    return "holds" if not unmet(goals, after) or clearly_better(goals, after, before) else "unclear"
