"""What a study finds: the fields that every summary.json has, and the rows of results.parquet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from evenhand.protocol.estimates import Estimate
from evenhand.protocol.faults import FaultCount

SUMMARY = ("summary", 1)
SEED = "seed"
"""The line of a sweep that changes nothing but the luck."""
T = TypeVar("T")
IfAny = Annotated[T | None, Field(exclude_if=lambda value: value is None)]
"""A field that the JSON leaves out while it is None."""
Point = dict[str, JsonValue]
"""One setting of a sweep: its values, by dotted key."""


class Facts(BaseModel):
    """The base of a summary and of its parts."""

    model_config = ConfigDict(defer_build=True)


@dataclass(frozen=True)
class Figure:
    """A row of results.parquet."""

    case: str
    name: str
    estimate: Estimate
    compared: bool = False
    """Whether the comparison of a sweep's settings, or of repeated runs, uses it."""
    searched: bool = False
    """Whether it comes of a search, whose luck its interval leaves out."""
    search_score: float | None = None


class Spread(Facts):
    n: int
    minimum: float
    q1: float
    median: float
    q3: float
    mean: float
    sd: float | None
    maximum: float


class OverallSpread(Spread):
    figure: str
    games: Literal["fresh", "search"]


class SpreadAtValue(Spread):
    value: str


class SettingTest(Facts):
    test: str
    p: float
    effect: float
    p_corrected: float = 1.0
    matters: bool = False
    at_most: float | None = None
    """How far apart the effect could truly put two settings, with 95% confidence."""


class SettingEffect(Facts):
    setting: str
    figure: str
    levels: list[SpreadAtValue]
    test: SettingTest | None


class Interaction(Facts):
    """Whether what one line of a sweep does to a figure depends on another."""

    settings: tuple[str, str]
    figure: str
    values: tuple[list[str], list[str]]
    means: list[list[float]]
    """A row for each value of the first line, and a column for each of the second."""
    test: SettingTest | None


class Comparison(Facts):
    overall: list[OverallSpread]
    by_setting: list[SettingEffect]
    interactions: list[Interaction] = []
    searched: bool = False
    """Whether the figures come of searches, so that it takes more runs to be surer."""


class TellingGame(Facts):
    label: str
    title: str
    outcome: str
    page: str
    trace: str
    bots: list[str]
    among: int


class Summary(Facts):
    """summary.json. A kind adds its fields in a subclass; the pipeline fills in these.

    A kind may give `warnings`, `seeds` and `shown_setting` itself.
    """

    format: str = SUMMARY[0]
    format_version: int = SUMMARY[1]
    kind: str = ""
    title: str = ""
    files: list[str] = []
    game: str = ""
    settings: dict[str, JsonValue] = {}
    rules: dict[str, JsonValue] = {}
    design_digest: str = ""
    versions: dict[str, str] = {}
    seeds: dict[str, JsonValue] = {}
    warnings: list[str] = []
    shown_setting: Point = {}
    plugin: IfAny[bool] = True
    faults: list[FaultCount] = []
    comparison: Comparison | None = None
    replays: IfAny[list[TellingGame]] = None


def common_fields(data: Mapping[str, object]) -> Summary:
    """From any summary's JSON. A kind whose summary is a dictionary may have reused their names."""
    try:
        return Summary.model_validate(data)
    except ValidationError as error:
        reused = {problem["loc"][0] for problem in error.errors()}
        return Summary.model_validate({k: v for k, v in data.items() if k not in reused})
