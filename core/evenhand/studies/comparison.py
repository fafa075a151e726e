"""Comparing the settings of a sweep, and describing repeated runs."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.stats.comparisons import (
    Difference,
    describe,
    estimates_differ,
    holm,
    means_differ,
    ranks_differ,
    standard_error,
)

RANKED_RUNS = 6  # with fewer, no difference in ranks could be significant


def _level(values: tuple[Any, ...]) -> str:
    return ", ".join(
        str(value).lower() if isinstance(value, bool) else str(value) for value in values
    )


def _test(levels: list[pl.DataFrame], repeats: int, searched: bool) -> Difference | None:
    if searched:
        # An interval leaves out the search's own luck, and the designs of one front are not
        # independent. So each run counts once, by its mean.
        runs = [
            level.group_by("setting", "run", maintain_order=True).agg(pl.mean("mean"))
            for level in levels
        ]
        if sum(map(len, runs)) == len(levels):
            return None
        groups = [run["mean"].to_numpy() for run in runs]
        return (
            ranks_differ(groups) if min(map(len, groups)) >= RANKED_RUNS else means_differ(groups)
        )
    # Settings share their deals, so only repeats make a level's error smaller.
    rows = [level.select("mean", "low", "high", "count").rows() for level in levels]
    errors = np.array([np.mean([standard_error(Estimate(*row)) for row in each]) for each in rows])
    means = np.array([level["mean"].to_numpy().mean() for level in levels])
    return estimates_differ(means, errors / repeats**0.5)


def compare_settings(
    table: pl.DataFrame, sweep: Mapping[str, Any], searched: bool
) -> dict[str, Any] | None:
    """For each figure, its spread overall and at each value of each line of the sweep."""
    repeats = table["run"].n_unique()
    if not sweep and repeats == 1:
        return None
    axes: list[dict[str, Any]] = []
    overall, tests = [], []
    for (name,), rows in table.filter("compared").group_by("figure", maintain_order=True):
        overall.append({"figure": name, "games": "fresh", **describe(rows["mean"].to_numpy())})
        if rows["search"].null_count() == 0 and (rows["count"] > 0).any():
            overall.append(
                {"figure": name, "games": "search", **describe(rows["search"].to_numpy())}
            )
        for line in sweep:
            keys = [key.strip() for key in line.split(",")]
            levels = dict(iter(rows.group_by(keys, maintain_order=True)))
            spread = [
                {"value": _level(k), **describe(v["mean"].to_numpy())} for k, v in levels.items()
            ]
            found = _test(list(levels.values()), repeats, searched) if len(levels) > 1 else None
            axes.append(
                {"setting": line, "figure": name, "levels": spread, "test": found and asdict(found)}
            )
            if found and rows["mean"].n_unique() > 1:  # a constant should cost the others no power
                tests.append(axes[-1]["test"])
            elif found:
                axes[-1]["test"] |= {"p_corrected": 1.0, "matters": False}
    for test, adjusted in zip(tests, holm(np.array([test["p"] for test in tests])), strict=True):
        test |= {"p_corrected": float(adjusted), "matters": bool(adjusted < ALPHA)}
    return {"overall": overall, "by_setting": axes}
