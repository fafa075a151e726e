"""One run of a study: a setting of its sweep, with one of its repeats."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.errors import about, unknown
from evenhand.loading.plugins import build, load_bot, variant
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.pipeline.crew import Crew
from evenhand.pipeline.keys import Inputs, in_order
from evenhand.pipeline.lookup import Chosen, chosen_kind
from evenhand.pipeline.schema import Study, validated
from evenhand.progress import Report, silent
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Design
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.params import Plugin, declared
from evenhand.protocol.played import Played
from evenhand.protocol.streams import derive
from evenhand.protocol.study_kind import StudyKind
from evenhand.protocol.tasks import Task


class Run:
    """It hosts an instance of the study's kind."""

    def __init__(self, chosen: Chosen, study: Study, folder: Path, repeat: int = 0) -> None:
        self.study, self.folder, self.repeat = study, folder, repeat
        self.game = study.open_game(folder)
        self.warnings = [chosen.notice] if chosen.notice else []
        self.first_version: Study | None = None
        """In a check of a new version of the design: the study as it was written."""
        self.checkpoint = Checkpoint(None)
        self.progress: Report = silent
        """This and `checkpoint` are those of the task in hand."""
        self.crew = Crew()
        self.tell: Callable[[str], None] = lambda finding: None
        """Gives the user a first finding, while the rest runs."""
        own = study.model_extra or {}
        for key in own:
            if key not in declared(chosen.kind):
                with about(key):
                    raise unknown("key", key, [*declared(chosen.kind), *Study.model_fields])
        given = {key: value for key, value in own.items() if value is not None}
        self.kind: StudyKind[Any] = build(chosen.kind, given, self.game, folder)
        self._used: list[Plugin] = [self.game, self.kind]
        self._files: list[Path] = []
        self._facts: list[object] = []
        self.kind.table, self.kind._run = self.game, self
        self.kind.prepare()

    def depends_on(
        self, plugins: Iterable[Plugin] = (), files: Iterable[Path] = (), facts: object = None
    ) -> None:
        """Add to what the cache is keyed by, up to the end of `tasks()`. `facts` is JSON data."""
        self._used += plugins
        self._files += files
        self._facts.append(facts)

    @cached_property
    def named_tasks(self) -> dict[str, Task]:
        return dict(self.kind.tasks())

    @cached_property
    def tasks(self) -> list[Task]:
        """Each after those that it needs, and in an order that every process agrees on."""
        return in_order(self.named_tasks[name] for name in sorted(self.named_tasks, key=str))

    def inputs(self) -> Inputs:
        return Inputs(self.study, self.game, self._used, self._files, self._facts)

    def seed(self, *purpose: object) -> int:
        return derive(self.study.seed, self.repeat, *purpose)

    def load_bot(self, spec: str) -> Bot:
        bot = load_bot(spec, self.game, self.folder)
        self._used.append(bot)
        return bot

    def variant(self, design: Design | None, rules: Mapping[str, object]) -> Game:
        return variant(self.game, design, rules)

    def play(
        self, match: Match, games: int, seed: int, first: int, tables: Sequence[Game]
    ) -> Played:
        seated = [table_for(table) for table in tables]
        return Runner(seated[0], match).play(seated, [seed] * len(seated), first, games)


def open_run(data: Mapping[str, object], folder: Path, repeat: int = 0) -> Run:
    """A run whose every setting has been checked."""
    chosen = chosen_kind(data, folder)
    run = Run(chosen, validated(chosen.settings_type, data), folder, repeat)
    run.tasks  # noqa: B018  (asking for them finishes the checks)
    return run
