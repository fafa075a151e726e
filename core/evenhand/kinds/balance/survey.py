"""Before the search: how the design plays now, and what can be had without changing a value."""

from collections.abc import Callable

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import PROBES
from evenhand.kinds.balance.cases import Footing, Ground
from evenhand.kinds.balance.choosing import Chooser, random_choices
from evenhand.kinds.balance.gains import ROOM, unmet
from evenhand.kinds.balance.goals import against
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.players import Players
from evenhand.kinds.balance.rule_changes import RuleSearch, kinds_of_change
from evenhand.kinds.balance.scoring import Scorer
from evenhand.kinds.balance.sentences import as_it_is
from evenhand.kinds.balance.shortfalls import budget_warnings
from evenhand.progress import Report
from evenhand.protocol.estimates import Estimate
from evenhand.stats.comparisons import mean_of

REFERENCE = "reference"
MAX_SUGGESTIONS = 3
RULES_TRIED = 20  # a guess, for each change that is made


class Survey:
    def __init__(self, brief: Brief, players: Players, scorer: Scorer, measurer: Measurer) -> None:
        self._brief, self._players, self._budget = brief, players, players.budget
        self._scorer, self._measurer = scorer, measurer
        study = brief.study
        suggests = brief.by_edits if study.suggest is None else study.suggest
        self._suggests = suggests and brief.has_own and not (study.evolve or brief.reprices)
        self._suggests &= not brief.budget
        self._changes = kinds_of_change(brief) if study.rule_changes and not brief.reprices else []
        self.searches = 1 + len(self._changes)
        """One under the user's rules, and one under the best change of each kind."""

    def seconds(self) -> float:
        brief, budget = self._brief, self._budget
        if brief.from_nothing:
            return 0
        seconds = budget.seconds(budget.by_goal(budget.careful)) + self._players.seconds(1)
        rounds = max(brief.study.rule_changes, self._suggests)
        seconds += rounds * RULES_TRIED * budget.seconds(budget.by_goal(budget.per_edit))
        choosing = brief.optimizer.evaluations * budget.seconds(budget.searched)
        return seconds + (choosing if brief.pool else 0)

    def _own(self, ground: Ground) -> None:
        brief, budget = self._brief, self._budget
        if not brief.pool:
            games = budget.by_goal(budget.careful)
            own = brief.unedited(REFERENCE, brief.seed(REFERENCE), games, Footing())
            (ground.own,) = self._players.trained([own])
            (ground.reference,) = self._measurer.figures([ground.own])
            return
        games = budget.by_goal(max(2, budget.careful // PROBES))
        cases = [
            brief.unedited(f"{REFERENCE} {n}", brief.seed(REFERENCE, n), games, footing)
            for n, footing in enumerate(random_choices(brief, REFERENCE, PROBES))
        ]
        ground.reference = averaged(self._measurer.figures(cases))

    def _rules(self, ground: Ground, search: RuleSearch, tell: Callable[[str], None]) -> None:
        base, goals = ground.footings[0], against(self._brief.goals, ground.reference)
        if self._suggests:
            ground.suggestions = [f for f, _ in search.helpful(base, True)[:MAX_SUGGESTIONS]]
        for number, with_options in enumerate(self._changes, 1):
            best, figures = search.best(base, self._brief.study.rule_changes, with_options)
            if best.rules and bool(best.options) == with_options:
                ground.footings[number] = best
                ground.settled[number] = not unmet(goals, figures, ROOM)
                tell(f"This helps with no value changed: {'. '.join(best.words)}.")
            else:  # a second search under the same rules is worth its time, and a third is not
                ground.settled[number] = number > 1

    def run(self, progress: Report, tell: Callable[[str], None]) -> Ground:
        brief, budget, count = self._brief, self._budget, self.searches
        ground = Ground(footings=[Footing()] * count, settled=[False] * count)
        if brief.from_nothing:
            return ground
        before = self._measurer.games
        self._own(ground)
        goals, base, figures = against(brief.goals, ground.reference), Footing(), ground.reference
        wanted = unmet(goals, figures)
        if wanted or not brief.reprices:
            tell(as_it_is(brief.wordings, figures, wanted, bool(brief.pool)))
        ground.warnings = budget_warnings(brief, budget, goals) if wanted else []
        for warning in ground.warnings:
            tell(f"Warning: {warning}")
        games = budget.by_goal(budget.per_edit)
        if brief.pool:
            chooser = Chooser(brief, self._scorer, goals)
            base, ground.games = chooser.run(progress), chooser.games
            chosen = brief.unedited("chosen", brief.seed("chosen"), games, base)
            (figures,) = self._measurer.figures([chosen])
            wanted = unmet(goals, figures, ROOM)
        ground.footings, ground.settled = [base] * count, [not wanted] * count
        if wanted:
            self._rules(ground, RuleSearch(brief, self._measurer, goals, games), tell)
        ground.games += self._measurer.games - before
        return ground


def averaged(designs: list[dict[str, Estimate]]) -> dict[str, Estimate]:
    return {name: mean_of([each[name].mean for each in designs]) for name in designs[0]}
