"""A duel in words and pictures."""

from typing import TYPE_CHECKING

from evenhand import NOBODY, OVER, Picture, Pile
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
from evenhand_plugins.card_frames.sheet import NO_COST, Face
from evenhand_plugins.card_frames.table_view import Click
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.wording import keyword_names

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.duel.rules import CardDuel

LEAST_LANE = 80


def name_at(game: "CardDuel", s: State, seat: int, slot: int) -> str:
    if slot == FACE:
        return f"Player {seat + 1}"
    step = int(s.made_by[seat, slot])
    return game._compiled.effects[step].name if step else game.parts[s.card[seat, slot]]


def with_stats(game: "CardDuel", s: State, seat: int, slot: int) -> str:
    stats = "" if slot == FACE else f" {s.attack[seat, slot]}/{s.health[seat, slot]}"
    return name_at(game, s, seat, slot) + stats


def say(game: "CardDuel", s: State, action: int) -> str:
    verb, first, second = parts_of(action)
    if verb == PLAY:
        in_lane = game.lanes > 1 and not game.is_spell[first]
        return f"plays {game.parts[first]}{f' in lane {second % GIFT + 1}' * in_lane}"
    if verb == USE:
        own, other = with_stats(game, s, s.mover, first), with_stats(game, s, 1 - s.mover, second)
        return f"attacks {other} with {own}"
    if verb == TARGET:
        return f"targets {with_stats(game, s, *divmod(first, 16))}"
    if verb == TAKE:
        return f"drafts {game.parts[first]}"
    return "ends the turn" if verb == END_TURN else table.say_answer(game, s, action, game.parts)


def _standing(game: "CardDuel", s: State, seat: int) -> str:
    own = enumerate(game.design.language.vocabulary.own_resources, len(m.RESOURCES))
    facts = [f"{s.has[seat, m.LIFE]} life", f"{s.has[seat, m.MANA]} mana"]
    facts += [f"{s.has[seat, number]} {name}" for number, name in own]
    facts += [f"{s.hand[seat].size} in hand", f"{s.deck[seat].size} in deck"]
    return f"Player {seat + 1}: {', '.join(facts)}"


def traits(s: State, seat: int, slot: int) -> list[str]:
    return keyword_names(int(s.keywords[seat, slot])) + ["Frozen"] * bool(s.is_frozen[seat, slot])


def show(game: "CardDuel", s: State) -> str:
    lines = []
    for seat in range(2):
        slots = [slot for slot in range(game.slots) if s.full_health[seat, slot]]
        board = [" ".join([with_stats(game, s, seat, n), *traits(s, seat, n)]) for n in slots]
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

    def _creature(self, seat: int, slot: int) -> Face:
        s, game = self.s, self.game
        face, health, full = (
            self.faces[s.card[seat, slot]],
            s.health[seat, slot],
            s.full_health[seat, slot],
        )
        stats = f"{s.attack[seat, slot]}/{health}" + f" (of {full})" * bool(health < full)
        is_plain = s.is_silent[seat, slot] or s.made_by[seat, slot]
        text = "" if is_plain else game.design.abilities(int(s.card[seat, slot]))
        heading = ", ".join([stats, *traits(s, seat, slot)])
        return Face(name_at(game, s, seat, slot), NO_COST, face.faction, heading, text)

    def _lane(self, seat: int, lane: int) -> None:
        slots = range(lane * self.game.lane_size, (lane + 1) * self.game.lane_size)
        taken = [slot for slot in slots if self.s.full_health[seat, slot]]
        clicks = [self._target_click(seat, slot) for slot in taken]
        self.cloth.cards([self._creature(seat, slot) for slot in taken], clicks, LEAST_LANE)

    def _cards(self, pile: Pile, gift: bool = False, own: bool = True) -> None:
        cards = pile.cards().tolist()
        faces = [self.faces[card]._replace(cost=0) if gift else self.faces[card] for card in cards]
        self.cloth.cards(faces, [self._card_click(card, gift) if own else {} for card in cards])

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
            self._cards(s.hand[1], own=False)
        for lane in range(game.lanes):
            if game.lanes > 1:
                cloth.line(f"Lane {lane + 1}", size=17)
            self._lane(1 - near, lane)
            cloth.picture.line(8, cloth.y, table.WIDTH - 8, cloth.y, stroke=table.FAINT)
            cloth.y += 5
            self._lane(near, lane)
        self._player(near)
        if game.turn(s) != OVER and (prompt := self._prompt()):
            cloth.line(prompt, size=17)
        self._cards(s.hand[near])
        self._cards(s.gifts[near], gift=True)

    def draft(self) -> None:
        s, near = self.s, max(self.seat, 0)
        number = min(s.deck[near].size + 1, self.game.deck_size)
        self.cloth.line(f"Draft your deck: card {number} of {self.game.deck_size}.")
        self._cards(s.offer)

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
