"""The levels of the game Juicy Match (natygames/juicy-match), which can be read but not written."""

from xml.etree.ElementTree import Element

from evenhand import InputError, unknown
from evenhand_plugins.match3.formats.parsing import Draft
from evenhand_plugins.match3.levels import JOINS_ABOVE, JOINS_LEFT, MAX_SIDE, NOTHING

_NONE = "e"
_TILES = dict(zip("epwnhslocdxRCEI", "#|_.rgbyKLDHVXS", strict=True))
_TILES |= {"1": "R", "2": "R2", "3": "R3", "0": "0"}
_PIES = {"6": "W1", "7": "W2", "8": "W3", "9": "W4"}
_SHELLS = {"V": (3, 1), "H": (1, 3), "M": (2, 2), "L": (3, 3)}
_LETTERS = {
    "lock": ("locks", {"X": "L"}),
    "entr": ("exits", {"A": "E"}),
    "gene": ("spawners", {"R": "H", "C": "V", "M": "M", "E": "X"}),
}
_BY_CASE = {"ices": ("ice", "1", "2"), "sand": ("sand", "1", "2"), "hone": ("coating", "o", "C")}
_GOALS = {
    "cherry": "red",
    "strawberry": "green",
    "lemon": "blue",
    "coconut": "yellow",
    "banana": "purple",
    "cookie": "crate",
    "candy": "barrel",
    "cake": "rock",
    "pie": "wreck",
    "ice": "ice",
    "lock": "locks",
    "starfish": "divers",
    "honey": "coating",
    "shell": "objects",
}
_FIVE_FRUIT = [93, 93, 93, 93, 28]  # the fifth spawns 7% of the time


def is_juicy(root: Element) -> bool:
    return any(child.find("tile") is not None for child in root)


class _Reader:
    def __init__(self, element: Element) -> None:
        self._element = element
        self._rows, self._columns = self._side("row"), self._side("column")

    def _text(self, tag: str) -> str:
        return (self._element.findtext(tag) or "").strip()

    def _error(self, cause: str, fix: str, tag: str, index: int | None = None) -> InputError:
        place = f"level '{self._element.tag}', {tag}"
        if index is not None:
            place += f" row {index // self._columns + 1}, column {index % self._columns + 1}"
        return InputError(cause, fix, place=place)

    def _side(self, tag: str) -> int:
        if self._text(tag) not in map(str, range(2, MAX_SIDE + 1)):
            raise self._error(
                f"{tag} cannot be '{self._text(tag)[:20]}'", f"Give 2 to {MAX_SIDE}.", tag
            )
        return int(self._text(tag))

    def _layer(self, tag: str, known: dict[str, object] | None = None) -> str:
        letters, size = "".join(self._text(tag).split()), self._rows * self._columns
        if len(letters) != size:
            cause = f"has {len(letters)} letters, and the board has {size} cells"
            raise self._error(cause, "Give one for each.", tag, min(len(letters), size - 1))
        for index, letter in enumerate(letters):
            if not (letter in known or letter == _NONE if known else letter.isalpha()):
                fix = f"Use {' '.join(known) if known else 'a letter'}, or e for nothing."
                raise self._error(f"unknown letter '{letter}'", fix, tag, index)
        return letters

    def _cover(
        self, cells: list[str], top: int, left: int, size: tuple[int, int], token: str, free: str
    ) -> bool:
        """Draw something of several cells, if they are all on the board and free."""
        places = [(top + y, left + x) for y in range(size[0]) for x in range(size[1])]
        for row, column in places:
            inside = 0 <= row < self._rows and 0 <= column < self._columns
            if not inside or cells[row * self._columns + column] != free:
                return False
            cells[row * self._columns + column] = JOINS_LEFT if row == top else JOINS_ABOVE
        cells[top * self._columns + left] = token
        return True

    def _board(self) -> list[str]:
        letters = self._layer("tile", {**_TILES, **_PIES})
        cells = [_TILES.get(letter, "0") for letter in letters]
        for index, letter in enumerate(letters):
            row, column = divmod(index, self._columns)
            if letter in _PIES and not self._cover(
                cells, row - 1, column - 1, (2, 2), _PIES[letter], "0"
            ):
                raise self._error(
                    "the pie lacks a cell", "Put 0 in its other three.", "tile", index
                )
        if "0" in cells:
            raise self._error("this 0 is part of no pie", "Add one.", "tile", cells.index("0"))
        return cells

    def _shells(self) -> list[str]:
        cells = [NOTHING] * (self._rows * self._columns)
        for index, letter in enumerate(self._layer("shel", {**_SHELLS})):
            row, column = divmod(index, self._columns)
            if letter != _NONE and not self._cover(
                cells, row, column, _SHELLS[letter], "O", NOTHING
            ):
                raise self._error("the shell does not fit", "Move it.", "shel", index)
        return cells

    def _goals(self) -> list[str]:
        kinds, counts = self._text("target_type").split(), self._text("target_count").split()
        if len(kinds) != len(counts):
            cause = f"has {len(counts)} counts for {len(kinds)} targets"
            raise self._error(cause, "Give one for each.", "target_count")
        for kind in kinds:
            if kind not in _GOALS:
                error = unknown("target", kind, _GOALS)
                raise self._error(error.cause, error.fix, "target_type")
        return [f"{_GOALS[kind]} {count}" for kind, count in zip(kinds, counts, strict=True)]

    def draft(self) -> Draft:
        grids = {"board": self._board()}
        for tag, (name, letters) in _LETTERS.items():
            if self._text(tag):
                grids[name] = [letters.get(c, NOTHING) for c in self._layer(tag, {**letters})]
        for tag, (name, lower, upper) in _BY_CASE.items():
            if self._text(tag):
                grids[name] = [
                    NOTHING if c == _NONE else upper if c.isupper() else lower
                    for c in self._layer(tag)
                ]
        if self._text("shel"):
            grids["objects"] = self._shells()
        fruit, width = self._text("fruit_count"), self._columns
        return Draft(
            {
                "name": self._element.tag,
                "moves": self._text("move"),
                "colours": _FIVE_FRUIT if fruit == "5" else fruit,
                "goals": self._goals(),
            }
            | {k: [v[n : n + width] for n in range(0, len(v), width)] for k, v in grids.items()}
        )


def drafts(root: Element) -> list[Draft]:
    return [_Reader(element).draft() for element in root]
