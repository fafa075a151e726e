"""The design: a pack of levels, in YAML, JSON, XML or a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, Self

import numpy as np

from evenhand import Array, Cell, Design, InputError, Picture, load_game, unknown
from evenhand_plugins.match3 import view
from evenhand_plugins.match3.formats import json_levels, workbook, xml_levels, yaml_levels
from evenhand_plugins.match3.formats.parsing import Draft, parse_all
from evenhand_plugins.match3.levels import MAX_MOVES, Level
from evenhand_plugins.match3.mechanics import COLOURS

SAMPLE = Path(__file__).parent / "samples/reef.yaml"
_FORMATS: dict[str, Any] = {
    ".yaml": yaml_levels,
    ".yml": yaml_levels,
    ".xlsx": workbook,
    ".xml": xml_levels,
    ".json": json_levels,
}
_ONLY_COPIED = {".ods": ".ods", ".xls": ".xlsx"}
"""Workbooks that are not written afresh, and the type of their edited copies."""
MOST_PICTURES = 12


def _format(path: Path) -> Any:
    if path.suffix.lower() in _ONLY_COPIED:
        return workbook
    if path.suffix.lower() not in _FORMATS:
        raise InputError("is not a file of levels", "Use .yaml, .json, .xml, .xlsx or .ods.", path)
    return _FORMATS[path.suffix.lower()]


def _colour_edits(before: Level, after: Level) -> list[str]:
    """Those colours whose weight has moved against the commonest one's."""
    found = []
    pairs = zip_longest(before.weights, after.weights, fillvalue=0)
    for name, (old, new) in zip(COLOURS, pairs, strict=False):
        if old * max(after.weights) != new * max(before.weights):
            shares = old / sum(before.weights), new / sum(after.weights)
            found.append(f"{name}'s share of new pieces from {shares[0]:.1%} to {shares[1]:.1%}")
    return found


def edits(before: Level, after: Level) -> list[str]:
    """What tuning changed, in words."""
    pairs = {"moves": (before.moves, after.moves)}
    pairs |= {f"the goal {name}": (before.count(name), after.count(name)) for name in before.goals}
    found = [f"{what} from {old:,} to {new:,}" for what, (old, new) in pairs.items() if old != new]
    return found + _colour_edits(before, after)


@dataclass(frozen=True)
class Pack(Design):
    levels: tuple[Level, ...]
    source: Path | None = None
    """The file that it was read from, if that is in a format that can be written."""
    remarks: tuple[str, ...] = ()
    chosen: str = ""
    """The level that the rules name, whose move limit a general search may change."""

    other_suffixes = tuple(_FORMATS)

    @property
    def suffix(self) -> str:
        suffix = self.source.suffix.lower() if self.source else ".yaml"
        return _ONLY_COPIED.get(suffix, suffix)

    @classmethod
    def read(cls, path: Path, game: Any = None) -> Self:
        try:
            reading = _format(path).read(path)
            source, chosen = path if reading.writable else None, getattr(game, "level", "")
            return cls(parse_all(reading.drafts), source, reading.remarks, chosen)
        except InputError as error:
            error.file = path
            raise

    @classmethod
    def sample(cls, game: Any = None) -> Self:
        return cls.read(SAMPLE, game)

    def write(self, path: Path) -> None:
        """As the path's suffix says. In the source's format, only what changed is touched."""
        kind = _format(path)
        in_ods = [file.suffix.lower() == ".ods" for file in (path, self.source or path)]
        if self.source and _format(self.source) is kind and in_ods[0] == in_ods[1]:
            pairs = zip(self.read(self.source).levels, self.levels, strict=True)
            changes = [
                {key: value for key, value in new.data().items() if old.data().get(key) != value}
                for old, new in pairs
            ]
            if edited := kind.edited(self.source, changes):
                path.write_bytes(edited)
                if self._is_in(path):  # not so where levels share values, as through YAML's anchors
                    return
        if in_ods[0]:
            fix = "Write the levels as .xlsx, or save the original as .xlsx."
            raise InputError("can only be an edited copy of an .ods file", fix, path)
        path.write_bytes(kind.written(self.levels))

    def _is_in(self, path: Path) -> bool:
        try:
            return self.read(path).levels == self.levels
        except InputError:
            return False

    def describe(self) -> dict[str, Any]:
        details = [replace(level, notes="").data() for level in self.levels]
        return {"levels": [level.name for level in self.levels], "details": details}

    @classmethod
    def restore(cls, described: dict[str, Any], game: Any = None) -> Self:
        return cls(parse_all([Draft(data) for data in described["details"]]))

    def find(self, name: str) -> Level:
        """By name, or by the number that ends one, as in level7. With none, the first."""
        names = {level.name: level for level in self.levels}
        for candidate in (name or self.levels[0].name, f"level{name}", f"Level {name}"):
            if candidate in names:
                return names[candidate]
        error = unknown("level", name, names)
        error.keys = ("rules", "level")
        raise error

    def pictures(self, game: Any) -> dict[str, Picture]:
        return {
            level.name: view.level_picture(load_game(game.name, Pack((level,))))
            for level in self.levels[:MOST_PICTURES]
        }

    def changes(self, before: Self) -> list[str]:
        pairs = zip(before.levels, self.levels, strict=True)
        return [f"{new.name}: change {edit}." for old, new in pairs for edit in edits(old, new)]

    def cells(self) -> Sequence[Cell]:
        level = self.find(self.chosen)
        return [Cell(level.name, "moves", 1, min(2 * level.moves, MAX_MOVES), 1)]

    def values(self) -> Array:
        return np.array([self.find(self.chosen).moves], float)

    def with_values(self, values: Array) -> Self:
        old = self.find(self.chosen)
        new = replace(old, moves=int(values[0]))
        return replace(self, levels=tuple(new if level is old else level for level in self.levels))

    def notes(self) -> list[str]:
        return [
            f"{level.name}: {level.size[0]} rows of {level.size[1]}, {len(level.colours)} colours,"
            f" {level.moves} moves;"
            f" goals {', '.join(f'{name} {level.count(name):,}' for name in level.goals)};"
            f" tactics {', '.join(level.priorities())}."
            for level in self.levels
        ]

    def warnings(self) -> list[str]:
        return list(self.remarks)
