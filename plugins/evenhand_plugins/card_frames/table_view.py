"""What both games show and say: cards in rows, and the questions that an ability asks."""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from evenhand import OVER, Picture
from evenhand_plugins.card_frames.agenda import CHOOSE, STOP, Underway, parts_of
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.wording import Wording

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.frame import Frame, S

WIDTH, MARGIN, PER_ROW = 580, 14, 4
CARD_WIDTH, CARD_HEIGHT = 139, 193
FELT, PAPER, FAINT, GLOW = "#2f4a43", "#fbfaf6", "#c9d6d1", "#f2b705"
_VERBS = {m.TRASH: "trashes", m.DECK: "puts on the deck", m.IN_PLAY: "plays twice"}
Click = Callable[[int], dict[str, object]]
"""For a card: the action or the pick that a click on it makes, if any."""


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

    def cards(
        self,
        cards: Sequence[int],
        faces: Sequence[Picture],
        click: Click,
        notes: Sequence[str] = (),
    ) -> None:
        step = CARD_HEIGHT + (22 if any(notes) else 0)
        for place, card in enumerate(cards):
            row, column = divmod(place, PER_ROW)
            marks = click(card)
            at = self.picture.group(MARGIN + column * CARD_WIDTH, self.y + row * step, **marks)  # type: ignore[arg-type]
            at.shapes.extend(faces[card].shapes)
            if marks:
                at.rect(1, 1, 133, 187, rx=8, fill="none", stroke=GLOW, stroke_width=5)
            if notes:
                at.text(67, CARD_HEIGHT + 13, notes[place], 16, "middle", fill=FAINT)
        self.y += -(-len(cards) // PER_ROW) * step + 4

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
