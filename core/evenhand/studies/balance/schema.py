"""The keys of a balance study."""

from typing import Any, Literal

from pydantic import Field, field_validator

from evenhand.studies.schema import Games, Model, Study, Whole


class Aim(Model):
    """The keys that any objective takes, beside its own parameters."""

    objective: str | None = None
    at_least: float | None = None
    at_most: float | None = None
    enough: float | None = None
    games: Whole | None = Field(None, ge=1, le=10**8)


class Bounds(Model):
    low: float | None = None
    high: float | None = None
    step: float | None = Field(None, ge=0)
    within: float | None = Field(None, gt=0)


class Search(Model):
    common_deals: bool = True
    remeasure: bool = True
    growth: float = Field(1, ge=1, le=1000)
    constraints: bool = True
    finalists: Literal["population", "front"] = "population"


def _named(value: Any) -> Any:
    """A name, or a list of names, stands for a mapping of names to their defaults."""
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        value = dict.fromkeys(names)
    return (
        {k: {} if v is None else v for k, v in value.items()} if isinstance(value, dict) else value
    )


class BalanceStudy(Study):
    objectives: dict[str, dict[str, Any]] = {}
    optimizer: dict[str, Any] = {}
    games: Whole = Field(30, ge=1, le=10**8)
    fresh_games: Games | None = None
    final_games: Games | None = None
    bounds: dict[str, Bounds] = {}
    locked: list[Any] = []
    tune: dict[str, Bounds] | None = None
    search: Search = Field(default_factory=Search)
    compare_bots: list[str] | None = None

    _lists = field_validator("objectives", "tune", mode="before")(_named)

    @field_validator("optimizer", mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value
