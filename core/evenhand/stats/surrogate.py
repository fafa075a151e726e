"""A regression that predicts a design's figures from its values, so that a search needs few games.

Each figure is a sum of one smooth step function per cell. The cells of one row of the design share
a prior, whose width is learnt from the data (MacKay's evidence method). A card's worth thereby
comes to rest on its own row, and on others only as far as the games show that it does.
"""

import numpy as np

from evenhand.designs import Space
from evenhand.engine.records import Array

MAX_STEPS = 9
_ROUNDS = 25


class Surrogate:
    def __init__(self, space: Space) -> None:
        cells, starts, widths, labels = [], [], [], []
        for index in np.flatnonzero(space.free):
            low, high, step = space.low[index], space.high[index], space.step[index]
            count = min(round((high - low) / step), MAX_STEPS) if step else 3
            label = bool(space.categorical[index] or space.cells[index].group)
            count = round(high - low) + 1 if label else count
            width = 1.0 if label else (high - low) / count
            cells += [index] * count
            starts += [low + width * n for n in range(count)]
            widths += [width] * count
            labels += [label] * count
        self._cells, self._starts, self._widths = map(np.array, (cells, starts, widths))
        self._labels = np.array(labels)
        self._rows = np.unique([space.cells[index].row for index in cells], return_inverse=True)[1]

    def _features(self, values: Array) -> Array:
        along = (values[:, self._cells] - self._starts) / self._widths
        return np.where(self._labels, np.abs(along) < 0.5, np.clip(along, 0, 1))

    def fit(self, values: Array, figures: Array, weights: Array) -> None:
        """`figures` has a row for each row of values; `weights` says how far to trust each."""
        features = self._features(values)
        self._centre = np.average(features, axis=0, weights=weights)
        self._level = np.average(figures, axis=0, weights=weights)
        roots = np.sqrt(weights / weights.mean())[:, None]
        features, figures = (features - self._centre) * roots, (figures - self._level) * roots
        gram = features.T @ features
        self._slopes = np.column_stack([self._solve(features, gram, y) for y in figures.T])

    def _solve(self, features: Array, gram: Array, figure: Array) -> Array:
        scale = float(figure.std())
        if scale < 1e-12:
            return np.zeros(len(gram))
        figure, noise = figure / scale, 0.5
        priors, moments = np.full(self._rows.max() + 1, 0.1), features.T @ figure
        for _ in range(_ROUNDS):
            spread = np.linalg.inv(gram / noise + np.diag(1 / priors[self._rows]))
            slopes = spread @ moments / noise
            settled = 1 - spread.diagonal() / priors[self._rows]
            # A little weight on a small prior keeps a row from being ruled out for good.
            priors = (np.bincount(self._rows, slopes**2) + 1e-3) / (
                np.bincount(self._rows, settled) + 0.5
            )
            misfit = float(np.sum((figure - features @ slopes) ** 2))
            noise = max(misfit / max(len(figure) - settled.sum(), 1), 1e-6)
        return slopes * scale

    def predict(self, values: Array) -> Array:
        return self._level + (self._features(values) - self._centre) @ self._slopes
