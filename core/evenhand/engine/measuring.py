"""Measuring objectives at many tables at once, in flat memory."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, Literal

import numpy as np

from evenhand.engine.native import native
from evenhand.engine.pointers import at
from evenhand.engine.runner import BLOCK, Runner, blocks, seconds_per_game
from evenhand.progress import Report, silent
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import is_kernel, kernel
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import settings
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, Packed, address, addresses, class_of, pack
from evenhand.protocol.rows import row_width

KEPT_RUNNERS = 40  # each holds its bots, and a search bot's tree takes megabytes
_MAX_CELLS = 4_000_000  # numbers held at once


class Survey(Objective):
    """A measure that gives many figures from one tally."""

    def figures(self, game: Any, tally: Tally) -> dict[str, Estimate]:
        raise NotImplementedError


CUT_SHORT, DRAWN, LENGTH = "unfinished games", "drawn games", "actions in a game"


class Ended(Objective):
    """The share of some matches' games that hit the turn cap or were drawn; or their length."""

    def __init__(
        self, matches: Sequence[Match], how: Literal["unfinished", "draws", "actions"]
    ) -> None:
        super().__init__()
        self._matches, self._how = matches, how

    def matches(self, game: Game) -> Sequence[Match]:
        return self._matches

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        return np.mean([getattr(games, self._how) for games in played], axis=0)


def unfinished_warning(figures: Mapping[str, Estimate]) -> list[str]:
    share = figures[CUT_SHORT].mean if CUT_SHORT in figures else 0
    if not share:
        return []
    return [f"{share:.2%} of games hit the turn cap unfinished. They count as they stood."]


@kernel
def _of_designs(objective: Any, like: Any, tables: Array, out: Array) -> None:
    for index in range(len(tables)):
        out[index] = objective.of_design(at(like, tables[index]))


_packed = lru_cache(64)(pack)


def exact_values(objective: Objective, tables: Sequence[Game]) -> Array:
    """The values of an objective that needs no play."""
    if not (is_kernel(type(objective)) and isinstance(tables[0], Packed)):
        return np.array([objective.of_design(table) for table in tables], float)
    packed, out = _packed(objective), np.zeros(len(tables))
    run = native(_of_designs, class_of(objective), class_of(tables[0]), "integers", "vector").run
    run((address(packed), address(tables[0]), addresses(tables), out))
    return out


def match_key(match: Match, players: int) -> str:
    bots = [
        (type(bot), settings(bot), vars(bot).get("_evenhand_identity"))
        for bot in match.lineup(players)
    ]
    return repr((bots, [value for name, value in vars(match).items() if name != "bots"]))


def _in_turn(game: Game, jobs: Sequence[Callable[[], None]]) -> None:
    for job in jobs:
        job()


class Meter:
    """Plays the matches of some objectives. A match that two of them share is played once."""

    def __init__(
        self, game: Game, objectives: Mapping[str, Objective], length: float | None = None
    ) -> None:
        self._length = length
        self.game, self.objectives = game, objectives
        self._matches: dict[str, Match] = {}
        self._needs: dict[str, list[str]] = {}
        self._seconds = 0.0
        self._runners: dict[str, Runner] = {}
        for label, objective in objectives.items():
            matches = [self.as_played(match) for match in objective.matches(game)]
            self._needs[label] = [match_key(match, game.players) for match in matches]
            self._matches |= zip(self._needs[label], matches, strict=True)

    def as_played(self, match: Match) -> Match:
        return match

    @property
    def turns(self) -> Sequence["Meter"]:
        """Where bots that were trained apart take turns: a meter for each one's batch."""
        return ()

    @property
    def matches(self) -> int:
        return len(self._matches)

    @property
    def seconds(self) -> float:
        """CPU time spent in play so far."""
        return self._seconds

    def guess_seconds(self, games: int) -> float:
        return games * sum(
            seconds_per_game(self.game, match, self._length) for match in self._matches.values()
        )

    @cached_property
    def _block(self) -> int:
        width = sum(row_width(self.game, match) for match in self._matches.values())
        quick = int(2 / self.guess_seconds(1))  # often enough to show progress
        return max(1, min(BLOCK, _MAX_CELLS // width, quick))

    def played(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int
    ) -> dict[str, list[Played]]:
        """For each objective, the games of each of its matches."""
        games: dict[str, Played] = {}

        def play(key: str) -> None:
            runner = self._runners.get(key) or Runner(tables[0], self._matches[key])
            if len(self._runners) < KEPT_RUNNERS:
                self._runners[key] = runner
            before = runner.seconds
            games[key] = runner.play(tables, seeds, first, count)
            self._seconds += runner.seconds - before

        together = getattr(class_of(tables[0]), "_evenhand_together", _in_turn)
        together(tables[0], [partial(play, key) for key in self._matches])
        return {label: [games[key] for key in keys] for label, keys in self._needs.items()}

    def _rows(
        self, tables: Sequence[Game], seeds: Sequence[int], first: int, count: int
    ) -> dict[str, Array]:
        """For each objective, an array of tables by games by numbers."""
        rows = {
            label: self.objectives[label].per_game(self.game, played)
            for label, played in self.played(tables, seeds, first, count).items()
        }
        return {k: np.asarray(v, float).reshape(len(tables), count, -1) for k, v in rows.items()}

    def values(self, tables: Sequence[Game], seeds: Sequence[int], games: int) -> dict[str, Array]:
        """Each objective's value at each table, with no interval: the search's fast path."""
        means = self.means(tables, seeds, games)
        return {label: self.objectives[label].combine(rows, games) for label, rows in means.items()}

    def means(self, tables: Sequence[Game], seeds: Sequence[int], games: int) -> dict[str, Array]:
        """For each objective and table, the mean of its games' rows."""
        block, sums = self._block, {}
        for start, size in blocks(0, len(tables), max(1, block // games)):
            some = slice(start, start + size)
            for first, count in blocks(0, games, block):
                for label, rows in self._rows(tables[some], seeds[some], first, count).items():
                    if label not in sums:
                        sums[label] = np.zeros((len(tables), rows.shape[2]))
                    sums[label][some] += np.einsum("tgi->ti", rows)
        return {label: total / games for label, total in sums.items()}

    def tallies(
        self, table: Game, seed: int, first: int, count: int, progress: Report = silent
    ) -> dict[str, Tally]:
        return self.tallies_between(table, seed, [first, first + count], progress)[0]

    def tallies_between(
        self, table: Game, seed: int, bounds: Sequence[int], progress: Report = silent
    ) -> list[dict[str, Tally]]:
        """For the games from each bound to the next. Short stretches are played together."""
        first, count = bounds[0], bounds[-1] - bounds[0]
        found: list[dict[str, Tally]] = [{} for _ in bounds[1:]]
        for start, size in blocks(first, count, self._block):
            ends = np.clip(np.array(bounds) - start, 0, size)
            for label, rows in self._rows([table], [seed], start, size).items():
                for n in np.flatnonzero(np.diff(ends)):
                    own, totals = rows[0, ends[n] : ends[n + 1]], found[n]
                    new = Tally.of(own, self.objectives[label].covariance)
                    totals[label] = Tally.total([totals[label], new]) if label in totals else new
            progress((start + size - first) / count)
        return found


def by_games(
    games: Mapping[str, int], objectives: Mapping[str, Objective]
) -> dict[int, dict[str, Objective]]:
    """Objectives by the number of games that each gets. Those of a group can share matches."""
    groups: dict[int, dict[str, Objective]] = defaultdict(dict)
    for label, count in games.items():
        groups[count][label] = objectives[label]
    return dict(groups)


def estimates(
    table: Game, objectives: Mapping[str, Objective], games: int, seed: int, progress: Report
) -> dict[str, Estimate]:
    """Each objective's estimate and, if any needs play, the share of games `CUT_SHORT`."""
    played = {label: each for label, each in objectives.items() if each.matches(table)}
    if played:
        played[CUT_SHORT] = Ended(
            [m for each in played.values() for m in each.matches(table)], "unfinished"
        )
        objectives = {**objectives, CUT_SHORT: played[CUT_SHORT]}
    tallies = Meter(table, played).tallies(table, seed, 0, games, progress) if played else {}
    return {
        label: objective.estimate(tallies[label])
        if label in played
        else Estimate.exact(exact_values(objective, [table])[0])
        for label, objective in objectives.items()
    }
