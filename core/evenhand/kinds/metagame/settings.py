"""The keys that say what players choose from, and how hard they look."""

from pydantic import Field, JsonValue, field_validator

from evenhand.pipeline.schema import Model, Study, Whole

MOST_GAMES = 10**7


class ChoiceKeys(Study):
    pick: list[str] | None = None
    choices: list[bool | int | float | str] | None = None
    decks: list[str] | None = None
    build: bool | None = None
    bot: str | None = None
    compare_bots: list[str] | None = None
    games: Whole | None = Field(default=None, ge=8, le=MOST_GAMES)
    search_games: Whole | None = Field(default=None, ge=200, le=MOST_GAMES)
    rounds: Whole = Field(default=20, ge=1, le=200)
    archetypes: Whole = Field(default=4, ge=1, le=12)
    tolerance: float = Field(default=0.02, gt=0, le=0.25)

    @field_validator("pick", "decks", "compare_bots", mode="before")
    @classmethod
    def _one_alone(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


class Before(Model):
    design: str | None = None
    rules: dict[str, JsonValue] = {}


class MetagameStudy(ChoiceKeys):
    before: Before | None = None
