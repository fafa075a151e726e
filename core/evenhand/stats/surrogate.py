"""A regression that predicts a design's figures from its values, so that a search needs few games.

Each figure is a sum of one broken line per cell. The cells of one row of the design share
a prior, whose width is learnt from the data (MacKay's evidence method). A card's worth thereby
comes to rest on its own row, and on others only as far as the games show that it does.
"""

import numpy as np

from evenhand.protocol.records import Array
from evenhand.protocol.space import Space

DRAWS = 32
_ROUNDS = 12


def _knots(low: float, high: float, step: float, own: float) -> Array:
    """Close together about the user's own value, and ever further apart away from it."""
    unit = max(step, (high - low) / 16)
    reach = unit * np.array([0, 1, 2, 4, 16])
    return np.unique(np.clip(np.append(own - reach, own + reach), low, high))


class Surrogate:
    def __init__(self, space: Space, start: Array) -> None:
        cells, starts, widths, labels = [], [], [], []
        for index in np.flatnonzero(space.free):
            low, high = space.low[index], space.high[index]
            label = bool(space.categorical[index] or space.cells[index].group)
            own = min(max(start[index], low), high)
            knots = np.arange(low, high + 2) if label else _knots(low, high, space.step[index], own)
            cells += [index] * (len(knots) - 1)
            starts += knots[:-1].tolist()
            widths += np.diff(knots).tolist()
            labels += [label] * (len(knots) - 1)
        self._cells, self._starts, self._widths = map(np.array, (cells, starts, widths))
        self._labels = np.array(labels)
        self._rows = np.unique([space.cells[index].row for index in cells], return_inverse=True)[1]

    def _features(self, values: Array) -> Array:
        along = (values[:, self._cells] - self._starts) / self._widths
        return np.where(self._labels, np.abs(along) < 0.5, np.clip(along, 0, 1))

    def fit(self, values: Array, figures: Array, weights: Array, batches: Array) -> None:
        """`figures` has a row for each row of values, and `weights` says how far to trust it.

        Rows with the same number in `batches` share an offset, which predictions leave out.
        """
        offsets = batches[:, None] == np.unique(batches)
        features = np.hstack([self._features(values), offsets])
        groups = np.append(self._rows, [self._rows.max() + 1] * offsets.shape[1])
        centre, self._level = (np.average(a, axis=0, weights=weights) for a in (features, figures))
        roots = np.sqrt(weights / weights.mean())[:, None]
        features, figures = (features - centre) * roots, (figures - self._level) * roots
        rng, own = np.random.default_rng(0), len(self._rows)
        drawn = [_slopes(features, groups, figure, rng)[:, :own] for figure in figures.T]
        self._centre, self._slopes = centre[:own], np.stack(drawn, axis=2)

    def predict(self, values: Array) -> Array:
        """Draws by designs by figures. The draws differ as much as the fit is unsure."""
        return self._level + (self._features(values) - self._centre) @ self._slopes


def _slopes(features: Array, groups: Array, figure: Array, rng: np.random.Generator) -> Array:
    """Rows of slopes drawn from the posterior, in pairs on either side of its mean."""
    scale = float(figure.std())
    if scale < 1e-12:
        return np.zeros((DRAWS, len(groups)))
    figure, noise, gram = figure / scale, 0.5, features.T @ features
    priors, moments = np.full(groups.max() + 1, 0.1), features.T @ figure
    for _ in range(_ROUNDS):
        spread = np.linalg.inv(gram / noise + np.diag(1 / priors[groups]))
        slopes = spread @ moments / noise
        settled = 1 - spread.diagonal() / priors[groups]
        # A little weight on a small prior keeps a row from being ruled out for good.
        priors = (np.bincount(groups, slopes**2) + 1e-3) / (np.bincount(groups, settled) + 0.5)
        misfit = float(np.sum((figure - features @ slopes) ** 2))
        noise = max(misfit / max(len(figure) - settled.sum(), 1), 1e-6)
    doubts = rng.normal(size=(DRAWS // 2, len(groups))) @ np.linalg.cholesky(spread).T
    return (slopes + np.vstack([doubts, -doubts])) * scale
