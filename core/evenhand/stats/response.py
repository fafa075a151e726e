"""How a game's figures respond to its design's values, from many designs with few games each.

Each figure has a Bayesian regression of its own, logistic for a share and log-linear for an amount.
A slope's prior is the product of one for its row and one for its column, which are learnt from the
games. The fit is local: a design counts for less the more it differs, in effect, from the one of
interest.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from evenhand.protocol.records import Array
from evenhand.protocol.space import Space

DRAWS = 32
REACH = 0.8  # in log odds: past this, a share flattens out
MISFIT = 0.3  # a straight line errs by about this share of the change that it predicts
_ROUNDS, _LEAST_MISFIT = 10, 0.01
_FARTHEST, _KNEE = 8, 0.2
_SURE = 0.02  # no share is taken to be nearer than this to 0 or 1


@dataclass(frozen=True)
class Trials:
    """A row for each design that was played."""

    values: Array
    means: Array
    games: Array
    heats: Array
    """Designs of one heat lie around one point, and so the line errs alike for them."""


def _varies(figures: Array) -> Array:
    return np.ptp(figures, axis=0) > 1e-12


def _bent(squares: Array) -> Array:
    """Of changes in a line. Its error grows with a small change's square, and with a large one."""
    return squares**2 / (squares + _KNEE)


def _rescaling(misses: Array, parts: Array, free: Array) -> Array:
    """For a source of error that has these parts in the misses. A few imagined ones steady it."""
    seen, due = ((parts * each).sum(axis=1, keepdims=True) + 3 for each in (misses, free))
    return seen / due


class Response:
    def __init__(self, space: Space, start: Array, trials: Trials, centre: Array) -> None:
        self._describe(space, start)
        means, self._centre = trials.means, self.features(centre[None])[0]
        # The cells that have been edited were played over a long stretch, so they may curve.
        self._curved = np.flatnonzero((self._centre != 0) & np.isnan(self._labels))
        self._usual = np.average(means, axis=0, weights=trials.games)
        self._live = _varies(means)
        means, usual = means[:, self._live], self._usual[self._live]
        self._shares = (means.min(axis=0) >= 0) & (means.max(axis=0) <= 1)
        self._amounts = (means.min(axis=0) >= 0) & ~self._shares
        # Other figures are scaled, so that one set of priors suits all.
        self._unit = np.select([self._shares, self._amounts], [1, usual], means.std(axis=0))
        self._zero = np.where(self._shares | self._amounts, 0, usual)
        self._fit(trials, ((means - self._zero) / self._unit).T)

    def _describe(self, space: Space, start: Array) -> None:
        """A feature for each free number, and one for each other value of a label."""
        cells, labels = [], []
        for index in np.flatnonzero(space.free):
            others = np.arange(space.low[index], space.high[index] + 1)
            own = others[others != start[index]] if space.categorical[index] else [np.nan]
            cells += [index] * len(own)
            labels += list(own)
        self.cells, self._labels = np.array(cells), np.array(labels)
        self._start, self._span = start[self.cells], (space.high - space.low)[self.cells]
        places = [(space.cells[index].row, space.cells[index].column) for index in cells]
        self._families = [np.unique(n, return_inverse=True)[1] for n in zip(*places, strict=True)]

    def features(self, values: Array) -> Array:
        own = values[:, self.cells]
        numbers = (own - self._start) / self._span
        return np.where(np.isnan(self._labels), numbers, (own == self._labels) / 2)

    def _terms(self, moved: Array) -> Array:
        return np.hstack([np.ones((len(moved), 1)), moved, moved[:, self._curved] ** 2])

    def _linked(self, lines: Array) -> Array:
        found = lines.copy()
        found[self._shares] = expit(lines[self._shares])
        found[self._amounts] = np.exp(np.minimum(lines[self._amounts], _FARTHEST))
        return found

    def _steepness(self, lines: Array) -> Array:
        figures, kinds = self._linked(lines), [self._shares[:, None], self._amounts[:, None]]
        return np.maximum(np.select(kinds, [figures * (1 - figures), figures], 1), _SURE)

    def _fit(self, trials: Trials, figures: Array) -> None:
        """All figures at once: they are the first axis of every array."""
        moved, shares = self.features(trials.values) - self._centre, self._shares[:, None]
        heats = trials.heats[:, None] == np.unique(trials.heats)
        terms = self._terms(moved)
        shared = np.hstack([terms, heats, np.zeros((len(moved), 1))])
        inputs, own = np.tile(shared, (len(figures), 1, 1)), slice(1, 1 + moved.shape[1])
        level = np.average(figures, axis=1, weights=trials.games)[:, None]
        lines = np.where(shares, logit(np.clip(level, _SURE, 1 - _SURE)), 0 * figures)
        factors = [np.ones((len(figures), family.max() + 1)) for family in self._families]
        noise, misfit = (
            np.where(shares, 1.0, np.median(trials.games) * figures.var(axis=1)[:, None]),
            MISFIT**2 + 0 * level,
        )
        far = np.zeros_like(figures)
        for _ in range(_ROUNDS):
            steepness = self._steepness(lines)
            working = lines + (figures - self._linked(lines)) / steepness
            errors = noise / steepness / trials.games, misfit * far
            weights = 1 / (errors[0] + errors[1])
            # A bend lifts or lowers all far designs alike, which no number of them averages out.
            inputs[:, :, -1] = np.sqrt(far)
            slopes = factors[0][:, self._families[0]] * factors[1][:, self._families[1]]
            offsets = misfit * (far @ heats) / heats.sum(axis=0) + 1e-6
            priors = np.hstack(
                [100 + 0 * level, slopes, slopes[:, self._curved], offsets, 4 * misfit]
            )
            weighted = inputs.transpose(0, 2, 1) * weights[:, None]
            spread = np.linalg.inv(weighted @ inputs + np.eye(priors.shape[1]) / priors[:, None])
            fitted = (spread @ (weighted @ working[:, :, None]))[:, :, 0]
            lines = (inputs @ fitted[:, :, None])[:, :, 0]
            lines = np.clip(lines, -_FARTHEST, _FARTHEST)
            settled = 1 - np.diagonal(spread, axis1=1, axis2=2) / priors
            free = 1 - settled.sum(axis=1, keepdims=True) / len(moved)
            misses = (working - lines) ** 2 * weights
            noise = noise * _rescaling(misses, errors[0] * weights, free)
            misfit = np.maximum(
                misfit * _rescaling(misses, errors[1] * weights, free), _LEAST_MISFIT
            )
            self._learn(factors, fitted[:, own] ** 2 / slopes, settled[:, own])
            far = _bent(fitted[:, own] ** 2 @ (moved**2).T)
        self.slopes, self._misfit, kept = fitted[:, own], misfit, terms.shape[1]
        self.luck = np.sqrt(noise / self._steepness(fitted[:, :1]))[:, 0]
        """The standard deviation of one game, in the units of each figure's line."""
        halves = np.random.default_rng(0).normal(size=(len(figures), DRAWS // 2, kept))
        roots = np.linalg.cholesky(spread[:, :kept, :kept])
        doubts = np.hstack([halves, -halves]) @ roots.transpose(0, 2, 1)
        self._drawn = fitted[:, None, :kept] + doubts

    def _learn(self, factors: list[Array], sizes: Array, settled: Array) -> None:
        """MacKay's update, by half a step for each factor. The constants keep any from dying."""
        for factor, family in zip(factors, self._families, strict=True):
            members = family[:, None] == np.arange(factor.shape[1])
            factor *= np.sqrt((sizes @ members + 0.03 / factor) / (settled @ members + 0.3))

    def strain(self, steps: Array, games: float) -> float:
        """Over 1 if designs that differ by such steps in every cell are too far to tell much."""
        far = self.slopes**2 @ (steps[self.cells] / self._span) ** 2
        flattening = np.where(self._shares | self._amounts, far / REACH**2, 0)
        strains = np.maximum(flattening, self._misfit[:, 0] * _bent(far) * games / self.luck**2)
        return float(np.sqrt(np.quantile(strains, 0.75))) if len(strains) else 0.0

    def strongest(self) -> Array:
        """The cells, from the one that moves the figures most beside their luck."""
        return self.cells[np.argsort(-((self.slopes / self.luck[:, None]) ** 2).sum(axis=0))]

    def predict(self, values: Array, blur: float = 0.0) -> Array:
        """Draws by designs by figures. `blur` adds so much of one game's luck."""
        moved = self.features(values) - self._centre
        lines = self._drawn @ self._terms(moved).T
        halves = np.random.default_rng(1).normal(size=(2, len(lines), DRAWS // 2, 1))
        misfit, luck = np.concatenate([halves, -halves], axis=2)
        lines += misfit * np.sqrt(self._misfit * _bent(self.slopes**2 @ (moved**2).T))[:, None]
        lines += blur * self.luck[:, None, None] * luck
        found = np.tile(self._usual, (DRAWS, len(values), 1))
        found[:, :, self._live] = self._linked(lines).transpose(1, 2, 0) * self._unit + self._zero
        return found
