"""What one line-up's games show: seats, draws, length, branching, action use and leads."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.measuring import Survey
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import ALPHA, Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import NOBODY, Teams, has_rivals
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array
from evenhand.protocol.rows import (
    CHOICES,
    HALFWAY_LEADER,
    LEAD_CHANGES,
    kinds_of_action,
    row_width,
)

Ratios = dict[str, tuple[Array, Array]]


def action_names(game: Game) -> list[str]:
    return list(game.actions) or [f"action {n}" for n in range(kinds_of_action(game))]


class Overview(Survey):
    """`edges` are the left ends of the bins of game length; the last bin has no right end."""

    covariance = False

    def __init__(self, bots: Sequence[Bot], edges: Sequence[int] = (), rotate: bool = True) -> None:
        super().__init__()
        self._match, self._edges = Match(bots, rotate, watched=True), edges

    def matches(self, game: Game) -> Sequence[Match]:
        return [self._match]

    def _columns(self, game: Game, games: Played) -> tuple[dict[str, Array], Ratios]:
        wins = games.win_shares
        decided = wins.sum(axis=1) > 0
        means = {f"win_rate/{seat}": column for seat, column in enumerate(wins.T)}
        means |= {f"score/{seat}": column for seat, column in enumerate(games.scores.T)}
        if len(self._match.bots) > 1:
            means |= {f"bot_win_rate/{n}": column for n, column in enumerate(games.by_bot(wins).T)}
        means |= {"draws": games.draws, "unfinished": games.unfinished, "length": games.actions}
        means |= {f"metric/{n}": v for n, v in zip(game.metrics, games.metrics.T, strict=True)}
        bins = np.maximum(np.searchsorted(self._edges, games.actions, "right") - 1, 0)
        means |= {f"length_bin/{index}": bins == index for index in range(len(self._edges))}
        ratios = {"branching": (games.rows[:, CHOICES], games.actions)}
        if has_rivals(game):
            ratios |= {f"decided/{seat}": (column, decided) for seat, column in enumerate(wins.T)}
        if has_rivals(game) and game.running_score:
            leader = games.rows[:, HALFWAY_LEADER].astype(int)
            counted = decided & (leader != NOBODY)
            means["lead_changes"] = games.rows[:, LEAD_CHANGES]
            ratios["comebacks"] = counted & (wins[np.arange(len(wins)), leader] == 0), counted
        kinds = kinds_of_action(game)
        counts = np.split(games.rows[:, -3 * kinds :].T, 3)
        for name, gains, times, chances in zip(action_names(game), *counts, strict=True):
            means[f"taken/{name}"], ratios[f"use/{name}"] = times, (times, chances)
            ratios[f"gain/{name}"] = gains, times
        return means, ratios

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        means, ratios = self._columns(game, played[0])
        triples = [
            column for a, b in ratios.values() for column in (a, b, np.add(a, b, dtype=float))
        ]
        return np.array([*means.values(), *triples], float).T

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        none = Played(game, np.zeros((0, row_width(game, self._match))), np.zeros(0, int))
        means, ratios = self._columns(game, none)
        found = {name: tally.estimate(column) for column, name in enumerate(means)}
        for index, name in enumerate(ratios):
            # The verdict looks at every side, so with more than two their intervals are widened.
            sides = len(Teams.of(game).sides)
            several = sides if name.startswith("decided/") and sides > 2 else 1
            at = len(means) + 3 * index
            if ratio := tally.ratio(at, at + 1, at + 2, ALPHA / several):
                if name == "branching" or name.startswith("gain/"):
                    found |= {name: ratio} if ratio.mean else {}  # most bots state no gains
                else:
                    found[name] = ratio.clipped(0, 1)
        unused = {f"taken/{name}" for name in action_names(game) if f"use/{name}" not in found}
        return {name: estimate for name, estimate in found.items() if name not in unused}
