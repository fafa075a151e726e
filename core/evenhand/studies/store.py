"""The Parquet tables that steps hand to one another. Each row belongs to a run, by its key."""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.faults import FaultLog
from evenhand.protocol.records import Array
from evenhand.studies.integrity import PLACEHOLDER, seal, unsealed
from evenhand.studies.layout import CACHE_VERSION
from evenhand.studies.run import Case, Scores

_NUMBERS = pl.List(pl.Float64)
_KEY = {"run": pl.String, "case": pl.String}
_CASES = _KEY | {"seed": pl.Int64, "games": pl.String, "values": _NUMBERS, "note": pl.String}
_TALLIES = _KEY | {
    "measure": pl.String,
    "first": pl.Int64,
    "count": pl.Int64,
    "sums": _NUMBERS,
    "products": _NUMBERS,
}
_SCORES = _KEY | {"figure": pl.String, **dict.fromkeys(("mean", "low", "high"), pl.Float64)}
_SCORES |= {"count": pl.Int64}
_HISTORY = {"run": pl.String, "series": pl.String, "values": _NUMBERS}
Piece = tuple[str, str, str, int, Tally]
"""Run, case, measure, first game, and the tally of the games from there."""
Faults = dict[str, FaultLog]
"""By run. They travel in the metadata of tallies and scores."""


def _write(
    path: Path,
    schema: Mapping[str, Any],
    rows: Iterable[tuple[Any, ...]],
    faults: Faults | None = None,
) -> None:
    data = io.BytesIO()
    metadata = {"format_version": str(CACHE_VERSION)}
    metadata["faults"] = (
        json.dumps({k: log.json() for k, log in (faults or {}).items()}).encode().hex()
    )
    metadata["checksum"] = PLACEHOLDER
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    series = [
        pl.Series(n, list(c), kind) for (n, kind), c in zip(schema.items(), columns, strict=True)
    ]
    pl.DataFrame(series).write_parquet(data, metadata=metadata)
    seal(path, data.getvalue())


def _read(paths: Iterable[Path]) -> Iterator[tuple[Any, ...]]:
    for path in paths:
        yield from pl.read_parquet(unsealed(path)).iter_rows()


def write_cases(path: Path, cases: Mapping[str, list[Case]]) -> None:
    rows = (
        (run, c.name, c.seed, json.dumps(c.games), c.values.tolist(), json.dumps(c.note))
        for run, each in cases.items()
        for c in each
    )
    _write(path, _CASES, rows)


def read_cases(paths: Iterable[Path]) -> dict[str, list[Case]]:
    cases = defaultdict(list)
    for run, name, seed, games, values, note in _read(paths):
        cases[run].append(Case(name, seed, json.loads(games), np.array(values), json.loads(note)))
    return cases


def write_tallies(path: Path, pieces: Iterable[Piece], faults: Faults) -> None:
    rows = ((*key, t.count, t.sums.tolist(), t.products.ravel().tolist()) for *key, t in pieces)
    _write(path, _TALLIES, rows, faults)


def read_tallies(paths: Iterable[Path]) -> dict[tuple[str, str, str], Tally]:
    """By run, case and measure. Pieces are added in game order, whichever job played them."""
    pieces = defaultdict(list)
    for run, case, measure, first, count, sums, products in _read(paths):
        shape = (len(sums), -1) if len(products) > len(sums) or len(sums) == 1 else (-1,)
        tally = Tally(count, np.array(sums), np.reshape(products, shape))
        pieces[run, case, measure].append((first, tally))
    return {
        key: Tally.total(tally for _, tally in sorted(each, key=lambda piece: piece[0]))
        for key, each in pieces.items()
    }


def write_scores(path: Path, scores: Mapping[str, Scores], faults: Faults) -> None:
    rows = (
        (run, case, figure, e.mean, e.low, e.high, e.count)
        for run, cases in scores.items()
        for case, figures in cases.items()
        for figure, e in figures.items()
    )
    _write(path, _SCORES, rows, faults)


def read_scores(path: Path) -> dict[str, Scores]:
    scores: dict[str, Scores] = defaultdict(lambda: defaultdict(dict))
    for run, case, figure, *estimate in _read([path]):
        scores[run][case][figure] = Estimate(*estimate)
    return scores


def read_faults(paths: Iterable[Path]) -> Faults:
    faults: Faults = defaultdict(FaultLog)
    for path in paths:
        stored = pl.read_parquet_metadata(io.BytesIO(unsealed(path)))["faults"]
        for run, rows in json.loads(bytes.fromhex(stored)).items():
            faults[run].extend(rows)
    return faults


def write_history(path: Path, history: Mapping[str, dict[str, Array]]) -> None:
    rows = ((run, k, v.tolist()) for run, series in history.items() for k, v in series.items())
    _write(path, _HISTORY, rows)


def read_history(paths: Iterable[Path]) -> dict[str, dict[str, Array]]:
    history: dict[str, dict[str, Array]] = defaultdict(dict)
    for run, series, values in _read(paths):
        history[run][series] = np.array(values)
    return history
