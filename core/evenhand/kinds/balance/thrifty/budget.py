"""Whether a study has a budget in games, and how that is shared among its measurements."""

from functools import cached_property

from evenhand.engine.measuring import Meter
from evenhand.errors import InputError, about
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget

# Each of these is played for the user's design and for the fix; `CAREFUL` before the search too.
CAREFUL, FINAL, UNDER_BOTS = 0.07, 0.12, 0.02
FRESH = 0.005
LEAST_SEARCH = 0.2
FEWEST_DEALS = 400


class ThriftyBudget(Budget):
    def __init__(self, brief: Brief, repeat: int, total: int) -> None:
        super().__init__(brief, repeat)
        self.total, self.matches = total, max(1, Meter(brief.game, brief.objectives).matches)
        with about("budget"):
            if total < (least := FEWEST_DEALS * self.matches):
                cause = f"{total:,} games are too few for the {self.matches} matches to be played"
                raise InputError(cause, f"Allow at least {least:,}.")
            if self.searching * self.matches < LEAST_SEARCH * total:
                cause = "final_games and fresh_games leave too little of it for the search"
                raise InputError(cause, "Raise the budget, or remove those.")

    def _deals(self, share: float) -> int:
        return max(2, int(share * self.total / self.matches))

    @cached_property
    def _other_matches(self) -> int:
        again = {label: each.objective for label, each in self._brief.under_bots.items()}
        return Meter(self._brief.game, again).matches

    def fresh(self, finalists: int) -> int:
        return self._study.fresh_games or self._deals(FRESH)

    @property
    def final(self) -> int:
        return self._study.final_games or self._deals(FINAL)

    @property
    def careful(self) -> int:
        return self._deals(CAREFUL)

    @property
    def under_bots(self) -> int:
        return max(2, int(UNDER_BOTS * self.total / max(1, self._other_matches)))

    @property
    def probes(self) -> int:
        return 0

    @property
    def searching(self) -> int:
        """Deals, each of which is played in every match."""
        left = self.total - 2 * self.under_bots * self._other_matches
        return left // self.matches - 3 * self.careful - 2 * (self.final + self.fresh(1))
