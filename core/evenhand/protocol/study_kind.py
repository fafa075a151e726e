"""The protocol by which a plugin brings a kind of study: settings, cached tasks and a report."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.protocol.blocks import Page
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Design
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match, Played
from evenhand.protocol.params import Plugin
from evenhand.protocol.streams import derive

Result = dict[str, Any]
"""What a task returns. Each value is a NumPy array of numbers, or JSON data."""
Showcases = Mapping[str, tuple[Game, Match]]
"""A game and its match by label, which may be empty if there is only one."""


class Task:
    """One call of a study's method, whose result is cached: `Task(self.measure, level, 1000)`.

    Arguments are JSON data, bots or designs. One that is a task, or a list of tasks, is run first,
    and the method gets its result. `seconds` is a rough CPU time, which sizes the jobs.

    The cache is keyed by the code, the rules options, the seed and the arguments, and also by the
    design and the study's settings unless `alone` promises that the method reads neither.
    """

    def __init__(
        self, method: Callable[..., Result], *arguments: Any, seconds: float, alone: bool = False
    ) -> None:
        self.method, self.arguments, self.seconds, self.alone = method, arguments, seconds, alone

    def needs(self) -> list["Task"]:
        listed = [a if isinstance(a, list) else [a] for a in self.arguments]
        return [item for items in listed for item in items if isinstance(item, Task)]


class StudyKind(Plugin):
    """What `kind: NAME` runs. Its `param`s are the study file's own keys.

    An instance is one run. It is made anew, and prepared, in every job.
    """

    _setting = "key"

    game: ClassVar[str | None] = None
    """The one game that it studies, or None for all. With one, it may replace a built-in kind."""

    declines: ClassVar[tuple[str, ...]] = ()
    """Keys of the built-in kind that it replaces. A study that has one gets the built-in."""

    table: Any
    """The game, with the study's design and rules options."""
    _run: Any

    def prepare(self) -> None:
        """Check the settings against `self.table`, and load bots. It should not play."""

    def tasks(self) -> Mapping[str, Task]:
        """The work, by name. Planning and every job call this, so it is quick and never varies."""
        raise NotImplementedError

    def files(self) -> list[str]:
        """The names of the files that `summary` writes."""
        return []

    def summary(self, results: Mapping[str, Result], folder: Path) -> dict[str, Any]:
        """Write `files` into the folder, and return this kind's part of summary.json."""
        raise NotImplementedError

    def figures(self, results: Mapping[str, Result]) -> Mapping[str, Estimate]:
        """The main figures, for results.parquet and for comparing the settings of a sweep."""
        return {}

    def showcases(self, results: Mapping[str, Result]) -> Showcases:
        """The matches whose telling games the report links to."""
        return {"": (self.table, Match([self.bot(self.table.default_bot)]))}

    def check(self, games: int | None) -> Mapping[str, tuple[Estimate, float, float]] | None:
        """For `evenhand check`: the design's figures, each with the least and most that it may be.

        None leaves the check to the study's `objectives`, or else the game's own.
        """
        return None

    def page(self, summary: Mapping[str, Any]) -> Page:
        """The report."""
        raise NotImplementedError

    def seed(self, *purpose: object) -> int:
        """A seed of its own for each purpose, from the study's seed and the number of this run."""
        return derive(self._run.study.seed, self._run.repeat, *purpose)

    def bot(self, spec: str) -> Bot:
        """A bot from its SPEC. The code of those loaded in `prepare` is part of the cache key."""
        return self._run.load_bot(spec)

    def variant(self, design: Design | None = None, **rules: Any) -> Game:
        """`self.table` with another design, or with some rules options changed."""
        return self._run.variant(design or self.table.design, rules)

    def play(
        self, match: Match, games: int, seed: int, first: int = 0, tables: Sequence[Game] = ()
    ) -> Played:
        """Games from number `first` on, at `self.table` or on the same deals at each table."""
        seated = [table_for(table) for table in tables or [self.table]]
        return Runner(seated[0], match).play(seated, [seed] * len(seated), first, games)
