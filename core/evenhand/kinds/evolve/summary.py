"""What an evolution finds."""

from pydantic import JsonValue

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.kinds.common.tuning import SettingValue
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts


class Generations(Facts):
    """A value for each generation."""

    best: list[float]
    survivors: list[float]
    pool: list[float]
    """This and the two above are Elo ratings: the best, and two means."""
    diversity: list[float]
    leader_share: list[float]
    """The best-rated bot's share of the points against the opponent."""


class EvolveSummary(BuiltInSummary):
    bot: str
    opponent: str
    champion: dict[str, SettingValue]
    defaults: dict[str, JsonValue]
    ranges: dict[str, tuple[float, float]]
    share: Estimate
    gain: Estimate
    games: int
    confirmed: bool
    converged: bool
    generations: Generations
