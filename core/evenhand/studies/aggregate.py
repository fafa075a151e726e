"""The last step before the report: summary.json, results.parquet and each kind's own files."""

import json
import tempfile
from collections.abc import Sequence
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from evenhand.engine.traces import header
from evenhand.files import atomic, write_bytes, write_json
from evenhand.protocol.faults import FaultLog, collecting, fault_warnings
from evenhand.protocol.params import settings
from evenhand.protocol.study_kind import Showcases
from evenhand.studies.comparison import compare_settings
from evenhand.studies.layout import SUMMARY, Results
from evenhand.studies.outcomes import Figure, Repeats, read_outcomes
from evenhand.studies.run import Run
from evenhand.studies.sources import core_sources
from evenhand.studies.steps import Workspace
from evenhand.studies.tasks import TaskResults, open_planned
from evenhand.web.telling import write_showcases

RESULTS_VERSION = 1
Gathered = tuple[Run[Any], list[tuple[Any, ...]], dict[str, Any], Showcases]
"""The first run, the rows of results.parquet, the kind's part of summary.json, what to replay."""
_COLUMNS = {
    "setting": pl.Int64,
    "run": pl.Int64,
    "case": pl.String,
    "figure": pl.String,
    "mean": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "count": pl.Int64,
    "search": pl.Float64,
    "compared": pl.Boolean,
}


class Summariser(Protocol):
    """Each kind's `summary` module has one. It sees the settings one at a time."""

    def figures(self, repeats: Repeats) -> list[Figure]: ...

    def finish(self, folder: Path) -> dict[str, Any]:
        """Write the kind's own files, and return its part of summary.json."""

    def showcases(self) -> Showcases:
        """The matches whose telling games the report links to."""


def _swept_column(key: str, values: Sequence[Any]) -> pl.Series:
    kinds = {type(value) for value in values}
    if kinds <= {int, float} or kinds == {bool}:
        return pl.Series(key, values, strict=False)
    return pl.Series(key, [v if isinstance(v, str) else json.dumps(v) for v in values])


def swept_columns(points: Sequence[dict[str, Any]]) -> pl.DataFrame:
    """A row per setting, and a column per swept key."""
    columns = [_swept_column(key, [point[key] for point in points]) for key in points[0]]
    return pl.DataFrame([pl.Series("setting", range(1, len(points) + 1), pl.Int64), *columns])


def _row(setting: int, f: Figure) -> tuple[Any, ...]:
    e = f.estimate
    return setting, f.run, f.case, f.name, e.mean, e.low, e.high, e.count, f.search, f.compared


def _of_built_in(results: Results) -> Gathered:
    name = results.plan["study"]["kind"]
    kind: Summariser = import_module(f"evenhand.studies.{name}.summary").Summary()
    rows, first, faults = [], None, FaultLog()
    for repeats in read_outcomes(results):
        first = first or repeats
        faults.extend(fault for outcome in repeats.outcomes for fault in outcome.faults)
        rows += [_row(repeats.number, figure) for figure in kind.figures(repeats)]
    assert first is not None
    return (
        first.run,
        rows,
        kind.finish(results.folder) | {"faults": faults.json()},
        kind.showcases(),
    )


def _of_plugin(results: Results) -> Gathered:
    plan, workspace, rows = results.plan, Workspace(results), []
    for setting in range(len(plan["settings"])):
        for repeat in range(int(plan["study"].get("runs") or 1)):
            run = open_planned(workspace, setting, repeat)
            for name, estimate in run.kind.figures(TaskResults(results, run)).items():
                rows.append(
                    _row(setting + 1, Figure(repeat + 1, "main", name, estimate, None, True))
                )
    run = open_planned(workspace, 0, 0)
    with tempfile.TemporaryDirectory() as folder:  # so that each file arrives whole
        own = run.kind.summary(TaskResults(results, run), Path(folder))
        for name in run.files():
            write_bytes(results.folder / name, Path(folder, name).read_bytes())
    usual = {"warnings": [], "shown_setting": plan["settings"][0]["point"], "plugin": True}
    own["seeds"] = {"study": run.study.seed} | own.get("seeds", {})
    return run, rows, usual | own, run.kind.showcases(TaskResults(results, run))


def aggregate(results: Results) -> None:
    plan = results.plan
    run, rows, own, showcases = (_of_built_in if plan["lots"] else _of_plugin)(results)
    swept = swept_columns([setting["point"] for setting in plan["settings"]])
    table = pl.DataFrame(rows, schema=_COLUMNS, orient="row")
    table = swept.join(table, on="setting", maintain_order="right")
    versions = core_sources().libraries | plan["versions"]
    summary: dict[str, Any] = {
        "format": SUMMARY[0],
        "format_version": SUMMARY[1],
        "kind": plan["study"]["kind"],
        "title": plan["study"].get("title") or plan["name"],
        "files": plan["owned"],
        "game": run.game.name,
        "settings": run.study.model_dump(exclude_none=True) | plan["study"],
        "rules": json.loads(json.dumps(settings(run.game), default=str)),
        "design_digest": header(run.game)["design_digest"],
        "versions": {"evenhand": metadata.version("evenhand"), **versions},
        "seeds": {"study": run.study.seed},
        **own,
        "comparison": compare_settings(
            table, plan["study"].get("sweep") or {}, "front" in run.stages
        ),
    }
    summary["warnings"] += fault_warnings(summary.get("faults", []), briefly=True)
    if run.study.replays:
        with collecting():  # these games are shown, not counted
            summary["replays"], problems = write_showcases(
                showcases, run.seed("replays"), results.folder
            )
        summary["warnings"] += problems
    if design := run.game.design:
        summary["warnings"] += design.warnings()
    with atomic(results.folder / "results.parquet") as partial:
        table.write_parquet(partial, metadata={"format_version": str(RESULTS_VERSION)})
    write_json(results.folder / "summary.json", summary)
