"""The keys of a learn study."""

from pydantic import Field, field_validator

from evenhand.pipeline.schema import Games, Study


class LearnStudy(Study):
    training: float = Field(default=1, ge=0.001, le=1000)
    start: str | None = None
    opponents: list[str] | None = None
    games: Games | None = None

    @field_validator("opponents", mode="before")
    @classmethod
    def _one_bot(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value
