"""The options that override how a table is read. Users give them as `--set read.KEY=VALUE`."""

import codecs
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields
from typing import Any

from evenhand.errors import InputError, about, unknown
from evenhand.sheets.numbers import readings, spelled
from evenhand.shell import quoted

PREFIX = "read."
_CHOICES = {
    "decimal": {"point": ".", ".": ".", "comma": ",", ",": ","},
    "layout": {"rows": "rows", "columns": "columns"},
    "units": {"convert": "convert", "ignore": "ignore"},
}
LISTS = tuple(PREFIX + key for key in ("numbers", "ignore", "skip"))
"""The options that add up when they are given twice."""
_UNTYPED = ("words", "blanks", "beside")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Options:
    sheet: str = ""
    separator: str = ""
    encoding: str = ""
    decimal: str = ""
    layout: str = ""
    header: int | None = None
    """Its row, counted from 1; 0 for no header."""
    columns: tuple[str, ...] = ()
    name: str = ""
    numbers: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    skip: tuple[int, ...] = ()
    missing: float | None = None
    units: str = "convert"
    words: tuple[tuple[str, float], ...] = ()
    """The part of `missing` that gives some texts values of their own."""

    blanks: bool = False
    """Whether the game itself knows what an empty cell stands for."""
    beside: tuple[str, ...] = ()
    """Sheets of a workbook that the game reads for something else."""

    def also(self, key: str, *more: object) -> str:
        """An option that lists things, with more of them than it has now."""
        if key == "missing":
            now = [f"{word}={spelled(value)}" for word, value in self.words]
        else:
            now = getattr(self, key)
        return option(key, ",".join(dict.fromkeys(map(str, [*now, *more]))))


def option(key: str, value: object) -> str:
    """An option as a user would type it."""
    return f"--set {quoted(f'{PREFIX}{key}={value}')}"


def _value(key: str, value: Any) -> Any:
    items = [str(v).strip() for v in (value if isinstance(value, list) else str(value).split(","))]
    text, wanted = str(value), ""
    if key in ("columns", "numbers", "ignore"):
        return tuple(filter(None, items))
    if key in _CHOICES:
        if text in _CHOICES[key]:
            return _CHOICES[key][text]
        wanted = " or ".join(word for word in _CHOICES[key] if word.isalpha())
    elif key == "separator":
        if len(text := _SEPARATORS.get(text, text)) == 1 and text not in '"\r\n':
            return text
        wanted = "one character, or tab or space"
    elif key == "encoding":
        try:
            "a".encode(text, "replace")
            return codecs.lookup(text).name
        except (LookupError, ValueError):
            wanted = "the name of one, such as utf-8, cp1250 or shift_jis"
    elif key == "header":
        if text.lower() in ("none", "no", "false") or text.isdecimal():
            return int(text[:9]) if text.isdecimal() else 0
        wanted = "a row's number, or none"
    elif key == "skip":
        if all(item.isdecimal() for item in items):
            return tuple(int(item[:9]) for item in items)
        wanted = "the numbers of rows, with commas between"
    else:
        return text
    raise InputError(f"{PREFIX}{key} cannot be '{text}'", f"Give {wanted}.")


def _missing(value: object) -> dict[str, object]:
    """`0`, or `0,X=3,melee=1`."""
    if isinstance(value, Mapping):
        value = [f"{word}={number}" for word, number in value.items()]
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    values: dict[str | None, float] = {}
    for item in [text] if readings(text) else text.split(","):
        word, equals, number = item.rpartition("=")
        key = word.strip().casefold() if equals else None
        if key in values or not (found := readings(number)):
            fix = "Give a number; or one for each word and one for the rest, as in X=3,melee=1,0."
            raise InputError(f"{PREFIX}missing cannot be '{text[:60]}'", fix)
        values[key] = next(iter(found.values())).value
    return {"missing": values.pop(None, None), "words": tuple(values.items())}


def split(rules: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
    """The reading options among some rules options, and the rest."""
    found: dict[str, Any] = {}
    known = [PREFIX + field.name for field in fields(Options) if field.name not in _UNTYPED]
    for key, value in rules.items():
        if key.startswith(PREFIX):
            with about(key):
                if key not in known:
                    raise unknown("reading option", key, known)
                name = key.removeprefix(PREFIX)
                found |= _missing(value) if name == "missing" else {name: _value(name, value)}
    return Options(**found), {key: value for key, value in rules.items() if key not in known}


@dataclass
class Request:
    options: Options
    served: bool = False


_REQUEST: ContextVar[Request | None] = ContextVar("reading", default=None)


@contextmanager
def reading(options: Options) -> Iterator[None]:
    """Apply options to the tables that a design reads, so that no game has to pass them on."""
    token = _REQUEST.set(request := Request(options))
    try:
        yield
    finally:
        _REQUEST.reset(token)
    if not request.served and options != Options():
        raise InputError("this design is not read as a table", f"Remove the {PREFIX}* options.")


def requested() -> Options:
    if request := _REQUEST.get():
        request.served = True
        return request.options
    return Options()
