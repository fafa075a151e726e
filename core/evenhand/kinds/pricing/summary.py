"""What is found of a design's prices."""

from typing import Literal

from evenhand.kinds.pricing.trials import Way
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts, IfAny

Verdict = Literal["too cheap", "too dear", "fair", "unclear"]
WRONG = ("too cheap", "too dear")


class Price(Facts):
    price: float
    fair: Estimate
    """With no ends where the games tell nothing of it."""
    verdict: Verdict
    worth: IfAny[Estimate] = None
    """What it adds to a side's points."""
    taken: IfAny[Estimate] = None
    """Of the decisions in which it could have been bought or played."""

    @property
    def short(self) -> float:
        """How much its price should rise."""
        return self.fair.mean - self.price


Prices = dict[str, Price]
"""By name, with the worst first."""


class Group(Facts):
    """The cards that share a faction or a keyword."""

    column: str
    word: str
    cards: int
    short: Estimate
    """How much more their prices should rise than the other cards'."""
    verdict: Verdict


class Stat(Facts):
    """What a point of it adds, all else being equal."""

    name: str
    worth: Estimate
    price: Estimate


class Pair(Facts):
    names: tuple[str, str]
    extra: Estimate
    """Points, beyond what the two add apart."""


class Pricing(Facts):
    column: str
    way: Way
    bots: list[str]
    games: int
    rises: bool
    """Whether dearer cards are clearly worth more. If not, no price can be judged."""
    curve: list[tuple[float, float]]
    """Prices, each with the worth that it usually buys."""
    matters: float
    groups: list[Group] = []
    stats: list[Stat] = []
    pairs: IfAny[list[Pair]] = None
    """None unless they were looked for."""
    pairs_tried: int = 0


def mispriced(prices: Prices) -> Prices:
    return {name: price for name, price in prices.items() if price.verdict in WRONG}
