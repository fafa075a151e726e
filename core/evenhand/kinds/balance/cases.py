"""What the stages of a balance study hand to one another."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import JsonValue

from evenhand.kinds.common.staged import Case, Stage
from evenhand.kinds.pricing.appraiser import Appraisal
from evenhand.pipeline.store import Stored
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array
from evenhand.protocol.summary import Facts

Advice = Literal["change", "met", "unclear", "no gain"]
"""All but the first are reasons to change nothing."""


@dataclass(frozen=True)
class Footing:
    """What edits are made on top of. It changes no value, and by default nothing at all."""

    rules: dict[str, JsonValue] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    """A sentence for each change of rules."""
    items: list[int] | None = None
    """Those that are chosen from a pool."""
    options: int = 0
    """How many of the changes are to how the game is played, and not proposed by the game."""


@dataclass(frozen=True, eq=False)
class Candidate(Case):
    """A design, as the row of values that the `Variants` of its footing read."""

    values: Array
    footing: Footing = field(default_factory=Footing, kw_only=True)
    bots: list[Array] = field(default_factory=list, kw_only=True)
    """The parameters of bots that take the place of the objectives' own."""
    training_games: int = field(default=0, kw_only=True)
    batched: bool = field(default=True, kw_only=True)
    """Whether it is to be compared with others deal for deal."""


@dataclass(frozen=True, eq=False)
class Finalist(Candidate):
    search_scores: list[float]
    on_front: bool
    smaller: list[Array] = field(default_factory=list)
    """Designs with only some of its edits, if the search offers any."""


@dataclass(frozen=True, eq=False)
class RivalDesign(Candidate):
    """One that the study names. It has no `values`."""

    label: str


class Ground(Stored):
    """What is known before the search."""

    own: Candidate | None = None
    """The user's design, with any bots that were trained for it."""
    reference: dict[str, Estimate] = {}
    """Its figures, or those of a random choice from a pool. Targets in per cent start from them."""
    footings: list[Footing]
    """One for each search."""
    settled: list[bool]
    """Whether each needs no search, as when it meets the targets with no edit."""
    suggestions: list[Footing] = []
    warnings: list[str] = []
    games: int = 0
    appraisal: Appraisal | None = None


class History(Facts):
    """The search's own scores, with a value for each generation."""

    evaluations: list[float]
    games: list[float]
    median: dict[str, list[float]]
    best: dict[str, list[float]]


class Front(Stage):
    """What one search found, to be measured on a second seed."""

    finalists: list[Finalist]
    history: History
    appraisal: Appraisal | None = None
    """Of its one finalist, if it repriced."""

    def cases(self) -> list[Finalist]:
        return self.finalists


class Final(Stage):
    """The pick and what it is compared with, to be measured on a last seed."""

    advice: Advice
    finalist: Finalist
    """The pick as it stands on the front. If it lost edits, no search has it."""
    when_picked: dict[str, Estimate]
    """Its figures on the finalists' games."""
    search: int
    """The number of the one that it came of."""
    pruned: int
    """How many edits it lost."""
    games: int
    """Those played in picking it."""
    pick: Candidate
    baseline: Candidate | None
    """None for a design that was made from nothing, or chosen from a pool."""
    smaller_fixes: list[Candidate]
    alternatives: list[Candidate]
    """Fixes of other kinds: with no change of rules, or with no edit."""
    suggestions: list[Candidate]
    rivals: list[RivalDesign]
    probes: list[Candidate]
    """Random designs, which show whether an objective depends on the design at all."""

    def compared(self) -> list[Candidate]:
        return [self.pick, *filter(None, [self.baseline]), *self.rivals]

    def cases(self) -> list[Candidate]:
        offers = [*self.smaller_fixes, *self.alternatives, *self.suggestions]
        return [*self.compared(), *offers, *self.probes]
