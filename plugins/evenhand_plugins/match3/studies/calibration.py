"""Fitting the deviation at which the bot wins as often as real players do."""

from collections.abc import Mapping

import numpy as np

from evenhand import Array, Estimate, Tally
from evenhand_plugins.match3.studies.playtest_summary import Calibration, Prediction

DEVIATIONS = [step / 10 for step in range(11)]
FEWEST_LEVELS = 3
_FINE = np.linspace(0, 1, 101)
_RESAMPLES = 1000


def _mean(values: Array) -> Estimate:
    return Tally.of(values).estimate(0).clipped(0, 1)


def calibrate(
    bot: Mapping[str, list[float]], players: Mapping[str, float], seed: int
) -> Calibration:
    """`bot` has each level's win rate at DEVIATIONS. The fit is by least squares."""
    curves = {name: np.interp(_FINE, DEVIATIONS, rates) for name, rates in bot.items()}
    names = [name for name in bot if name in players]
    real, fitted = np.array([players[n] for n in names]), np.array([curves[n] for n in names])
    misfit = (fitted - real[:, None]) ** 2
    best, count = int(misfit.sum(axis=0).argmin()), len(names)
    predicted = fitted[np.arange(count), (misfit.sum(axis=0) - misfit).argmin(axis=1)]
    errors = np.abs(predicted - real)
    guessing = np.abs((real.sum() - real) / (count - 1) - real)
    resampled = np.random.default_rng(seed).multinomial(count, [1 / count] * count, _RESAMPLES)
    low, high = np.quantile(_FINE[(resampled @ misfit).argmin(axis=1)], [0.025, 0.975])
    deviation = float(_FINE[best])
    return Calibration(
        deviation=Estimate(deviation, min(float(low), deviation), max(float(high), deviation)),
        error=_mean(errors),
        error_of_guessing=_mean(guessing),
        beats_guessing=Tally.of(guessing - errors).estimate(0).low > 0,
        levels=[
            Prediction(name, players[name], float(rate))
            for name, rate in zip(names, predicted, strict=True)
        ],
        forecast={
            name: float(curve[best]) for name, curve in curves.items() if name not in players
        },
    )
