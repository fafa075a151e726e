"""What a balance study finds."""

from typing import Literal

from pydantic import ConfigDict, JsonValue

from evenhand.kinds.balance.cases import Advice
from evenhand.kinds.common.staged import BuiltInSummary
from evenhand.kinds.common.tuning import SettingValue
from evenhand.kinds.pricing.summary import Prices, Pricing
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.summary import Facts, IfAny
from evenhand.protocol.wording import Noun, Wording


class ObjectiveFacts(Facts):
    spec: str
    about: str
    better: Literal["lower", "higher", "inside"]
    at_least: float | None
    at_most: float | None
    percent: dict[str, float]
    met: bool | None
    """None if it has no target."""
    met_before: bool | None = None
    """By the baseline."""
    search_games: int
    games: int
    spread_between_designs: float
    noise: float
    counts_edits: bool
    only_noise: bool
    wording: Wording
    missed: bool
    """Whether it surely is. A target may be neither met nor missed, but too near to tell."""
    missed_before: bool
    change: Estimate
    """From the baseline, on the same deals."""


class UnderOneBot(Facts):
    objective: str
    bot: str
    searched: bool
    best: Estimate
    baseline: Estimate
    met: bool | None


class SettingResult(Facts):
    """It has the setting's swept keys too."""

    model_config = ConfigDict(extra="allow")
    setting: int
    targets_met: bool
    best: dict[str, Estimate]


class FrontRow(Facts):
    """A row of front.csv. Its other columns are swept keys, figures and tuned options."""

    model_config = ConfigDict(extra="allow")
    setting: int
    run: int
    finalist: str
    recommended: bool
    meets_targets: bool

    def score(self, label: str, in_search: bool = False) -> float:
        return (self.model_extra or {})[search_column(label) if in_search else label]


def search_column(label: str) -> str:
    return f"{label}_search"


class DesignRow(Facts):
    name: str
    values: dict[str, float | str]
    before: dict[str, float | str]
    """Of those that changed."""


class DesignFacts(Facts):
    columns: list[str]
    rows: list[DesignRow]
    notes: list[str]
    rules_before: dict[str, SettingValue]
    changes: list[str]
    pictures: dict[str, str]
    pictures_before: dict[str, str]


class Offer(Facts):
    """Something that the designer might do, measured on the same deals as the pick."""

    figures: dict[str, Estimate]
    met: dict[str, bool | None] = {}
    missed: list[str] = []


class Fix(Offer):
    edits: float
    file: str
    changes: list[str]
    rules: dict[str, JsonValue]
    rule_changes: list[str]


class Suggestion(Offer):
    words: str
    rules: dict[str, JsonValue]


class EvolvedDesign(Facts):
    name: str
    objectives: dict[str, Estimate]
    draws: Estimate
    worth: dict[str, Estimate]
    bots: list[dict[str, SettingValue]]


class Evolved(Facts):
    bot: str
    cycles: int
    designs: list[EvolvedDesign]
    """The pick, the baseline, and then any rivals."""
    adapted: bool = False
    """Whether the bots were learned ones that trained on, and not evolved from nothing."""


class Challenger(Facts):
    """The figures of the fix and of the user's design, with another bot in the study's place."""

    name: str
    games: int
    verdict: Literal["holds", "fails", "unclear"]
    worse: list[str]
    more_draws: bool
    old_prices: list[str] = []
    """The repriced cards whose old price is surely the fairer for this player."""
    best: dict[str, Estimate]
    baseline: dict[str, Estimate]
    draws: tuple[Estimate, Estimate]
    """Before the fix, and after."""


class Challenge(Facts):
    bot: str
    challengers: list[Challenger]
    learner_training: float
    """0 if the study asked for no learners."""
    learner_edges: tuple[Estimate, Estimate] | None
    """What the learner gains against the study's bot, before the fix and after."""


class Repriced(Facts):
    """The fix's prices, measured again."""

    prices: Prices
    at_limit: list[str]
    """Those that may move no nearer to a fair price."""
    adapted: bool
    edits_left: bool


class Freedom(Facts):
    """What the search was allowed."""

    plausible: float | None
    """The share by which it could move a value, unless bounds said otherwise."""
    within: float | None
    left_alone: list[str]
    formulas: list[str]
    pool: int | None
    """How many items there were to choose from."""
    could_choose: bool


class BalanceSummary(BuiltInSummary):
    advice: Advice
    best: dict[str, Estimate]
    baseline: dict[str, Estimate]
    targets_met: bool
    objectives: dict[str, ObjectiveFacts]
    best_file: str
    best_rules: dict[str, JsonValue]
    rules_file: str | None
    rule_changes: list[str]
    """In words: those that the edits go on top of, and then any tuned options that change."""
    pruned: int
    freedom: Freedom
    noun: Noun
    best_run: int
    from_nothing: bool
    front_size: int
    front_meeting_targets: int
    front_means: dict[str, float]
    evaluations: int
    search_games: int
    games_played: int
    budget: IfAny[int] = None
    """In games, for each run."""
    by_bot: list[UnderOneBot]
    by_setting: list[SettingResult]
    front: list[FrontRow]
    convergence: dict[str, list[float]]
    design: DesignFacts
    evolved: IfAny[Evolved] = None
    challenge: IfAny[Challenge] = None
    prices: IfAny[Prices] = None
    """Of the user's design."""
    pricing: IfAny[Pricing] = None
    repriced: IfAny[Repriced] = None
    ladder: list[Fix]
    """The smaller fixes, and last the pick."""
    alternatives: list[Fix]
    suggestions: list[Suggestion]
