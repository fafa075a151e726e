"""Putting runs into lots: the units that are stored together and share their jobs."""

import hashlib
import json
import math
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.files import write_json
from evenhand.studies.integrity import drop_damaged
from evenhand.studies.layout import CACHE_VERSION, Lot, Results

# A job spends about two seconds starting, so it should have several times that to do.
JOB_SECONDS = 12.0
LOT_SECONDS = 60.0
RUN_SECONDS = 0.05  # the bookkeeping of even the shortest run
MAX_SHARDS = 64


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Setting:
    point: dict[str, Any]
    study: dict[str, Any]
    """As the user wrote it, but with the sweep applied and the design's copy in its place."""
    keys: list[str]
    """One for each repeat."""
    seconds: dict[str, float]


Entry = tuple[str, Setting, int]
"""A run's key, setting and repeat."""


def house_runs(
    results: Results, settings: list[Setting], stages: tuple[str, ...]
) -> dict[str, str]:
    """The lot of each run: one that has it already, or else a new one."""
    wanted = {key: (s, n) for s in settings for n, key in enumerate(s.keys)}
    homes: dict[str, str] = {}
    for lot in sorted(_intact(results), key=lambda lot: not _finished(lot)):
        keys = [run["key"] for run in lot.manifest["runs"]]
        missing = [key for key in keys if key in wanted and key not in homes]
        if missing:
            drop_damaged(lot)
        # An unfinished lot is taken up again only if none of its work would be wasted.
        if _finished(lot) or len(missing) == len(keys):
            homes |= dict.fromkeys(missing, lot.folder.name)
    new = [(key, *wanted[key]) for key in wanted if key not in homes]
    for runs in _batches(new):
        name = _digest([key for key, _, _ in runs])
        write_json(results.lot(name).manifest_file, _manifest(runs, stages))
        homes |= {key: name for key, _, _ in runs}
    return homes


def _manifest(runs: list[Entry], stages: tuple[str, ...]) -> dict[str, Any]:
    shards = {}
    for step in runs[0][1].seconds:
        seconds = sum(setting.seconds[step] for _, setting, _ in runs)
        # A search is one piece of work, while games can be split by range.
        most = len(runs) if step == "optimise" else MAX_SHARDS
        shards[step] = max(1, min(most, round(seconds / JOB_SECONDS)))
    return {
        "format_version": CACHE_VERSION,
        "stages": stages,
        "shards": shards,
        "runs": [{"key": key, "study": s.study, "repeat": n} for key, s, n in runs],
    }


def _intact(results: Results) -> Iterator[Lot]:
    for lot in results.stored_lots():
        try:
            keys = [run["key"] for run in lot.manifest["runs"]]
            intact = (
                lot.manifest["format_version"] == CACHE_VERSION and _digest(keys) == lot.folder.name
            )
        except (ValueError, KeyError, TypeError):
            intact = False
        if intact:
            yield lot
        else:
            shutil.rmtree(lot.folder)


def _finished(lot: Lot) -> bool:
    return all(path.exists() for path in lot.results())


def _batches(runs: list[Entry]) -> Iterator[list[Entry]]:
    """Consecutive runs, in lots of about equal cost. A long run has a lot to itself."""
    costs = [min(sum(s.seconds.values()) + RUN_SECONDS, LOT_SECONDS) for _, s, _ in runs]
    share = sum(costs) / max(1, math.ceil(sum(costs) / LOT_SECONDS))
    lots: dict[int, list[Entry]] = {}
    spent = 0.0
    for run, cost in zip(runs, costs, strict=True):
        lots.setdefault(int((spent + cost / 2) / share), []).append(run)
        spent += cost
    yield from lots.values()
