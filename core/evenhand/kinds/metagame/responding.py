"""One player's search for the deck that does best against a field."""

import numpy as np

from evenhand.kinds.metagame.archetypes import Built
from evenhand.kinds.metagame.contest import Contest, Field
from evenhand.kinds.metagame.deck_model import DeckModel, Penalty
from evenhand.kinds.metagame.simulator import POINTS
from evenhand.protocol.records import Array

REACHES = (0.5, 0.35, 0.3, 0.25, 0.2)  # for each wave, the share of a deck that may be changed
RACE_SHARE, HEATS = 0.25, (12, 5, 2)
MOST_TRIED = 600  # decks in a wave


class Responder:
    """It tries decks, fits a model to the results, and tries more around the model's best."""

    def __init__(self, contest: Contest, field: Field, seed: int) -> None:
        self._contest, self._field, self._space = contest, field, contest.venue.space
        self._rng = np.random.default_rng(seed)
        self._tried = np.zeros((0, self._space.items), np.int64)
        self._points, self._games = np.zeros(0), np.zeros(0)
        self.model: DeckModel

    def _try(self, decks: Array, games: float) -> Array:
        deals = max(1, round(games / len(decks) / self._contest.sides))
        sums = self._contest.against(decks, self._field, deals, int(self._rng.integers(2**52)))[0]
        self._tried = np.vstack([self._tried, decks])
        self._points = np.append(self._points, sums[:, POINTS] / deals)
        self._games = np.append(self._games, np.full(len(decks), deals * self._contest.sides))
        return sums[:, POINTS] / deals

    def _wave(self, centres: Array, reach: float, games: float, strangers: bool) -> None:
        rng, space = self._rng, self._space
        count = int(np.clip(games / self._contest.sides, 8, MOST_TRIED))
        swaps = rng.integers(1, max(2, round(reach * space.size)) + 1, count)
        decks = space.varied(centres[rng.integers(len(centres), size=count)], swaps, rng)
        if strangers:
            decks[::2] = space.random(len(decks[::2]), rng)
        self._try(decks, games)
        self.model = DeckModel(space, self._tried, self._points, self._games)

    def liked(self, starts: Array, penalty: Penalty | None = None) -> Array:
        return self.model.best(np.vstack([starts, self._tried]), self._rng, penalty)

    def _raced(self, decks: Array, games: float) -> Array:
        """The last few, with the best first."""
        totals = np.zeros(len(decks))
        for size in HEATS:
            decks, totals, each = (
                decks[:size],
                totals[:size],
                games / len(HEATS) / min(size, len(decks)),
            )
            parts = int(np.clip(each / self._contest.sides, 1, 20))
            results = self._try(np.repeat(decks, parts, axis=0), games / len(HEATS))
            totals = totals + each * results.reshape(len(decks), -1).mean(axis=1)
            order = np.argsort(-totals, kind="stable")
            decks, totals = decks[order], totals[order]
        return decks

    def _lucky(self, penalty: Penalty | None) -> Array:
        """Those with the best results so far, which the model may not be able to explain."""
        decks, which = np.unique(self._tried, axis=0, return_inverse=True)
        games, won = (
            np.bincount(which.ravel(), w) for w in (self._games, self._games * self._points)
        )
        merit = (won + 20 * np.average(self._points, weights=self._games)) / (games + 20)
        decks = decks[np.argsort(-merit, kind="stable")]
        return (decks[penalty(decks) == 0] if penalty else decks)[:4]

    def search(self, starts: Array, games: float, penalty: Penalty | None = None) -> list[Built]:
        """The best few, if any are allowed. A later search builds on what the first has learned."""
        is_first = not len(self._tried)
        reaches = REACHES if is_first else REACHES[2:]
        centres = starts if is_first else self.liked(starts, penalty)
        for wave, reach in enumerate(reaches):
            if not len(centres):
                return []
            self._wave(
                centres, reach, games * (1 - RACE_SHARE) / len(reaches), is_first and not wave
            )
            centres = self.liked(centres, penalty)
        finalists = np.unique(np.vstack([centres, self._lucky(penalty)]), axis=0)
        if not len(finalists):
            return []
        return [
            Built.of(d, self.model.worth(d)) for d in self._raced(finalists, games * RACE_SHARE)
        ]
