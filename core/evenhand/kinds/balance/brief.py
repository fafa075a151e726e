"""What a balance study is asked: its goals, what may change, and what else to measure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import CUT_SHORT, DRAWN, Ended
from evenhand.errors import InputError, about
from evenhand.kinds.balance.cases import Candidate, RivalDesign, RuleChange
from evenhand.kinds.balance.goals import read_goals
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.balance.variants import Variants
from evenhand.loading.plugins import find_class, load_bot, open_game
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game, usual_objectives
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer
from evenhand.protocol.params import Plugin, configured, given


@dataclass(frozen=True)
class UnderBot:
    """A goal's objective again, with its first bot replaced."""

    goal: str
    bot: str
    objective: Objective


class Brief:
    """Building it checks every setting. `seed` gives a seed for each purpose."""

    def __init__(
        self, study: BalanceStudy, game: Game, folder: Path, seed: Callable[..., int]
    ) -> None:
        self.study, self.game, self.folder, self.seed = study, game, folder, seed
        self.from_nothing = study.blank_game(folder) is not None
        self.goals = read_goals(
            study.objectives or usual_objectives(game), game, study.games, folder
        )
        self.edit_goals = [label for label, goal in self.goals.items() if goal.counts_edits]
        for label, goal in self.goals.items():
            if self.from_nothing and (goal.counts_edits or goal.percents):
                with about("objectives", label):
                    raise InputError("there is no design of yours to compare with", "Name one.")
        self.by_edits = bool(self.edit_goals) and study.search.ladder and not study.evolve
        """Whether it looks for the best design at each number of edits."""
        self.variants = Variants(game, study, self.from_nothing, bool(self.edit_goals))
        with about("optimizer"):
            self.optimizer = self._optimizer()
        self.objectives = {label: goal.objective for label, goal in self.goals.items()}
        self.under_bots = self._under_bots()
        """By the label of each one's figure."""
        matches = [match for each in self.objectives.values() for match in each.matches(game)]
        endings = {CUT_SHORT: Ended(matches, "unfinished"), DRAWN: Ended(matches, "draws")}
        self.endings = endings if matches else {}
        self.rivals: dict[str, Game] = {}
        for name, rival in study.evolve.rivals.items() if study.evolve else ():
            with about("evolve", "rivals", name):
                rules = study.rules | rival.rules
                self.rivals[name] = open_game(study.game, rival.design, rules, folder)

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

    def with_rules(self, rules: Mapping[str, object]) -> Game:
        """The design is read again, since an option may say how."""
        study = self.study
        return open_game(study.game, study.design, {**study.rules, **rules}, self.folder)

    def table(self, case: Candidate) -> Game:
        if isinstance(case, RivalDesign):
            return table_for(self.rivals[case.label])
        if isinstance(case, RuleChange):
            return table_for(self.with_rules(case.rules))
        return self.variants.tables(case.values[None])[0]
