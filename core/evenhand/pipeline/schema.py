"""The keys that every kind of study has, and checking a mapping against a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from evenhand.errors import InputError, unknown
from evenhand.loading.plugins import open_game
from evenhand.protocol.game import Game

STUDY_VERSION = 1
MAX_GAMES = 10**10
M = TypeVar("M", bound="Model")


def _no_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


Whole = Annotated[int, BeforeValidator(_no_flag)]
Games = Annotated[Whole, Field(ge=2, le=MAX_GAMES)]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_is_default(cls, data: Any) -> Any:
        """A key with nothing after it, as when its lines are commented out, is left unset."""
        if not isinstance(data, dict):
            return {} if data is None else data
        return {k: v for k, v in data.items() if v is not None or k not in cls.model_fields}


class Study(Model):
    """A kind with nested keys declares them in a subclass, which it names as `settings_type`."""

    kind: str
    game: str
    format_version: Whole = STUDY_VERSION
    title: str | None = None
    design: str | None = None
    rules: dict[str, Any] = {}
    runs: Whole = Field(default=1, ge=1)
    seed: Whole = 1
    sweep: dict[str, Any] = {}
    replays: bool = True

    checked_keys: ClassVar[tuple[str, ...]] = ()
    """Those of a kind's own keys that `evenhand check` reads."""

    @classmethod
    def spelled_out(cls, data: dict[str, Any], folder: Path) -> dict[str, Any]:
        """A study's mapping with shorthand and defaults written out, for a sweep to reach into."""
        return data

    def open_game(self, folder: Path) -> Game:
        return open_game(self.game, self.design, self.rules, folder)


class ParamStudy(Study):
    """For a kind whose own keys are its `param`s."""

    model_config = ConfigDict(extra="allow")


class Bounds(Model):
    low: float | None = None
    high: float | None = None
    step: float | None = Field(default=None, ge=0)
    within: float | None = Field(default=None, gt=0)


def named(value: Any) -> Any:
    """A name, or a list of names, stands for a mapping of names to their defaults."""
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        value = dict.fromkeys(names)
    return (
        {k: {} if v is None else v for k, v in value.items()} if isinstance(value, dict) else value
    )


def _models(hint: Any) -> Iterator[type[Model]]:
    if isinstance(hint, type) and issubclass(hint, Model):
        yield hint
    for inner in get_args(hint):
        yield from _models(inner)


def _known_keys(model: type[Model], path: tuple[Any, ...]) -> list[str]:
    for key in path:
        if key in model.model_fields:
            model = next(_models(model.model_fields[key].annotation), model)
    return list(model.model_fields)


def validated(model: type[M], data: Any) -> M:
    """The model, or one error about the first thing wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        first = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path = first["loc"]
        name = next((key for key in reversed(path) if isinstance(key, str)), "this")
        if first["type"] == "extra_forbidden":
            error = unknown("key", name, _known_keys(model, path[:-1]))
        elif first["type"] == "missing":
            error = InputError(f"the key '{name}' is missing", "Add it.")
        else:
            wanted = first["msg"].removeprefix("Value error, ").split(", unable")[0]
            wanted = wanted.replace("Input should be", "Make it").split(" or instance")[0]
            wanted = wanted.replace("valid dictionary", "mapping of keys to values")
            error = InputError(f"{name} cannot be '{str(first['input'])[:60]}'", f"{wanted}.")
        error.keys = path
        raise error from None
