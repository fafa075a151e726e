"""The last step before the report: summary.json, results.parquet and each kind's own files."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.engine.notes import Notes, unnoted
from evenhand.engine.traces import header
from evenhand.engine.wrapping import wrap_warnings
from evenhand.files import write_json
from evenhand.pipeline.claims import Claims
from evenhand.pipeline.comparison import compare_settings
from evenhand.pipeline.layout import REPLAYS, Results
from evenhand.pipeline.run import Run
from evenhand.pipeline.sources import core_sources
from evenhand.pipeline.store import add_notes
from evenhand.pipeline.workspace import PlannedRun, Workspace
from evenhand.protocol.params import settings
from evenhand.protocol.records import Array
from evenhand.protocol.study_kind import Showcases
from evenhand.protocol.summary import Figure, Point, Summary, TellingGame
from evenhand.report.faults import fault_warnings
from evenhand.stats.readings import batch_values

RESULTS_VERSION = 1
WriteShowcases = Callable[[Showcases, int, Path], tuple[list[TellingGame], list[str]]]
"""Writes the telling games of some matches, from a seed, into a folder. Gives any warnings too."""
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


def _swept_column(key: str, values: Sequence[object]) -> pl.Series:
    kinds = {type(value) for value in values}
    if kinds <= {int, float} or kinds == {bool}:
        return pl.Series(key, values, strict=False)
    return pl.Series(key, [v if isinstance(v, str) else json.dumps(v) for v in values])


def _swept_columns(points: Sequence[Point]) -> pl.DataFrame:
    """A row per setting, and a column per swept key."""
    columns = [_swept_column(key, [point[key] for point in points]) for key in points[0]]
    return pl.DataFrame([pl.Series("setting", range(1, len(points) + 1), pl.Int64), *columns])


def _figures(results: PlannedRun) -> Sequence[Figure]:
    found = results.run.kind.figures(results)
    if isinstance(found, Mapping):
        return [Figure("main", name, estimate, compared=True) for name, estimate in found.items()]
    return found


def _all_figures(workspace: Workspace) -> Iterator[tuple[int, int, Figure]]:
    for setting in range(len(workspace.plan.settings)):
        for repeat in range(workspace.plan.runs):
            for figure in _figures(workspace.planned(setting, repeat)):
                yield setting + 1, repeat + 1, figure


def _results_table(workspace: Workspace) -> tuple[pl.DataFrame, bool, list[Array]]:
    """The rows of results.parquet, whether they come of searches, and compared rows' batches."""
    rows, searched, batches = [], False, []
    for setting, run, figure in _all_figures(workspace):
        e, searched = figure.estimate, searched or figure.searched
        numbers = e.mean, e.low, e.high, e.count, figure.search_score
        rows.append((setting, run, figure.case, figure.name, *numbers, figure.compared))
        if figure.compared:
            batches.append(batch_values(e))
    table = pl.DataFrame(rows, schema=_COLUMNS, orient="row")
    swept = _swept_columns([setting.point for setting in workspace.plan.settings])
    return swept.join(table, on="setting", maintain_order="right"), searched, batches


def _notes(workspace: Workspace) -> Notes:
    notes = Notes()
    for batch in workspace.plan.batches.values():
        for unit in batch.units:
            add_notes(notes, workspace.store.read(unit.name))
    return notes


def _common_part(workspace: Workspace, run: Run) -> Summary:
    plan, notes = workspace.plan, _notes(workspace)
    faults = notes.faults.counted()
    versions = {"evenhand": metadata.version("evenhand")} | core_sources().libraries | plan.versions
    return Summary(
        kind=run.kind.name,
        title=run.study.title or plan.name,
        files=plan.owned,
        game=run.game.name,
        settings=run.study.model_dump(exclude_none=True) | plan.study,
        rules=json.loads(json.dumps(settings(run.game), default=str)),
        design_digest=header(run.game)["design_digest"],
        versions=versions,
        seeds={"study": run.study.seed},
        shown_setting=plan.settings[0].point,
        faults=faults,
        warnings=run.warnings + notes.misfits.warnings() + fault_warnings(faults, briefly=True),
    )


def _joined(common: Summary, own: Summary | Mapping[str, Any]) -> dict[str, Any]:
    """The kind's seeds and warnings are added to the others, and most other keys replaced."""
    usual = common.model_dump(mode="json")
    if isinstance(own, Summary):
        left_alone = Summary.model_fields.keys() - own.model_fields_set
        usual.pop("plugin")
        own = own.model_dump(mode="json", exclude=left_alone - {"plugin", "seeds", "warnings"})
    seeds, warnings = common.seeds | own.get("seeds", {}), [*own.get("warnings", ())]
    last = common.model_dump(mode="json", include={"comparison", "replays"})
    return usual | dict(own) | {"seeds": seeds, "warnings": warnings + common.warnings} | last


def aggregate(results: Results, write_showcases: WriteShowcases) -> None:
    workspace = Workspace(results, results.plan.batches)
    table, searched, batches = _results_table(workspace)
    first = workspace.planned(0, 0)
    run, common = first.run, _common_part(workspace, first.run)
    common.comparison = compare_settings(table, results.plan.sweep, searched, batches)
    with tempfile.TemporaryDirectory() as name, unnoted():  # games here are shown, not counted
        made = Path(name)
        own = run.kind.summary(first, made)
        if run.study.replays:
            (made / REPLAYS).mkdir()
            showcases, seed = run.kind.showcases(first), run.seed("replays")
            common.replays, problems = write_showcases(showcases, seed, made / REPLAYS)
            common.warnings += problems
        if design := run.game.design:
            common.warnings += design.warnings()
        common.warnings += wrap_warnings(run.game)
        version = {"format_version": str(RESULTS_VERSION)}
        table.write_parquet(made / "results.parquet", metadata=version)
        write_json(made / "summary.json", _joined(common, own))
        # The summary comes last, as it says that the rest are there.
        files = sorted(results.plan.owned, key=lambda file: file == "summary.json")
        Claims(results).publish({file: made / file for file in files if (made / file).exists()})
