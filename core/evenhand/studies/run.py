"""One run of a study: the base of every kind, and the cases that its steps hand on."""

import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.errors import InputError, about, unknown
from evenhand.loading.plugins import find_class, open_game
from evenhand.loading.registry import registry
from evenhand.progress import Report
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import Plugin, settings
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.streams import derive
from evenhand.protocol.study_kind import StudyKind
from evenhand.studies.checkpoints import Checkpoint
from evenhand.studies.schema import STUDY_VERSION, Study, validated
from evenhand.studies.sources import Sources, core_sources, file_digest, plugin_sources

KINDS = ("balance", "evolve", "playtest", "tournament")
S = TypeVar("S", bound=Study)
Scores = dict[str, dict[str, Estimate]]
"""By case, then by figure."""


@dataclass
class Case:
    """Something to play and measure: a design or a bot, on some deals."""

    name: str
    seed: int
    games: dict[str, int]
    """How many games each measure gets; 0 for one that needs none."""
    values: Array = field(default_factory=lambda: np.zeros(0))
    note: dict[str, Any] = field(default_factory=dict)


class Run(Generic[S]):
    """One setting of a study, with one of its repeats. Building it checks every setting.

    A kind plays the cases of its `stages` in order. `generate` makes the first stage's cases,
    `optimise` those of "front", and `pick` those of "final".
    """

    model: ClassVar[type[Study]]
    stages: ClassVar[tuple[str, ...]] = ("start",)

    def __init__(self, study: S, folder: Path, repeat: int = 0) -> None:
        self.study, self.folder, self.repeat = study, folder, repeat
        self.game = self.open()
        self._meters: dict[tuple[Any, ...], Meter] = {}

    @classmethod
    def spelled_out(cls, data: dict[str, Any], folder: Path) -> dict[str, Any]:
        """A study's mapping with shorthand and defaults written out, for a sweep to reach into."""
        return data

    @classmethod
    def refined(cls, study: Any) -> type["Run[Any]"]:
        """The class that runs this study, where its settings call for a subclass."""
        return cls

    def open(self) -> Game:
        return open_game(self.study.game, self.study.design, self.study.rules, self.folder)

    def seed(self, *purpose: object) -> int:
        return derive(self.study.seed, self.repeat, *purpose)

    def plugins(self) -> Sequence[Plugin]:
        """The bots, objectives and optimisers in use."""
        raise NotImplementedError

    def guess_seconds(self) -> dict[str, float]:
        """Rough CPU time for each stage, and for "optimise". It only sizes the jobs."""
        raise NotImplementedError

    def files(self) -> list[str]:
        """The result files of this kind, beside those that every study has."""
        return []

    def generate(self) -> list[Case]:
        raise NotImplementedError

    def optimise(
        self, cases: list[Case], scores: Scores, checkpoint: Checkpoint, progress: Report
    ) -> tuple[list[Case], dict[str, Array]]:
        """The front's cases, and a history with one entry per generation."""
        raise NotImplementedError

    def pick(self, cases: list[Case], scores: Scores) -> list[Case]:
        raise NotImplementedError

    def measures(self, case: Case) -> Mapping[str, Objective]:
        raise NotImplementedError

    def meters(self, case: Case) -> dict[int, Meter]:
        """A case's measures, grouped by their number of games so that they can share matches."""
        measures = self.measures(case)
        groups: dict[int, dict[str, Objective]] = defaultdict(dict)
        for label, games in case.games.items():
            groups[games][label] = measures[label]
        for group in groups.values():
            if (key := tuple(group.items())) not in self._meters:
                self._meters[key] = Meter(self.game, group, case.note.get("length"))
        return {games: self._meters[tuple(group.items())] for games, group in groups.items()}

    def cost(self, case: Case) -> float:
        """Guessed seconds to play a case."""
        return sum(meter.guess_seconds(games) for games, meter in self.meters(case).items())

    def table(self, case: Case) -> Game:
        return table_for(self.game)

    def sources(self) -> list[Sources]:
        return [core_sources(), *(s for p in self._in_use() for s in _class_sources(class_of(p)))]

    def data_files(self) -> list[Path]:
        """Files that settings name, such as a bot's script."""
        named = [v for p in self._in_use() for v in settings(p).values() if isinstance(v, Path)]
        saved = [path for p in self._in_use() for path in getattr(p, "_files", ())]
        # A bot's other files key the cache, but one that it writes to must not stop the study.
        code = [path for p in self._in_use() for path in _read_by(p) if path.suffix == ".py"]
        return named + saved + code

    def _in_use(self) -> Iterator[Plugin]:
        queue: list[Plugin] = [self.game, *self.plugins()]
        while queue:
            yield queue[0]
            queue = queue[1:] + [v for v in settings(queue[0]).values() if isinstance(v, Plugin)]

    def fingerprinted(self) -> Any:
        """JSON data that the results depend on, beyond the study, its design and its plugins."""
        return None

    def fingerprint(self) -> str:
        """A digest of everything but the repeat number that the results depend on."""
        facts = [
            self.study.model_dump(exclude={"title", "design", "rules", "runs", "sweep", "replays"}),
            self.game.design.describe() if self.game.design else None,
            [
                (
                    plugin.name,
                    settings(plugin),
                    _read_by(plugin),
                    [s.digest for s in _class_sources(class_of(plugin))],
                )
                for plugin in self._in_use()
            ],
            core_sources().digest,
            self.fingerprinted(),
        ]
        return hashlib.sha256(json.dumps(facts, default=_identity).encode()).hexdigest()[:24]


def _read_by(plugin: Plugin) -> list[Path]:
    return [*getattr(plugin, "_files", ()), *(plugin.sources() if isinstance(plugin, Bot) else ())]


def _identity(value: Any) -> str:
    if isinstance(value, Path):
        return file_digest(value)
    return value.name if isinstance(value, Plugin) else repr(value)


@cache
def _class_sources(cls: type) -> list[Sources]:
    modules = dict.fromkeys(base.__module__ for base in cls.__mro__)
    others = ("builtins", "typing", "evenhand")
    return [plugin_sources(name) for name in modules if name.split(".")[0] not in others]


def _plugin_kinds(game: Any, folder: Path) -> dict[str, type[StudyKind]]:
    """What plugins offer for a game, its own file among them. Only its own replace a built-in."""
    name, own = None, []
    if isinstance(game, str):
        with about("game"):
            cls = find_class("game", game, folder=folder)
        name = cls.name
        own = list(vars(sys.modules[cls.__module__]).values()) if game.endswith(".py") else []
    offered = {
        entry.cls.name: registry().find("study", entry.cls.name, name)
        for entry in registry().available("study", name)
        if entry.game or entry.cls.name not in KINDS
    }
    classes: list[Any] = [v for v in own if isinstance(v, type) and StudyKind in v.__mro__[1:]]
    return offered | {kind.name: kind for kind in classes}


@cache
def _plugin_run(kind: type) -> type[Run[Any]]:
    from evenhand.studies.plugin_run import PluginRun

    return type(kind.__name__, (PluginRun,), {"kind_class": kind})


def run_class(data: Any, folder: Path) -> type[Run[Any]]:
    """The kind of run that a study's mapping asks for."""
    if not isinstance(data, dict):
        raise InputError("is not a study", "Write at least the lines `kind: ...` and `game: ...`.")
    if data.get("format_version", STUDY_VERSION) != STUDY_VERSION:
        with about("format_version"):
            raise InputError(f"this release reads version {STUDY_VERSION}", "Upgrade Evenhand.")
    if data.get("kind") is None:
        raise InputError("the key 'kind' is missing", f"Add it, as one of: {', '.join(KINDS)}.")
    offered = _plugin_kinds(data.get("game"), folder)
    if data["kind"] not in (*KINDS, *offered):
        with about("kind"):
            raise unknown("kind", data["kind"], {*KINDS, *offered})
    if data["kind"] in offered and not data.keys() & set(offered[data["kind"]].declines):
        kind: type = offered[data["kind"]]
        return _plugin_run(kind)
    return import_module(f"evenhand.studies.{data['kind']}.run").RUN


def open_run(data: dict[str, Any], folder: Path, repeat: int = 0) -> Run[Any]:
    kind = run_class(data, folder)
    study = validated(kind.model, data)
    return kind.refined(study)(study, folder, repeat)


def affordable(seconds: float, each: float, least: int = 100, most: int = 100_000) -> int:
    """A round number of games that takes about this long: the default where a study gives none."""
    games = min(most, max(least, seconds / max(each, 1e-9)))
    return int(float(f"{games:.0e}"))
