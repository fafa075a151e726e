"""What makes a Top Trumps deck good. The first three are Parejo and Calle's."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from evenhand import Array, Bot, Match, Played, WordedObjective, Wording, kernel, param
from evenhand_plugins.top_trumps.rules import LED, TopTrumps


@kernel
class DominatedPairs(WordedObjective):
    """Pairs of cards in which one is strictly better in every category."""

    game = "top_trumps"
    bounds = (0, math.inf)

    def of_design(self, game: TopTrumps) -> float:
        cards, pairs = game.deck_size, 0
        columns = np.ascontiguousarray(game.standing[:cards, : game.width].T)
        beats = np.empty(cards, np.int16)
        for card in range(cards):
            # Whether it beats each other card so far; this order of loops vectorises.
            beats[:] = 1
            for category in range(game.width):
                own = columns[category, card]
                for other in range(cards):
                    beats[other] &= own > columns[category, other]
            pairs += beats.sum()
        return pairs

    def wording(self, game: TopTrumps) -> Wording:
        clause = "one card beats another at everything in {} pairs"
        return Wording("Pairs where one card always wins", clause, better="Weak cards get a chance")


class Fairness(WordedObjective):
    """The reward for skill: the smart bots' cards minus the dummy bots', as a share of the deck."""

    game = "top_trumps"
    goal = "max"
    bounds = (-1, 1)

    smart: Bot = param("greedy")
    dummy: Bot = param("random")
    rotate: bool = param(True, help="if false, a dummy bot always leads first")

    def matches(self, game: TopTrumps) -> Sequence[Match]:
        if self.rotate and game.players % 2:  # an odd seat goes to each side in turn
            return [Match([self.dummy, self.smart]), Match([self.smart, self.dummy])]
        return [Match([self.dummy, self.smart], self.rotate)]

    def per_game(self, game: TopTrumps, played: Sequence[Played]) -> Array:
        sides = np.arange(game.players) % 2 * 2.0 - 1
        gaps = [np.einsum("gb,b->g", games.by_bot(games.scores), sides) for games in played]
        return (gaps[0] if len(gaps) == 1 else (gaps[0] - gaps[1]) / 2) / game.deck_size

    def wording(self, game: TopTrumps) -> Wording:
        clause = "good play ends {} cards ahead of careless play"
        title = "What good play gains, in cards"
        return Wording(title, clause, game.deck_size, better="Skill pays more")


class Closeness(WordedObjective):
    """The final gaps between equal players, as a share of the deck. Lower is closer."""

    game = "top_trumps"
    bounds = (0, 1)

    bot: Bot = param("greedy")

    def matches(self, game: TopTrumps) -> Sequence[Match]:
        return [Match([self.bot])]

    def per_game(self, game: TopTrumps, played: Sequence[Played]) -> Array:
        gaps = sum(np.abs(one - other) for one, other in combinations(played[0].scores.T, 2))
        return np.divide(gaps, game.deck_size * (game.players - 1))

    def wording(self, game: TopTrumps) -> Wording:
        title, clause = "The winner's lead, in cards", "the winner leads by {} cards"
        if game.players > 2:
            title, clause = "The gap between two players, in cards", "players end {} cards apart"
        return Wording(title, clause, 2 * game.deck_size / game.players, better="Games get closer")


class CategoryUse(WordedObjective):
    """How evenly the categories are led: 1 if all equally, 0 if only one."""

    game = "top_trumps"
    goal = "max"
    bounds = (0, 1)

    bot: Bot = param("greedy")

    def matches(self, game: TopTrumps) -> Sequence[Match]:
        return [Match([self.bot])]

    def per_game(self, game: TopTrumps, played: Sequence[Played]) -> Array:
        return played[0].metrics[:, LED:]

    def combine(self, means: Array, games: int) -> Array:
        """Entropy over its maximum."""
        if means.shape[1] == 1:
            return np.ones(len(means))
        shares = means / means.sum(axis=1, keepdims=True)
        return -np.sum(shares * np.log(np.maximum(shares, 1e-300)), axis=1) / np.log(means.shape[1])

    def wording(self, game: TopTrumps) -> Wording:
        title, clause = "How evenly categories are used", "the use of the categories is {} even"
        return Wording(title, clause, 100, "%", "More categories matter")
