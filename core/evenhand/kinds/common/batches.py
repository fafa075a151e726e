"""Games in batches, so that two designs can be compared deal for deal."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from evenhand.engine.measuring import Meter, Survey, exact_values
from evenhand.progress import Report, part_of, silent
from evenhand.protocol.estimates import Batched, Estimate, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.records import Array
from evenhand.stats.pairing import jackknifed

BATCHES = 40


def batch_tallies(
    meter: Meter,
    table: Game,
    seed: int,
    games: int,
    batches: int,
    span: tuple[int, int],
    progress: Report = silent,
) -> dict[int, dict[str, Tally]]:
    """By batch, for the `span` (first, count) of so many games. Trained bots get a batch each."""
    if not games:
        exact = {label: exact_values(each, [table]) for label, each in meter.objectives.items()}
        return {0: {label: Tally(0, value, np.zeros(1)) for label, value in exact.items()}}
    meters, (first, count) = (meter.turns or [meter] * batches)[:games], span
    bounds = [games * number // len(meters) for number in range(len(meters) + 1)]
    bounds, found = np.clip(bounds, first, first + count).tolist(), {}
    if not meter.turns:
        each = meter.tallies_between(table, seed, bounds, progress)
        return {batch: tallies for batch, tallies in enumerate(each) if tallies}
    for batch, (start, end) in enumerate(pairwise(bounds)):
        if start < end:
            report = part_of(progress, (start - first) / count, (end - start) / count)
            found[batch] = meters[batch].tallies(table, seed, start, end - start, report)
    return found


def _each_left_out(
    measure: Objective, label: str, game: Game, total: Tally, batches: Sequence[Tally]
) -> Mapping[str, Array]:
    rests = [
        Tally(total.count - each.count, total.sums - each.sums, total.products - each.products)
        for each in batches
    ]
    if not isinstance(measure, Survey):
        return {label: measure.combine(np.array([rest.means for rest in rests]), rests[0].count)}
    found = [measure.figures(game, rest) for rest in rests]
    always = [name for name in found[0] if all(name in each for each in found)]
    return {name: np.array([each[name].mean for each in found]) for name in always}


def figures_of(
    measure: Objective, label: str, game: Game, batches: Sequence[Tally], trained: bool = False
) -> dict[str, Estimate]:
    """If each batch had a bot `trained` for it, the intervals take in how those bots differ."""
    total = Tally.total(batches)
    if isinstance(measure, Survey):
        found = measure.figures(game, total)
    else:
        found = {label: measure.estimate(total) if total.count else Estimate.exact(total.sums[0])}
    if len(batches) < 2:
        return found
    for name, without in _each_left_out(measure, label, game, total, batches).items():
        if (own := found.get(name)) and np.isfinite(without).all():
            across = jackknifed(own.mean, without).clipped(*measure.bounds) if trained else own
            low, high = min(own.low, across.low), max(own.high, across.high)
            found[name] = Batched(own.mean, low, high, own.count, tuple(without.tolist()))
    return found


def measured(
    meter: Meter, table: Game, games: int, seed: int, progress: Report
) -> dict[str, Estimate]:
    """The figures of all its measures, which need play, in batches."""
    batches = batch_tallies(meter, table, seed, games, BATCHES, (0, games), progress).values()
    found: dict[str, Estimate] = {}
    for label, measure in meter.objectives.items():
        own = [each[label] for each in batches]
        found |= figures_of(measure, label, table, own, bool(meter.turns))
    return found
