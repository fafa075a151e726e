"""What both games show and say: cards in rows, and the questions that an ability asks."""

import re
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from evenhand import NOBODY, OVER, Array, Picture, words
from evenhand_plugins.card_frames.agenda import CHOOSE, STOP, Underway, parts_of
from evenhand_plugins.card_frames.sheet import NO_COST, Face
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.vocabulary import KEYWORD_WORDS
from evenhand_plugins.card_frames.text.wording import Wording, keyword_names

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.frame import Frame, S

WIDTH, MARGIN, GAP, PER_ROW = 580, 10, 8, 3
CARD_WIDTH = (WIDTH - 2 * MARGIN + GAP) // PER_ROW - GAP
TEXT = 17  # 11 pixels on a phone
FELT, PAPER, FAINT, GLOW = "#2f4a43", "#fbfaf6", "#c9d6d1", "#f2b705"
PICKED = "#ff5c8a"
_VERBS = {m.TRASH: "trashes", m.DECK: "puts on the deck", m.IN_PLAY: "plays twice"}
_BANDS = ("#2b6cb0", "#b8440f", "#2f7a55", "#7550c8", "#96621a", "#b02255", "#0b7285")
Click = dict[str, object]
"""The action or the pick that a click on a card makes, if any."""


def open_moves(game: "Frame[S]", s: "S", seat: int) -> list[int]:
    moves: list[int] = []
    if seat == game.turn(s) != OVER:
        game.legal(s, moves)  # type: ignore[arg-type]
    return moves


def _wording(game: "Frame[S]") -> Wording:
    return Wording(game.design.language.vocabulary)


def say_answer(game: "Frame[S]", s: "S", action: int, names: Sequence[str]) -> str:
    verb, first, place = parts_of(action)
    if verb == STOP:
        return "picks no more"
    if verb == CHOOSE:
        return f"chooses to {_wording(game).effects(game._compiled.options[first])}"
    to = int(game.program.thing[s.task.at])
    usual = "gains" if place == m.MARKET else "discards" if to == m.DISCARDS else "takes back"
    return (
        f"{usual if place == m.MARKET and to != m.TRASH else _VERBS.get(to, usual)} {names[first]}"
    )


def question(game: "Frame[S]", s: Underway, names: Sequence[str]) -> str:
    effect = game._compiled.effects.get(s.task.at)
    return f"{names[s.task.card]}: {_wording(game).effect(effect) if effect else 'choose'}"


def lasting_changes(game: "Frame[S]", before: Array, after: Array, seat: int) -> Iterator[str]:
    """Of a seat's life, and of the designer's own resources."""
    own = enumerate(game.design.language.vocabulary.own_resources, len(m.RESOURCES))
    for number, name in [(m.LIFE, "life"), *own]:
        if change := int(after[number]) - int(before[number]):
            verb = "gains" if change > 0 else "loses"
            yield f"Player {seat + 1} {verb} {abs(change)} {name}, and has {after[number]}."


def new_cards(
    names: Sequence[str], before: list[int], after: list[int], holder: int, seat: int
) -> Iterator[str]:
    """Another seat sees only how many cards a hand has."""
    if seat in (holder, NOBODY):
        if cards := sorted((Counter(after) - Counter(before)).elements()):
            yield f"Player {holder + 1} draws {words.listed([names[card] for card in cards])}."
    elif len(after) > len(before):
        yield f"Player {holder + 1} draws {words.counted(len(after) - len(before), 'card')}."


def keywords_in_use(game: "Frame[S]", meanings: Mapping[str, str]) -> dict[str, str]:
    """Those on the cards, under any of their names, and the designer's own phrases."""
    design = game.design
    known = dict(meanings) | {
        word.title(): meanings.get(keyword_names(bit)[0], "") for word, bit in KEYWORD_WORDS.items()
    }
    texts = [f"{face.heading} {face.body}" for face in design.all_faces()]
    text = " ".join([*texts, *map(design.understood, range(len(design.names)))])
    used = {k: v for k, v in known.items() if re.search(rf"\b{re.escape(k)}\b", text, re.I)}
    return {word: meaning for word, meaning in (used | design.own_phrases).items() if meaning}


def _write(card: Picture, face: Face) -> tuple[float, float]:
    """Gives the height of the band with its name, and of all its text."""
    room = CARD_WIDTH - 12
    band = card.paragraph(7, 5, face.name, room, TEXT, fill="white", font_weight=700) + 5
    heading = ", ".join(filter(None, (face.heading, face.faction)))
    indent = 0 if face.cost == NO_COST else 32
    y = card.paragraph(7 + indent, band + 7, heading, room - indent, TEXT, font_weight=700)
    return band, card.paragraph(7, max(y, band + 31) + 2, face.body, room, TEXT) + 8


@lru_cache(2048)
def _card_height(face: Face) -> float:
    return _write(Picture(), face)[1]


def _card(card: Picture, face: Face, height: float) -> None:
    back, mark = card.group(), zlib.crc32(face.faction.encode(errors="replace"))
    back.rect(0, 0, CARD_WIDTH, height, rx=8, fill=PAPER)
    colour = _BANDS[mark % len(_BANDS)] if face.faction else "#5c677d"
    band = _write(card, face)[0]
    back.rect(0, 0, CARD_WIDTH, band, rx=8, fill=colour)
    if face.cost != NO_COST:
        card.circle(20, band + 17, 14, fill=GLOW)
        card.text(20, band + 23, face.cost, TEXT + 1, "middle", font_weight=700)


class Cloth:
    """A picture that is laid out from the top down."""

    def __init__(self) -> None:
        self.picture, self.y = Picture(WIDTH), 4.0
        self._felt = self.picture.group()

    def line(self, text: str, lit: bool = False, size: int = 19, **click: object) -> None:
        lines = textwrap.wrap(text, int(1.75 * (WIDTH - 2 * MARGIN) / size))
        at = self.picture.group(0, self.y, **click)  # type: ignore[arg-type]
        height = 1.3 * size * len(lines) + 12
        if click:
            at.rect(6, 0, WIDTH - 12, height + 6, rx=8, fill="#44665d", stroke=GLOW, stroke_width=3)
        for number, line in enumerate(lines, 1):
            at.text(MARGIN, 1.3 * size * number + 2, line, size, fill=GLOW if lit else PAPER)
        self.y += height + 8

    def cards(self, faces: Sequence[Face], clicks: Sequence[Click], least: float = 0) -> None:
        """In rows that are each as tall as their longest text, and at `least` so tall in all."""
        top = self.y
        for first in range(0, len(faces), PER_ROW):
            row = list(zip(faces, clicks, strict=True))[first : first + PER_ROW]
            height = max(_card_height(face) for face, _ in row)
            for column, (face, click) in enumerate(row):
                at = self.picture.group(MARGIN + column * (CARD_WIDTH + GAP), self.y, **click)  # type: ignore[arg-type]
                at.stamp(_card, face, height)
                if click:
                    edge = PICKED if click.get("pick") == () else GLOW
                    at.rect(
                        0, 0, CARD_WIDTH, height, rx=8, fill="none", stroke=edge, stroke_width=5
                    )
            self.y += height + GAP
        self.y = max(self.y, top + least)

    def finished(self) -> Picture:
        self.picture.height = self.y + 8
        self._felt.rect(0, 0, WIDTH, self.picture.height, rx=14, fill=FELT)
        return self.picture


def as_order(said: str) -> str:
    """For a button: `End the turn`, from `ends the turn`."""
    verb, _, rest = said.removeprefix("chooses to ").partition(" ")
    if not said.startswith("chooses to "):
        verb = "trash" if verb == "trashes" else verb.removesuffix("s")
    return f"{verb.capitalize()} {rest}"
