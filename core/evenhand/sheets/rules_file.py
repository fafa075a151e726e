"""The rules options that go with a design: `best-rules.yaml`, beside `best.csv`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import read_text, write_bytes
from evenhand.sheets.yaml_file import YamlFile

FORMAT, VERSION = "rules", 1


def rules_path(design: Path) -> Path:
    return design.with_name(f"{design.stem}-rules.yaml")


def read_rules(design: Path) -> dict[str, object]:
    """Empty if there is no such file, or if the one of that name is about something else."""
    if not design.name or not (path := rules_path(design)).is_file():
        return {}
    if not re.search(rf"""format["']?\s*:\s*["']?{FORMAT}""", read_text(path)[0]):
        return {}
    data = YamlFile(path).data
    if not isinstance(data, dict) or data.get("format_version") != VERSION:
        raise InputError(f"is not of version {VERSION}", "Upgrade Evenhand, or remove it.", path)
    if not isinstance(rules := data.get("rules") or {}, dict):
        raise InputError("its rules are not a mapping", "Write a line of `name: value` each.", path)
    return rules


def write_rules(design: Path, rules: Mapping[str, object]) -> None:
    lines = [
        f"# The rules options of {design.name}. Evenhand applies them while the two stay together.",
        f"format: {FORMAT}",
        f"format_version: {VERSION}",
        "rules:",
        *(f"  {name}: {json.dumps(value, ensure_ascii=False)}" for name, value in rules.items()),
    ]
    write_bytes(rules_path(design), "\n".join([*lines, ""]).encode())
