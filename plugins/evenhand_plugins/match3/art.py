"""Each piece and layer, drawn in a square of 100 units. Colours differ in shape too."""

import math

from evenhand import Picture
from evenhand_plugins.match3 import mechanics as m

PAINTS = ("#e8413c", "#3fb950", "#3b8eed", "#f7c92b", "#a660e8", "#f5862a", "#2fd0d0", "#f2f2f2")
INK, WATER, CELL, GLOW = "#0b2239", "#10375c", "#1d5385", "#ffe066"
REFUSED = "#ff9c94"
_EDGE = {"stroke": INK, "stroke_width": 4, "stroke_linejoin": "round"}
_WHITE = {"stroke": "white", "stroke_width": 7, "stroke_linecap": "round"}


def _star(points: int, outer: float, inner: float, turn: float = 0) -> list[tuple[float, float]]:
    angles = [math.pi * (n + turn) / points for n in range(2 * points)]
    radii = [inner if n % 2 else outer for n in range(2 * points)]
    return [
        (50 + r * math.sin(a), 52 - r * math.cos(a)) for a, r in zip(angles, radii, strict=True)
    ]


def gem(part: Picture, colour: int) -> None:
    """Colour 0 is a piece that is yet to be dealt."""
    if not colour:
        part.circle(50, 50, 22, fill="#6f95ba")
        return
    style = _EDGE | {"fill": PAINTS[colour - 1]}
    outlines = {
        "red": "M50 86C-6 48 24-2 50 30C76-2 106 48 50 86Z",
        "green": "M16 84C8 34 38 12 85 15C88 62 66 92 16 84Z",
        "blue": "M50 9C66 32 81 45 81 60A31 29 0 0 1 19 60C19 45 34 32 50 9Z",
        "orange": "M15 50A35 35 0 0 1 85 50A35 35 0 0 1 15 50Z",
        "cyan": "M50 10L88 50L50 90L12 50Z",
        "white": "M30 18H70Q82 18 82 30V70Q82 82 70 82H30Q18 82 18 70V30Q18 18 30 18Z",
    }
    name = m.COLOURS[colour - 1]
    if name in outlines:
        part.path(outlines[name], **style)
    else:
        part.polygon(_star(5, 43, 24) if name == "yellow" else _star(3, 38, 38), **style)
    part.circle(40, 42, 6, fill="white", opacity=0.55)


def _diver(part: Picture) -> None:
    part.rect(22, 70, 56, 22, rx=9, fill="#b97c2a", **_EDGE)
    part.circle(50, 44, 34, fill="#e2a83f", **_EDGE)
    part.circle(50, 45, 20, fill="#bfefff", **_EDGE)
    part.path("M50 25V65M30 45H70", stroke=INK, stroke_width=3)


def _blocker(part: Picture, blocker: m.Blocker, wide: int, high: int) -> None:
    style, w, h = _EDGE | {"fill": blocker.paint}, 100 * wide, 100 * high
    marks = {"stroke": INK, "stroke_width": 4, "opacity": 0.45, "fill": "none"}
    if blocker.spreads:
        twigs = "M50 92V52M50 72L24 50V26M24 50L10 42M50 52L42 14M50 60L76 42V18M76 42L90 36"
        for paint, width in ((INK, 19), (blocker.paint, 12)):
            part.path(twigs, stroke=paint, stroke_width=width, stroke_linecap="round", fill="none")
    elif blocker.attacks:
        size = min(wide, high)
        body = part.group((w - 100 * size) / 2, (h - 100 * size) / 2, size)
        arms = (
            "q-4 16-12 22q14 8 22-8q2 16 12 14q4-4 4-12q2 16 12 14q4-6 2-14q10 14 28 6q-12-8-12-22"
        )
        body.path(f"M22 62{arms}C100-12 0-12 22 62Z", **style | {"stroke_width": 4 / size})
        for x in (38, 62):
            body.circle(x, 42, 8, fill="white")
            body.circle(x, 44, 4, fill=INK)
    elif blocker.large:
        part.rect(5, 5, w - 10, h - 10, rx=14, **style)
        part.path("".join(f"M8 {y}H{w - 8}" for y in range(33, h - 10, 33)), **marks)
        part.circle(w / 2, h / 2, 24, fill="#8fd3ea", stroke="#d6a94a", stroke_width=9)
    elif not blocker.falls:
        part.polygon([(6, 26), (30, 6), (78, 8), (95, 34), (92, 84), (66, 95), (12, 91)], **style)
        part.path("M30 8L42 40L14 60M42 40L90 36", **marks)
    else:
        part.rect(14, 12, 72, 76, rx=6 + 20 * (blocker.layers > 1), **style)
        part.path(
            "M16 34H84M16 66H84" if blocker.layers > 1 else "M18 16L82 84M82 16L18 84", **marks
        )


def piece(
    part: Picture, kind: int, colour: int, layers: int = 0, size: tuple[int, int] = (1, 1)
) -> None:
    if kind >= m.FIRST_BLOCKER:
        _blocker(part, m.BLOCKERS[kind - m.FIRST_BLOCKER], *size)
        if layers > 1:
            x, y = 100 * size[0] - 26, 100 * size[1] - 26
            part.circle(x, y, 25, fill="white")
            part.text(x, y + 14, layers, 42, "middle", fill=INK, font_weight=700)
    elif kind == m.DIVER:
        _diver(part)
    elif kind == m.COLOUR_BOMB:
        part.circle(50, 52, 39, fill=INK, stroke="white", stroke_width=4)
        for paint, spot in zip(PAINTS, _star(3, 23, 23), strict=False):
            part.circle(*spot, 9, fill=paint)
    elif kind >= m.GEM:
        if kind == m.BOMB:
            part.polygon(_star(10, 50, 36), fill="white")
        gem(part, colour)
        if kind == m.ROW_CLEARER:
            part.path("M10 42H90M10 62H90", **_WHITE)
        elif kind == m.COLUMN_CLEARER:
            part.path("M40 10V90M60 10V90", **_WHITE)


def ice(part: Picture, layers: int) -> None:
    part.rect(3, 3, 94, 94, rx=10, fill="#d5f3ff", opacity=min(0.25 + 0.3 * layers, 0.95))
    part.path("M10 30L30 10M72 92L92 72", stroke="white", stroke_width=4)


def sand(part: Picture, layers: int) -> None:
    part.rect(0, 0, 100, 100, fill="#e3c88a" if layers == 1 else "#b8965a", opacity=0.88)


def coating(part: Picture, coated: bool) -> None:
    fill = "#f0a81c" if coated else "none"
    part.rect(5, 5, 90, 90, rx=16, fill=fill, stroke="#f0a81c", stroke_width=3, opacity=0.8)


def treasure(part: Picture, wide: int = 1, high: int = 1) -> None:
    part.rect(10, 14, 100 * wide - 20, 100 * high - 28, rx=18, fill="#ffcf3f", **_EDGE)
    part.circle(50 * wide, 50 * high, 14, fill="#b3541e")


def lock(part: Picture) -> None:
    for paint, width in ((INK, 13), ("#c9d3dc", 7)):
        part.path("M8 8L92 92M92 8L8 92", stroke=paint, stroke_width=width, stroke_dasharray="16 5")


def icon(part: Picture, thing: str) -> None:
    """What stands for a goal."""
    drawings = {
        "score": lambda: part.polygon(_star(4, 46, 16), fill=GLOW),
        "specials": lambda: piece(part, m.BOMB, 1),
        "ice": lambda: ice(part, 2),
        "sand": lambda: sand(part, 1),
        "locks": lambda: lock(part),
        "coating": lambda: coating(part, True),
        "objects": lambda: treasure(part),
        "divers": lambda: _diver(part),
    }
    if thing in drawings:
        drawings[thing]()  # type: ignore[no-untyped-call]
    elif thing in m.COLOURS:
        gem(part, m.THINGS.index(thing))
    else:
        piece(part, m.THINGS.index(thing) - m.BLOCKER_COUNT, 0)
