"""A level's figures from its runs, and what stands out in a pack."""

import math
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

import numpy as np

from evenhand import Array, Estimate, Tally
from evenhand_plugins.match3.levels import Level
from evenhand_plugins.match3.studies.base import NEVER

Json = dict[str, Any]
NEAR_MISS = 2  # moves short of a win
STAR_QUANTILES = (0.02, 0.4, 0.8)  # of winning scores
NEIGHBOURS = 2  # on each side
LUCK = 0.8  # random play wins at least this share of what the best play does
FREE_WIN = 0.9
HOPELESS = 0.01


def share(hits: Array) -> Json | None:
    return Estimate.share(int(hits.sum()), len(hits)).json() if len(hits) else None


def mean(values: Array, high: float = math.inf) -> Json | None:
    if not len(values):
        return None
    tally = Tally.of(values)
    return Estimate.around(tally.means[0], tally.errors[0], len(values)).clipped(0, high).json()


def _attempts(rate: Json) -> Json | None:
    """If attempts are independent, their number is geometric."""
    if not rate["mean"]:
        return None

    def nine_in_ten(p: float) -> int:
        return math.ceil(math.log(0.1) / math.log1p(-p)) if p < 0.9 else 1

    ends = {"mean": rate["mean"], "low": rate["high"], "high": rate["low"]}
    return {
        "average": {key: 1 / p for key, p in ends.items()},
        "nine_in_ten": {key: nine_in_ten(p) for key, p in ends.items()},
    }


def _stars(scores: Array) -> list[Json]:
    """Each threshold, with the scores whose ranks bound its quantile."""
    ordered, count, found = np.sort(scores), len(scores), []
    for quantile in STAR_QUANTILES if count >= 20 else ():
        ranks = Estimate.share(quantile * count, count).json()
        found.append(
            {key: int(ordered[min(int(q * count), count - 1)]) for key, q in ranks.items()}
        )
    return found


def _goals(level: Level, left: Array) -> list[Json]:
    """`left` has a row for each lost run. The goal that loses most comes first."""
    missed = left > 0
    alone = missed & (missed.sum(axis=1, keepdims=True) == 1)
    goals = [
        {
            "goal": name,
            "count": level.count(name),
            "missed": share(missed[:, n]),
            "only_one_missed": share(alone[:, n]),
            "left": mean(left[missed[:, n], n]),
        }
        for n, name in enumerate(level.goals)
    ]
    return [goals[n] for n in np.argsort(-missed.sum(axis=0), kind="stable")]


def rate_level(
    level: Level, limit: int, runs: Mapping[str, Any], extended: Array, most: int
) -> Json:
    """`extended` has the same runs, allowed up to `most` moves."""
    won, scores = runs["won"], runs["score"]
    rate = share(won)
    assert rate is not None
    return {
        "name": level.name,
        "moves": limit,
        "runs": len(won),
        "win_rate": rate,
        "loss_rate": share(~won),
        "losses": int((~won).sum()),
        "completion_of_losses": mean(runs["completion"][~won], 1),
        "moves_in_wins": mean(runs["moves"][won]),
        "score": mean(scores),
        "score_range": [int(scores.min()), int(scores.max())],
        "stars": [share(runs["stars"][won] == n) for n in (1, 2, 3)] if level.stars else None,
        "suggested_stars": _stars(scores[won]),
        "by_moves": [{"moves": n, **(share(extended <= n) or {})} for n in range(1, most + 1)],
        "goals": _goals(level, runs["left"][~won]),
        "near_misses": share(extended[~won] <= limit + NEAR_MISS),
        "shuffled": share(runs["shuffles"] > 0),
        "shuffles": mean(runs["shuffles"]),
        "dead_boards": share(runs["dead_board"] > 0),
        "attempts": _attempts(rate),
        "uncleared": (runs["uncleared"] / max(int((~won).sum()), 1)).round(3).tolist(),
    }


def skill_flags(careful: Array, careless: Array) -> list[str]:
    """From the moves to win of the same runs at deviations 0 and 1."""
    best, random = careful < NEVER, careless < NEVER
    rate = Estimate.share(int(best.sum()), len(best))
    if random.mean() < HOPELESS and (not rate.mean or rate.high < HOPELESS):
        return ["impossible"]
    if Estimate.share(int(random.sum()), len(random)).low > FREE_WIN:
        return ["free win"]
    lead = Tally.of(random - LUCK * best)
    return ["pure luck"] * (Estimate.around(lead.means[0], lead.errors[0], len(best)).low > 0)


def flag_spikes(levels: Sequence[Json], factor: float) -> None:
    """A spike takes `factor` times its neighbours' attempts, by an interval that holds for all."""
    for index, level in enumerate(levels if len(levels) > 2 else ()):
        # As many on each side, or a steady slope would show spikes near its end.
        reach = min(NEIGHBOURS, index, len(levels) - 1 - index) or 1
        around = [*levels[max(index - reach, 0) : index], *levels[index + 1 :][:reach]]
        level["neighbours"] = median(other["win_rate"]["mean"] for other in around)
        rate = Estimate.share(level["runs"] - level["losses"], level["runs"], 0.05 / len(levels))
        if rate.high * factor < level["neighbours"] and "impossible" not in level["flags"]:
            level["flags"].append("spike")
