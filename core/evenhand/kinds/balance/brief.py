"""What a balance study is asked: its goals, what may change, and what else to measure."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import CUT_SHORT, DRAWN, Ended, Meter
from evenhand.errors import InputError, about
from evenhand.kinds.balance.cases import Candidate, Footing, RivalDesign
from evenhand.kinds.balance.costly import budget_for
from evenhand.kinds.balance.goals import main_bot, read_goals
from evenhand.kinds.balance.limits import Limits
from evenhand.kinds.balance.repricing_keys import OTHER_SEARCHES
from evenhand.kinds.balance.sentences import wordings
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.balance.variants import Variants
from evenhand.kinds.pricing.price_list import PriceList, price_list
from evenhand.loading.plugins import find_class, load_bot, open_game, variant
from evenhand.loading.slips import check_design
from evenhand.pipeline.crew import Crew
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Choosable
from evenhand.protocol.game import Game, usual_objectives
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer
from evenhand.protocol.params import Plugin, configured, given

_KEPT_FOOTINGS = 64


@dataclass(frozen=True)
class UnderBot:
    """A goal's objective again, with its first bot replaced."""

    goal: str
    bot: str
    objective: Objective


class Brief:
    """Building it checks every setting. `seed` gives a seed for each purpose."""

    def __init__(
        self, study: BalanceStudy, game: Game, folder: Path, seed: Callable[..., int], crew: Crew
    ) -> None:
        self.study, self.folder, self.seed, self.crew = study, folder, seed, crew
        if game.design:
            check_design(game.design)
        self.from_nothing = study.blank_game(folder) is not None
        self.pool = pool_of(game, study, self.from_nothing)
        """The design to choose from, if the study chooses."""
        self._whole = game
        self.game = game = self._on(Footing(items=list(range(study.choose or 0)) or None))
        """With a pool, it has the first few items: objectives see only how many there are."""
        wanted = study.objectives or usual_objectives(game)
        self.goals = read_goals(wanted, game, study.games, folder)
        if self.pool and not any(goal.counts_edits for goal in self.goals.values()):
            self.goals |= read_goals({"edits": {"at_most": 0}}, game, study.games, folder)
        self.main_bot = main_bot(self.goals)
        self.edit_goals = [label for label, goal in self.goals.items() if goal.counts_edits]
        for label, goal in self.goals.items():
            if self.from_nothing and (goal.counts_edits or goal.percents):
                with about("objectives", label):
                    raise InputError("there is no design of yours to compare with", "Name one.")
        self.reprices = bool(study.price)
        self.limits = self._limits()
        self._variants: dict[str, Variants] = {}
        self.variants = self._variants_of(game)
        self.objectives = {label: goal.objective for label, goal in self.goals.items()}
        prices, meter = self._prices(), Meter(game, self.objectives)
        self._check_freedom()
        self.budget = budget_for(study, self.variants.space, self.has_own, meter)
        """In games, if it has the thrifty search."""
        self.prices = None if self.budget else prices
        searches_edits = study.search.ladder and not (study.evolve or self.reprices or self.budget)
        self.by_edits = bool(self.edit_goals) and searches_edits
        """Whether it looks for the best design at each number of edits."""
        with about("optimizer"):
            self.optimizer = self._optimizer()
        self.wordings = wordings(self.objectives, game)
        self.under_bots = self._under_bots()
        """By the label of each one's figure."""
        matches = [match for each in self.objectives.values() for match in each.matches(game)]
        endings = {CUT_SHORT: Ended(matches, "unfinished"), DRAWN: Ended(matches, "draws")}
        self.endings = endings if matches else {}
        self.length = Ended(matches, "actions")
        self.rivals: dict[str, Game] = {}
        for name, rival in study.evolve.rivals.items() if study.evolve else ():
            with about("evolve", "rivals", name):
                rules = study.rules | rival.rules
                self.rivals[name] = open_game(study.game, rival.design, rules, folder)

    def _prices(self) -> PriceList | None:
        with about("price"):
            others = [key for key in OTHER_SEARCHES if getattr(self.study, key)]
            if self.reprices and (others or not self.has_own):
                fix = f"Remove `{others[0]}`, or `price`." if others else "Name a design."
                raise InputError("repricing changes your own prices, and searches nothing", fix)
            return price_list(self.game, self.study.price) if self.has_own else None

    def _limits(self) -> Limits | None:
        design, study = self._whole.design, self.study
        if design and design.cells():
            return Limits(design, study, self.from_nothing)
        if study.bounds or study.locked:
            with about("bounds" if study.bounds else "locked"):
                cause = f"{self.game.name} has no design"
                raise InputError(cause, "Bound its options under `tune`.")
        return None

    def _check_freedom(self) -> None:
        study = self.study
        if study.rule_changes and (study.evolve or self.from_nothing):
            with about("rule_changes"):
                cause = "rules are changed only for a design of yours, with bots that do not evolve"
                raise InputError(cause, "List the options under `tune` instead.")
        design, limits, formulas = self.game.design, self.limits, self.variants.formulas
        # No rule can tell apart rows that are all alike.
        by_rules = study.rule_changes and not (limits and limits.all_alike)
        if self.variants.can_change or self.pool or by_rules:
            return
        if limits:
            raise limits.why_fixed(design, bool(formulas and formulas.locked))
        raise InputError("nothing may change", "List options under `tune`.")

    @property
    def has_own(self) -> bool:
        """Whether there is one design of the user's, to compare with and perhaps to keep."""
        return not (self.from_nothing or self.pool)

    @property
    def most_edits(self) -> float:
        return self.goals[self.edit_goals[0]].high if self.edit_goals else math.inf

    def _optimizer(self) -> Optimizer:
        keys = dict(self.study.optimizer)
        name = str(keys.pop("name", "stepwise" if self.by_edits else "nsga2"))
        optimizer: Optimizer = find_class("optimizer", name, folder=self.folder)(**keys)
        if optimizer.evaluations < optimizer.population:
            cause = f"{optimizer.evaluations} evaluations do not cover one population"
            raise InputError(cause, f"Allow at least {optimizer.population}.")
        return optimizer

    def _under_bots(self) -> dict[str, UnderBot]:
        specs = self.game.ladder if self.study.compare_bots is None else self.study.compare_bots
        with about("compare_bots"):
            bots = [load_bot(spec, self.game, self.folder) for spec in specs]
        found = {}
        for label, objective in self.objectives.items():
            own = given(objective)
            slot = next((key for key, value in own.items() if isinstance(value, Bot)), None)
            for bot in [*bots, own[slot]] if bots and slot else ():
                again = configured(type(objective), own | {str(slot): bot})
                # No label of the user's has a tab.
                found[f"{label}\t{bot}"] = UnderBot(label, str(bot), again)
        return found

    def plugins(self) -> list[Plugin]:
        measures = [*self.objectives.values(), *(u.objective for u in self.under_bots.values())]
        bots = [bot for each in measures for match in each.matches(self.game) for bot in match.bots]
        return [self.optimizer, *measures, *bots]

    def _on(self, footing: Footing) -> Game:
        game, study = self._whole, self.study
        if footing.rules:  # the design is read again, since an option may say how
            game = open_game(study.game, study.design, study.rules | footing.rules, self.folder)
        return variant(game, game.design.only(footing.items), {}) if footing.items else game

    def _variants_of(self, game: Game) -> Variants:
        return Variants(game, self.study, self.limits, self.from_nothing, bool(self.edit_goals))

    def on(self, footing: Footing) -> Variants:
        if not (footing.rules or footing.items):
            return self.variants
        if (key := repr((footing.rules, footing.items))) not in self._variants:
            if len(self._variants) >= _KEPT_FOOTINGS:
                self._variants.clear()
            self._variants[key] = self._variants_of(self._on(footing))
        return self._variants[key]

    def unedited(self, name: str, seed: int, games: dict[str, int], footing: Footing) -> Candidate:
        return Candidate(name, seed, games, self.on(footing).start, footing=footing)

    def table(self, case: Candidate) -> Game:
        if isinstance(case, RivalDesign):
            return table_for(self.rivals[case.label])
        return self.on(case.footing).tables(case.values[None])[0]


def pool_of(game: Game, study: BalanceStudy, from_nothing: bool) -> Choosable | None:
    if not study.choose:
        return None
    with about("choose"):
        if from_nothing or study.evolve or study.tune or not isinstance(game.design, Choosable):
            cause = f"there is no pool of {game.name} to choose from, or `evolve` or `tune` is set"
            raise InputError(cause, "Name a design that lists the pool, such as a Top Trumps deck.")
        if study.choose >= (size := len(game.design.items())):
            raise InputError(f"the pool has only {size} to choose from", f"Choose under {size}.")
    return game.design
