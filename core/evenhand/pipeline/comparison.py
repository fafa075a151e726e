"""Comparing the settings of a sweep, and describing repeated runs."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.summary import (
    Comparison,
    OverallSpread,
    SettingEffect,
    SettingTest,
    SpreadAtValue,
)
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


def _spread(values: pl.Series) -> dict[str, float | None]:
    return describe(values.to_numpy())


def _overall(name: str, rows: pl.DataFrame) -> list[OverallSpread]:
    columns = {"fresh": rows["mean"]}
    if rows["search"].null_count() == 0 and (rows["count"] > 0).any():
        columns["search"] = rows["search"]
    return [
        OverallSpread.model_validate({"figure": name, "games": games, **_spread(values)})
        for games, values in columns.items()
    ]


def _effect(
    line: str, name: str, rows: pl.DataFrame, repeats: int, searched: bool
) -> SettingEffect:
    keys = [key.strip() for key in line.split(",")]
    levels = dict(iter(rows.group_by(keys, maintain_order=True)))
    spreads = [
        SpreadAtValue.model_validate({"value": _level(values), **_spread(level["mean"])})
        for values, level in levels.items()
    ]
    found = _test(list(levels.values()), repeats, searched) if len(levels) > 1 else None
    test = SettingTest(test=found.test, p=found.p, effect=found.effect) if found else None
    return SettingEffect(setting=line, figure=name, levels=spreads, test=test)


def compare_settings(
    table: pl.DataFrame, sweep: Collection[str], searched: bool
) -> Comparison | None:
    """For each figure, its spread overall and at each value of each line of the sweep."""
    repeats = table["run"].n_unique()
    if not sweep and repeats <= 1:
        return None
    found, tests = Comparison(overall=[], by_setting=[]), []
    for (name,), rows in table.filter("compared").group_by("figure", maintain_order=True):
        found.overall += _overall(name, rows)
        for line in sweep:
            effect = _effect(line, name, rows, repeats, searched)
            found.by_setting.append(effect)
            if effect.test and rows["mean"].n_unique() > 1:  # a constant costs the others no power
                tests.append(effect.test)
    for test, adjusted in zip(tests, holm(np.array([test.p for test in tests])), strict=True):
        test.p_corrected, test.matters = float(adjusted), bool(adjusted < ALPHA)
    return found
