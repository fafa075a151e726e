"""What training a bot finds."""

from typing import Literal

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts

Status = Literal["learned", "unfinished", "failed"]


class Result(Facts):
    """Of one bot against a table of another."""

    games: int
    share: Estimate
    gain: Estimate
    """Over what the other would get in its place."""


class Milestone(Facts):
    """The bot as it was part of the way through."""

    games: int
    against: dict[str, Result]
    against_final: Result | None
    """None for the final bot itself."""


class LearnSummary(BuiltInSummary):
    status: Status
    bot_file: str
    training: float
    training_games: int
    opponents: dict[str, Result]
    curve: list[Milestone]
    skills: dict[int, Result]
    """Each level against the best."""
    has_rivals: bool
    noticed: list[str]
    """The fields of the state that it reads."""
