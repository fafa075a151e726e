"""The cache key: a digest of everything that a task's result depends on."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from evenhand.pipeline.schema import Study
from evenhand.pipeline.sources import Sources, core_sources, file_digest, plugin_sources
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Design
from evenhand.protocol.game import Game
from evenhand.protocol.homes import home_of
from evenhand.protocol.params import Plugin, settings
from evenhand.protocol.records import class_of
from evenhand.protocol.tasks import Round, Task

# The design and the rules count as they were read, and the rest change no task.
_UNKEYED = {"title", "design", "rules", "runs", "sweep", "replays"}


@cache
def _class_sources(cls: type) -> list[Sources]:
    modules = dict.fromkeys(base.__module__ for base in cls.__mro__)
    others = ("builtins", "typing", "evenhand")
    with home_of(cls):
        return [plugin_sources(name) for name in modules if name.split(".")[0] not in others]


def _saved_in(plugin: Plugin) -> list[Path]:
    return list(getattr(plugin, "_files", ()))


def _read_by(plugin: Plugin) -> list[Path]:
    return _saved_in(plugin) + (plugin.sources() if isinstance(plugin, Bot) else [])


def _with_those_inside(plugins: Iterable[Plugin]) -> Iterator[Plugin]:
    for plugin in plugins:
        yield plugin
        yield from _with_those_inside(v for v in settings(plugin).values() if isinstance(v, Plugin))


def _identity(value: object) -> object:
    """JSON data that stands for a value which is not."""
    if isinstance(value, Path):
        return file_digest(value)
    if isinstance(value, Design):
        return value.describe()
    if isinstance(value, Plugin):
        code = [sources.digest for sources in _class_sources(class_of(value))]
        return [value.name, settings(value), _read_by(value), code]
    return repr(value)


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, default=_identity).encode()).hexdigest()[:24]


def extended_key(key: str, facts: object) -> str:
    return _digest([key, facts])


class Inputs:
    """What one run reads."""

    def __init__(
        self,
        study: Study,
        game: Game,
        plugins: Sequence[Plugin],
        files: Sequence[Path],
        facts: object,
    ) -> None:
        used = list(_with_those_inside(plugins))
        code = [core_sources(), *(s for plugin in used for s in _class_sources(class_of(plugin)))]
        self.code = list({sources.digest: sources for sources in code}.values())
        named = [v for plugin in used for v in settings(plugin).values() if isinstance(v, Path)]
        saved = [path for plugin in used for path in _saved_in(plugin)]
        # A bot's other files key the cache, but one that it writes to must not stop the study.
        scripts = [path for plugin in used for path in _read_by(plugin) if path.suffix == ".py"]
        self.files = [*named, *saved, *scripts, *files]
        """Those beside the code that must not change while it runs."""
        self.least = _digest([sorted(s.digest for s in self.code), game, study.seed])
        """What even a task that stands `alone` depends on."""
        self.whole = _digest([study.model_dump(exclude=_UNKEYED), game.design, plugins, facts])


def in_order(tasks: Iterable[Task]) -> list[Task]:
    """These and all that they need, each after those that it needs."""
    found: dict[Task, None] = {}
    waiting = list(tasks)[::-1]
    while waiting:  # not by recursion, as a chain of rounds may be long
        if needs := [need for need in waiting[-1].needs() if need not in found]:
            waiting += needs[::-1]
        else:
            found[waiting.pop()] = None
    return list(found)


def task_keys(inputs: Inputs, repeat: int, tasks: Iterable[Task]) -> dict[Task, str]:
    """The key of each of some tasks that are `in_order`."""
    keys: dict[Task, str] = {}

    def argument(value: object) -> object:
        if isinstance(value, Task):
            return keys[value]
        if isinstance(value, Design | Plugin | Path):
            return _identity(value)
        raise TypeError(f"a task cannot take a {type(value).__name__}; give it JSON data")

    for task in tasks:
        context = [inputs.least, task.alone or inputs.whole, repeat]
        call = [task.method.__qualname__, task.step, isinstance(task, Round)]
        keys[task] = _digest([context, call, json.dumps(task.arguments, default=argument)])
    return keys
