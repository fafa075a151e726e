"""What a metagame study finds. Every win rate is a share of the points, with a half as even."""

from typing import Literal

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts, IfAny

Cards = dict[str, int]
ChoiceVerdict = Literal["dominant", "viable", "dead", "unclear"]
CardVerdict = Literal["must-have", "played", "unused", "dead"]


class Table(Facts):
    names: list[str]
    points: list[list[Estimate]]

    def between(self, one: str, other: str) -> Estimate:
        return self.points[self.names.index(one)][self.names.index(other)]


class Variant(Facts):
    cards: Cards
    share: float


class Choice(Facts):
    """A faction, a deck that was named, or an archetype of those that were built."""

    name: str
    built: bool
    verdict: ChoiceVerdict
    against_field: Estimate
    against_others: Estimate
    """With all of them as common."""
    good: list[str]
    bad: list[str]
    cards: Cards
    core: Cards = {}
    variants: list[Variant] = []


class CardUse(Facts):
    name: str
    usage: float
    """The share of the decks in play that hold it."""
    copies: float
    verdict: CardVerdict
    win_rate: Estimate | None
    """Against the field, of `deck`: the best found without it, or with it if it is not played."""
    deck: Cards


class Pair(Facts):
    cards: list[str]
    apart: list[Estimate]
    together: Estimate
    synergy: Estimate
    usage: float


class FreshDeck(Facts):
    cards: Cards
    win_rate: Estimate


class Building(Facts):
    gains: list[float] = []
    settled: bool = True
    search_games: int = 0
    fresh: FreshDeck | None = None
    cards: list[CardUse] = []
    pairs: list[Pair] = []


class Opinion(Facts):
    """The same choices, with some bot as their pilot."""

    bot: str
    against_others: dict[str, Estimate]
    best_against_stock: Estimate | None
    pilots_gain: Estimate | None = None
    """The points that the study's pilot gains in this bot's place, with the leading choice."""


class Metagame(Facts):
    bot: str
    method: Literal["nash", "alpha-rank"]
    tolerance: float
    noun: str
    nouns: str
    """What the game calls a card, and several."""
    has_lists: bool
    matchups: Table
    equilibrium: dict[str, Estimate]
    choices: list[Choice]
    """The most played first."""
    cycles: list[list[str]]
    draws: float
    games: int = 0
    building: IfAny[Building] = None
    opinions: list[Opinion] = []


class Patch(Facts):
    changes: list[str]
    before: Metagame


class MetagameSummary(BuiltInSummary, Metagame):
    patch: IfAny[Patch] = None
