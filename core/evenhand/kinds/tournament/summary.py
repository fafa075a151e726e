"""What a tournament finds."""

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.faults import FaultCount
from evenhand.protocol.summary import Facts, IfAny


class RatedBot(Facts):
    name: str
    rating: Estimate
    elo: float
    peeks: bool


class Standings(Facts):
    bots: list[RatedBot]
    """From best to worst."""
    head_to_head: dict[str, dict[str, Estimate]]
    """Each one's share of the points against each other."""
    rounds: int
    games: int
    warnings: list[str] = []
    faults: list[FaultCount] = []
    absent: dict[str, str] = {}
    forfeits: IfAny[dict[str, str]] = None
    """Why each bot that crashed or froze its process loses all its games."""


class TournamentSummary(BuiltInSummary, Standings):
    teams: IfAny[list[list[int]]] = None
