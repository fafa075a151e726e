"""Reading YAML safely, and remembering the line of every key for error messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from evenhand.errors import InputError, located
from evenhand.files import read_text

MAX_BYTES = 1_000_000
MAX_DEPTH = 12
MAX_ITEMS = 200_000
Keys = tuple[Any, ...]
_NUMBER = re.compile(r"[+-]?(\d[\d_]*\.?\d*|\.\d+)([eE][+-]?\d+)?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class YamlFile:
    """Scalars follow YAML 1.2: `no` and `1:30` stay text, `010` is ten, and keys are text."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Keys, int] = {}
        self._items = 0
        text = read_text(path, MAX_BYTES)[0].replace("\xa0", " ")
        try:
            self._check_depth(text)
            root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            if "nesting" in str(problem):
                raise self._too_large() from None
            fix = "Indent with spaces, not tabs; close each bracket; quote text that holds ': '."
            place = f"line {mark.line + 1}" if mark else None
            raise InputError(f"is not valid YAML: {problem}", fix, path, place) from None
        self.data: Any = self._build(root, ()) if root else None

    def _check_depth(self, text: str) -> None:
        """Before composing, which recurses."""
        depth = 0
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise self._too_large()

    def _too_large(self) -> InputError:
        cause = f"is over the limit of {MAX_DEPTH} levels and {MAX_ITEMS:,} values"
        return InputError(cause, "Simplify it.", self.path)

    def _build(self, node: Any, keys: Keys) -> Any:
        self._items += 1
        if len(keys) > MAX_DEPTH or self._items > MAX_ITEMS:  # aliases can nest without end
            raise self._too_large()
        self._lines.setdefault(keys, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*keys, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else plain(node.value)
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            place = f"line {key.start_mark.line + 1}"
            if not isinstance(key.value, str):
                raise InputError("a key is a list or a mapping", "Use a name.", self.path, place)
            if key.value in mapping:
                raise InputError(f"'{key.value}' is set twice", "Keep one.", self.path, place)
            self._lines[*keys, key.value] = key.start_mark.line + 1
            built = self._build(value, (*keys, key.value))
            if key.value == "<<" and isinstance(built, dict):
                merged |= built
            else:
                mapping[key.value] = built
        return merged | mapping

    def place(self, keys: Keys) -> str | None:
        """The line of the deepest of these keys that the file has."""
        known = [keys[:n] for n in range(1, len(keys) + 1) if keys[:n] in self._lines]
        if not known:
            return None
        return f"line {self._lines[known[-1]]} ({'.'.join(map(str, known[-1]))})"

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Turn the keys that `about` noted on an error into this file and a line."""
        with located(self.path):
            try:
                yield
            except InputError as error:
                if error.file is None:
                    error.place = self.place(error.keys) or error.place
                raise


def plain(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if not _NUMBER.fullmatch(text) or len(text) > 40:
        return text
    digits = text.replace("_", "")
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)
