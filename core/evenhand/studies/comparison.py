"""Comparing the settings of a sweep, and describing repeated runs."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from evenhand.stats.comparisons import (
    Difference,
    describe,
    estimates_differ,
    holm,
    ranks_differ,
    standard_error,
)
from evenhand.stats.estimates import ALPHA, Estimate


def _level(values: tuple[Any, ...]) -> str:
    return ", ".join(
        str(value).lower() if isinstance(value, bool) else str(value) for value in values
    )


def _test(levels: list[pl.DataFrame], repeated: bool, searched: bool) -> Difference | None:
    """The designs of one front are not independent, so each run counts once, by its mean."""
    if repeated or searched:
        runs = [
            level.group_by("setting", "run", maintain_order=True).agg(pl.mean("mean"))
            for level in levels
        ]
        if sum(map(len, runs)) == len(levels):  # one search each says nothing of its own luck
            return None
        return ranks_differ([run["mean"].to_numpy() for run in runs])
    # Settings share their deals, so the errors of a level's settings do not average out.
    rows = [level.select("mean", "low", "high", "count").rows() for level in levels]
    errors = [np.mean([standard_error(Estimate(*row)) for row in each]) for each in rows]
    return estimates_differ(
        np.array([level["mean"].to_numpy().mean() for level in levels]), np.array(errors)
    )


def compare_settings(table: pl.DataFrame, sweep: Mapping[str, Any]) -> dict[str, Any] | None:
    """For each figure, its spread overall and at each value of each line of the sweep."""
    repeated = table["run"].n_unique() > 1
    if not (sweep or repeated):
        return None
    overall, axes, tests = [], [], []
    for (name,), rows in table.filter("compared").group_by("figure", maintain_order=True):
        overall.append({"figure": name, "games": "fresh", **describe(rows["mean"].to_numpy())})
        if (searched := rows["search"].null_count() == 0) and (rows["count"] > 0).any():
            overall.append(
                {"figure": name, "games": "search", **describe(rows["search"].to_numpy())}
            )
        for line in sweep:
            keys = [key.strip() for key in line.split(",")]
            levels = dict(iter(rows.group_by(keys, maintain_order=True)))
            spread = [
                {"value": _level(k), **describe(v["mean"].to_numpy())} for k, v in levels.items()
            ]
            found = _test(list(levels.values()), repeated, searched) if len(levels) > 1 else None
            axes.append(
                {"setting": line, "figure": name, "levels": spread, "test": found and asdict(found)}
            )
            tests += [axes[-1]["test"]] if found else []
    for test, adjusted in zip(tests, holm(np.array([test["p"] for test in tests])), strict=True):
        test |= {"p_corrected": float(adjusted), "matters": bool(adjusted < ALPHA)}
    return {"overall": overall, "by_setting": axes}
