"""A plain picture of a card, from its cells."""

import textwrap
from collections.abc import Sequence
from typing import Any

from evenhand.cards.column_kinds import Kind, Label, Number, Text
from evenhand.protocol.pictures import SEAT_COLOURS, Picture
from evenhand.sheets import vocabulary

WIDTH, HEIGHT, BAND = 135, 189, 44
INK, PAPER, PLAIN = "#24292f", "#fbfaf6", "#5c677d"
LETTER, LINE = 0.56, 1.3  # a letter's usual width and a line's height, in font sizes


def _fitted(lines: Sequence[str], width: float, height: float) -> tuple[list[str], int]:
    """Wrapped at the largest size at which they fit. At the smallest, the end is cut off."""
    for size in range(13, 5, -1):
        letters, most = int(width / size / LETTER), int(height / size / LINE)
        wrapped = [part for line in lines for part in textwrap.wrap(line[:1000], letters)]
        whole_words = all(len(word) <= letters for line in lines for word in line.split())
        if len(wrapped) <= most and whole_words:
            break
    return wrapped[:most], size


def _line(kind: Kind[Any], value: object) -> str:
    written = kind.written(value)
    if isinstance(kind, Label | Text):
        return written
    return f"{kind.title} {written}" if isinstance(kind, Number) else f"{kind.title}: {written}"


def face(name: str, cells: Sequence[tuple[Kind[Any], object]], label: int) -> Picture:
    """Its price is in the corner, and the number of its label gives it its colour."""
    prices = [c for c in cells if isinstance(c[0], Number) and vocabulary.PRICE.search(c[0].title)]
    colour = SEAT_COLOURS[label % len(SEAT_COLOURS)] if label >= 0 else PLAIN
    card = Picture(WIDTH, HEIGHT)
    card.rect(1, 1, WIDTH - 2, HEIGHT - 2, rx=8, fill=PAPER, stroke=colour, stroke_width=2)
    card.rect(1, 1, WIDTH - 2, BAND, rx=8, fill=colour)
    for kind, value in prices[:1]:
        price = kind.written(value)
        card.circle(WIDTH - 21, BAND / 2 + 1, 15, fill=PAPER)
        size = min(17, 46 / len(price))
        card.text(WIDTH - 21, (BAND + size) / 2 - 2, price, size, "middle", font_weight="bold")
    title, size = _fitted([name], WIDTH - (54 if prices else 22), BAND - 6)
    for number, line in enumerate(title):
        y = BAND / 2 + size * (LINE * (number - (len(title) - 1) / 2) + 0.4)
        card.text(9, y, line, size, fill="white", font_weight="bold")
    rest = [_line(*cell) for cell in cells if cell[1] and cell not in prices[:1]]
    lines, size = _fitted(rest, WIDTH - 18, HEIGHT - BAND - 16)
    for number, line in enumerate(lines, 1):
        card.text(9, BAND + 6 + size * LINE * number, line, size, fill=INK)
    return card
