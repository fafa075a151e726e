"""Declared settings: a game's rules options and the parameters of bots, objectives, optimisers."""

import inspect
import math
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError

from evenhand.errors import InputError, about, unknown
from evenhand.protocol.specs import format_spec

NAME_OPTION = "_evenhand_name_option"
"""A setting called `name` is declared as this and read from `settings`, as a plugin has a name."""


@dataclass(frozen=True)
class Param:
    default: Any
    low: float | None
    high: float | None
    help: str
    tunable: bool


def param(
    default: Any,
    low: float | None = None,
    high: float | None = None,
    help: str = "",
    *,
    tunable: bool = True,
) -> Any:
    """Declare a setting on an annotated class attribute: `at: int = param(20, 1, 100)`.

    A search changes it only within `low` and `high`; with `tunable=False`, only if told to.
    """
    return Param(default, low, high, help, tunable)


@cache
def hints(cls: type) -> dict[str, Any]:
    """The annotated instance attributes of a class."""
    return {
        name: hint
        for name, hint in get_type_hints(cls).items()
        if get_origin(hint) is not ClassVar and not name.startswith("_")
    }


def declared(cls: type) -> dict[str, Param]:
    return _declared(cls)


@cache
def _declared(cls: type) -> dict[str, Param]:
    cls = getattr(cls, "_plain", cls)  # a packed record's class hides its parameters
    names = dict.fromkeys(name for base in cls.__mro__ for name in vars(base))
    found = {name: value for name in names if isinstance(value := getattr(cls, name, 0), Param)}
    return {"name" if name == NAME_OPTION else name: value for name, value in found.items()}


def kind_of(cls: type, name: str) -> Any:
    return hints(cls).get(name, type(declared(cls)[name].default))


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    return TypeAdapter(hint)


def checked(cls: type, name: str, value: Any) -> Any:
    """The value, converted from text if need be, and within its declared range."""
    spec, hint = declared(cls)[name], kind_of(cls, name)
    if isinstance(hint, type) and issubclass(hint, Plugin):
        return value
    if any(get_origin(kind) is list for kind in (hint, *get_args(hint))) and isinstance(value, str):
        value = [item.strip() for item in value.split(",") if item.strip()]
    if hint is str and type(value) is int:
        value = str(value)
    low, high = spec.low, spec.high
    span = "" if low is None else f" of at least {low:g}"
    if high is not None:
        span = f" of at most {high:g}" if low is None else f" from {low:g} to {high:g}"
    try:
        result = _adapter(hint).validate_python(value)
    except ValidationError as error:
        wanted = error.errors()[0]["msg"].removeprefix("Input should be ").split(", unable")[0]
        wanted = wanted.split(", got")[0].replace("valid integer", "whole number")
        raise InputError(f"{name} cannot be '{value}'", f"Give {wanted}{span}.") from None
    if type(result) in (int, float):
        fits = (low is None or result >= low) and (high is None or result <= high)
        if isinstance(value, bool) or not fits or abs(result) > 2**62 or math.isnan(result):
            raise InputError(f"{name} cannot be {value}", f"Give a number{span}.")
    return result


class Plugin:
    """What games, bots, objectives and optimisers share: a name and declared settings."""

    name: ClassVar[str]
    _setting: ClassVar[str] = "parameter"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = "".join(f"_{c.lower()}" if c.isupper() else c for c in cls.__name__)
            cls.name = cls.name.lstrip("_")

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        plugin = super().__new__(cls)
        vars(plugin)["_arguments"] = args, kwargs  # so that it can be made afresh for each game
        return plugin

    def __init__(self, /, **settings: Any) -> None:
        super().__init__()
        cls: type = type(self)
        settings |= getattr(self, "_given", {})  # set by `configured`, before a subclass's __init__
        values = {name: spec.default for name, spec in declared(cls).items()}
        for name, value in settings.items():
            with about(name):
                if name not in declared(cls):
                    raise unknown(f"{self.name} {self._setting}", name, declared(cls))
                values[name] = checked(cls, name, value)
        for name, value in values.items():
            if name != "name":
                setattr(self, name, value)
        self._given = {name: values[name] for name in settings}

    def __str__(self) -> str:
        """The SPEC that builds it again."""
        return getattr(self, "_alias", None) or format_spec(self.name, given(self))


P = TypeVar("P", bound=Plugin)
T = TypeVar("T")


def configured(
    cls: type[P],
    values: dict[str, Any],
    arguments: Any = ((), {}),
    attributes: dict[str, object] | None = None,
) -> P:
    """An instance with these settings, even if its own `__init__` knows nothing of them.

    It has the `attributes` before that runs.
    """
    if cls.__init__ is Plugin.__init__:
        plugin = cls(**values)
        vars(plugin).update(attributes or {})
        return plugin
    plugin = cls.__new__(cls, *arguments[0], **arguments[1])
    vars(plugin).update(attributes or {})
    Plugin.__init__(plugin, **values)
    chosen = given(plugin)
    cls.__init__(plugin, *arguments[0], **arguments[1])
    vars(plugin).update(chosen)
    return plugin


def given(plugin: Plugin) -> dict[str, Any]:
    """The settings that were chosen, as opposed to left at their defaults, in declared order."""
    chosen = getattr(plugin, "_given", {})
    return {name: chosen[name] for name in declared(type(plugin)) if name in chosen}


def settings(plugin: Plugin) -> dict[str, Any]:
    """Every setting's value."""
    cls: type = type(plugin)
    return {name: spec.default for name, spec in declared(cls).items()} | given(plugin)


def first_paragraph(cls: type) -> str:
    """The first paragraph of a class's own docstring."""
    return " ".join(inspect.cleandoc(cls.__doc__ or "").split("\n\n")[0].split())


def opted_in(plugin: type, name: str, base: type[T]) -> type[T] | None:
    """A class that a plugin names as an attribute. Its own members may have any name, so one
    counts only if it is a subclass of `base`."""
    found = getattr(plugin, name, None)
    return found if isinstance(found, type) and issubclass(found, base) else None
