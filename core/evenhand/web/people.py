"""People's results beside those of bots that take their seats, on the same design."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.engine.traces import Trace, digest, replay, winners_in
from evenhand.errors import InputError, located
from evenhand.loading.plugins import load_bot
from evenhand.progress import Report
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array
from evenhand.web.offers import Offer
from evenhand.web.trace_file import game_of, read_trace

FIGURES = ("win_rate", "score", "actions")
CHECKED = 3  # games of each group that are played again, to see that the rules have not changed


@dataclass
class _Group:
    """People's games at one table against one kind of opponent."""

    checked: list[tuple[Path, Trace]] = field(default_factory=list)
    rows: list[list[float]] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    def add(self, path: Path, trace: Trace, people: list[int]) -> None:
        self.checked = [*self.checked, (path, trace)][:CHECKED]
        self.names |= {trace["bots"][seat] for seat in people}
        # People who fill a table win all of its games, so there the first seat is followed.
        seats = [0] if len(people) == len(trace["bots"]) else people
        score = float(np.mean([trace["scores"][seat] for seat in seats]))
        row = [not set(seats).isdisjoint(winners_in(trace)), score, len(trace["steps"])]
        self.rows.append([*row, *trace.get("metrics", {}).values()])


class _InTheirSeats(Objective):
    covariance = False

    def __init__(self, bot: Bot, people: int, others: Sequence[Bot]) -> None:
        super().__init__()
        self._match, self._people = Match([*[bot] * people, *others]), people if others else 0

    def matches(self, game: Game) -> Sequence[Match]:
        return [self._match]

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        (games,) = played
        wins, scores = (
            games.by_bot(values)[:, : self._people] if self._people else values[:, :1]
            for values in (games.win_shares, games.scores)
        )
        return np.column_stack(
            [wins.any(axis=1), scores.mean(axis=1), games.actions, games.metrics]
        )


def _why_not(trace: Trace) -> str:
    kinds = {seat["kind"] for seat in trace.get("seats", ())}
    if "person" not in kinds:
        return "had no person in them"
    if "bot" in kinds:
        return "were against remote bots, which cannot be simulated"
    if any(seat["stand_in_moves"] for seat in trace["seats"]):
        return "had a bot stand in for a person"
    return "had a bot that failed" if trace.get("bot_faults") else ""


def _figures(tally: Tally, game: Game) -> dict[str, Any]:
    # Only wins are a share: a few scores that happen to be 0 or 1 must not pass for one.
    means = zip(tally.means[1:], tally.errors[1:], strict=True)
    found = [
        e.json() for e in (tally.estimate(0), *(Estimate.around(*m, tally.count) for m in means))
    ]
    metrics = dict(zip(game.metrics, found[len(FIGURES) :], strict=True))
    return {"games": tally.count, **dict(zip(FIGURES, found, strict=False)), "metrics": metrics}


def _gap(people: Estimate, bot: Estimate) -> Estimate:
    """The difference of two rates, by Newcombe's method, which holds for few games too."""
    gap = people.mean - bot.mean
    below = float(np.hypot(people.mean - people.low, bot.high - bot.mean))
    above = float(np.hypot(people.high - people.mean, bot.mean - bot.low))
    return Estimate(gap, gap - below, gap + above, people.count)


@dataclass
class Comparison:
    bots: Sequence[str]
    """In people's seats; by default the game's ladder."""
    games: int
    seed: int
    progress: Report
    game: str | None = None
    design: Path | None = None

    def of(self, paths: Sequence[Path], name: str | None) -> dict[str, Any]:
        groups: dict[Any, _Group] = defaultdict(_Group)
        left_out, warnings = Counter[str](), []
        for path in paths:
            try:
                trace = read_trace(path)
            except InputError as error:
                warnings.append(f"A game is left out: {error}")
                continue
            if name not in (None, trace["game"]):
                continue
            if reason := _why_not(trace):
                left_out[reason] += 1
                continue
            people = [n for n, seat in enumerate(trace["seats"]) if seat["kind"] == "person"]
            others = sorted(bot for n, bot in enumerate(trace["bots"]) if n not in people)
            table = digest([trace[key] for key in ("game", "rules", "design_digest")])
            groups[table, tuple(trace.get("metrics", ())), *others].add(path, trace, people)
        tables = []
        for (_, _, *others), group in groups.items():
            try:
                tables.append(self._compare(group, others))
            except InputError as error:
                if error.file is None:
                    raise
                warnings.append(f"{len(group.rows):,} of the games are left out: {error}")
        warnings += [
            f"{count:,} of the games are left out: they {r}." for r, count in left_out.items()
        ]
        return {"tables": tables, "warnings": warnings}

    def _compare(self, group: _Group, others: list[str]) -> dict[str, Any]:
        path, trace = group.checked[0]
        with located(path):
            game = game_of(trace, self.game, self.design)
            # A name in a trace is not loaded unless it is installed or the user gave it.
            if strangers := set(others) - {*Offer(game).bots, *self.bots}:
                raise InputError(
                    f"the bot {min(strangers)} is not installed", "Name it with --bot."
                )
        for path, each in group.checked:
            with located(path):
                replay(table_for(game, compiled=False), each)
        seats, table = game.players - len(others), table_for(game)
        with located(place="--bot"):
            against = [load_bot(spec, game) for spec in others]
            measures = {
                spec: _InTheirSeats(load_bot(spec, game), seats, against)
                for spec in self.bots or game.ladder
            }
        people = Tally.of(np.array(group.rows, float), pairs=False)
        tallies = Meter(table, measures).tallies(table, self.seed, 0, self.games, self.progress)
        return {
            "game": game.name,
            "design": trace["table"],
            "seats": seats,
            "against": others,
            "players": len(group.names),
            "people": _figures(people, game),
            "bots": [
                {"name": spec, **_figures(tallies[spec], game)}
                | {"people_ahead_by": _gap(people.estimate(0), tallies[spec].estimate(0)).json()}
                for spec in measures
            ],
        }
