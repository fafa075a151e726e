"""Top Trumps drawn: the piles, the cards on the table, and a seat's window."""

import math
import textwrap
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from evenhand import NOBODY, OVER, Picture
from evenhand_plugins.top_trumps.design import MAX_CATEGORIES, Deck
from evenhand_plugins.top_trumps.view import figure

WIDTH, MARGIN, GAP = 720, 12, 12
ACROSS = 3  # cards side by side
CARD = (WIDTH - 2 * MARGIN - (ACROSS - 1) * GAP) // ACROSS
HEAD, ROW = 76, 38  # the least heights of a card's head, and of each value
NAME, NAME_ROOM = 21, CARD - 22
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


def _name_height(name: str, size: float) -> float:
    return Picture().paragraph(0, 0, name, NAME_ROOM, size, font_weight=700)


def _head(card: Picture, name: str, height: float) -> None:
    """A band with the card's name, and a rosette that is the same wherever the name is."""
    mark = zlib.crc32(name.encode(errors="replace"))
    band = f"M0 {height}V12Q0 0 12 0H{CARD - 12}Q{CARD} 0 {CARD} 12V{height}Z"
    card.path(band, fill=SUITS[mark % len(SUITS)])
    rays, inner, reach = 5 + (mark >> 4) % 6, 0.35 + (mark >> 8) % 5 / 10, min(height, HEAD) / 2 - 4
    turns = [(math.pi * n / rays, reach * (inner if n % 2 else 1)) for n in range(2 * rays)]
    x, y = CARD - reach - 4, height / 2
    points = [(x + r * math.sin(turn), y - r * math.cos(turn)) for turn, r in turns]
    card.polygon(points, fill="white", opacity=0.16)
    size = next((size for size in range(NAME, 6, -1) if _name_height(name, size) < height - 4), 6)
    top = y - _name_height(name, size) / 2
    card.paragraph(12, top, name, NAME_ROOM, size, fill="white", font_weight=700)


def _label(deck: Any, category: int) -> str:
    name = deck.categories[category]
    return f"↓ {name}" if name in deck.lower_wins else name


class _Row(NamedTuple):
    label: str
    room: float
    """For the label. With all of the card's width, the value goes under it."""
    height: float


class _Layout(NamedTuple):
    """Room for a deck's longest name, and for each of its categories in full."""

    head: float
    rows: tuple[_Row, ...]

    @property
    def height(self) -> float:
        return self.head + sum(row.height for row in self.rows) + 8

    @property
    def played(self) -> float:
        """The height of a card on the table."""
        return self.head + max(_label_height(row.label, NAME_ROOM) for row in self.rows) + 62


def _label_height(label: str, room: float) -> float:
    return Picture().paragraph(0, 0, label, room, 20)


def _row_for(label: str, values: list[str]) -> _Row:
    room = CARD - 26 - 14 * max(map(len, values))
    longest_word = max(map(len, label.split()), default=0)
    if room >= 11 * longest_word and (height := _label_height(label, room)) <= 50:
        return _Row(label, room, max(ROW, height + 6))
    return _Row(label, NAME_ROOM, _label_height(label, NAME_ROOM) + ROW - 6)


@lru_cache(16)
def _layout(deck: Deck) -> _Layout:
    head = max(HEAD, *(_name_height(name, NAME) + 12 for name in deck.names))
    columns = enumerate(deck.numbers.T)
    return _Layout(head, tuple(_row_for(_label(deck, n), [*map(figure, c)]) for n, c in columns))


def _row(part: Picture, row: _Row, written: str, fill: str, ink: str) -> None:
    part.rect(4, 0, CARD - 8, row.height, rx=6, fill=fill)
    stacked = row.room == NAME_ROOM
    top = 3 if stacked else (row.height - _label_height(row.label, row.room)) / 2
    part.paragraph(10, top, row.label, row.room, 20, fill=ink)
    baseline = row.height - 8 if stacked else row.height / 2 + 7
    _text(part, CARD - 10, baseline, written, NAME_ROOM, 20, align="end", fill=ink, font_weight=700)


def _card(face: Picture, deck: Deck, card: int, led: int | None, playable: bool) -> None:
    """With `playable`, each value leads its category."""
    layout = _layout(deck)
    face.rect(0, 0, CARD, layout.height, rx=12, fill=PAPER)
    face.stamp(_head, deck.names[card], layout.head)
    y = layout.head + 4
    for category, row in enumerate(layout.rows):
        action = card * MAX_CATEGORIES + category if playable else None
        fill = GOLD if category == led else STRIPE if category % 2 else PAPER
        ink = INK if led in (None, category) else FADED
        written = figure(deck.numbers[card, category])
        face.group(0, y, action=action).stamp(_row, row, written, fill, ink)
        y += row.height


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
        return f"Player {state.leader + 1} has led"
    if not state.round:
        return "Name a category"
    if state.tied:
        return "A tie: the cards stay in the middle"
    return f"Player {state.best_seat + 1} took round {state.round}"


def _played(place: Picture, game: Any, action: int, best: bool) -> None:
    card, category = divmod(int(action), MAX_CATEGORIES)
    deck, layout = game.design, _layout(game.design)
    place.rect(0, 0, CARD, layout.played, rx=12, fill=PAPER)
    place.stamp(_head, deck.names[card], layout.head)
    label = _label(deck, category)
    place.paragraph(CARD / 2, layout.head + 8, label, NAME_ROOM, 20, align="middle", fill=INK)
    value, y = figure(deck.numbers[card, category]), layout.played - 14
    size = min(38, (CARD - 30) / (0.7 * len(value)))
    place.text(CARD / 2, y, value, round(size, 1), "middle", fill=INK, font_weight=700)
    if best:
        place.rect(0, 0, CARD, layout.played, rx=12, fill="none", stroke=GOLD, stroke_width=6)


def _table(picture: Picture, game: Any, state: Any, seat: int) -> float:
    """Each seat's pile and card. Between rounds, the cards of the last one stay in sight."""
    shown_round = state.round if state.on_table else max(state.round - 1, 0)
    height = _layout(game.design).played
    places, bottom = _places(game.players, 54, 50 + height)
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
            place.rect(0, 0, CARD, height, rx=12, fill=SHADE)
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
    places, bottom = _places(max(game.in_view(pile), 1), top + 36, _layout(deck).height)
    for depth, (x, y) in enumerate(places[: game.in_view(pile)]):
        if seat != NOBODY and depth >= game.seen_in(pile):
            back = picture.group(x, y)
            back.rect(0, 0, CARD, _layout(deck).height, rx=12, fill=game.colours[holder])
            trim = {"fill": "none", "stroke": "white", "stroke_width": 2, "opacity": 0.5}
            back.rect(12, 12, CARD - 24, _layout(deck).height - 24, rx=8, **trim)
            for radius in (14, 28, 42):
                back.circle(CARD / 2, _layout(deck).height / 2, radius, **trim)
            continue
        card = pile.card(depth)
        answer = card * MAX_CATEGORIES + led if moving and led is not None else None
        _card(picture.group(x, y, action=answer), deck, card, led, moving and led is None)
    return bottom


def _on_felt(game: Any, state: Any, seat: int, holders: list[int]) -> Picture:
    """The table, and under it the top cards of some seats."""
    picture = Picture(WIDTH)
    felt = picture.group()
    stage = f"Round {state.round + bool(holders)} of {game.last_round}"
    if state.mover == OVER:
        stage = "Game over"
    elif left := state.in_pot - state.on_table:
        stage += f" (+{left} cards)"
    _text(picture, MARGIN + 4, 35, stage, 290, 22, fill="white", font_weight=700)
    _text(picture, WIDTH - MARGIN - 4, 35, _caption(game, state), 380, 20, align="end", fill=PALE)
    bottom = _table(picture, game, state, seat)
    for holder in holders:
        bottom = _window(picture, game, state, holder, seat, bottom)
    picture.height = bottom
    felt.rect(0, 0, WIDTH, bottom, rx=16, fill=FELT)
    return picture


def draw(game: Any, state: Any, seat: int, picked: tuple[int, ...] = ()) -> Picture:
    return _on_felt(game, state, seat, [*range(game.players)] if seat == NOBODY else [seat])


def frames(game: Any, state: Any, action: int, chance: object, seat: int) -> Iterator[Picture]:
    """The cards of a round that this action decides."""
    game.apply(state, action, chance)
    if not state.on_table:
        yield _on_felt(game, state, seat, [])
