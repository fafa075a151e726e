"""A run of a kind of study that a plugin brings."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from pydantic import ConfigDict

from evenhand.errors import about, unknown
from evenhand.loading.plugins import build, load_bot, variant
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Design
from evenhand.protocol.game import Game
from evenhand.protocol.params import Plugin, declared, settings
from evenhand.protocol.study_kind import StudyKind, Task
from evenhand.studies.run import Run
from evenhand.studies.schema import Study
from evenhand.studies.sources import file_digest


class PluginStudy(Study):
    model_config = ConfigDict(extra="allow")


class PluginRun(Run[PluginStudy]):
    model = PluginStudy
    stages = ()
    kind_class: ClassVar[type[StudyKind]]

    def __init__(self, study: PluginStudy, folder: Path, repeat: int = 0) -> None:
        super().__init__(study, folder, repeat)
        own = study.model_extra or {}
        for key in own:
            if key not in declared(self.kind_class):
                with about(key):
                    raise unknown("key", key, [*declared(self.kind_class), *Study.model_fields])
        given = {key: value for key, value in own.items() if value is not None}
        self.kind: StudyKind = build(self.kind_class, given, self.game, folder)
        self.kind.table, self.kind._run = self.game, self
        self._loaded: list[Bot] = []
        self.kind.prepare()
        self._bots = list(self._loaded)
        self._keys: dict[Task, str] = {}

    def load_bot(self, spec: str) -> Bot:
        self._loaded.append(load_bot(spec, self.game, self.folder))
        return self._loaded[-1]

    def variant(self, design: Design | None, rules: dict[str, Any]) -> Game:
        return variant(self.game, design, rules)

    def plugins(self) -> Sequence[Plugin]:
        return [self.kind, *self._bots]

    def files(self) -> list[str]:
        return self.kind.files()

    def guess_seconds(self) -> dict[str, float]:
        return {}

    @cached_property
    def named(self) -> dict[str, Task]:
        return dict(self.kind.tasks())

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """Every task by its key, each after those that it needs."""
        for task in self.named.values():
            self.key(task)
        return {key: task for task, key in self._keys.items()}

    @cached_property
    def _always(self) -> list[Any]:
        code = sorted({sources.digest for sources in self.sources()})
        return [code, self.game.name, settings(self.game), self.study.seed, self.repeat]

    @cached_property
    def _whole(self) -> str:
        return self.fingerprint()

    def key(self, task: Task) -> str:
        if task not in self._keys:
            facts = [self._always, task.alone or self._whole, task.method.__qualname__]
            text = json.dumps([facts, task.arguments], default=self._identity)
            self._keys[task] = hashlib.sha256(text.encode()).hexdigest()[:24]
        return self._keys[task]

    def _identity(self, value: Any) -> Any:
        if isinstance(value, Task):
            return self.key(value)
        if isinstance(value, Design):
            return value.describe()
        if isinstance(value, Plugin):
            return [value.name, settings(value)]
        if isinstance(value, Path):
            return file_digest(value)
        raise TypeError(f"a task cannot take a {type(value).__name__}; give it JSON data")
