"""Who plays a balance study's designs: the objectives' own bots, or bots trained for each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, TypeVar

from evenhand.engine.measuring import DRAWN, Meter
from evenhand.errors import InputError, about
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget, TrainingBudget
from evenhand.kinds.balance.cases import Candidate, Final, RivalDesign
from evenhand.kinds.balance.goals import Goal, main_bot
from evenhand.kinds.balance.settings import BalanceStudy, Evolving
from evenhand.kinds.balance.stand_ins import StandIns
from evenhand.kinds.balance.summary import Evolved, EvolvedDesign
from evenhand.kinds.common.interventions import PartStrength, family
from evenhand.kinds.common.staged import Scores
from evenhand.kinds.common.tuning import SettingValue
from evenhand.kinds.evolve.breeder import Breeder
from evenhand.kinds.evolve.settings import EvolveStudy
from evenhand.pipeline.store import Stored
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

PARTS = "each part"
FEWEST_BOTS = 6  # with fewer, how much they differ is known too poorly to give an interval
TURNS = 12  # batches for a few bots to share, so that a paired test has enough
_NEEDS = "evolving needs a design to start from, and an objective that names a bot"
Seated = TypeVar("Seated", bound=Candidate)


def bots_for_a_verdict(plan: Evolving) -> int:
    return max(2 * plan.bots, FEWEST_BOTS)


def breeder_for(
    study: BalanceStudy, plan: Evolving, game: Game, goals: Mapping[str, Goal], folder: Path
) -> Breeder:
    """It evolves the first bot that the goals name."""
    with about("evolve"):
        if not (bot := main_bot(goals)):
            raise InputError(_NEEDS, "Add one, or write `evolve: false`.")
        keys = plan.model_dump(include={"population", "generations", "rounds", "games"})
        evolving = EvolveStudy(kind="evolve", game=study.game, bot=str(bot), **keys)
        # Each evolution brings a seed of its own as its purpose.
        return Breeder(evolving, game, folder, lambda *purpose: derive(1, 0, *purpose))


class _Training(Stored):
    case: RivalDesign | Candidate
    seeds: list[int]


class _Trained(Stored):
    bots: list[Array]
    games: int


class Players:
    """The objectives' own bots, the same for every design."""

    def __init__(self, brief: Brief, budget: Budget) -> None:
        self._brief, self.budget = brief, budget
        self.measures: Mapping[str, Objective] = {}
        """What else they measure for the pick and the baseline."""

    def seconds(self, cases: int) -> float:
        """A guess, for `trained`."""
        return 0.0

    def trained(self, cases: Sequence[Seated]) -> list[Seated]:
        """The cases, with bots that have been readied for their designs."""
        return list(cases)

    def readied(self, case: Candidate) -> Candidate:
        """With one bot that knows its design well."""
        return case

    def meters(self, case: Candidate, meter: Meter) -> list[Meter]:
        """A meter's measures, as the case's bots play them."""
        return [meter]

    def lent(self, probes: Sequence[Candidate]) -> list[Candidate]:
        """Random designs that have been given one of the pick's bots, as they are to be played."""
        return list(probes)

    def described(self, final: Final, scores: Scores) -> Evolved | None:
        return None


class TrainedPlayers(Players):
    """Each design gets bots of its own in the place of one, so that none exploits a fixed bot."""

    adapts: ClassVar[bool]
    """Whether they start from what the one knows."""

    def __init__(self, brief: Brief, bot: Bot, repeat: int) -> None:
        plan = brief.study.evolve
        super().__init__(brief, (TrainingBudget if plan else Budget)(brief, repeat))
        self._bot = bot
        self._for_a_verdict = bots_for_a_verdict(plan) if plan else FEWEST_BOTS
        self._at_once = brief.crew.shared(self._train)
        if brief.game.copies:  # their games are those that part_spread needs anyway
            self.measures = {PARTS: PartStrength([bot])}

    def train(self, table: Game, seed: int) -> tuple[Array, int]:
        """What `member` makes one bot from, and the games that it took."""
        raise NotImplementedError

    def member(self, values: Array) -> Bot:
        raise NotImplementedError

    def parameters(self, values: Array) -> dict[str, SettingValue]:
        return {}

    def _train(self, work: _Training) -> _Trained:
        found = [self.train(self._brief.table(work.case), seed) for seed in work.seeds]
        return _Trained(bots=[bot for bot, _ in found], games=sum(games for _, games in found))

    def _with_bots(self, case: Seated, count: int) -> Seated:
        seeds = [self._brief.seed(case.seed, case.name, n) for n in range(count)]
        each = -(-count // self._brief.crew.size())
        shares = [_Training(case=case, seeds=seeds[n : n + each]) for n in range(0, count, each)]
        found = self._at_once(shares)
        bots, games = [bot for some in found for bot in some.bots], sum(s.games for s in found)
        return replace(case, bots=bots, training_games=games)

    def trained(self, cases: Sequence[Seated]) -> list[Seated]:
        return [self._with_bots(case, self._for_a_verdict) for case in cases]

    def briefly_trained(self, cases: Sequence[Seated]) -> list[Seated]:
        """Enough to compare designs. A figure that is reported needs more bots."""
        plan = self._brief.study.evolve
        return [self._with_bots(case, plan.bots) if plan else case for case in cases]

    def stand_ins(
        self, game: Game, objectives: Mapping[str, Objective], bots: Sequence[Array]
    ) -> Meter:
        return StandIns(game, objectives, self._bot, [self.member(values) for values in bots])

    def meters(self, case: Candidate, meter: Meter) -> list[Meter]:
        if not (case.bots and meter.matches):
            return [meter]
        game = self._brief.rivals[case.label] if isinstance(case, RivalDesign) else meter.game
        named = {k: v for k, v in meter.objectives.items() if k in self._brief.under_bots}
        rest = {k: v for k, v in meter.objectives.items() if k not in named}
        few = case.batched and len(case.bots) < self._for_a_verdict
        bots = case.bots * -(-TURNS // len(case.bots)) if few else case.bots
        meters = [Meter(game, named), self.stand_ins(game, rest, bots)]
        return [each for each in meters if each.objectives]

    def described(self, final: Final, scores: Scores) -> Evolved | None:
        if not (plan := self._brief.study.evolve):
            return None
        designs = []
        for case in final.compared():
            found = scores.of(case)
            designs.append(
                EvolvedDesign(
                    name=case.label if isinstance(case, RivalDesign) else case.name,
                    objectives={k: found[k] for k in self._brief.goals if k in found},
                    draws=found[DRAWN],
                    worth=family(found, "worth"),
                    bots=[self.parameters(bot) for bot in case.bots],
                )
            )
        return Evolved(bot=str(self._bot), cycles=plan.cycles, designs=designs, adapted=self.adapts)


class EvolvedPlayers(TrainedPlayers):
    adapts = False

    def __init__(self, brief: Brief, plan: Evolving, repeat: int) -> None:
        if brief.from_nothing:
            with about("evolve"):
                raise InputError(_NEEDS, "Name a design, or write `evolve: false`.")
        self._breeder = breeder_for(brief.study, plan, brief.game, brief.goals, brief.folder)
        super().__init__(brief, self._breeder.bot, repeat)

    def seconds(self, cases: int) -> float:
        return cases * self._for_a_verdict * self._breeder.seconds

    def train(self, table: Game, seed: int) -> tuple[Array, int]:
        return self._breeder.evolved(table, seed)

    def member(self, values: Array) -> Bot:
        return self._breeder.member(values)

    def parameters(self, values: Array) -> dict[str, SettingValue]:
        return self._breeder.parameters(values)
