"""What parts and actions are worth, found by changing one thing on the same deals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.engine.measuring import Survey
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import ALPHA, Estimate, Estimates, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.rules import overrides


def _together(tally: Tally, column: int, several: int) -> Estimate:
    """An interval wide enough that all of a family hold at once (Bonferroni)."""
    return Estimate.around(tally.means[column], tally.errors[column], tally.count, ALPHA / several)


class PartStrength(Survey):
    """`worth` is the points with a part minus those without; `edge` is that less the average."""

    covariance = False

    def __init__(self, bots: Sequence[Bot]) -> None:
        super().__init__()
        self._bots = bots

    def matches(self, game: Game) -> Sequence[Match]:
        return Match.for_parts(self._bots, game)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        worth = Played.worth(played)
        return np.hstack([worth, worth - worth.mean(axis=1, keepdims=True)])

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        parts = len(game.parts)
        found = {f"worth/{name}": _together(tally, n, parts) for n, name in enumerate(game.parts)}
        return found | {
            f"edge/{k}": _together(tally, parts + n, parts) for n, k in enumerate(game.parts)
        }


class Bans(Survey):
    """The points that one bot loses when it may not use an action, or a part."""

    covariance = False

    def __init__(self, bots: Sequence[Bot]) -> None:
        super().__init__()
        self._free = Match(bots)

    def _bans(self, game: Game) -> dict[str, Match]:
        bans = {
            f"ban_action/{k}": replace(self._free, banned_action=n)
            for n, k in enumerate(game.actions)
        }
        if overrides(class_of(game), "part_of"):
            bans |= {
                f"ban_part/{k}": replace(self._free, banned_part=n)
                for n, k in enumerate(game.parts)
            }
        return bans

    def matches(self, game: Game) -> Sequence[Match]:
        bans = self._bans(game)
        return [self._free, *bans.values()] if bans else []

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        points = np.column_stack([games.first_bot for games in played])
        return points[:, :1] - points[:, 1:]

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        bans = self._bans(game)
        return {name: _together(tally, column, len(bans)) for column, name in enumerate(bans)}


def family(figures: Estimates, prefix: str) -> dict[str, Estimate]:
    """Those named "prefix/name", by name."""
    start = f"{prefix}/"
    return {k.removeprefix(start): v for k, v in figures.items() if k.startswith(start)}
