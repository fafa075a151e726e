"""An engine's design: the rows of a sheet, or a JSON file of any shape."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from pydantic import JsonValue

from evenhand.errors import InputError, unknown
from evenhand.files import decoded, encoded, read_bytes, write_bytes
from evenhand.outside.manifest import Range
from evenhand.protocol.design import Cell, Design
from evenhand.protocol.records import Array
from evenhand.sheets.columns import Column
from evenhand.sheets.json_text import parsed
from evenhand.sheets.numbers import spelled
from evenhand.sheets.table import Table

MAX_CELLS = 20_000
MOST_DECIMALS = 6
Keys = tuple[str | int, ...]
"""The way to one value in JSON data."""


class Owner(Protocol):
    """What a design needs of its game."""

    _change: Mapping[str, Range]
    _sample: Path


def _tidy(value: float) -> float:
    return int(value) if float(value).is_integer() and abs(value) < 2**53 else value


def _at(data: Any, keys: Keys) -> Any:
    for key in keys:
        data = data[key]
    return data


def _with(data: Any, keys: Keys, value: float) -> Any:
    """A copy that shares all that is not on the way to the new value."""
    if not keys:
        return value
    new = data.copy()
    new[keys[0]] = _with(data[keys[0]], keys[1:], value)
    return new


def _numbers(data: JsonValue, keys: Keys = ()) -> Iterator[Keys]:
    if isinstance(data, dict | list):
        for key, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _numbers(inner, (*keys, key))
    elif type(data) in (int, float):
        yield keys


def _label(data: JsonValue, keys: Keys) -> str:
    """Of one value in a list or an object: an item goes by its name, if it has one."""
    item = _at(data, keys)
    names = [v for k, v in item.items() if k.casefold() == "name"] if isinstance(item, dict) else []
    return str(names[0] if names else keys[-1] + 1 if isinstance(keys[-1], int) else keys[-1])


def _cells(spots: Mapping[Keys, tuple[str, str]], data: JsonValue, given: Range) -> list[Cell]:
    """By default from half the lowest value to twice the highest, as finely as they are written."""
    values = [_at(data, keys) for keys in spots]
    decimals = min(MOST_DECIMALS, max(len(spelled(v).partition(".")[2]) for v in values))
    step = 10.0**-decimals if given.step is None else given.step
    low, high = min(min(values) / 2, 2 * min(values)), max(max(values) / 2, 2 * max(values))
    low = math.ceil(low / step) * step if step else low
    low, high = low if given.low is None else given.low, high if given.high is None else given.high
    pairs = zip(spots.values(), values, strict=True)
    return [Cell(*place, min(low, value), max(high, value), step) for place, value in pairs]


def _column_values(table: Table, column: Column) -> Sequence[JsonValue]:
    """Dice such as 2d6 stay text, for the engine to roll."""
    if not column.numeric or column is table._naming:
        return [str(text) for text in column.texts]
    pairs = zip(table.numbers(column), column.texts, strict=True)
    return [_tidy(n.value) if n.given else None if n.blank else str(text) for n, text in pairs]


@dataclass(frozen=True)
class _JsonFile:
    path: Path
    data: bytes

    def read(self) -> JsonValue:
        text = decoded(self.data, self.path)[0]
        parsed(self.path, text)  # for its limits and messages
        try:
            data = json.loads(text)
            json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        except ValueError:
            cause = "is not one JSON document of finite numbers and whole characters"
            raise InputError(cause, "Save it again as plain JSON.", self.path) from None
        return data

    def write(self, path: Path, edits: Mapping[Keys, float]) -> None:
        if path.exists() and self.path.exists() and path.samefile(self.path):
            raise InputError("is the file that was read", "Give the copy another name.", path)
        text, encoding = decoded(self.data, self.path)
        tree = parsed(self.path, text)
        spans = {_at(tree, keys).span: value for keys, value in edits.items()}
        for (start, end), value in sorted(spans.items(), reverse=True):
            point = ".0" if "." in text[start:end] and isinstance(value, int) else ""
            text = f"{text[:start]}{spelled(value)}{point}{text[end:]}"
        write_bytes(path, encoded(text, encoding, self.data))


@dataclass(frozen=True, eq=False)
class EngineDesign(Design):
    data: JsonValue
    """As the engine gets it."""
    rows: Mapping[str, Keys]
    """Where each item is."""
    _spots: Mapping[Keys, Cell]
    _as_read: JsonValue = None
    table: Table | None = None
    _json: _JsonFile | None = None

    @classmethod
    def read(cls, path: Path, game: Owner) -> Self:
        reader = cls._of_json if path.suffix.lower() == ".json" else cls._of_sheet
        design = reader(path, game._change)
        if len(design._spots) > MAX_CELLS:
            cause = f"{len(design._spots):,} of its values may change; the limit is {MAX_CELLS:,}"
            raise InputError(cause, "List fewer under `change`.", path)
        return design

    @classmethod
    def _of_sheet(cls, path: Path, change: Mapping[str, Range]) -> Self:
        table = Table._read_declared(path, ())
        changed = dict(zip(change, table.named(dict.fromkeys(change, ())), strict=True))
        titles = {column.index: title for title, column in changed.items()}
        for column in changed.values():
            table.numbers(column)  # or a column that has a word in it would pass for text
        names = (
            table._distinct_names() if table._naming else [str(n + 1) for n in range(len(table))]
        )
        columns = {titles.get(c.index, c.name): _column_values(table, c) for c in table.columns}
        data: JsonValue = [{k: v[row] for k, v in columns.items()} for row in range(len(table))]
        spots, every = dict[Keys, Cell](), list(_numbers(data))
        for title, given in change.items():
            if own := {k: (names[int(k[0])], title) for k in every if k[1] == title}:
                spots |= zip(own, _cells(own, data, given), strict=True)
        rows = {name: (row,) for row, name in enumerate(names)}
        return cls(data, rows, {keys: spots[keys] for keys in every if keys in spots}, data, table)

    @classmethod
    def _of_json(cls, path: Path, change: Mapping[str, Range]) -> Self:
        file = _JsonFile(path, read_bytes(path))
        data, spots = file.read(), dict[Keys, Cell]()
        every = {
            k: [_label(data, k[:n]) for n in range(1, len(k) + 1)] for k in _numbers(data) if k
        }
        parents = {keys[:-1]: labels[:-1] for keys, labels in every.items()}
        short = Counter(labels[-1] for labels in parents.values() if labels)
        names = {
            keys: labels[-1] if labels and short[labels[-1]] == 1 else ".".join(labels)
            for keys, labels in parents.items()
        }
        for pattern, given in change.items():
            own = {
                keys: (names[keys[:-1]] or "General", labels[-1])
                for keys, labels in every.items()
                if fnmatchcase(f".{'.'.join(labels)}", f"*.{pattern}")
            }
            if not own:
                error = unknown("number", pattern, {labels[-1] for labels in every.values()})
                raise InputError(f"has no number '{pattern}' to change", error.fix, path)
            spots |= zip(own, _cells(own, data, given), strict=True)
        spots = {keys: spots[keys] for keys in every if keys in spots}
        rows = {cell.row: keys[:-1] for keys, cell in spots.items() if keys[:-1]}
        return cls(data, rows, spots, data, None, file)

    @classmethod
    def sample(cls, game: Owner) -> Self:
        return cls.read(game._sample, game)

    @property
    def suffix(self) -> str:
        return self.table.suffix if self.table else ".json"

    def describe(self) -> dict[str, Any]:
        return {"data": self.data, "rows": {name: list(keys) for name, keys in self.rows.items()}}

    @classmethod
    def restore(cls, described: dict[str, Any], game: object) -> Self:
        return cls(described["data"], {k: tuple(v) for k, v in described["rows"].items()}, {})

    def column(self, title: str, names: Sequence[str]) -> list[JsonValue]:
        """Of these rows."""
        for name in set(names) - self.rows.keys():
            raise unknown("row", name, self.rows)
        rows = [_at(self.data, self.rows[name]) for name in names]
        found = [{str(k).casefold(): v for k, v in dict(row).items()} for row in rows]
        if not any(title.casefold() in row for row in found):
            raise unknown("column", title, rows[0] if rows else ())
        return [row.get(title.casefold()) for row in found]

    def cells(self) -> list[Cell]:
        return list(self._spots.values())

    def values(self) -> Array:
        return np.array([_at(self.data, keys) for keys in self._spots], float)

    def with_values(self, values: Array) -> Self:
        data = self.data
        for keys, value in zip(self._spots, values.tolist(), strict=True):
            if value != _at(data, keys):
                data = _with(data, keys, _tidy(value))
        return replace(self, data=data)

    def write(self, path: Path) -> None:
        now = {keys: _at(self.data, keys) for keys in self._spots}
        edits = {keys: value for keys, value in now.items() if value != _at(self._as_read, keys)}
        if self._json:
            self._json.write(path, edits)
        elif self.table:
            titles = [str(keys[1]) for keys in edits]
            index = {title: self.table.named({title: ()})[0].index for title in titles}
            self.table.write(path, {(int(k[0]), index[str(k[1])]): v for k, v in edits.items()})
