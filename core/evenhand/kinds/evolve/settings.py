"""The keys of an evolve study."""

from pydantic import Field, field_validator

from evenhand.pipeline.schema import Bounds, Games, Study, Whole, named


class EvolveStudy(Study):
    bot: str | None = None
    opponent: str | None = None
    parameters: dict[str, Bounds] | None = None
    population: Whole = Field(default=100, ge=4, le=10_000)
    generations: Whole = Field(default=30, ge=1, le=100_000)
    rounds: Whole = Field(default=10, ge=1, le=10_000)
    games: Whole | None = Field(default=None, ge=1, le=100_000)
    tolerance: float = Field(default=0.02, ge=0, le=1)
    fresh_games: Games | None = None

    _lists = field_validator("parameters", mode="before")(named)
