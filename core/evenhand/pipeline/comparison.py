"""Comparing the settings of a sweep, and describing repeated runs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.records import Array
from evenhand.protocol.summary import (
    SEED,
    Comparison,
    Interaction,
    OverallSpread,
    SettingEffect,
    SettingTest,
    SpreadAtValue,
)
from evenhand.stats.comparisons import describe, holm, standard_error
from evenhand.stats.readings import Readings, on_grid


def _level(values: tuple[object, ...]) -> str:
    return ", ".join(
        str(value).lower() if isinstance(value, bool) else str(value) for value in values
    )


def _error(estimate: Estimate) -> float:
    if estimate.count == 1:
        return math.inf
    # A plugin may give an interval and no count.
    return standard_error(estimate if estimate.count else replace(estimate, count=10**9))


def _overall(name: str, rows: pl.DataFrame) -> list[OverallSpread]:
    columns = {"fresh": rows["mean"]}
    if rows["search"].null_count() == 0 and (rows["count"] > 0).any():
        columns["search"] = rows["search"]
    return [
        OverallSpread.model_validate({"figure": name, "games": games, **describe(each.to_numpy())})
        for games, each in columns.items()
    ]


class _SweptFigure:
    """One figure's rows, laid out on the sweep's grid."""

    def __init__(
        self, rows: pl.DataFrame, sweep: Sequence[str], searched: bool, batches: Sequence[Array]
    ) -> None:
        self._name, self._sweep, self._means = rows["figure"][0], sweep, rows["mean"].to_numpy()
        self._levels: list[list[str]] = []
        self._places: list[Array] = []
        for line in sweep:
            values = [_level(row) for row in rows.select(map(str.strip, line.split(","))).rows()]
            place_of = {value: place for place, value in enumerate(dict.fromkeys(values))}
            self._levels.append(list(place_of))
            self._places.append(np.array([place_of[value] for value in values]))
        self._readings = self._read(rows, searched, batches)

    def _read(self, rows: pl.DataFrame, searched: bool, batches: Sequence[Array]) -> Readings:
        places = [*self._places, np.unique(rows["run"].to_numpy(), return_inverse=True)[1]]
        paired = len({len(each) for each in batches}) == 1
        errors = [[_error(Estimate(*row))] for row in rows["mean", "low", "high", "count"].rows()]
        is_share = (rows["low"] >= 0).all() and (rows["high"] <= 1).all()
        return Readings(
            # The designs of one front are not independent, so a run counts once, by their mean.
            values=on_grid(np.array(batches) if paired else self._means[:, None], places),
            errors=on_grid(np.array(errors), places),
            searched=searched,
            games=min(rows["count"]) if is_share else None,
            seed_line=self._sweep.index(SEED) if SEED in self._sweep else None,
        )

    def _test(self, *lines: int) -> SettingTest | None:
        found = self._readings.effect(lines)
        return SettingTest(**vars(found)) if found else None

    def effect(self, line: int) -> SettingEffect:
        places = self._places[line]
        in_order = self._means[np.argsort(places, kind="stable")]
        groups = np.split(in_order, np.cumsum(np.bincount(places))[:-1])
        levels = [
            SpreadAtValue.model_validate({"value": value, **describe(group)})
            for value, group in zip(self._levels[line], groups, strict=True)
        ]
        setting, test = self._sweep[line], self._test(line)
        return SettingEffect(setting=setting, figure=self._name, levels=levels, test=test)

    def interactions(self) -> list[Interaction]:
        varied = [n for n, line in enumerate(self._sweep) if line != SEED and self._levels[n][1:]]
        return [
            Interaction(
                settings=(self._sweep[one], self._sweep[other]),
                figure=self._name,
                values=(self._levels[one], self._levels[other]),
                means=means.tolist(),
                test=self._test(one, other),
            )
            for one, other in combinations(varied, 2)
            if (means := self._readings.means((one, other))) is not None
        ]


def compare_settings(
    table: pl.DataFrame, sweep: Sequence[str], searched: bool, batches: Sequence[Array]
) -> Comparison | None:
    """For each figure, its spread, and what each line and pair of lines of the sweep does to it.

    `batches` has the `batch_values` of each row that is compared.
    """
    if not sweep and table["run"].n_unique() <= 1:
        return None
    found, tests = Comparison(overall=[], by_setting=[], searched=searched), []
    compared = table.filter("compared").with_row_index("row number")
    for (name,), rows in compared.group_by("figure", maintain_order=True):
        found.overall += _overall(name, rows)
        figure = _SweptFigure(rows, sweep, searched, [batches[n] for n in rows["row number"]])
        effects, pairs = [figure.effect(line) for line in range(len(sweep))], figure.interactions()
        found.by_setting += effects
        found.interactions += pairs
        if rows["mean"].n_unique() > 1:  # a constant costs the others no power
            # Whatever a seed changes is luck, so to find that it matters is always a false alarm.
            tests += [effect.test for effect in effects if effect.test and effect.setting != SEED]
            tests += [pair.test for pair in pairs if pair.test]
    for test, adjusted in zip(tests, holm(np.array([test.p for test in tests])), strict=True):
        test.p_corrected, test.matters = float(adjusted), bool(adjusted < ALPHA)
    return found
