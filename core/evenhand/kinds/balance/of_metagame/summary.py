"""What it finds."""

from typing import Literal

from pydantic import JsonValue

from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.kinds.metagame.summary import Metagame
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts
from evenhand.protocol.wording import Wording

Advice = Literal["change", "met", "unclear", "no gain"]


class Dropped(Facts):
    """Edits that look right with the old decks, and that players build their way round."""

    changes: list[str]
    with_old_decks: dict[str, Estimate]
    rebuilt: dict[str, Estimate]
    leader: str


class Aim(Facts):
    wording: Wording
    at_least: float | None
    at_most: float | None
    counts_edits: bool
    met: bool
    missed: bool
    """Whether it surely is."""


class MetagameBalanceSummary(BuiltInSummary):
    advice: Advice
    targets_met: bool
    aims: dict[str, Aim]
    best: dict[str, Estimate]
    baseline: dict[str, Estimate]
    best_file: str
    best_rules: dict[str, JsonValue]
    edits: int
    changes: list[str]
    pictures: dict[str, str]
    before: Metagame
    after: Metagame | None
    dropped: list[Dropped]
    games: int
