"""Two versions of a design on the same deals, where the luck that they share cancels out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, exact_values
from evenhand.engine.runner import blocks
from evenhand.errors import InputError
from evenhand.kinds.balance.check import quick_games
from evenhand.kinds.balance.goals import Goal, read_goals
from evenhand.loading.plugins import load_bot
from evenhand.progress import Progress
from evenhand.protocol.bot import Bot
from evenhand.protocol.design import Design
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.objective import Objective
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array

BATCHES = 50
_PLAY = "\tplay"  # no objective has this label


class _Play(Objective):
    """Each seat's wins, then draws, unfinished games, length and the game's metrics."""

    covariance = False

    def __init__(self, bot: Bot) -> None:
        super().__init__()
        self._bot = bot

    def matches(self, game: Game) -> Sequence[Match]:
        return [Match([self._bot])]

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        (games,) = played
        return np.column_stack(
            [games.win_shares, games.draws, games.unfinished, games.actions, games.metrics]
        )

    @staticmethod
    def names(game: Game) -> list[str]:
        seats = [f"Player {seat + 1} wins" for seat in range(game.players)]
        return [*seats, "draws", "unfinished", "actions", *game.metrics]


@dataclass
class Jackknifed:
    estimate: Estimate
    without: Array | None = None
    """Its value with each batch of games left out in turn; None if it is exact."""


def change(old: Jackknifed, new: Jackknifed) -> Estimate:
    """New less old. The jackknife gives the interval, so it serves any function of the games."""
    gap = new.estimate.mean - old.estimate.mean
    if old.without is None or new.without is None:
        return Estimate.exact(gap)
    gaps = new.without - old.without
    return Estimate.around(gap, float(np.sqrt((len(gaps) - 1) * gaps.var())), len(gaps))


def _measured(
    game: Game, goals: Mapping[str, Goal], bot: Bot, games: int, seed: int
) -> tuple[dict[str, Jackknifed], dict[str, Jackknifed]]:
    table, progress = table_for(game), Progress("Playing")
    played = {label: goal.objective for label, goal in goals.items() if goal.games}
    meter, batches = Meter(table, played | {_PLAY: _Play(bot)}), []
    for first, count in blocks(0, games, -(-games // BATCHES)):
        batches.append(meter.tallies(table, seed, first, count))
        progress((first + count) / games)

    def pooled(label: str) -> tuple[Tally, Array]:
        total = Tally.total(batch[label] for batch in batches)
        rest = [(total.sums - b[label].sums) / (games - b[label].count) for b in batches]
        return total, np.array(rest)

    found = {}
    for label, goal in goals.items():
        if goal.games:
            total, means = pooled(label)
            fewer = games - games // len(batches)
            found[label] = Jackknifed(
                goal.objective.estimate(total), goal.objective.combine(means, fewer)
            )
        else:
            found[label] = Jackknifed(Estimate.exact(exact_values(goal.objective, [table])[0]))
    total, means = pooled(_PLAY)
    return found, {
        k: Jackknifed(total.estimate(n), means[:, n]) for n, k in enumerate(_Play.names(game))
    }


def _row(old: Jackknifed, new: Jackknifed, goal: Goal | None) -> dict[str, Any]:
    gap = change(old, new)
    verdict = "higher" if gap.low > 0 else "lower" if gap.high < 0 else "no clear change"
    if gap.low == gap.high == 0:
        verdict = "the same"
    elif goal and (gap.low > 0 or gap.high < 0):
        before, after = goal.cost(np.array([old.estimate.mean, new.estimate.mean]))
        if after == before:
            verdict = f"{verdict}, and still enough"
        else:
            verdict = "better" if after < before else "worse"
    return {
        "old": old.estimate.json(),
        "new": new.estimate.json(),
        "change": gap.json(),
        "verdict": verdict,
    }


def _changes(old: Design | None, new: Design | None) -> list[str]:
    if old is None or new is None:
        return []
    before, after = ([(cell.row, cell.column) for cell in d.cells()] for d in (old, new))
    if before == after:
        same = old.describe() == new.describe()
        return new.changes(old) or [
            "The two are the same." if same else "They differ in no value that a search changes."
        ]
    lines = []
    for axis in (0, 1):
        was, now = (dict.fromkeys(cell[axis] for cell in cells) for cells in (before, after))
        lines += [f"Removed: {name}." for name in was if name not in now]
        lines += [f"Added: {name}." for name in now if name not in was]
    known = dict(zip(before, zip(old.cells(), old.values(), strict=True), strict=True))
    for cell, value in zip(new.cells(), new.values(), strict=True):
        first, earlier = known.get((cell.row, cell.column), (cell, value))
        if first.shown(earlier) != cell.shown(value):
            lines.append(cell.changed(first.shown(earlier), cell.shown(value)))
    return lines


def compared(
    old: Game, new: Game, wanted: Mapping[str, Any], bot: str | None, games: int | None, seed: int
) -> dict[str, Any]:
    if old.players != new.players:
        raise InputError("the two versions seat different numbers of players", "Set players.")
    goals = [
        {
            k: goal
            for k, goal in read_goals(wanted, game, 1, Path()).items()
            if not goal.counts_edits
        }
        for game in (old, new)
    ]
    games, bot = games or quick_games(old, goals[0]), bot or old.default_bot
    before, after = (
        _measured(game, aims, load_bot(bot, game), games, seed)
        for game, aims in zip((old, new), goals, strict=True)
    )
    rows = [
        {k: _row(was[k], now[k], aims.get(k)) for k in was if k in now}
        for was, now, aims in zip(before, after, (goals[0], {}), strict=True)
    ]
    warnings = []
    if any(side[1]["unfinished"].estimate.mean for side in (before, after)):
        warnings.append("Some games hit the turn cap unfinished. They count as they stood.")
    return {
        "games": games,
        "bot": bot,
        "changes": _changes(old.design, new.design),
        "objectives": rows[0],
        "play": rows[1],
        "warnings": warnings,
    }
