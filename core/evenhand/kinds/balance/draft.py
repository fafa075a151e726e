"""The balance study that `evenhand balance` writes from its options."""

from evenhand.engine.runner import affordable
from evenhand.errors import located
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.locks import Locks
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.pipeline.drafting import Draft, Options
from evenhand.pipeline.run import Run

SEARCH_SECONDS = 30
SEARCH_GAMES = 100
EDIT_SHARE, FEWEST_EDITS, MOST_EDITS = 1 / 12, 5, 30


class BalanceDraft(Draft):
    def take(self, options: Options) -> None:
        cells = self.game.design.cells() if self.game.design else ()
        self.study["objectives"] = aims = self.aims(options)
        if cells:
            usual = min(max(round(len(cells) * EDIT_SHARE), FEWEST_EDITS), MOST_EDITS)
            aims["edits"] = {"at_most": usual} | aims.pop("edits", {})
            if options.max_edits:
                aims["edits"]["at_most"] = options.max_edits
            if any(not (cell.categorical or cell.group) for cell in cells):
                aims.setdefault("edit_size", {"objective": "edits", "by": "size"})
        elif options.max_edits:
            raise self.refusal("--max-edits")
        if options.locks:
            rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
            with located(place="--lock"):
                locks = Locks(options.locks, rows, columns).entries if cells else options.locks
            self.study["locked"] = [*self.study.get("locked", ()), *locks]
        if options.within is not None:
            self.study["bounds"] = self.bounds(options.within)
        self.study.setdefault("games", SEARCH_GAMES)

    def finish(self, run: Run) -> None:
        """Size the search, unless the game or the user has."""
        study = run.study
        assert isinstance(study, BalanceStudy)
        if "evaluations" not in study.optimizer:
            brief = Brief(study, run.game, run.folder, run.seed)
            budget, least = Budget(brief, run.repeat), 30 * brief.optimizer.population
            each = budget.seconds(budget.searched) + 1e-4
            evaluations = affordable(SEARCH_SECONDS, each, least=least, most=80_000)
            self.study["optimizer"] = study.optimizer | {"evaluations": evaluations}
