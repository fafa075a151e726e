"""Levels as JSON, with the keys that YAML has. A grid is a list of its rows."""

import json
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from evenhand import InputError, read_text
from evenhand_plugins.match3.formats import yaml_levels
from evenhand_plugins.match3.formats.parsing import FORMAT_VERSION, Reading
from evenhand_plugins.match3.levels import Level

MAX_DEPTH = 12
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def _mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"'{key[:40]}' is set twice", "Keep one.")
        found[key] = value
    return found


def _check_depth(text: str) -> None:
    depth = 0
    for bracket in re.finditer(r"[][{}]", _STRING.sub("", text)):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise InputError(f"is over the limit of {MAX_DEPTH} levels", "Flatten it.")


def read(path: Path) -> Reading:
    text = read_text(path)[0].replace("\xa0", " ")
    _check_depth(text)
    try:
        data = json.loads(text, object_pairs_hook=_mapping, parse_int=str)
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        fix = "Close each bracket and quote; leave no comment, and no comma after a last item."
        place = f"line {error.lineno}, character {error.colno}"
        raise InputError(f"is not valid JSON: {error.msg}", fix, place=place) from None
    except UnicodeError:
        raise InputError("has half of a \\u pair", "Write the character itself.") from None
    return yaml_levels.levels_in(data, lambda keys: None)


def edited(path: Path, changes: Sequence[dict[str, object]]) -> bytes:
    """JSON is YAML, but for its tabs and escapes, which are blanked to find each value's place."""
    text, encoding = read_text(path)
    plain = re.sub(r"\\.|[\t\xa0]", lambda found: " " * len(found[0]), text)
    flow = partial(json.dumps, ensure_ascii=False)
    return yaml_levels.spliced(text, plain, changes, flow, '"{}"').encode(encoding)


def written(levels: Sequence[Level]) -> bytes:
    data = {"format_version": FORMAT_VERSION, "levels": [level.data() for level in levels]}
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()
