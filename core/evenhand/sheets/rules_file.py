"""The rules options that go with a design: `best-rules.yaml`, beside `best.csv`."""

import json
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import read_text, write_bytes
from evenhand.sheets.yaml_file import YamlFile

FORMAT, VERSION = "rules", 1
_KEYS = ("format", "format_version", "rules")


def rules_path(design: Path) -> Path:
    return design.with_name(f"{design.stem}-rules.yaml")


def _is_ours(text: str) -> bool:
    """By its format, or else by having our other keys and no more."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    keys = set(re.findall(r"^(?!format: *$)(\w+) *:", plain, re.MULTILINE))
    stated = re.search(rf"""format["']?\s*:\s*["']?{FORMAT}""", plain)
    return bool(stated) or keys == set(_KEYS[1:])


def read_rules(design: Path) -> dict[str, object]:
    """Empty if there is no such file, or if the one of that name is about something else."""
    if not design.name or not (path := rules_path(design)).is_file():
        return {}
    if not _is_ours(read_text(path)[0]):
        return {}
    file = YamlFile(path)
    data = file.data if isinstance(file.data, dict) else {}
    if str(data.get("format_version")) not in (f"{VERSION}", f"{VERSION}.0"):
        fix = f"Write `format_version: {VERSION}`; or, if a later Evenhand wrote it, upgrade."
        raise InputError(f"is not of version {VERSION}", fix, path)
    for key in (key for key in data if key not in _KEYS):
        fix = "Indent it under `rules:`, or remove it."
        raise InputError(f"'{key}' is not among the rules", fix, path, file.place((key,)))
    if not isinstance(rules := data.get("rules") or {}, dict):
        raise InputError("its rules are not a mapping", "Write a line of `name: value` each.", path)
    return rules


def _written(value: object) -> str:
    """A file goes by its whole path, since commands are given in any folder."""
    return json.dumps(
        str(value.resolve()) if isinstance(value, Path) else value, ensure_ascii=False
    )


def write_rules(design: Path, rules: Mapping[str, object]) -> None:
    lines = [
        f"# The rules options of {design.name}. Evenhand applies them while the two stay together.",
        f"format: {FORMAT}",
        f"format_version: {VERSION}",
        "rules:",
        *(f"  {name}: {_written(value)}" for name, value in rules.items()),
    ]
    write_bytes(rules_path(design), "\n".join([*lines, ""]).encode())
