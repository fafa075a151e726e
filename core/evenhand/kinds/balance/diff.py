"""Two versions of a design on the same deals, where the luck that they share cancels out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, Survey, exact_values
from evenhand.errors import InputError
from evenhand.kinds.balance.check import quick_games
from evenhand.kinds.balance.goals import Goal, read_goals
from evenhand.kinds.balance.sentences import wordings
from evenhand.kinds.common.batches import measured
from evenhand.kinds.common.changes import changes_between
from evenhand.kinds.common.interventions import family
from evenhand.loading.plugins import load_bot
from evenhand.progress import Progress
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import Game, usual_bot
from evenhand.protocol.match import Match
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array
from evenhand.stats.pairing import difference

_PLAY = "\tplay"  # no objective has this label


class _Play(Survey):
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

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        seats = [f"Player {seat + 1} wins" for seat in range(game.players)]
        names = [*seats, "draws", "unfinished", "actions", *game.metrics]
        return {f"{_PLAY}/{name}": tally.estimate(column) for column, name in enumerate(names)}


def _measured(
    game: Game, goals: Mapping[str, Goal], bot: Bot, games: int, seed: int
) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    table = table_for(game)
    played = {label: goal.objective for label, goal in goals.items() if goal.games}
    meter = Meter(table, played | {_PLAY: _Play(bot)})
    found = measured(meter, table, games, seed, Progress("Playing"))
    for label in goals.keys() - played.keys():
        found[label] = Estimate.exact(exact_values(goals[label].objective, [table])[0])
    return {label: found[label] for label in goals}, family(found, _PLAY)


def _row(old: Estimate, new: Estimate, goal: Goal | None) -> dict[str, Any]:
    gap = difference(new, old)
    verdict = "higher" if gap.low > 0 else "lower" if gap.high < 0 else "no clear change"
    if gap.low == gap.high == 0:
        verdict = "the same"
    elif goal and (gap.low > 0 or gap.high < 0):
        before, after = goal.cost(np.array([old.mean, new.mean]))
        if after == before:
            verdict = f"{verdict}, and still enough"
        else:
            verdict = "better" if after < before else "worse"
    return {
        "old": old.json(),
        "new": new.json(),
        "change": gap.json(),
        "verdict": verdict,
    }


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
    games, bot = games or quick_games(old, goals[0]), bot or usual_bot(old)
    before, after = (
        _measured(game, aims, load_bot(bot, game), games, seed)
        for game, aims in zip((old, new), goals, strict=True)
    )
    rows = [
        {k: _row(was[k], now[k], aims.get(k)) for k in was if k in now}
        for was, now, aims in zip(before, after, (goals[0], {}), strict=True)
    ]
    words = wordings({label: goal.objective for label, goal in goals[0].items()}, old)
    warnings = []
    if any(side[1]["unfinished"].mean for side in (before, after)):
        warnings.append("Some games hit the turn cap unfinished. They count as they stood.")
    return {
        "games": games,
        "bot": bot,
        "changes": changes_between(old, new),
        "wordings": {label: asdict(wording) for label, wording in words.items()},
        "objectives": rows[0],
        "play": rows[1],
        "warnings": warnings,
    }
