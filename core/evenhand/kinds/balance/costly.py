"""When a balance study gets the thrifty search."""

from evenhand.engine.measuring import Meter
from evenhand.engine.runner import affordable
from evenhand.errors import InputError, about
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.protocol.game import Game
from evenhand.protocol.space import Space

SECONDS, BUDGETS = 300, (10_000, 400_000)
DEALS = 1000
MOST_VALUES = 300
# The usual search has about so many games for each match, and may take this long.
USUAL_GAMES, SLOW_SECONDS = 300_000, 1800
OTHER_SEARCHES = ("optimizer", "games", "search", "rule_changes", "evolve", "choose", "price")


def is_costly(game: Game, meter: Meter) -> bool:
    outside = hasattr(game, "_evenhand_seconds")
    return bool(meter.matches) and (outside or meter.guess_seconds(USUAL_GAMES) > SLOW_SECONDS)


def _obstacle(study: BalanceStudy, space: Space, has_own: bool, meter: Meter) -> InputError | None:
    for key in OTHER_SEARCHES:
        if key in study.model_fields_set and getattr(study, key):
            return InputError(f"this is for another search than `{key}` is", "Remove one of them.")
    if not (has_own and meter.matches) or space.groups:
        cause = "it needs objectives that play, and a design of yours with values to edit"
        return InputError(cause, "Remove it.")
    if not 0 < (count := int(space.free.sum())) <= MOST_VALUES:
        cause = f"{count:,} values may change, and this search takes 1 to {MOST_VALUES}"
        return InputError(cause, "Lock some, or remove the budget.")
    return None


def budget_for(study: BalanceStudy, space: Space, has_own: bool, meter: Meter) -> int | None:
    """All the games that it may play; None for a study with another search."""
    obstacle = _obstacle(study, space, has_own, meter)
    if study.budget and obstacle:
        with about("budget"):
            raise obstacle
    if study.budget or obstacle or not is_costly(meter.game, meter):
        return study.budget
    usual = affordable(SECONDS, meter.guess_seconds(1) / meter.matches, *BUDGETS)
    named = 4 * ((study.final_games or 0) + (study.fresh_games or 0))
    return max(usual, max(DEALS, named) * meter.matches)
