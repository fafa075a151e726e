"""Cards, pieces and symbols. A symbol is drawn about its centre, some 60 units across."""

import math
import re
import textwrap
from typing import TYPE_CHECKING, Any

from evenhand import Picture
from evenhand_plugins.knights_and_crosses import effects as fx

if TYPE_CHECKING:
    from evenhand_plugins.knights_and_crosses.design import Card

CARD_WIDTH, CARD_HEIGHT = 132, 196
INK, PAPER = "#2b2522", "#fbf5e6"
SEAT_COLOURS = ("#b3382c", "#24589e")
_CLASS_COLOURS = {"basic": "#6f675c", "rare": "#2a6f97", "elite": "#a8741a"}
SHIELD_OUTLINE = "M0 -28 Q12 -20 25 -21 Q27 16 0 30 Q-27 16 -25 -21 Q-12 -20 0 -28Z"
_ROUND: dict[str, Any] = {"stroke_linecap": "round", "stroke_linejoin": "round"}


def _rays(at: Picture, count: int, inner: float, outer: float, **style: Any) -> None:
    for ray in range(count):
        x, y = math.sin(ray * math.tau / count), math.cos(ray * math.tau / count)
        at.line(inner * x, inner * y, outer * x, outer * y, **_ROUND, **style)


def _flame(at: Picture) -> None:
    at.path(
        "M2 -30C6 -12 24 -6 22 11A22 20 0 0 1 -22 11Q-22 -4 -12 -12L-8 0Q-10 -18 2 -30Z",
        fill="#e0561f",
    )
    at.path("M1 0Q14 12 10 20A10 9 0 0 1 -10 20Q-10 10 1 0Z", fill="#ffcf4a")


def _bolt(at: Picture) -> None:
    at.polygon([(8, -30), (-20, 5), (-3, 5), (-9, 30), (20, -8), (3, -8)], fill="#6b3fa0")


def _wave(at: Picture) -> None:
    for y in (-16, 0, 16):
        outline = f"M-30 {y}q10 -12 20 0t20 0t20 0"
        at.path(outline, fill="none", stroke="#2b7bba", stroke_width=6, **_ROUND)


def _shield(at: Picture) -> None:
    at.path(SHIELD_OUTLINE, fill="#d9b23c", stroke="#7d5f0e", stroke_width=3)
    at.path("M0 -22V23M-19 -4H19", stroke="#fff4c9", stroke_width=5)


def _split_shield(at: Picture) -> None:
    at.path(SHIELD_OUTLINE, fill="#9a9a92", stroke="#55554f", stroke_width=3)
    at.path("M4 -30L-7 -8L7 2L-3 32", fill="none", stroke=PAPER, stroke_width=6)


def snowflake(at: Picture) -> None:
    _rays(at, 6, 0, 28, stroke="#4f9fd1", stroke_width=5)
    corners = [(16 * math.sin(n * math.tau / 6), 16 * math.cos(n * math.tau / 6)) for n in range(6)]
    at.polygon(corners, fill="none", stroke="#4f9fd1", stroke_width=3)


def _sun(at: Picture) -> None:
    _rays(at, 10, 21, 29, stroke="#e99b1c", stroke_width=4)
    at.circle(0, 0, 15, fill="#f5b82e")


def rock(at: Picture) -> None:
    at.polygon([(-30, 22), (-26, -6), (-8, -24), (16, -20), (29, 2), (27, 22)], fill="#7b756c")
    at.polygon([(-26, -6), (-8, -24), (16, -20), (4, -2)], fill="#a59e92")
    at.polygon([(4, -2), (16, -20), (29, 2), (27, 22), (10, 22)], fill="#5f5a53")


def _cards(at: Picture) -> None:
    for turn in (-18, 0, 18):
        spin = f"rotate({turn} 0 34)"
        at.rect(
            -15, -24, 30, 44, rx=4, fill="#4c8a5b", stroke=PAPER, stroke_width=2, transform=spin
        )


_SYMBOLS = {
    fx.DAMAGE: _flame,
    fx.DAMAGE_ALL: _flame,
    fx.DESTROY: _bolt,
    fx.DESTROY_ALL: _wave,
    fx.SHIELD: _shield,
    fx.UNSHIELD: _split_shield,
    fx.FREEZE: snowflake,
    fx.FREEZE_ALL: snowflake,
    fx.THAW: _sun,
    fx.BLOCK: rock,
    fx.CLAIM: rock,
}


def piece(at: Picture, seat: int) -> None:
    """The first player's knight, or the second's cross."""
    colour = SEAT_COLOURS[seat]
    if seat:
        at.path("M-21 -21L21 21M21 -21L-21 21", stroke=colour, stroke_width=13, **_ROUND)
        return
    at.path("M0 -22Q4 -38 22 -30Q10 -30 7 -20Z", fill="#e3a72f")
    at.path("M-22 24V-4A22 22 0 0 1 22 -4V24L0 31Z", fill=colour)
    at.path("M-15 -1H15M0 -1V21", stroke=PAPER, stroke_width=5, **_ROUND)


def _symbol(at: Picture, card: "Card") -> None:
    next((_SYMBOLS[e.kind] for e in card.effects if e.kind in _SYMBOLS), _cards)(at)


def wide_card(at: Picture, card: "Card", width: float, copies: int = 1) -> float:
    """A card on the table, as tall as its text needs. Gives its height."""
    colour, back = _CLASS_COLOURS[card.rarity], at.group()
    name = card.name + (f" ×{copies}" if copies > 1 else "")  # noqa: RUF001
    head = at.paragraph(10, 4, name, width - 20, 22, fill="white", font_weight=700) + 6
    indent = 66 if width > 300 else 10
    text = ", ".join(map(str, card.effects))
    bottom = at.paragraph(indent, head + 6, text.capitalize(), width - indent - 8, 22, fill=INK)
    height = max(bottom + 8, head + 66)
    back.rect(0, 0, width, height, rx=10, fill=PAPER, stroke=colour, stroke_width=2)
    back.rect(0, 0, width, head, rx=10, fill=colour)
    if indent > 10:
        _symbol(at.group(34, head + 33, 0.8), card)
    return height


def draw_card(at: Picture, card: Any) -> None:
    colour, middle = _CLASS_COLOURS[card.rarity], CARD_WIDTH / 2
    at.rect(1, 1, CARD_WIDTH - 2, CARD_HEIGHT - 2, rx=10, fill=PAPER, stroke=colour, stroke_width=2)
    at.path(f"M1 34V11Q1 1 11 1H{CARD_WIDTH - 11}q10 0 10 10V34Z", fill=colour)
    name = card.name if len(card.name) < 20 else card.name[:18] + "…"
    at.text(middle, 25, name, min(20, 210 / len(name)), "middle", fill="white", font_weight=600)
    _symbol(at.group(middle, 70, 0.95), card)
    texts = [re.sub(r" (?=\d+$)", "\xa0", str(effect)) for effect in card.effects]
    lines = [line for text in texts for line in textwrap.wrap(text, 13)]
    size = min(16, 76 / max(len(lines), 1))
    top = 150 - (len(lines) - 1.5) * size * 1.12 / 2
    for row, line in enumerate(lines):
        at.text(middle, top + row * size * 1.12, line, size, "middle", fill=INK)


def card_face(card: Any) -> Picture:
    picture = Picture(CARD_WIDTH, CARD_HEIGHT + 22)
    draw_card(picture, card)
    caption = f"{card.rarity}, {card.copies} in the deck"
    picture.text(CARD_WIDTH / 2, CARD_HEIGHT + 16, caption, 13, "middle", fill="#6f675c")
    return picture
