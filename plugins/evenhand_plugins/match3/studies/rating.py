"""A level's figures from its runs."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from evenhand import Array, Estimate, Tally
from evenhand_plugins.match3.levels import Level
from evenhand_plugins.match3.studies.base import win_rate
from evenhand_plugins.match3.studies.flags import skill_flags
from evenhand_plugins.match3.studies.playtest_summary import (
    Attempts,
    LevelRun,
    RateAtDeviation,
    RateAtMoves,
    RatedGoal,
    RatedLevel,
    WholeEstimate,
)

NEAR_MISS = 2  # moves short of a win
STAR_QUANTILES = (0.02, 0.4, 0.8)  # of winning scores
FEWEST_WINS_FOR_STARS = 20


def _share(hits: Array) -> Estimate:
    return Estimate.share(int(hits.sum()), len(hits))


def _mean(values: Array, high: float = math.inf) -> Estimate:
    tally = Tally.of(values)
    return Estimate.around(tally.means[0], tally.errors[0], len(values)).clipped(0, high)


def _share_if_any(hits: Array) -> Estimate | None:
    return _share(hits) if len(hits) else None


def _mean_if_any(values: Array, high: float = math.inf) -> Estimate | None:
    return _mean(values, high) if len(values) else None


def _attempts(rate: Estimate) -> Attempts | None:
    """If attempts are independent, their number is geometric."""
    if not rate.mean:
        return None

    def nine_in_ten(p: float) -> int:
        return math.ceil(math.log(0.1) / math.log1p(-p)) if p < 0.9 else 1

    return Attempts(
        Estimate(1 / rate.mean, 1 / rate.high, 1 / rate.low),
        WholeEstimate(nine_in_ten(rate.mean), nine_in_ten(rate.high), nine_in_ten(rate.low)),
    )


def _suggested_stars(scores: Array) -> list[WholeEstimate]:
    """Each threshold, with the scores whose ranks bound its quantile."""
    ordered, count = np.sort(scores), len(scores)
    if count < FEWEST_WINS_FOR_STARS:
        return []

    def score(quantile: float) -> int:
        return int(ordered[min(int(quantile * count), count - 1)])

    ranks = [Estimate.share(quantile * count, count) for quantile in STAR_QUANTILES]
    return [WholeEstimate(score(rank.mean), score(rank.low), score(rank.high)) for rank in ranks]


def _goals(level: Level, left: Array) -> list[RatedGoal]:
    """`left` has a row for each lost run."""
    missed = left > 0
    alone = missed & (missed.sum(axis=1, keepdims=True) == 1)
    goals = [
        RatedGoal(
            goal=name,
            count=level.count(name),
            missed=_share_if_any(missed[:, n]),
            only_one_missed=_share_if_any(alone[:, n]),
            left=_mean_if_any(left[missed[:, n], n]),
        )
        for n, name in enumerate(level.goals)
    ]
    return [goals[n] for n in np.argsort(-missed.sum(axis=0), kind="stable")]


def _by_moves(extended: Array, most: int) -> list[RateAtMoves]:
    rates = {limit: _share(extended <= limit) for limit in range(1, most + 1)}
    return [RateAtMoves(rate.mean, rate.low, rate.high, limit) for limit, rate in rates.items()]


def _by_deviation(moves: Mapping[float, Array]) -> list[RateAtDeviation]:
    rates = {deviation: win_rate(taken) for deviation, taken in moves.items()}
    return [RateAtDeviation(rate.mean, rate.low, rate.high, at) for at, rate in rates.items()]


def rate_level(
    level: Level,
    runs: Mapping[str, Array],
    *,
    limit: int,
    extended: Array,
    most: int,
    by_deviation: Mapping[float, Array],
    deviation: float,
    bot: str,
    tactics: Sequence[str],
) -> RatedLevel:
    """`extended` has the moves that the same runs take to win when allowed up to `most`, and
    `by_deviation` those that they take within the limit at each deviation, from 0 to 1."""
    won, scores = runs["won"], runs["score"]
    rate, losses = _share(won), int((~won).sum())
    return RatedLevel(
        name=level.name,
        moves=limit,
        runs=len(won),
        win_rate=rate,
        loss_rate=_share(~won),
        losses=losses,
        completion_of_losses=_mean_if_any(runs["completion"][~won], 1),
        moves_in_wins=_mean_if_any(runs["moves"][won]),
        score=_mean(scores),
        score_range=(int(scores.min()), int(scores.max())),
        star_scores=list(level.stars),
        stars=[_share_if_any(runs["stars"][won] == n) for n in (1, 2, 3)] if level.stars else None,
        suggested_stars=_suggested_stars(scores[won]),
        by_moves=_by_moves(extended, most),
        goals=_goals(level, runs["left"][~won]),
        near_misses=_share_if_any(extended[~won] <= limit + NEAR_MISS),
        shuffled=_share(runs["shuffles"] > 0),
        shuffles=_mean(runs["shuffles"]),
        dead_boards=_share(runs["dead_board"] > 0),
        attempts=_attempts(rate),
        uncleared=(runs["uncleared"] / max(losses, 1)).round(3).tolist(),
        deviation=deviation,
        bot=bot,
        tactics=list(tactics),
        by_deviation=_by_deviation(by_deviation),
        flags=skill_flags(careful=by_deviation[0], careless=by_deviation[1]),
    )


def each_run(runs: Mapping[str, Array]) -> Iterator[LevelRun]:
    columns = [runs[name].tolist() for name in LevelRun._fields[1:]]
    for run, (won, moves, completion, *counts) in enumerate(zip(*columns, strict=True)):
        yield LevelRun(run, won, moves, round(completion, 3), *map(int, counts))
