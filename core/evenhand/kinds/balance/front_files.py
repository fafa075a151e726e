"""The files that list the designs on the fronts."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.summary import FrontRow, search_column
from evenhand.protocol.records import Array
from evenhand.protocol.summary import Point
from evenhand.sheets.table import Table

FRONT, FRONT_VALUES = "front.csv", "front_values.parquet"
Row = dict[str, object]


def write_front(folder: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Write front.csv: a row per design, and a column for each key that any row has."""
    header = list(dict.fromkeys(key for row in rows for key in row))
    Table.write_new(folder / FRONT, header, [[row.get(key, "") for key in header] for row in rows])


def write_values(folder: Path, rows: Sequence[FrontRow], values: Sequence[Array]) -> None:
    import polars as pl

    keys = pl.DataFrame([row.model_dump(include={"setting", "run", "finalist"}) for row in rows])
    column = pl.Series("values", [each.tolist() for each in values], pl.List(pl.Float64))
    keys.with_columns(column).write_parquet(folder / FRONT_VALUES, metadata={"format_version": "1"})


def front_rows(outcome: Outcome, setting: int, point: Point, run: int) -> list[Row]:
    rows, goals = [], outcome.searched_goals
    for case in outcome.on_front:
        fresh = outcome.fresh_scores.of(case)
        row: Row = {"setting": setting, **point, "run": run, "finalist": case.name}
        row["recommended"] = case.name == outcome.final.finalist.name
        row["meets_targets"] = all(goal.met(fresh[label]) for label, goal in goals.items())
        for label, score in zip(goals, case.search_scores, strict=True):
            row |= {label: fresh[label].mean, search_column(label): score}
        tuned = case.footing.rules | outcome.brief.variants.rules(case.values)
        rows.append(row | {f"rules.{name}": value for name, value in tuned.items()})
    return rows
