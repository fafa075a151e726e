"""A duel in words and pictures."""

import textwrap
from typing import TYPE_CHECKING

from evenhand import NOBODY, OVER, Picture
from evenhand_plugins.card_frames import table_view as table
from evenhand_plugins.card_frames.agenda import (
    CHOOSE,
    END_TURN,
    PICK,
    PLAY,
    STOP,
    TAKE,
    TARGET,
    USE,
    action_for,
    parts_of,
)
from evenhand_plugins.card_frames.duel.state import DRAFTING, FACE, GIFT, State, target_at
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.wording import keyword_names

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.duel.rules import CardDuel

TILE_WIDTH, TILE_HEIGHT = 139, 108
Click = dict[str, object]


def _name(game: "CardDuel", s: State, seat: int, slot: int) -> str:
    if slot == FACE:
        return f"Player {seat + 1}"
    step = int(s.made_by[seat, slot])
    return game._compiled.effects[step].name if step else game.parts[s.card[seat, slot]]


def _with_stats(game: "CardDuel", s: State, seat: int, slot: int) -> str:
    stats = "" if slot == FACE else f" {s.attack[seat, slot]}/{s.health[seat, slot]}"
    return _name(game, s, seat, slot) + stats


def say(game: "CardDuel", s: State, action: int) -> str:
    verb, first, second = parts_of(action)
    if verb == PLAY:
        in_lane = game.lanes > 1 and not game.is_spell[first]
        return f"plays {game.parts[first]}{f' in lane {second % GIFT + 1}' * in_lane}"
    if verb == USE:
        own, other = _with_stats(game, s, s.mover, first), _with_stats(game, s, 1 - s.mover, second)
        return f"attacks {other} with {own}"
    if verb == TARGET:
        return f"targets {_with_stats(game, s, *divmod(first, 16))}"
    if verb == TAKE:
        return f"drafts {game.parts[first]}"
    return "ends the turn" if verb == END_TURN else table.say_answer(game, s, action, game.parts)


def _standing(game: "CardDuel", s: State, seat: int) -> str:
    own = enumerate(game.design.language.vocabulary.own_resources, len(m.RESOURCES))
    facts = [f"{s.has[seat, m.LIFE]} life", f"{s.has[seat, m.MANA]} mana"]
    facts += [f"{s.has[seat, number]} {name}" for number, name in own]
    facts += [f"{s.hand[seat].size} in hand", f"{s.deck[seat].size} in deck"]
    return f"Player {seat + 1}: {', '.join(facts)}"


def _traits(s: State, seat: int, slot: int) -> list[str]:
    return keyword_names(int(s.keywords[seat, slot])) + ["Frozen"] * bool(s.is_frozen[seat, slot])


def show(game: "CardDuel", s: State) -> str:
    lines = []
    for seat in range(2):
        slots = [slot for slot in range(game.slots) if s.full_health[seat, slot]]
        board = [" ".join([_with_stats(game, s, seat, n), *_traits(s, seat, n)]) for n in slots]
        hand = [game.parts[card] for card in s.hand[seat].cards()]
        lines += [_standing(game, s, seat), f"  In play: {', '.join(board)}"]
        lines.append(f"  Hand: {', '.join(hand)}")
    return "\n".join(lines)


class _Drawing:
    """A pick is a creature that is to attack, or a card that is to go in some lane."""

    def __init__(self, game: "CardDuel", s: State, seat: int, picked: tuple[int, ...]) -> None:
        self.game, self.s, self.seat, self.picked = game, s, seat, picked
        self.moves, self.cloth = table.open_moves(game, s, seat), table.Cloth()
        self.faces = game.design.all_faces()

    def _first_open(self, *actions: int) -> Click:
        return next(({"action": each} for each in actions if each in self.moves), {})

    def _target_click(self, seat: int, slot: int) -> Click:
        if self.picked[:1] == (USE,) and seat != self.seat:
            return self._first_open(action_for(USE, self.picked[-1], slot))
        if seat == self.seat and any(parts_of(move)[:2] == (USE, slot) for move in self.moves):
            return {"pick": () if self.picked == (USE, slot) else (USE, slot)}
        return self._first_open(action_for(TARGET, target_at(seat, slot), 0))

    def _plays(self, card: int, gift: bool) -> list[int]:
        plays = (move for move in self.moves if parts_of(move)[:2] == (PLAY, card))
        return [move for move in plays if (parts_of(move)[2] >= GIFT) == gift]

    def _card_click(self, card: int, gift: bool = False) -> Click:
        if len(plays := self._plays(card, gift)) > 1:
            return {"pick": (PLAY, card, int(gift))}
        return self._first_open(*plays, action_for(PICK, card, m.HAND), action_for(TAKE, card, 0))

    def _tile(self, at: Picture, seat: int, slot: int, lit: bool) -> None:
        s, is_picked = self.s, seat == self.seat and self.picked == (USE, slot)
        edge = table.GLOW if lit else self.game.colours[seat]
        fill = "#ffe98a" if is_picked else table.PAPER
        at.rect(2, 2, 131, 100, rx=8, fill=fill, stroke=edge, stroke_width=5 if lit else 3)
        for row, line in enumerate(textwrap.wrap(_name(self.game, s, seat, slot), 14)[:2]):
            at.text(67, 22 + 16 * row, line, 15, "middle", font_weight=700)
        for row, line in enumerate(textwrap.wrap(", ".join(_traits(s, seat, slot)), 19)[:2]):
            at.text(67, 55 + 13 * row, line, 12.5, "middle")
        is_hurt = s.health[seat, slot] < s.full_health[seat, slot]
        at.text(60, 94, s.attack[seat, slot], 24, "end", font_weight=700)
        at.text(67, 94, "/", 22, "middle")
        at.text(
            74, 94, s.health[seat, slot], 24, font_weight=700, fill="#c92a2a" if is_hurt else None
        )

    def _lane(self, seat: int, lane: int) -> None:
        game, s, cloth = self.game, self.s, self.cloth
        slots = range(lane * game.lane_size, (lane + 1) * game.lane_size)
        taken = [slot for slot in slots if s.full_health[seat, slot]]
        for place, slot in enumerate(taken):
            row, column = divmod(place, table.PER_ROW)
            tip = "" if s.is_silent[seat, slot] else game.design.body(int(s.card[seat, slot]))
            click = self._target_click(seat, slot)
            x, y = table.MARGIN + column * TILE_WIDTH, cloth.y + row * TILE_HEIGHT
            self._tile(cloth.picture.group(x, y, tip=tip, **click), seat, slot, bool(click))  # type: ignore[arg-type]
        cloth.y += max(1, -(-len(taken) // table.PER_ROW)) * TILE_HEIGHT

    def _player(self, seat: int) -> None:
        is_moving = self.game.turn(self.s) == seat
        standing, click = _standing(self.game, self.s, seat), self._target_click(seat, FACE)
        self.cloth.line(standing, is_moving, **click)  # type: ignore[arg-type]

    def _prompt(self) -> str:
        if self.s.task.at:
            return table.question(self.game, self.s, self.game.parts)
        if self.picked and self.moves:
            return "Choose what it attacks." if self.picked[0] == USE else "Choose a lane, below."
        return "Play a card, or choose a creature to attack with." if self.moves else ""

    def fight(self) -> None:
        game, s, cloth, near = self.game, self.s, self.cloth, max(self.seat, 0)
        self._player(1 - near)
        if self.seat == NOBODY:
            cloth.cards(s.hand[1].cards().tolist(), self.faces, lambda card: {})
        for lane in range(game.lanes):
            self._lane(1 - near, lane)
            cloth.picture.line(8, cloth.y, table.WIDTH - 8, cloth.y, stroke=table.FAINT)
            if game.lanes > 1:
                cloth.picture.text(
                    566, cloth.y - 6, f"Lane {lane + 1}", 16, "end", fill=table.FAINT
                )
            cloth.y += 5
            self._lane(near, lane)
        self._player(near)
        if game.turn(s) != OVER and (prompt := self._prompt()):
            cloth.line(prompt, size=17)
        cloth.cards(s.hand[near].cards().tolist(), self.faces, self._card_click)
        if gifts := s.gifts[near].cards().tolist():
            cloth.cards(gifts, self.faces, lambda card: self._card_click(card, True), ["free"] * 4)

    def draft(self) -> None:
        s, near = self.s, max(self.seat, 0)
        number = min(s.deck[near].size + 1, self.game.deck_size)
        self.cloth.line(f"Draft your deck: card {number} of {self.game.deck_size}.")
        self.cloth.cards(s.offer.cards().tolist(), self.faces, self._card_click)

    def buttons(self) -> None:
        is_placing = len(self.picked) == 3 and self.picked[0] == PLAY
        lanes = self._plays(self.picked[1], bool(self.picked[2])) if is_placing else []
        for move in self.moves:
            if move in lanes or parts_of(move)[0] in (END_TURN, CHOOSE, STOP):
                self.cloth.picture.button(table.as_order(say(self.game, self.s, move)), move)


def draw(game: "CardDuel", s: State, seat: int, picked: tuple[int, ...]) -> Picture:
    drawing = _Drawing(game, s, seat, picked)
    if s.phase == DRAFTING:
        drawing.draft()
    else:
        drawing.fight()
    drawing.buttons()
    return drawing.cloth.finished()
