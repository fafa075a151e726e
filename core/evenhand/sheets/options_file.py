"""Rules options as a two-column table: the design file of a game that has no other design."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.sheets.table import Table


def read_options(path: Path) -> dict[str, str]:
    table = Table.read(path)
    columns = {column.name.lower(): column for column in table.columns}
    if not {"option", "value"} <= set(columns):
        fix = "Its design file lists rules options, under the header option,value."
        raise InputError("this game has no design but its rules options", fix, path)
    return dict(zip(table.distinct(columns["option"]), columns["value"].texts, strict=True))


def write_options(path: Path, options: Mapping[str, Any]) -> None:
    Table.write_new(
        path, ["option", "value"], [item for item in options.items() if item[1] is not None]
    )
