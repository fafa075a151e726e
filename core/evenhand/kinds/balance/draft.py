"""The balance study that `evenhand balance` writes from its options."""

from pathlib import Path

from evenhand.engine.runner import affordable
from evenhand.errors import InputError, located
from evenhand.kinds.balance.costly import OTHER_SEARCHES
from evenhand.kinds.balance.locks import Locks
from evenhand.kinds.balance.method import HasMethod
from evenhand.kinds.balance.plausible import USUAL_SHARE
from evenhand.kinds.balance.repricing_keys import SEAT_GAP, repricing_keys
from evenhand.kinds.common.tuning import tunable
from evenhand.loading.plugins import variant
from evenhand.pipeline import sweeps
from evenhand.pipeline.drafting import Draft, Options
from evenhand.pipeline.run import Run, open_run
from evenhand.protocol.design import Choosable
from evenhand.protocol.records import class_of

SEARCH_SECONDS = 30
SEARCH_GAMES = 100
EDIT_SHARE, FEWEST_EDITS, MOST_EDITS = 1 / 12, 5, 30
RULE_CHANGES = 2
# A search that would take longer, as with a learned bot at a plain game, is made smaller.
SLOW_SECONDS, SLOW_POPULATION = 600, 20
SLOW_GAMES = {"fresh_games": 1000, "final_games": 1000}


class BalanceDraft(Draft):
    def _choose(self, count: object) -> None:
        """What the game asks of a choice may differ from what it asks of the whole."""
        design = self.game.design
        if isinstance(count, int) and isinstance(design, Choosable) and count < len(design.items()):
            with located(place="--choose"):
                self.study |= variant(self.game, design.only(range(count)), {}).default_study()

    def take(self, options: Options) -> None:
        cells = self.game.design.cells() if self.game.design else ()
        if choose := options.keys.get("choose"):
            self._choose(choose)
        if not options.objectives or options.keys.get("price"):
            with located(place="--price"):
                self.study |= repricing_keys(self.game, {**self.study, **options.keys})
        reprices = bool(self.study.get("price"))
        self.study["objectives"] = aims = self.aims(options)
        if cells:
            usual = min(max(round(len(cells) * EDIT_SHARE), FEWEST_EDITS), MOST_EDITS)
            aims["edits"] = {"at_most": 0 if choose else usual} | aims.pop("edits", {})
            if options.max_edits is not None:
                aims["edits"]["at_most"] = options.max_edits
            if not reprices and any(not (cell.categorical or cell.group) for cell in cells):
                aims.setdefault("edit_size", {"objective": "edits", "by": "size"})
            if not options.keys.get("evolve", self.study.get("evolve")):
                self.study.setdefault("rule_changes", RULE_CHANGES)
        elif options.max_edits is not None:
            raise self.refusal("--max-edits")
        if options.locks:
            rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
            with located(place="--lock"):
                locks = Locks(options.locks, rows, columns).entries if cells else options.locks
            self.study["locked"] = [*self.study.get("locked", ()), *locks]
        if options.within is not None:
            self.study["bounds"] = self.bounds(options.within)
        if not reprices:  # a card goes to its fair price, however far that is
            self.study.setdefault("plausible", USUAL_SHARE)
        self.study.setdefault("games", SEARCH_GAMES)
        if not any(key in options.keys for key in OTHER_SEARCHES):
            self._try_thrift(options)

    def _try_thrift(self, options: Options) -> None:
        """For costly games. Rules options are then searched with the values, and count as edits."""
        study = {k: v for k, v in self.study.items() if k not in ("games", "rule_changes")}
        options_ = [k for k in tunable(class_of(self.game)) if k != "players"]
        if free := [k for k in options_ if k not in study.get("rules", {})]:
            study.setdefault("tune", free)
        if study["objectives"].get("seat_balance") == {}:  # it stops only at a target
            study["objectives"] = study["objectives"] | {"seat_balance": {"at_most": SEAT_GAP}}
        try:
            kind = open_run(sweeps.applied(study, options.keys), Path()).kind
        except InputError:
            if "budget" in options.keys:
                self.study = study  # the same error follows, with its place
            return
        if isinstance(kind, HasMethod) and (budget := kind.method.brief.budget):
            self.study = study | {"budget": budget}

    def finish(self, run: Run) -> None:
        """Size the search, unless the game or the user has."""
        assert isinstance(run.kind, HasMethod)
        method = run.kind.method
        optimizer = method.brief.study.optimizer
        if "evaluations" not in optimizer and not (method.brief.reprices or method.brief.budget):
            budget, least = method.players.budget, 30 * method.brief.optimizer.population
            each = method.survey.searches * budget.seconds(budget.searched) + 1e-4
            evaluations = affordable(SEARCH_SECONDS, each, least=least, most=80_000)
            if evaluations * each > SLOW_SECONDS and "population" not in optimizer:
                optimizer = optimizer | {"population": SLOW_POPULATION}
                evaluations = affordable(SLOW_SECONDS / 2, each, least=3 * SLOW_POPULATION)
                self.study |= {k: v for k, v in SLOW_GAMES.items() if k not in self.study}
            self.study["optimizer"] = optimizer | {"evaluations": evaluations}
