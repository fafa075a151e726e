"""Playing choices against one another, on every core that is free."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from evenhand.engine.bringing import Tables
from evenhand.engine.runner import Runner, blocks
from evenhand.kinds.learn.bot import Learned, knowing
from evenhand.kinds.metagame.logbook import Logbook
from evenhand.kinds.metagame.venues import Venue
from evenhand.learning.saving import packed, unpacked
from evenhand.learning.training import Trainer
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.pipeline.run import Run
from evenhand.pipeline.store import Stored
from evenhand.protocol.bot import Bot
from evenhand.protocol.match import Match
from evenhand.protocol.records import Array

OWN, BEFORE = "own", "before"
PIECE, TABLES = 50, 256  # deals in a piece of work, and tables that are held at once
WORTH_SHARING = 400  # games
POINTS, SQUARES, DRAWS = range(3)
_NOTHING = np.zeros(0, np.uint8)


@dataclass(frozen=True)
class Version:
    """Which form of the game is played."""

    name: str = OWN
    values: tuple[float, ...] = ()
    """In a search for a fix, the design's."""


class Pilot(Stored):
    """The bot that plays every choice."""

    spec: str
    knowledge: Array = _NOTHING
    """If it was trained for this study."""

    @cached_property
    def digest(self) -> str:
        return self.spec + hashlib.sha256(self.knowledge.tobytes()).hexdigest()


class Bouts(Stored):
    """Each group of choices plays its deals in every layout."""

    version: Version
    pilot: Pilot
    choices: Array
    layouts: Array
    """For each side, a place in the group. The first place is the one that is measured."""
    groups: Array
    deals: Array
    seeds: Array


class Sums(Stored):
    rows: Array


def _edges(points: Array, own: Array) -> Array:
    """A half, plus half the lead of its seats over the rest. For two sides, that is its share."""
    return 0.5 + (points[:, own].mean(axis=1) - points[:, ~own].mean(axis=1)) / 2


class Simulator:
    def __init__(
        self, run: Run, venues: Callable[[Version], Venue], bots: Mapping[str, Bot]
    ) -> None:
        self._run, self._bots = run, bots
        self.venue = lru_cache(8)(venues)
        self._spread = run.crew.shared(self._play)
        self._pilots: dict[str, Bot] = {}
        self._runner: tuple[tuple[Version, str], Runner] | None = None
        self._logbook = Logbook(Checkpoint(None))
        self.games = 0
        self.expected = 1.0
        """A guess at the games of this task, for showing progress."""

    def begin(self) -> None:
        """At the start of a task."""
        self._logbook, self.games = Logbook(self._run.checkpoint), 0

    def bot(self, pilot: Pilot) -> Bot:
        given = self._bots[pilot.spec]
        if not len(pilot.knowledge):
            return given
        if pilot.digest not in self._pilots:
            assert isinstance(given, Learned)
            self._pilots = {pilot.digest: knowing(unpacked(pilot.knowledge.tobytes()), given)}
        return self._pilots[pilot.digest]

    def trained(self, pilot: Pilot, tables: Tables, share: float, seed: int) -> Pilot:
        """After this share of its training at some tables. Any other bot stays as it is."""
        if not isinstance(bot := self._bots[pilot.spec], Learned) or bot.file:
            return pilot

        def train() -> bytes:
            start = unpacked(pilot.knowledge.tobytes()) if len(pilot.knowledge) else None
            trainer = Trainer(tables(0), seed, share * bot.training, start, tables)
            return packed(trainer.run(cores=self._run.crew.size()))

        knowledge = self._logbook.answer(f"{pilot.digest} {seed}".encode(), train)
        return Pilot(spec=pilot.spec, knowledge=np.frombuffer(knowledge, np.uint8))

    def play(self, bouts: Bouts) -> Array:
        """For each group, its sums over deals: `POINTS`, their `SQUARES`, and `DRAWS`."""
        arrays = (bouts.choices, bouts.layouts, bouts.groups, bouts.deals, bouts.seeds)
        question = f"{bouts.version} {bouts.pilot.digest}".encode()
        question += b"".join(each.tobytes() for each in arrays)
        answer = self._logbook.answer(question, lambda: self._shared(bouts).tobytes())
        self.games += int(bouts.deals.sum()) * len(bouts.layouts)
        self._run.progress(min(0.99, self.games / self.expected))
        return np.frombuffer(answer, np.float32).reshape(-1, 3).astype(float)

    def _shared(self, bouts: Bouts) -> Array:
        """Pieces do not depend on the cores, so neither do the sums."""
        pieces = [
            (group, count, seed + first)
            for group, (deals, seed) in enumerate(zip(bouts.deals, bouts.seeds, strict=True))
            for first, count in blocks(0, deals, max(PIECE, deals // 16))
        ]
        owners, deals, seeds = np.array(pieces, np.int64).reshape(-1, 3).T
        worth_it = deals.sum() * len(bouts.layouts) >= WORTH_SHARING
        cores = min(self._run.crew.size(), len(pieces)) if worth_it else 1
        order = np.argsort(deals, kind="stable")
        parts = [order[core::cores] for core in range(cores)]
        updates = (
            {"groups": bouts.groups[owners[p]], "deals": deals[p], "seeds": seeds[p]} for p in parts
        )
        found, sums = np.zeros((len(pieces), 3)), np.zeros((len(bouts.groups), 3))
        answers = self._spread([bouts.model_copy(update=update) for update in updates])
        for part, answer in zip(parts, answers, strict=True):
            found[part] = answer.rows
        np.add.at(sums, owners, found)
        return sums.astype(np.float32)

    def _play(self, bouts: Bouts) -> Sums:
        rows = np.zeros((len(bouts.groups), 3))
        for deals in np.unique(bouts.deals).tolist():
            alike = np.flatnonzero(bouts.deals == deals)
            for first, count in blocks(0, len(alike), max(1, min(TABLES, 20_000 // deals))):
                some = alike[first : first + count]
                rows[some] = self._play_groups(bouts, some, deals)
        return Sums(rows=rows)

    def _play_groups(self, bouts: Bouts, some: Array, deals: int) -> Array:
        venue, key = self.venue(bouts.version), (bouts.version, bouts.pilot.digest)
        seats, edges, draws = [side[0] for side in venue.sides], [], []
        for layout in bouts.layouts:
            tables = [venue.table(bouts.choices[group[layout]]) for group in bouts.groups[some]]
            if not self._runner or self._runner[0] != key:
                self._runner = key, Runner(tables[0], Match([self.bot(bouts.pilot)], rotate=False))
            played = self._runner[1].play(tables, bouts.seeds[some].tolist(), 0, deals)
            edges.append(_edges(played.points[:, seats], layout == 0))
            draws.append(played.draws | played.unfinished)
        points, drawn = (np.mean(each, axis=0).reshape(-1, deals) for each in (edges, draws))
        return np.column_stack([points.sum(axis=1), (points**2).sum(axis=1), drawn.sum(axis=1)])
