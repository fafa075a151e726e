"""What a playtest of match-3 finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from evenhand import Estimate, Summary

Flag = Literal["impossible", "spike", "pure luck", "free win"]
_IF_ANY = {"exclude_if": lambda value: value is None}
"""For a field that summary.json leaves out while it is None."""


@dataclass(frozen=True)
class WholeEstimate:
    """An estimate in whole numbers, which summary.json keeps whole."""

    mean: int
    low: int
    high: int


@dataclass(frozen=True)
class _Rate:
    mean: float
    low: float
    high: float

    @property
    def rate(self) -> Estimate:
        return Estimate(self.mean, self.low, self.high)


@dataclass(frozen=True)
class RateAtMoves(_Rate):
    moves: int


@dataclass(frozen=True)
class RateAtDeviation(_Rate):
    deviation: float


@dataclass(frozen=True)
class Attempts:
    average: Estimate
    nine_in_ten: WholeEstimate


@dataclass(frozen=True)
class RatedGoal:
    """Its figures are of the lost runs, and None where there is none to count."""

    goal: str
    count: int
    missed: Estimate | None
    only_one_missed: Estimate | None
    left: Estimate | None


@dataclass
class RatedLevel:
    name: str
    moves: int
    runs: int
    win_rate: Estimate
    loss_rate: Estimate
    losses: int
    completion_of_losses: Estimate | None
    moves_in_wins: Estimate | None
    score: Estimate
    score_range: tuple[int, int]
    star_scores: list[int]
    """The level's own thresholds."""
    stars: list[Estimate | None] | None
    """The share of wins that end with one star, two and three."""
    suggested_stars: list[WholeEstimate]
    by_moves: list[RateAtMoves]
    goals: list[RatedGoal]
    """The one that loses most runs comes first."""
    near_misses: Estimate | None
    shuffled: Estimate
    shuffles: Estimate
    dead_boards: Estimate
    attempts: Attempts | None
    uncleared: list[float]
    """For each cell, the share of losses that leave it."""
    deviation: float
    bot: str
    tactics: list[str]
    by_deviation: list[RateAtDeviation]
    flags: list[Flag]
    neighbours: float | None = field(default=None, metadata=_IF_ANY)
    """The median win rate of the levels around it, in a pack of three or more."""
    pictures: dict[str, str] | None = field(default=None, metadata=_IF_ANY)
    """SVG by caption, if the report shows this level in detail."""

    @property
    def careful(self) -> Estimate:
        """The win rate at deviation 0."""
        return self.by_deviation[0].rate

    @property
    def random(self) -> Estimate:
        """The win rate at deviation 1."""
        return self.by_deviation[-1].rate


class LevelRun(NamedTuple):
    run: int
    won: bool
    moves: int
    completion: float
    score: int
    stars: int
    shuffles: int


@dataclass(frozen=True)
class Prediction:
    name: str
    players: float
    predicted: float
    """By a fit to all the other levels, so its error is honest."""


@dataclass(frozen=True)
class Calibration:
    deviation: Estimate
    error: Estimate
    error_of_guessing: Estimate
    beats_guessing: bool
    levels: list[Prediction]
    forecast: dict[str, float]
    """For the levels that have no players' rate."""


class PlaytestSummary(Summary):
    levels: list[RatedLevel]
    skills: list[float]
    """The deviations that are compared."""
    calibration: Calibration | None
    spike: float
    extra_moves: int
    tactics: list[str]
    """Those that replace each level's own, if any."""
    runs: list[LevelRun] | None = field(default=None, metadata=_IF_ANY)
    """The first runs, in a study of one level."""
