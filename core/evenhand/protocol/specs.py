"""SPEC strings: `NAME`, or `NAME:key=value,key=(nested:key=value)`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.sheets.options import LISTS

_FORM = "Write NAME or NAME:key=value,key=value, with nested ones in brackets."


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    name, rest = [*re.split(r":(?![\\/])", spec.strip(), maxsplit=1), ""][:2]
    if not name:
        raise InputError(f"'{spec}' has no name", _FORM)
    values: dict[str, str] = {}
    for item in _split(rest, spec):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and value):
            raise InputError(f"'{item}' in '{spec}' is not key=value", _FORM)
        if key in values:
            raise InputError(f"'{spec}' sets {key} twice", "Keep one.")
        values[key] = value[1:-1] if value[0] == "(" and value[-1] == ")" else value
    return name.strip(), values


def _split(text: str, spec: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    items, depth = [""], 0
    for char in text:
        depth += (char == "(") - (char == ")")
        if depth < 0:
            break
        if char == "," and depth == 0:
            items.append("")
        else:
            items[-1] += char
    if depth:
        raise InputError(f"the brackets in '{spec}' do not pair up", _FORM)
    return [item for item in items if item.strip()]


def parse_settings(settings: Sequence[str] | None, flag: str = "--set") -> dict[str, str]:
    rules: dict[str, str] = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"'{setting}' has no value", "Write KEY=VALUE.", place=flag)
        key, value = key.strip(), value.strip()
        rules[key] = f"{rules[key]},{value}" if key in LISTS and key in rules and value else value
    return rules


def format_spec(name: str, values: Mapping[str, Any]) -> str:
    def text(value: Any) -> str:
        plain = ",".join(value) if isinstance(value, list) else str(value)
        return f"({plain})" if set(plain) & set(":,=") else plain

    items = ",".join(f"{key}={text(value)}" for key, value in values.items())
    return f"{name}:{items}" if items else name
