"""The keys of a balance study."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, PlainValidator, TypeAdapter, field_validator

from evenhand.errors import InputError, about
from evenhand.kinds.balance.plausible import USUAL_SHARE
from evenhand.kinds.balance.repricing_keys import repricing_keys
from evenhand.kinds.balance.targets import Share
from evenhand.loading.plugins import find_class, unprepared
from evenhand.pipeline.drafting import DRAFTED
from evenhand.pipeline.schema import Bounds, Games, Model, Study, Whole, named, validated
from evenhand.protocol.game import Game, seated, usual_objectives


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


class SearchKeys(Model):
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


class FixKeys(Study):
    """What to aim for, and what may change."""

    objectives: dict[str, dict[str, Any]] = {}
    bounds: dict[str, Bounds] = {}
    locked: list[Any] = []
    plausible: float | None = Field(default=None, gt=0)
    tune: dict[str, Bounds] | None = None

    _lists = field_validator("objectives", "tune", mode="before")(named)

    @field_validator("plausible", mode="before")
    @classmethod
    def _usual_share(cls, value: object) -> object:
        if isinstance(value, bool):
            return USUAL_SHARE if value else None
        return value


class BalanceStudy(FixKeys):
    optimizer: dict[str, Any] = {}
    games: Whole = Field(default=30, ge=1, le=10**8)
    budget: Games | None = None
    fresh_games: Games | None = None
    final_games: Games | None = None
    rule_changes: Whole = Field(default=0, ge=0, le=8)
    choose: Whole | None = Field(default=None, ge=1)
    search: SearchKeys = Field(default_factory=SearchKeys)
    suggest: bool | None = None
    compare_bots: list[str] | None = None
    evolve: Evolving | None = None
    challenge: bool | Literal["bots"] = True
    price: bool | str | None = None

    checked_keys = ("objectives", "final_games")

    @field_validator("evolve", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        if isinstance(value, bool):
            return {} if value else None
        return value

    @field_validator("optimizer", mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @classmethod
    def spelled_out(cls, data: dict[str, Any], folder: Path) -> dict[str, Any]:
        if not data.get("objectives") and isinstance(data.get("game"), str):
            own = {key: value for key, value in data.items() if key != "objectives"}
            data = cls._usual_keys(data, folder) | own
        full = {key: named(data[key]) for key in ("objectives", "tune") if data.get(key)}
        if isinstance(data.get("optimizer"), str):
            full["optimizer"] = {"name": data["optimizer"]}
        return data | full

    @classmethod
    def _usual_keys(cls, data: dict[str, Any], folder: Path) -> dict[str, Any]:
        with about("game"):
            game = find_class("game", data["game"], folder=folder)
        # Where a design can be made from nothing, the keys that suit editing one do not apply.
        if game.design_type and "blank" not in vars(game.design_type):
            opened = validated(cls, data).open_game(folder)
            keys = {k: v for k, v in opened.default_study().items() if k != DRAFTED}
            with about("price"):
                return (
                    {"objectives": usual_objectives(opened)} | keys | repricing_keys(opened, data)
                )
        if game.default_objectives is Game.default_objectives:  # they depend on its teams
            with suppress(InputError):  # a sweep may yet mend the rules; each run is checked anyway
                return {"objectives": usual_objectives(validated(cls, data).open_game(folder))}
        return {"objectives": game.default_objectives}

    def blank_game(self, folder: Path) -> Game | None:
        """With a design to fill from nothing, if the study names none and the game has such."""
        if self.design is None:
            game = unprepared(self.game, self.rules, folder)
            with about("rules"):
                if game.design_type and (blank := game.design_type.blank(game)):
                    return seated(game, blank)
        return None

    def open_game(self, folder: Path) -> Game:
        return self.blank_game(folder) or super().open_game(folder)
