"""Who plays a balance study's designs: the objectives' own bots, or bots evolved for each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from evenhand.engine.measuring import DRAWN, Meter
from evenhand.errors import InputError, about
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget, TrainingBudget
from evenhand.kinds.balance.cases import Candidate, Final, RivalDesign
from evenhand.kinds.balance.settings import Evolving
from evenhand.kinds.balance.stand_ins import StandIns
from evenhand.kinds.balance.summary import Evolved, EvolvedDesign
from evenhand.kinds.common.interventions import PartStrength
from evenhand.kinds.common.staged import Scores
from evenhand.kinds.evolve.breeder import Breeder
from evenhand.kinds.evolve.settings import EvolveStudy
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

PARTS = "each part"
Seated = TypeVar("Seated", bound=Candidate)


class Players:
    """The objectives' own bots, the same for every design."""

    def __init__(self, brief: Brief, budget: Budget) -> None:
        self._brief, self.budget = brief, budget
        self.measures: Mapping[str, Objective] = {}
        """What else they measure for the pick and the baseline."""

    def trained(self, case: Seated, twice: bool = False) -> Seated:
        """The case, with bots that have been readied for its design."""
        return case

    def meters(self, case: Candidate, meter: Meter) -> list[Meter]:
        """A meter's measures, as the case's bots play them."""
        return [meter]

    def described(self, final: Final, scores: Scores) -> Evolved | None:
        return None


class EvolvedPlayers(Players):
    """Bots evolved from nothing for each design, so that none can exploit one fixed bot."""

    def __init__(self, brief: Brief, plan: Evolving, repeat: int) -> None:
        super().__init__(brief, TrainingBudget(brief, repeat))
        self._plan = plan
        bots = [bot for goal in brief.goals.values() if not goal.exact for bot in goal.bots]
        with about("evolve"):
            if brief.from_nothing or not bots:
                cause = "evolving needs a design to start from, and an objective that names a bot"
                raise InputError(cause, "Add what is missing, or write `evolve: false`.")
            keys = plan.model_dump(include={"population", "generations", "rounds", "games"})
            study = EvolveStudy(kind="evolve", game=brief.study.game, bot=str(bots[0]), **keys)
            # Each evolution brings a seed of its own as its purpose.
            self._breeder = Breeder(study, brief.game, brief.folder, lambda *p: derive(1, 0, *p))
        if brief.game.copies:  # their games are those that part_spread needs anyway
            self.measures = {PARTS: PartStrength(bots[:1])}

    def evolved(self, table: Game, seed: int) -> tuple[Array, int]:
        """One bot's parameters, and the games that it took."""
        return self._breeder.evolved(table, seed)

    def trained(self, case: Seated, twice: bool = False) -> Seated:
        table, count = self._brief.table(case), self._plan.bots * (2 if twice else 1)
        found = [
            self.evolved(table, self._brief.seed(case.seed, case.name, n)) for n in range(count)
        ]
        bots, games = zip(*found, strict=True)
        return replace(case, bots=list(bots), training_games=sum(games))

    def stand_ins(
        self, game: Game, objectives: Mapping[str, Objective], bots: Sequence[Array]
    ) -> Meter:
        members = [self._breeder.member(values) for values in bots]
        return StandIns(game, objectives, self._breeder.bot, members)

    def meters(self, case: Candidate, meter: Meter) -> list[Meter]:
        if not (case.bots and meter.matches):
            return [meter]
        game = self._brief.rivals[case.label] if isinstance(case, RivalDesign) else meter.game
        named = {k: v for k, v in meter.objectives.items() if k in self._brief.under_bots}
        rest = {k: v for k, v in meter.objectives.items() if k not in named}
        meters = [Meter(game, named), self.stand_ins(game, rest, case.bots)]
        return [each for each in meters if each.objectives]

    def described(self, final: Final, scores: Scores) -> Evolved:
        designs = []
        for case in final.compared():
            found = scores.of(case)
            worth = {
                k.removeprefix("worth/"): v for k, v in found.items() if k.startswith("worth/")
            }
            designs.append(
                EvolvedDesign(
                    name=case.label if isinstance(case, RivalDesign) else case.name,
                    objectives={k: found[k] for k in self._brief.goals if k in found},
                    draws=found[DRAWN],
                    worth=worth,
                    bots=[self._breeder.parameters(bot) for bot in case.bots],
                )
            )
        return Evolved(bot=str(self._breeder.bot), cycles=self._plan.cycles, designs=designs)
