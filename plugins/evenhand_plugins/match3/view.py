"""Match-3 in words and pictures, for people."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand import OVER, Picture, words
from evenhand_plugins.match3 import art
from evenhand_plugins.match3 import mechanics as m
from evenhand_plugins.match3.levels import Place
from evenhand_plugins.match3.rules.state import (
    AROUND,
    CELLS,
    DOWN,
    Board,
    State,
    cell_at,
    place_of,
    swap_of,
)

WIDTH, REPORT_WIDTH, EDGE, LARGEST_CELL = 700, 380, 20, 74
GOALS_IN_A_ROW = 2
_LETTERS = {kind: letter for letter, kind in reversed(m.LETTERS.items())}
_KINDS = (
    "hole",
    "pipe",
    "gap",
    "",
    "row clearer",
    "column clearer",
    "bomb",
    "colour bomb",
    "diver",
)
_KINDS += tuple(blocker.name for blocker in m.BLOCKERS)  # type: ignore[assignment]

_NOUNS = {
    "score": "point",
    "specials": "special piece",
    "ice": "ice tile",
    "sand": "sand tile",
    "coating": "coated tile",
    "locks": "lock",
    "objects": "chest",
    "divers": "diver",
    "boss": "boss hit",
}


def _cells(game: Any) -> Iterator[int]:
    return (cell_at(row, column) for row in range(game.rows) for column in range(game.columns))


def _name(board: Any, cell: int) -> str:
    colour = m.COLOURS[board.colour[cell] - 1] if board.colour[cell] else ""
    return f"{colour} {_KINDS[board.kind[cell]]}".strip()


def amount(thing: str, count: int) -> str:
    """So much of what a goal counts, as in "3 red pieces"."""
    noun = f"{thing} piece" if thing in m.COLOURS else _NOUNS.get(thing, thing)
    return words.counted(int(count), noun)


def say(state: Any, action: int) -> str:
    first, second = divmod(int(action), CELLS)
    row, column = place_of(first)
    side = "below it" if second - first == DOWN else "to its right"
    return (
        f"swaps the {_name(state.board, first)} at row {row + 1}, column {column + 1} with the"
        f" {_name(state.board, second)} {side}"
    )


def letters(game: Any, board: Any) -> list[str]:
    """The pieces, in the letters of a level file."""
    shown = [
        m.COLOURS[board.colour[cell] - 1][0]
        if board.kind[cell] == m.GEM
        else _LETTERS[board.kind[cell]]
        for cell in _cells(game)
    ]
    return ["".join(shown[n : n + game.columns]) for n in range(0, len(shown), game.columns)]


def facts(game: Any, state: Any) -> dict[str, Any]:
    return {
        "moves_left": int(game.move_limit - state.moves),
        "score": int(state.collected[m.SCORE]),
        "left": {name: int(game.left(state, m.THINGS.index(name))) for name in game.played.goals},
        "shuffles": int(state.shuffles),
    }


def _status(game: Any, state: Any) -> str:
    if state.won:
        return f"Won {'★' * game.stars_won(state)}"
    left = game.move_limit - state.moves
    return "Dead board" if state.dead else f"Moves left: {left}" if left else "Out of moves"


def show(game: Any, state: Any) -> str:
    known = facts(game, state)
    left = ", ".join(f"{name} {count}" for name, count in known["left"].items())
    head = f"{game.played.name}. {_status(game, state)}. Score {known['score']}. To go: {left}"
    return "\n".join([head, *map(" ".join, letters(game, state.board))])


def _spans(firsts: dict[Place, Place]) -> dict[Place, tuple[int, int]]:
    """The width and height of what starts at each cell."""
    spans: dict[Place, tuple[int, int]] = {}
    for (row, column), first in firsts.items():
        wide, high = spans.get(first, (1, 1))
        spans[first] = max(wide, column - first[1] + 1), max(high, row - first[0] + 1)
    return spans


class _Canvas:
    """A picture with room above the board, whose cells are 100 units in each group."""

    def __init__(self, game: Any, top: float, width: float = WIDTH) -> None:
        edge = EDGE * width / WIDTH
        self.game, self._top = game, top + edge
        self._side = min((width - 2 * edge) / game.columns, LARGEST_CELL * width / WIDTH)
        self._left = (width - self._side * game.columns) / 2
        self.picture = Picture(width, round(self._top + self._side * game.rows + 1.5 * edge))
        self.picture.rect(0, 0, width, self.picture.height, rx=edge * 0.8, fill=art.WATER)

    def layer(self) -> Picture:
        return self.picture.group(self._left, self._top, self._side / 100)

    def at(self, cell: int, **style: Any) -> Picture:
        row, column = place_of(cell)
        x, y = self._left + column * self._side, self._top + row * self._side
        return self.picture.group(x, y, self._side / 100, **style)

    def caption(self, text: str, colour: str) -> None:
        self.picture.text(WIDTH / 2, self._top - 26, text, 22, "middle", fill=colour)

    def ground(self) -> None:
        game, level, ground = self.game, self.game.played, self.layer()
        for (row, column), token in level.marks("board").items():
            x, y = 100 * column, 100 * row
            if token == "|":
                ground.path(f"M{x + 25} {y}v100M{x + 75} {y}v100", stroke=art.CELL, stroke_width=8)
            elif token != "#":
                shade = 1 - 0.25 * ((row + column) % 2)
                ground.rect(x + 1, y + 1, 98, 98, rx=8, fill=art.CELL, opacity=shade)
        for (row, column), span in _spans(level.joined("objects")).items():
            art.treasure(ground.group(100 * column, 100 * row), *span)
        for row, column in level.exits() if game.has_divers else ():
            ground.path(f"M{100 * column + 30} {100 * row + 103}h40l-20 20z", fill=art.GLOW)
        for _, column in level.marks("spawners"):
            ground.path(f"M{100 * column + 25} -22h50l-14 18h-22z", fill="white")

    def pieces(self, board: Any) -> None:
        game, spans = self.game, _spans(self.game.played.joined("board"))
        under = self.layer()
        for cell in _cells(game):
            if board.sand[cell] or board.ice[cell] or board.coating[cell]:
                row, column = place_of(cell)
                part = under.group(100 * column, 100 * row)
                if board.sand[cell]:
                    art.sand(part, board.sand[cell])
                if board.coating[cell]:
                    art.coating(part, board.coating[cell] == m.COATED)
                if board.ice[cell]:
                    art.ice(part, int(board.ice[cell]))
        for cell in _cells(game):
            kind, part = int(board.kind[cell]), self.at(cell)
            if not m.LARGE[kind] or game.first_cell[cell] == cell:
                span = spans[place_of(cell)] if m.LARGE[kind] else (1, 1)
                part.stamp(art.piece, kind, int(board.colour[cell]), int(board.layers[cell]), span)
            if board.locked[cell]:
                art.lock(part)


def _hint(board: Board, picked: tuple[int, ...], targets: set[int]) -> str:
    if not picked:
        return "Swipe a piece, or click it"
    if picked[1:]:
        return "That swap makes no line of three"
    if targets:
        return "Click a yellow frame to swap"
    return "No swap of this piece makes a line" if board.movable(picked[0]) else "This cannot move"


def _clicks(canvas: _Canvas, state: State, picked: tuple[int, ...]) -> None:
    """Click a piece, and then the neighbour to swap it with. A second number is a vain swap."""
    board, moves = state.board, list[int]()
    canvas.game.legal(state, moves)
    chosen = picked[0] if len(picked) == 1 else -1
    beside = {chosen + step for step in AROUND if chosen >= 0}
    targets = {cell for cell in beside if swap_of(chosen, cell) in moves}
    for cell in (cell for cell in _cells(canvas.game) if board.kind[cell] >= m.GEM):
        click: dict[str, Any] = {"pick": (cell, chosen) if cell in beside else (cell,)}
        if cell in targets:
            click = {"action": swap_of(chosen, cell)}
        edge = art.GLOW if cell in targets else None
        if cell in picked:
            edge = "white" if targets else art.REFUSED
        part = canvas.at(cell, tip=_name(board, cell), swipe=True, **click)
        part.rect(3, 3, 94, 94, rx=12, fill="white", fill_opacity=0, stroke=edge, stroke_width=7)
    canvas.caption(
        _hint(board, picked, targets), art.REFUSED if picked and not targets else "white"
    )


def _level(game: Any, state: State) -> _Canvas:
    known = facts(game, state)
    canvas = _Canvas(game, 92 + 52 * -(-len(known["left"]) // GOALS_IN_A_ROW))
    picture = canvas.picture
    bold: dict[str, Any] = {"fill": "white", "font_weight": 700}
    picture.text(EDGE, 42, game.played.name[:18], 26, **bold)
    canvas.ground()
    picture.text(WIDTH - EDGE, 42, _status(game, state), 26, "end", **bold | {"fill": art.GLOW})
    picture.text(WIDTH / 2 + 35, 42, f"Score {known['score']:,}", 22, "middle", fill="white")
    for index, (name, left) in enumerate(known["left"].items()):
        row, column = divmod(index, GOALS_IN_A_ROW)
        part = picture.group(EDGE + 335 * column, 60 + 52 * row)
        art.icon(part.group(scale=0.42), name)
        label = f"{amount(name, left)} to go" if left else f"{name}: done"
        part.text(50, 31, label, 22 if len(label) < 22 else 19, **bold)
    canvas.pieces(state.board)
    return canvas


def draw(game: Any, state: State, seat: int, picked: tuple[int, ...]) -> Picture:
    canvas = _level(game, state)
    if seat == 0 and game.turn(state) != OVER:
        _clicks(canvas, state, picked)
    return canvas.picture


def changed(game: Any, old: Board, new: Board) -> list[int]:
    """The cells that lost a piece, a lock or a layer."""
    differs = (old.kind != new.kind) | (old.layers != new.layers) | (old.locked != new.locked)
    return [cell for cell in _cells(game) if differs[cell]]


def frame(game: Any, state: State, caption: str, lit: Sequence[int] = ()) -> Picture:
    canvas = _level(game, state)
    for cell in lit:
        glow = {"fill": "white", "fill_opacity": 0.45, "stroke": art.GLOW, "stroke_width": 7}
        canvas.at(cell).rect(3, 3, 94, 94, rx=12, **glow)
    canvas.caption(caption, art.GLOW)
    return canvas.picture


def level_picture(game: Any, heat: Sequence[float] = ()) -> Picture:
    """A level as it was designed. `heat` is a share for each cell, shown in red over it."""
    canvas = _Canvas(game, 0, REPORT_WIDTH)
    canvas.ground()
    canvas.pieces(game.start)
    for cell, share in zip(_cells(game), heat, strict=False):
        if share >= 0.005:
            part = canvas.at(cell)
            part.rect(1, 1, 98, 98, rx=8, fill=art.INK, opacity=0.6)
            part.rect(1, 1, 98, 98, rx=8, fill="#f03b20", opacity=round(0.85 * share, 2))
            part.text(50, 65, f"{100 * share:.0f}", 42, "middle", fill="white", font_weight=700)
    return canvas.picture
