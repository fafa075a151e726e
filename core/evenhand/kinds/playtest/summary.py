"""What a playtest finds."""

from typing import Literal

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.kinds.pricing.summary import Prices, Pricing
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts, IfAny, Point
from evenhand.protocol.wording import Noun


class Seat(Facts):
    win_rate: Estimate
    score: Estimate
    decided: IfAny[Estimate] = None
    """Its share of the games that somebody won."""


class Verdicts(Facts):
    seats: IfAny[str] = None
    draws: IfAny[str] = None
    comebacks: IfAny[str] = None
    difficulty: IfAny[str] = None
    """Of a side with no rival, against the win rate that the game names."""


class Lineup(Facts):
    """How games go between some bots."""

    bots: list[str]
    peeks: bool
    games: int
    seats: list[Seat]
    bot_win_rates: list[Estimate]
    draws: Estimate
    unfinished: Estimate
    length: Estimate
    lead_changes: IfAny[Estimate] = None
    branching: IfAny[Estimate] = None
    comebacks: IfAny[Estimate] = None
    metrics: dict[str, Estimate]
    verdicts: Verdicts


class LineupAtSetting(Lineup):
    point: Point


class Lengths(Facts):
    edges: list[int]
    shares: list[float]


class ActionUse(Facts):
    name: str
    per_game: Estimate
    when_open: Estimate
    recorded_value: Estimate | None


class Doubling(Facts):
    bot: str
    against: str
    games: int
    share: Estimate
    gain: Estimate


class PartWorth(Facts):
    name: str
    worth: Estimate
    edge: Estimate
    flag: Literal["", "strong", "weak"]
    deals: int


class Ban(Facts):
    kind: Literal["action", "part"]
    name: str
    loss: Estimate
    flag: Literal["", "needed", "harmful"]
    deals: int


class PlaytestSummary(BuiltInSummary, Lineup):
    lengths: Lengths
    action_use: list[ActionUse]
    skills: list[Lineup]
    ladder: list[Doubling]
    parts: list[PartWorth]
    noun: Noun = Noun("part", "parts")
    """What the game calls its parts."""
    per_copy: bool
    bans: list[Ban]
    prices: IfAny[Prices] = None
    pricing: IfAny[Pricing] = None
    each_setting: list[LineupAtSetting]
    tolerance: float
    fixed_seats: bool
    fair_shares: list[float]
    """By seat."""
    teams: IfAny[list[list[int]]] = None
    for_score: IfAny[tuple[float, float]] = None
    """The worst score and the best, if the game is played for its score."""
