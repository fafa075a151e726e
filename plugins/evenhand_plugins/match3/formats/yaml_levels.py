"""Levels as YAML, with each board drawn in letters."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from evenhand import InputError, YamlFile, read_text, unknown
from evenhand_plugins.match3.formats.parsing import (
    FORMAT_VERSION,
    Draft,
    Reading,
    check_version,
    key_of,
)
from evenhand_plugins.match3.levels import GRIDS, Level, Place

_TOP_KEYS = ("format_version", "levels")
Keys = tuple[str | int, ...]
Lines = Callable[[Keys], str | None]
"""Where some keys are in the file."""


def _where(line: Lines, keys: Keys, key: str, place: Place | None) -> str | None:
    found = re.match(r"line (\d+)", line((*keys, key)) or "")
    return f"line {int(found[1]) + (place[0] + 1 if place else 0)}" if found else None


def levels_in(data: object, line: Lines) -> Reading:
    """A file holds `levels`, or only their list, or one level."""
    keys: tuple[str, ...] = ()
    if isinstance(data, dict):
        check_version(data.pop("format_version", FORMAT_VERSION))
        if "board" in data or "moves" in data:
            return Reading([Draft(data, partial(_where, line, ()))])
        for key in sorted(data.keys() - set(_TOP_KEYS)):
            error = unknown("key", key, _TOP_KEYS)
            raise InputError(error.cause, error.fix, place=line((key,)))
        data, keys = data.get("levels"), ("levels",)
    if not (isinstance(data, list) and all(isinstance(level, dict) for level in data)):
        fix = "List them under `levels`, each with its `name`, `moves`, `goals` and `board`."
        raise InputError("is not a list of levels", fix)
    return Reading(
        [Draft(level, partial(_where, line, (*keys, n))) for n, level in enumerate(data)]
    )


def read(path: Path) -> Reading:
    file = YamlFile(path)
    return levels_in(file.data, file.place)


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {item}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    plain = re.fullmatch(r"(?i)(?!(true|false|null)$)[a-z]([\w ,.'-]*[\w.])?", str(value))
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


def written(levels: Sequence[Level]) -> bytes:
    lines = [f"format_version: {FORMAT_VERSION}", "levels:"]
    for level in levels:
        for index, (key, value) in enumerate(level.data().items()):
            lines.append(
                f"  {' ' if index else '-'} {key}: {'|' if key in GRIDS else _flow(value)}"
            )
            lines += [f"      {row}" for row in value] if key in GRIDS else []
        lines.append("")
    return "\n".join(lines).encode()


def _children(node: Any) -> dict[str, Any]:
    is_mapping = isinstance(node, yaml.MappingNode)
    return {key_of(key.value): value for key, value in node.value} if is_mapping else {}


def edited(path: Path, changes: Sequence[dict[str, object]]) -> bytes:
    text, encoding = read_text(path)
    return spliced(text, text.replace("\xa0", " "), changes, _flow, "{}").encode(encoding)


def spliced(
    text: str,
    plain: str,
    changes: Sequence[dict[str, object]],
    flow: Callable[[object], str],
    key_form: str,
) -> str:
    """The user's text with each level's changed values in place, and its comments kept.

    `plain` is the text as YAML can parse it. Empty if it cannot: the file is then written afresh.
    """
    try:
        root: Any = yaml.compose(plain, yaml.BaseLoader)
    except yaml.YAMLError:
        return ""
    listed: Any = _children(root).get("levels", root)
    edits: list[tuple[int, int, str]] = []
    newline = "\r\n" if "\r\n" in text else "\n"
    nodes: Any = listed.value if isinstance(listed, yaml.SequenceNode) else [root]
    for node, changed in zip(nodes, changes, strict=True):
        for key, value in changed.items():
            old = _children(node).get(key)
            if old is None:
                first = node.value[-1][0].start_mark
                gap = ", " if node.flow_style else newline + " " * first.column
                indent = text[first.index - first.column : first.index]
                if node.flow_style and indent.isspace():  # a key to a line, as JSON often has
                    gap = f",{newline}{indent}"
                edits.append(
                    (first.index, first.index, f"{key_form.format(key)}: {flow(value)}{gap}")
                )
                continue
            wanted = value if isinstance(value, dict) else {}
            parts = [(part, wanted[k]) for k, part in _children(old).items() if k in wanted]
            for part, new in parts or [(old, value)]:
                last = part if getattr(part, "flow_style", True) else part.value[-1]
                last = last[1] if isinstance(last, tuple) else last
                edits.append((part.start_mark.index, last.end_mark.index, flow(new)))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
