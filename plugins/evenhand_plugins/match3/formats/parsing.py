"""From the plain mapping of one level to a `Level`, or to a message that names level and cell."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from evenhand import InputError, unknown
from evenhand_plugins.match3 import levels
from evenhand_plugins.match3.formats.soundness import Flaw, check
from evenhand_plugins.match3.levels import ALL, GRIDS, LAYERS, MAX_SIDE, NOTHING, Grid, Level, Place
from evenhand_plugins.match3.mechanics import COLOURS, LETTERS, THINGS, blocker_of

FORMAT_VERSION = 1
MAX_LEVELS = 2000
MAX_COUNT = 10**9
KEYS = ("name", "notes", "moves", "colours", "goals", "tactics", "stars", "deviation", "target")
KEYS += ("boss_every", "boss_adds", *GRIDS)  # type: ignore[assignment]
_SPELLINGS = {"colors": "colours", "goal": "goals", "points": "score"}
_BOARD_TOKEN = re.compile(r"[A-Z][0-9]*|\S")


@dataclass(frozen=True)
class Draft:
    data: Mapping[str, Any]
    where: Callable[[str, Place | None], str | None] = lambda key, place: None
    """Where a key, or a cell of a grid, is in the file."""


@dataclass(frozen=True)
class Reading:
    drafts: list[Draft]
    writable: bool = True
    remarks: tuple[str, ...] = ()


def check_version(version: Any) -> None:
    if str(version).removesuffix(".0") != str(FORMAT_VERSION):
        cause = f"has format version {version}; this release reads {FORMAT_VERSION}"
        raise InputError(cause, "Upgrade Evenhand.")


def key_of(text: Any) -> str:
    key = str(text).strip().rstrip(":").lower().replace(" ", "_")
    return _SPELLINGS.get(key, key)


def _whole(value: Any, what: str, low: int, high: int) -> int:
    text = str(value).strip().removesuffix(".0")
    if not (re.fullmatch(r"[0-9]{1,12}", text) and low <= int(text) <= high):
        raise InputError(
            f"{what} cannot be '{text[:40]}'", f"Give a whole number from {low} to {high:,}."
        )
    return int(text)


def rate(value: Any, what: str) -> float:
    """A share from 0 to 1, which may be written as a percentage or with a decimal comma."""
    text = str(value).strip().replace(",", ".")
    try:
        number = round(float(text.removesuffix("%")) / (100 if text.endswith("%") else 1), 9)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise InputError(f"{what} cannot be '{str(value)[:40]}'", "Give 0 to 1, or 0% to 100%.")
    return number


def _items(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        value = [item for pair in value.items() for item in pair]
    if isinstance(value, list):
        return [item for each in value for item in _items(each)]
    return re.findall(r"[^\s,;:=]+", str(value))


def _pairs(value: Any, what: str, known: tuple[str, ...]) -> dict[str, str]:
    items, found = _items(value), {}
    for name, amount in zip(items[::2], [*items[1::2], None], strict=False):
        if (key := key_of(name)) not in known:
            raise unknown(what, name, known)
        if amount is None or key in found:
            cause = f"the {what} {key} {'is set twice' if key in found else 'has no amount'}"
            raise InputError(cause, f"Give it once, as in {key}: 20.")
        found[key] = amount
    return found


def _weights(value: Any) -> tuple[int, ...]:
    items = _items(value)
    if len(items) == 1:
        return (1,) * _whole(items[0], "colours", 3, len(COLOURS))
    if items and items[0].isalpha():
        named = _pairs(value, "colour", COLOURS)
        items = [named.get(name, "0") for name in COLOURS]
    weights = [_whole(item, "a colour's weight", 0, levels.MAX_WEIGHT) for item in items]
    if len(weights) > len(COLOURS) or sum(map(bool, weights)) < 3:
        raise InputError("a level has 3 to 8 colours", "Give their number, or a weight for each.")
    while not weights[-1]:
        weights.pop()
    return tuple(weights)


def _goals(value: Any) -> dict[str, int | str]:
    goals = _pairs(value, "goal", THINGS)
    if not 1 <= len(goals) <= levels.MAX_GOALS:
        raise InputError(f"it has {len(goals)} goals", f"Give 1 to {levels.MAX_GOALS}.")
    return {
        name: ALL if count.lower() == ALL else _whole(count, f"the goal {name}", 1, MAX_COUNT)
        for name, count in goals.items()
    }


def _stars(value: Any) -> tuple[int, ...]:
    stars = [_whole(item, "a star's score", 1, MAX_COUNT) for item in _items(value)]
    if len(stars) != 3 or stars != sorted(stars):
        raise InputError("stars are not three rising scores", "Write them as 1000, 2000, 3000.")
    return tuple(stars)


def _boss_adds(value: Any) -> str:
    token = str(value).strip()
    blocker = blocker_of(token[:1])
    if not blocker or blocker.large or _fault("board", token):
        raise InputError(
            f"a boss cannot add '{token[:40]}'", "Give a one-cell blocker, such as R2."
        )
    return token


def _fault(grid: str, token: str) -> str | None:
    """What to write in place of a token that is wrong."""
    if grid != "board":
        known = [NOTHING, *LAYERS[grid]]
        return None if token in known else f"Use one of: {' '.join(known)}"
    if blocker_of(token[:1]) and re.fullmatch(r"[0-9]{1,9}", token[1:]):
        fits = 1 <= int(token[1:]) <= levels.MAX_LAYERS
        return None if fits else f"Give it 1 to {levels.MAX_LAYERS} layers"
    known = [*LETTERS, levels.JOINS_LEFT, levels.JOINS_ABOVE]
    return None if token in known else f"Use one of: {' '.join(known)}"


def _tokens(name: str, row: Any) -> list[str]:
    if isinstance(row, list):
        tokens = [str(token).strip() for token in row]
    else:
        text = str(row)[:1000].replace("…", "...")  # as autocorrect writes three dots
        tokens = _BOARD_TOKEN.findall(text) if name == "board" else re.findall(r"\S", text)
    return tokens if name == "board" else [NOTHING if t in ("#", "0", "") else t for t in tokens]


def _grid(name: str, value: Any, size: Place | None) -> Grid:
    lines = value if isinstance(value, list) else str(value).splitlines()
    rows = [_tokens(name, line) for line in lines[:1000] if str(line).strip()]
    widths = [len(row) for row in rows] or [0]
    height, width = size or (len(rows), max(widths, key=widths.count))
    if not (2 <= height <= MAX_SIDE and 2 <= width <= MAX_SIDE and max(height, width) > 2):
        fix = f"Draw 3 to {MAX_SIDE} each way, a row to a line; in YAML, start with `board: |`."
        raise Flaw(f"the board is {height} by {width} cells", fix, name)
    if len(rows) != height:
        cause = f"{name} has {len(rows)} rows, and the board has {height}"
        raise Flaw(cause, "Draw it the same size.", name, (min(len(rows), height), 0))
    for y, row in enumerate(rows):
        for x, token in enumerate(row):
            if advice := _fault(name, token):
                cause = f"unknown letter '{token[:20]}'" if token else "the cell is blank"
                raise Flaw(cause, f"{advice} (# is a hole, and . any piece).", name, (y, x))
        if len(row) != width:
            cause = f"the row has {len(row)} cells, and the board is {width} wide"
            raise Flaw(cause, "Make them equal; # is a hole.", name, (y, min(len(row), width)))
    return tuple(map(tuple, rows))


_READERS: dict[str, Callable[[Any], Any]] = {
    "notes": str,
    "moves": lambda value: _whole(value, "moves", 1, levels.MAX_MOVES),
    "colours": _weights,
    "goals": _goals,
    "tactics": lambda value: levels.checked_tactics([item.lower() for item in _items(value)]),
    "stars": _stars,
    "deviation": lambda value: rate(value, "deviation"),
    "target": lambda value: rate(value, "target"),
    "boss_every": lambda value: _whole(value, "boss_every", 1, levels.MAX_MOVES),
    "boss_adds": _boss_adds,
}


@contextmanager
def _noted(faults: list[InputError], draft: Draft, name: str, key: str) -> Iterator[None]:
    """An error gets its place, and joins the file's other faults."""
    try:
        yield
    except InputError as error:
        key, place = (error.key, error.cell) if isinstance(error, Flaw) else (key, None)
        cell = place and f"{key} row {place[0] + 1}, column {place[1] + 1}"
        error.place = ", ".join(filter(None, [draft.where(key, place), f"level '{name}'", cell]))
        faults.append(error)


def parse(draft: Draft, number: int) -> Level:
    """A level with no name goes by its number."""
    data = {key_of(key): value for key, value in draft.data.items() if value not in (None, "", [])}
    name = " ".join(str(data.pop("name", number)).split())
    fields: dict[str, Any] = {"grids": {}}
    faults: list[InputError] = []
    for key in dict.fromkeys(
        [*(k for k in data if k not in KEYS), "board", "moves", "goals", *data]
    ):
        with _noted(faults, draft, name, key):
            if key not in KEYS:
                raise unknown("key", key, KEYS)
            if key not in data and any(f"'{key}'?" in fault.fix for fault in faults):
                continue  # it is misspelt, as has been said
            if key not in data:
                raise InputError(f"the key '{key}' is missing", "Add it.")
            if key in GRIDS:
                board = fields["grids"].get("board")
                if key != "board" and not board:
                    continue  # its size is not known
                grid = _grid(key, data[key], board and (len(board), len(board[0])))
                if key == "board" or any(token != NOTHING for row in grid for token in row):
                    fields["grids"][key] = grid
            else:
                fields["weights" if key == "colours" else key] = _READERS[key](data[key])
    if not faults:
        with _noted(faults, draft, name, "board"):
            check(level := Level(name, **fields))
    if faults:
        raise InputError.together(faults)
    return level


def parse_all(drafts: list[Draft]) -> tuple[Level, ...]:
    if not 1 <= len(drafts) <= MAX_LEVELS:
        raise InputError(f"holds {len(drafts):,} levels", f"Give it 1 to {MAX_LEVELS:,}.")
    found: dict[str, Level] = {}
    faults: list[InputError] = []
    for number, draft in enumerate(drafts, 1):
        try:
            level = parse(draft, number)
        except InputError as error:
            faults.append(error)
            continue
        if found.setdefault(level.name, level) is not level:
            with _noted(faults, draft, level.name, "name"):
                raise InputError("two levels have this name", "Rename one.")
    if faults:
        raise InputError.together(faults)
    return tuple(found.values())
