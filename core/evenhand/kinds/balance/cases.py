"""What the stages of a balance study hand to one another."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from evenhand.kinds.common.staged import Case, Stage
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array
from evenhand.protocol.summary import Facts


@dataclass(frozen=True, eq=False)
class Candidate(Case):
    """A design, as the row of values that `Variants` reads."""

    values: Array
    bots: list[Array] = field(default_factory=list, kw_only=True)
    """The parameters of bots that take the place of the objectives' own."""
    training_games: int = field(default=0, kw_only=True)


@dataclass(frozen=True, eq=False)
class Finalist(Candidate):
    search_scores: list[float]
    on_front: bool
    smaller: list[Array] = field(default_factory=list)
    """Designs with only some of its edits, if the search offers any."""


@dataclass(frozen=True, eq=False)
class RuleChange(Candidate):
    """The user's design under other rules options."""

    words: str
    rules: dict[str, JsonValue]


@dataclass(frozen=True, eq=False)
class RivalDesign(Candidate):
    """One that the study names. It has no `values`."""

    label: str


class Start(Stage):
    """What a search starts from."""

    candidates: list[Candidate]
    reference: Candidate | None
    """The user's design, measured with care, where the search needs its figures."""

    def cases(self) -> list[Candidate]:
        return [*self.candidates, *filter(None, [self.reference])]


class History(Facts):
    """The search's own scores, with a value for each generation."""

    evaluations: list[float]
    games: list[float]
    median: dict[str, list[float]]
    best: dict[str, list[float]]


class Front(Stage):
    """What it found, to be measured on a second seed."""

    finalists: list[Finalist]
    rule_changes: list[RuleChange] = []
    history: History
    reference: dict[str, Estimate]
    """The figures that targets in per cent were tied to."""

    def cases(self) -> list[Candidate]:
        return [*self.finalists, *self.rule_changes]


class Final(Stage):
    """The pick and what it is compared with, to be measured on a third seed."""

    finalist: str
    """The name of the one that was picked."""
    pick: Candidate
    baseline: Candidate | None
    """None for a design that was made from nothing."""
    smaller_fixes: list[Candidate]
    suggestions: list[RuleChange]
    rivals: list[RivalDesign]
    probes: list[Candidate]
    """Random designs, which show whether an objective depends on the design at all."""

    def compared(self) -> list[Candidate]:
        return [self.pick, *filter(None, [self.baseline]), *self.rivals]

    def cases(self) -> list[Candidate]:
        return [*self.compared(), *self.smaller_fixes, *self.suggestions, *self.probes]
