"""A regression of results on the cards in a deck, and the decks that it likes best."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.records import Array

MOST_PAIRS, FITS = 300, 5
# How large an effect is likely to be, in log odds: of a copy, of having any, and of two full sets.
COPY, PRESENCE, PAIR = 0.2, 0.07, 0.1
KEPT, CHILDREN, PATIENCE = 8, 96, 6
Penalty = Callable[[Array], Array]
"""How far each deck is from being allowed, in cards."""


def holding(card: int, copies: int) -> Penalty:
    return lambda decks: np.abs(decks[:, card] - copies)


def _squashed(odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(odds, -30, 30)))


class DeckModel:
    """`points` are the decks' mean results in so many `games`. `against` are their opponents."""

    def __init__(
        self,
        space: DeckSpace,
        decks: Array,
        points: Array,
        games: Array,
        against: Array | None = None,
    ) -> None:
        self._space, self._full = space, np.maximum(space.most, 1)
        self._usual = (decks / self._full).mean(axis=0)
        self.pairs = np.zeros((0, 2), np.int64)
        misfit = (points - self._fit(decks, points, games, against)) * games
        self.pairs = self._likely_pairs(decks, misfit, against)
        self._fit(decks, points, games, against)

    def _sets(self, decks: Array) -> Array:
        return decks / self._full - self._usual

    def _features(self, decks: Array) -> Array:
        sets = self._sets(decks)
        together = sets[:, self.pairs[:, 0]] * sets[:, self.pairs[:, 1]]
        return np.hstack([np.ones((len(decks), 1)), decks, decks > 0, together])

    def _likely_pairs(self, decks: Array, misfit: Array, against: Array | None) -> Array:
        """Those whose presence together goes with what single cards do not explain."""
        sets = self._sets(decks)
        if against is not None:
            sets, misfit = np.vstack([sets, self._sets(against)]), np.concatenate([misfit, -misfit])
        spread = np.sqrt((sets.T**2 * misfit**2) @ sets**2 + 1e-9)
        upper = np.triu_indices(self._space.items, 1)
        scores = np.abs((sets.T * misfit) @ sets / spread)[upper].round(6)
        return np.column_stack(upper)[np.argsort(-scores, kind="stable")[:MOST_PAIRS]]

    def _fit(self, decks: Array, points: Array, games: Array, against: Array | None) -> Array:
        inputs, items = self._features(decks), self._space.items
        if against is not None:
            inputs = inputs - self._features(against)
        usual = np.repeat([10, COPY, PRESENCE, PAIR], [1, items, items, len(self.pairs)])
        effects = np.zeros(len(usual))
        for _ in range(FITS):
            expected = _squashed(inputs @ effects)
            # An effect that stands out is held back less, or a broken pair would be lost.
            doubt = 1 / (usual**2 + effects**2)
            weighted = inputs * np.sqrt(games * expected * (1 - expected))[:, None]
            slope = inputs.T @ (games * (points - expected)) - doubt * effects
            effects = effects + np.linalg.solve(weighted.T @ weighted + np.diag(doubt), slope)
        self._effects = effects.round(6)  # the last digits vary with the machine
        return _squashed(inputs @ self._effects)

    @property
    def synergies(self) -> Array:
        """For each of `pairs`."""
        return self._effects[len(self._effects) - len(self.pairs) :]

    def odds(self, decks: Array) -> Array:
        return (self._features(decks) @ self._effects).round(9)

    def worth(self, deck: Array) -> Array:
        """What each card adds to a deck, by the copy; for one that it lacks, what one would."""
        own, changed = self.odds(deck[None])[0], np.tile(deck, (len(deck), 1))
        np.fill_diagonal(changed, deck == 0)
        return np.where(
            deck, (own - self.odds(changed)) / np.maximum(deck, 1), self.odds(changed) - own
        )

    def best(self, starts: Array, rng: Generator, penalty: Penalty | None = None) -> Array:
        """The few that it likes best, by climbing from some decks."""

        def leaders(decks: Array) -> Array:
            decks = np.unique(decks, axis=0)
            scores = self.odds(decks) - (100 * penalty(decks) if penalty else 0)
            return decks[np.argsort(-scores, kind="stable")[:KEPT]]

        top, idle = leaders(starts), 0
        while idle < PATIENCE:
            worth = self.worth(top[0])
            guide = (worth - worth.mean()) / (worth.std() or 1) * rng.uniform(0, 5, (CHILDREN, 1))
            parents, swaps = (
                top[rng.integers(len(top), size=CHILDREN)],
                rng.integers(1, 4, CHILDREN),
            )
            new = leaders(np.vstack([top, self._space.varied(parents, swaps, rng, guide)]))
            top, idle = new, idle + 1 if (new[0] == top[0]).all() else 0
        return top[penalty(top) == 0] if penalty else top
