"""Expanding a study's `sweep` into one plain study per setting."""

import itertools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, about
from evenhand.pipeline.lookup import Chosen
from evenhand.pipeline.schema import Study, validated
from evenhand.protocol.summary import Point

MAX_RUNS = 50_000
_FIXED = ("kind", "runs", "sweep", "title", "format_version")


def _refuse_over_limit(settings: int, runs: int) -> None:
    if settings * runs > MAX_RUNS:
        size = f"{settings * runs:,} runs ({settings:,} settings, {runs:,} each)"
        cause = f"the study has {size}; the limit is {MAX_RUNS:,}"
        raise InputError(cause, "Sweep fewer values, or split it into several studies.")


def _stepped(span: dict[str, Any]) -> tuple[int, Iterator[Any]]:
    start, stop, step = span.get("from", ""), span.get("to", ""), span.get("step", 1)
    numbers = all(
        type(value) in (int, float) and abs(value) < 1e18 for value in (start, stop, step)
    )
    if set(span) - {"from", "to", "step"} or not numbers or step < 1e-9 or stop < start:
        raise InputError("this is not a range", "Write {from: 1, to: 9, step: 2}, or a list.")
    count = math.floor((stop - start) / step + 1e-9) + 1
    return count, (round(start + index * step, 9) for index in range(count))


def _axis(key: str, values: Any) -> tuple[int, Iterator[dict[str, Any]]]:
    """How many values one line of a sweep has, and each as {dotted key: value}."""
    names = [name.strip() for name in key.split(",")]
    for name in names:
        if name.split(".")[0] in _FIXED or name == "search":
            raise InputError(f"{name} cannot be swept", "Set it once, or sweep a key inside it.")
    if isinstance(values, dict) and len(names) == 1:
        count, each = _stepped(values)
        return count, ({names[0]: value} for value in each)
    if not (isinstance(values, list) and values):
        raise InputError(f"{key} has no list of values", "Write one, such as [1, 2, 3].")
    if len(set(map(repr, values))) < len(values):
        raise InputError(f"{key} lists a value twice", "Remove it; `runs` repeats a setting.")
    rows = values if len(names) > 1 else [[value] for value in values]
    if any(not isinstance(row, list) or len(row) != len(names) for row in rows):
        cause = f"{key} names {len(names)} settings that move together"
        raise InputError(cause, f"Give a list of {len(names)} values for each step.")
    return len(rows), (dict(zip(names, row, strict=True)) for row in rows)


def points(sweep: Mapping[str, Any], runs: int) -> list[dict[str, Any]]:
    """Every combination of the sweep's lines. With no sweep, there is one, and it is empty."""
    axes = []
    for key, values in sweep.items():
        with about("sweep", key):
            axes.append(_axis(key, values))
    with about("sweep" if sweep else "runs"):
        _refuse_over_limit(math.prod(count for count, _ in axes), runs)
        names = [name.strip() for key in sweep for name in key.split(",")]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{twice[0]} is swept twice", "Keep one.")
    grid = itertools.product(*(values for _, values in axes))
    return [{key: value for part in parts for key, value in part.items()} for parts in grid]


def applied(study: dict[str, Any], point: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in point.items():
        study = _with(study, key.split("."), value, key)
    return study


def _with(data: Any, path: list[str], value: Any, key: str) -> Any:
    if not path:
        return value
    head, rest = path[0], path[1:]
    if isinstance(data, list) and head.isdigit() and int(head) < len(data):
        return [_with(v, rest, value, key) if i == int(head) else v for i, v in enumerate(data)]
    if data is None or isinstance(data, dict):
        return {**(data or {}), head: _with((data or {}).get(head), rest, value, key)}
    raise InputError(f"{key} leads to no setting", "Name a key of the study, as in rules.players.")


def described(point: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={value}" for key, value in point.items())


def expanded(
    chosen: Chosen, data: dict[str, Any], folder: Path
) -> tuple[Study, Iterator[tuple[Point, dict[str, Any]]]]:
    """A study with only its `runs` and `sweep`; and each setting's values and plain study."""
    # Swept keys may fill in required ones, so nothing else can be checked yet.
    outline = validated(Study, {"game": ""} | {k: data.get(k) for k in ("kind", "runs", "sweep")})
    plain = {key: value for key, value in data.items() if key not in ("sweep", "runs")}
    if "game" not in outline.sweep:
        plain = chosen.settings_type.spelled_out(plain, folder)
    each = points(outline.sweep, outline.runs)
    return outline, ((point, applied(plain, point)) for point in each)
