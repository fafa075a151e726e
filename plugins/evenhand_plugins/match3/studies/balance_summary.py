"""What the tuning of a pack finds."""

from dataclasses import dataclass

from evenhand import Estimate, Summary


@dataclass(frozen=True)
class TunedLevel:
    name: str
    deviation: float
    target: float
    before: Estimate
    after: Estimate
    search: float
    """Its win rate in the runs that the search saw."""
    changes: list[str]
    met: bool
    why: str | None
    """Why it is not shown to be on target, and what to do."""


class BalanceSummary(Summary):
    levels: list[TunedLevel]
    best: dict[str, Estimate]
    baseline: dict[str, Estimate]
    targets_met: bool
    tolerance: float
    final_games: int
    best_file: str
    within: float | None = None
    one_step: bool = False
