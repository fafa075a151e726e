"""The protocol by which a plugin brings a kind of study: settings, cached tasks and a report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol

from typing_extensions import TypeVar

from evenhand.protocol.blocks import Page
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Design
from evenhand.protocol.estimates import Estimate, Estimates
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.params import Plugin
from evenhand.protocol.played import Played
from evenhand.protocol.summary import Figure, Summary
from evenhand.protocol.tasks import Result, Task

Showcases = Mapping[str, tuple[Game, Match]]
"""A game and its match by label, which may be empty if there is only one."""
Targets = Mapping[str, tuple[Estimate, float, float]]
"""By name: a figure, and the least and most that it may be."""
Found = TypeVar("Found", bound=Summary | Mapping[str, Any], default=Any)


class Host(Protocol):
    """What the pipeline does for a kind of study."""

    def seed(self, *purpose: object) -> int: ...

    def load_bot(self, spec: str) -> Bot: ...

    def variant(self, design: Design | None, rules: Mapping[str, object]) -> Game: ...

    def play(
        self, match: Match, games: int, seed: int, first: int, tables: Sequence[Game]
    ) -> Played: ...


class StudyKind(Plugin, Generic[Found]):
    """What `kind: NAME` runs. Its parameters are the study file's own keys.

    An instance is one run. It is made anew, and prepared, in every job. Its summary is a
    dictionary, unless it names a subclass of `Summary` as `summary_type`.
    """

    _setting = "key"

    game: ClassVar[str | None] = None
    """The one game that it studies, or None for all. With one, it may replace a general kind."""

    declines: ClassVar[tuple[str, ...]] = ()
    """Keys of the general kind that it replaces. A study that has one gets that kind."""

    table: Any
    """The game, with the study's design and rules options."""
    _run: Host

    @classmethod
    def _evenhand_form_for(
        cls, study: Mapping[str, object], folder: Path
    ) -> type["StudyKind[Any]"]:
        """The class that does this study's work, where a kind has several."""
        return cls

    def prepare(self) -> None:
        """Check the settings against `self.table`, and load bots. It should not play."""

    def tasks(self) -> Mapping[str, Task]:
        """The work, by name. Planning and every job call this, so it is quick and never varies."""
        raise NotImplementedError

    def files(self) -> list[str]:
        """The names of the files that `summary` writes."""
        return []

    def summary(self, results: Mapping[str, Result], folder: Path) -> Found:
        """Write `files` into the folder, and return this kind's part of summary.json."""
        raise NotImplementedError

    def figures(self, results: Mapping[str, Result]) -> Estimates | Sequence[Figure]:
        """The main figures, for results.parquet and for comparing the settings of a sweep."""
        return {}

    def showcases(self, results: Mapping[str, Result]) -> Showcases:
        """The matches whose telling games the report links to."""
        return {"": (self.table, Match([self.bot(self.table.default_bot)]))}

    def check(self, games: int | None) -> Targets | None:
        """For `evenhand check`: the design's figures, each with the least and most that it may be.

        None leaves the check to the general kind that it replaces, if there is one.
        """
        return None

    def page(self, summary: Found) -> Page:
        """The report."""
        raise NotImplementedError

    def seed(self, *purpose: object) -> int:
        """A seed of its own for each purpose, from the study's seed and the number of this run."""
        return self._run.seed(*purpose)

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
        return self._run.play(match, games, seed, first, tables or [self.table])
