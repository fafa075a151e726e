"""What a curve study found."""

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts, IfAny


class Level(Facts):
    name: str
    win_rate: Estimate
    spike: bool
    target: float | None
    changes: list[str]
    tuned: Estimate
    """With the changes, if it has any."""
    met: bool | None
    missed: bool
    """Whether it surely is."""


class CurveSummary(BuiltInSummary):
    levels: list[Level]
    bot: str
    tolerance: float
    within: float
    targets_met: IfAny[bool] = None
    tuned_file: IfAny[str] = None
    games_played: int
