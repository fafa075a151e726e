"""The keys of a balance study."""

from typing import Any, Literal

from pydantic import Field, field_validator

from evenhand.studies.schema import Bounds, Games, Model, Study, Whole, named


class Aim(Model):
    """The keys that any objective takes, beside its own parameters."""

    objective: str | None = None
    at_least: float | None = None
    at_most: float | None = None
    enough: float | None = None
    games: Whole | None = Field(default=None, ge=1, le=10**8)


class Search(Model):
    common_deals: bool = True
    remeasure: bool = True
    growth: float = Field(default=1, ge=1, le=1000)
    constraints: bool = True
    finalists: Literal["population", "front"] = "population"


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
    compare_bots: list[str] | None = None

    _lists = field_validator("objectives", "tune", mode="before")(named)

    @field_validator("optimizer", mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value
