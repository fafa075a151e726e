"""Top Trumps drawn: the piles, the cards on the table, and a seat's window."""

import math
import textwrap
import zlib
from typing import Any

from evenhand import NOBODY, OVER, Picture
from evenhand_plugins.top_trumps.design import MAX_CATEGORIES
from evenhand_plugins.top_trumps.view import figure

WIDTH, MARGIN, GAP = 720, 12, 12
ACROSS = 3  # cards side by side
CARD = (WIDTH - 2 * MARGIN - (ACROSS - 1) * GAP) // ACROSS
HEAD, ROW, PLAYED = 76, 38, 146  # heights: a card's head, each value, and a card on the table
PRINTED = 319  # the height of a card on paper
FELT, SHADE, PAPER, STRIPE = "#17493c", "#10382e", "#fffdf7", "#f1ecdf"
INK, FADED, PALE, GOLD = "#22272e", "#8b8f94", "#cfe5dc", "#ffd43b"
SUITS = ("#9c3d54", "#3d5a98", "#a85a1c", "#5f4b9a", "#1f7480", "#5b7327", "#8a4a86", "#6b5440")
LETTER = 0.57  # a letter's usual width, as a share of the font size


def _text(on: Picture, x: float, y: float, text: str, room: float, size: int, **style: Any) -> None:
    """Text that keeps within its room: made smaller first, and then cut short."""
    fitted = max(size * 0.75, min(size, room / (LETTER * max(len(text), 1))))
    most = max(int(room / (LETTER * fitted) + 0.01), 2)
    cut = len(text) > most
    shown = text[: most - 1].rstrip() + "…" if cut else text
    on.text(x, y, shown, round(fitted, 1), tip=text if cut else None, **style)


def _head(card: Picture, name: str, height: int) -> None:
    """A band with the card's name, and a rosette that is the same wherever the name is."""
    mark = zlib.crc32(name.encode(errors="replace"))
    band = f"M0 {height}V12Q0 0 12 0H{CARD - 12}Q{CARD} 0 {CARD} 12V{height}Z"
    card.path(band, fill=SUITS[mark % len(SUITS)])
    rays, inner, reach = 5 + (mark >> 4) % 6, 0.35 + (mark >> 8) % 5 / 10, height / 2 - 4
    turns = [(math.pi * n / rays, reach * (inner if n % 2 else 1)) for n in range(2 * rays)]
    x, y = CARD - height / 2, height / 2
    points = [(x + r * math.sin(turn), y - r * math.cos(turn)) for turn, r in turns]
    card.polygon(points, fill="white", opacity=0.16)
    words, lines = name.split(), [name]
    if len(name) > 13 and len(words) > 1:
        halves = [[" ".join(words[:n]), " ".join(words[n:])] for n in range(1, len(words))]
        lines = min(halves, key=lambda pair: max(map(len, pair)))
    for index, line in enumerate(lines):
        baseline = y + 7 + 24 * index - 12 * (len(lines) - 1)
        _text(card, 12, baseline, line, CARD - 34, 21, fill="white", font_weight=700)


def _label(deck: Any, category: int) -> str:
    name = deck.categories[category]
    return f"↓ {name}" if name in deck.lower_wins else name


def _row(row: Picture, label: str, written: str, fill: str, ink: str) -> None:
    row.rect(4, 0, CARD - 8, ROW, rx=6, fill=fill)
    taken = min(len(written) * 13, 110)
    _text(row, 10, 26, label, CARD - 26 - taken, 20, fill=ink)
    _text(row, CARD - 10, 26, written, 104, 20, align="end", fill=ink, font_weight=700)


def _card(face: Picture, deck: Any, card: int, led: int | None, playable: bool) -> None:
    """With `playable`, each value leads its category."""
    face.rect(0, 0, CARD, _card_height(deck), rx=12, fill=PAPER)
    face.stamp(_head, deck.names[card], HEAD)
    for category, value in enumerate(deck.numbers[card]):
        action = card * MAX_CATEGORIES + category if playable else None
        row = face.group(0, HEAD + 4 + category * ROW, action=action)
        fill = GOLD if category == led else STRIPE if category % 2 else PAPER
        ink = INK if led in (None, category) else FADED
        row.stamp(_row, _label(deck, category), figure(value), fill, ink)


def printed_card(deck: Any, card: int) -> Picture:
    """In a playing card's proportions, with values as the deck's file has them. Edits are gold."""
    face, count = Picture(CARD, PRINTED), len(deck.categories)
    face.rect(0.5, 0.5, CARD - 1, PRINTED - 1, rx=12, fill=PAPER, stroke=FADED)
    _head(face, deck.names[card], HEAD)
    step = min(48.0, (PRINTED - HEAD - 12) / count)
    size = int(min(15, step * 0.7))
    edited = deck.edited(card)
    for category, written in enumerate(deck.written(card)):
        row = face.group(0, HEAD + 6 + category * step)
        fill = GOLD if edited[category] else STRIPE if category % 2 else PAPER
        row.rect(4, 0, CARD - 8, step, rx=min(6, step / 4), fill=fill)
        taken = min(len(written) * size * 0.68, 95)
        room, small, middle = CARD - 26 - taken, min(size, 12), step / 2
        lines = textwrap.wrap(_label(deck, category), int(room / (LETTER * small)))
        lines = [lines[0], " ".join(lines[1:])] if lines[1:] and step > 26 else [" ".join(lines)]
        for index, line in enumerate(lines):
            baseline = middle + small * (0.35 + 1.1 * index - 0.55 * (len(lines) - 1))
            _text(row, 10, baseline, line, room, small, fill=INK)
        _text(
            row,
            CARD - 10,
            middle + size * 0.35,
            written,
            95,
            size,
            align="end",
            fill=INK,
            font_weight=700,
        )
    return face


def _card_height(deck: Any) -> int:
    return HEAD + ROW * len(deck.categories) + 8


def _places(count: int, top: float, height: float) -> tuple[list[tuple[float, float]], float]:
    """Corners for cards in centred rows, and the height at which they end."""
    places = []
    for index in range(count):
        row, column = divmod(index, ACROSS)
        beside = min(ACROSS, count - row * ACROSS)
        left = (WIDTH - beside * (CARD + GAP) + GAP) / 2
        places.append((left + column * (CARD + GAP), top + row * (height + GAP)))
    return places, top + math.ceil(count / ACROSS) * (height + GAP)


def _caption(game: Any, state: Any) -> str:
    if state.on_table:
        return f"{_label(game.design, state.category)} is led"
    if not state.round:
        return "Name a category"
    if state.tied:
        return "A tie: the cards stay in the middle"
    return f"Player {state.best_seat + 1} took round {state.round}"


def _played(place: Picture, game: Any, action: int, best: bool) -> None:
    card, category = divmod(int(action), MAX_CATEGORIES)
    deck = game.design
    place.rect(0, 0, CARD, PLAYED, rx=12, fill=PAPER)
    place.stamp(_head, deck.names[card], 60)
    _text(place, CARD / 2, 88, _label(deck, category), CARD - 20, 20, align="middle", fill=INK)
    value = figure(deck.numbers[card, category])
    _text(place, CARD / 2, 130, value, CARD - 40, 38, align="middle", fill=INK, font_weight=700)
    if best:
        place.rect(0, 0, CARD, PLAYED, rx=12, fill="none", stroke=GOLD, stroke_width=6)


def _table(picture: Picture, game: Any, state: Any, seat: int) -> float:
    """Each seat's pile and card. Between rounds, the cards of the last one stay in sight."""
    shown_round = state.round if state.on_table else max(state.round - 1, 0)
    places, bottom = _places(game.players, 54, 50 + PLAYED)
    for holder, (x, y) in enumerate(places):
        pile, panel = state.piles[holder], picture.group(x, y)
        ring = "white" if holder == state.mover else None
        panel.rect(0, 0, CARD, 42, rx=21, fill=game.colours[holder], stroke=ring, stroke_width=3)
        name = f"Player {holder + 1}" + (" (you)" if holder == seat else "")
        _text(panel, 14, 28, name, CARD - 76, 20, fill="white", font_weight=700)
        for depth in range(min(pile.size, 3)):
            back = {"fill": PAPER, "stroke": game.colours[holder], "stroke_width": 1.5}
            panel.rect(CARD - 58 + 3 * depth, 8 - 2 * depth, 36, 30, rx=4, **back)
        ink, tip = INK if pile.size else "white", "cards in the pile"
        panel.text(CARD - 34, 27, pile.size, 20, "middle", fill=ink, font_weight=700, tip=tip)
        place = panel.group(0, 50)
        if pile.played_in == shown_round:
            _played(place, game, pile.played, holder == state.best_seat and not state.tied)
        else:
            place.rect(0, 0, CARD, PLAYED, rx=12, fill=SHADE)
    return bottom


def _window(picture: Picture, game: Any, state: Any, holder: int, seat: int, top: float) -> float:
    pile, deck = state.piles[holder], game.design
    moving, led = seat == holder == state.mover, int(state.category) if state.on_table else None
    title = f"Player {holder + 1}'s top cards"
    if moving:
        title = "Choose a value to lead with" if led is None else "Choose a card to answer with"
    elif seat == holder:
        title = "Your top cards"
    picture.text(MARGIN + 4, top + 22, title, 20, fill=GOLD if moving else PALE)
    places, bottom = _places(max(game.in_view(pile), 1), top + 36, _card_height(deck))
    for depth, (x, y) in enumerate(places[: game.in_view(pile)]):
        if seat != NOBODY and depth >= game.seen_in(pile):
            back = picture.group(x, y)
            back.rect(0, 0, CARD, _card_height(deck), rx=12, fill=game.colours[holder])
            trim = {"fill": "none", "stroke": "white", "stroke_width": 2, "opacity": 0.5}
            back.rect(12, 12, CARD - 24, _card_height(deck) - 24, rx=8, **trim)
            for radius in (14, 28, 42):
                back.circle(CARD / 2, _card_height(deck) / 2, radius, **trim)
            continue
        card = pile.card(depth)
        answer = card * MAX_CATEGORIES + led if moving and led is not None else None
        _card(picture.group(x, y, action=answer), deck, card, led, moving and led is None)
    return bottom


def draw(game: Any, state: Any, seat: int, picked: tuple[int, ...] = ()) -> Picture:
    picture = Picture(WIDTH)
    felt = picture.group()
    stage = f"Round {state.round + 1} of {game.last_round}"
    if state.mover == OVER:
        stage = "Game over"
    elif left := state.in_pot - state.on_table:
        stage += f" (+{left} cards)"
    _text(picture, MARGIN + 4, 35, stage, 290, 22, fill="white", font_weight=700)
    _text(picture, WIDTH - MARGIN - 4, 35, _caption(game, state), 380, 20, align="end", fill=PALE)
    bottom = _table(picture, game, state, seat)
    for holder in range(game.players) if seat == NOBODY else [seat]:
        bottom = _window(picture, game, state, holder, seat, bottom)
    picture.height = bottom
    felt.rect(0, 0, WIDTH, bottom, rx=16, fill=FELT)
    return picture
