"""The keys of a balance study."""

import re
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, FiniteFloat, PlainValidator, TypeAdapter, field_validator

from evenhand.studies.schema import Bounds, Games, Model, Study, Whole, named


class Share(NamedTuple):
    """A target such as `50%`: that much of what the user's own design scores."""

    percent: float


def _limit(value: Any) -> float | Share:
    if isinstance(value, str) and (found := re.fullmatch(r"\s*(\d{1,6}(\.\d+)?)\s*%\s*", value)):
        return Share(float(found[1]))
    return TypeAdapter(FiniteFloat).validate_python(value)


Limit = Annotated[float | Share, PlainValidator(_limit)]


class Aim(Model):
    """The keys that any objective takes, beside its own parameters."""

    objective: str | None = None
    at_least: Limit | None = None
    at_most: Limit | None = None
    enough: Limit | None = None
    games: Whole | None = Field(default=None, ge=1, le=10**8)


class Search(Model):
    common_deals: bool = True
    remeasure: bool = True
    growth: float = Field(default=1, ge=1, le=1000)
    constraints: bool = True
    ladder: bool = True
    finalists: Literal["population", "front"] = "population"


class Rival(Model):
    design: str | None = None
    rules: dict[str, Any] = {}


class Evolving(Model):
    cycles: Whole = Field(default=4, ge=1, le=1000)
    designs: Whole = Field(default=100, ge=20, le=10_000)
    finalists: Whole = Field(default=3, ge=1, le=100)
    bots: Whole = Field(default=2, ge=1, le=20)
    population: Whole = Field(default=60, ge=4, le=10_000)
    generations: Whole = Field(default=12, ge=1, le=100_000)
    rounds: Whole = Field(default=3, ge=1, le=10_000)
    games: Whole = Field(default=12, ge=1, le=100_000)
    ladder: bool = False
    rivals: dict[str, Rival] = {}


class BalanceStudy(Study):
    objectives: dict[str, dict[str, Any]] = {}
    optimizer: dict[str, Any] = {}
    games: Whole = Field(default=30, ge=1, le=10**8)
    fresh_games: Games | None = None
    final_games: Games | None = None
    bounds: dict[str, Bounds] = {}
    locked: list[Any] = []
    tune: dict[str, Bounds] | None = None
    search: Search = Field(default_factory=Search)
    suggest: bool | None = None
    compare_bots: list[str] | None = None
    evolve: Evolving | None = None

    _lists = field_validator("objectives", "tune", mode="before")(named)

    @field_validator("evolve", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        return {} if value is True else None if value is False else value

    @field_validator("optimizer", mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value
