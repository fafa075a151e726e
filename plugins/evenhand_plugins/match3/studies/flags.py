"""What stands out about a level: on its own, and among its neighbours."""

from collections.abc import Sequence
from statistics import median

from evenhand import Array, Estimate, Tally
from evenhand_plugins.match3.studies.base import NEVER, win_rate
from evenhand_plugins.match3.studies.playtest_summary import Flag, RatedLevel

NEIGHBOURS = 2  # on each side
LUCK = 0.8  # random play wins at least this share of what the best play does
FREE_WIN = 0.9
HOPELESS = 0.01


def skill_flags(careful: Array, careless: Array) -> list[Flag]:
    """From the moves to win of the same runs at deviations 0 and 1."""
    best, random = win_rate(careful), win_rate(careless)
    if random.mean < HOPELESS and (not best.mean or best.high < HOPELESS):
        return ["impossible"]
    if random.low > FREE_WIN:
        return ["free win"]
    lead = Tally.of((careless < NEVER) - LUCK * (careful < NEVER))
    if Estimate.around(lead.means[0], lead.errors[0], lead.count).low > 0:
        return ["pure luck"]
    return []


def flag_spikes(levels: Sequence[RatedLevel], factor: float) -> None:
    """A spike takes `factor` times its neighbours' attempts, by an interval that holds for all."""
    if len(levels) < 3:
        return
    for index, level in enumerate(levels):
        # As many on each side, or a steady slope would show spikes near its end.
        reach = min(NEIGHBOURS, index, len(levels) - 1 - index) or 1
        around = [*levels[max(index - reach, 0) : index], *levels[index + 1 :][:reach]]
        level.neighbours = median(other.win_rate.mean for other in around)
        rate = Estimate.share(level.runs - level.losses, level.runs, 0.05 / len(levels))
        if rate.high * factor < level.neighbours and "impossible" not in level.flags:
            level.flags.append("spike")
