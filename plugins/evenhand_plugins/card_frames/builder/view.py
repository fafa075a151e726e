"""A deck-builder in words and pictures."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from evenhand import OVER, Picture
from evenhand_plugins.card_frames import table_view as table
from evenhand_plugins.card_frames.agenda import (
    END_TURN,
    PICK,
    PLAY,
    STOP,
    TAKE,
    USE,
    action_for,
    parts_of,
)
from evenhand_plugins.card_frames.builder.state import ACTING, State
from evenhand_plugins.card_frames.frame import MOST
from evenhand_plugins.card_frames.sheet import Face
from evenhand_plugins.card_frames.text import meaning as m

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.builder.rules import DeckBuilder

_VERBS = {PLAY: "plays", TAKE: "buys", USE: "trashes"}


def say(game: "DeckBuilder", s: State, action: int) -> str:
    (verb, card, _), names = parts_of(action), game.design.all_names()
    if verb in _VERBS:
        return f"{_VERBS[verb]} {names[card]}"
    if verb == STOP and not s.task.at:
        return "goes on to buy"
    return "ends the turn" if verb == END_TURN else table.say_answer(game, s, action, names)


def listed(game: "DeckBuilder", cards: Iterable[int]) -> str:
    names, counts = game.design.all_names(), Counter(map(int, cards))
    return ", ".join(f"{f'{n} ' * (n > 1)}{names[card]}" for card, n in counts.items()) or "nothing"


def _standing(game: "DeckBuilder", s: State, seat: int) -> str:
    own = enumerate(game.design.language.vocabulary.own_resources, len(m.RESOURCES))
    facts = [f"{game.score(s, seat):g} {'life' if game.by_life else 'points'}"]
    facts += [f"{s.has[seat, number]} {name}" for number, name in own]
    facts += [f"{s.hand[seat].size} in hand", f"{s.owned[seat]} cards in all"]
    return f"Player {seat + 1}: {', '.join(facts)}"


def _purse(game: "DeckBuilder", s: State) -> str:
    has = s.has[s.mover]
    facts = [f"Coins {has[m.COINS]}", *[f"attack dealt {has[m.ATTACK]}"] * game.by_life]
    facts += [f"actions {has[m.ACTIONS]}"] * bool(game.is_action.any())
    return ", ".join(facts + [f"buys {has[m.BUYS]}"] * (game.buys < MOST))


def show(game: "DeckBuilder", s: State) -> str:
    lines = [f"Market: {listed(game, s.market.cards())}"]
    for seat in range(game.players):
        lines += [_standing(game, s, seat), f"  Hand: {listed(game, s.hand[seat].cards())}"]
    return "\n".join([*lines, f"In play: {listed(game, s.in_play.cards())}", _purse(game, s)])


def draw(game: "DeckBuilder", s: State, seat: int) -> Picture:
    moves, cloth, faces = table.open_moves(game, s, seat), table.Cloth(), game.design.all_faces()
    shown = set[int]()

    def row(title: str, cards: Iterable[int], verb: int, place: int) -> None:
        def click(card: int) -> dict[str, object]:
            actions = {action_for(verb, card, 0), action_for(PICK, card, place)} & set(moves)
            shown.update(actions)
            return {"action": actions.pop()} if actions else {}

        def noted(card: int, copies: int) -> Face:
            note = f"{copies} of these" if copies > 1 else ""
            if place == m.MARKET and s.left[card]:
                note = f"{s.left[card]} left"
            face = faces[card]
            return face._replace(heading=", ".join(filter(None, (face.heading, note))))

        if counts := Counter(map(int, cards)):
            cloth.line(title, size=17)
            cloth.cards([noted(card, n) for card, n in counts.items()], [*map(click, counts)])

    for each in range(game.players):
        cloth.line(_standing(game, s, each), each == game.turn(s))
    row("The market", sorted(s.market.cards(), key=lambda c: game.cards.cost[c]), TAKE, m.MARKET)
    row(f"In play for Player {s.mover + 1}", s.in_play.cards(), USE, m.IN_PLAY)
    if game.turn(s) != OVER:
        usual = "Play an Action" if s.phase == ACTING else "Buy from the market"
        asked = table.question(game, s, game.design.all_names()) if s.task.at else usual
        cloth.line(f"{_purse(game, s)}. {asked}.", bool(moves))
    holder = s.mover if seat < 0 else seat
    row(f"Player {holder + 1}'s hand", s.hand[holder].cards(), PLAY, m.HAND)
    if any(parts_of(move)[::2] == (PICK, m.DISCARDS) for move in moves):
        row("The discard pile", s.discards[holder].cards(), PICK, m.DISCARDS)
    for move in (move for move in moves if move not in shown):
        cloth.picture.button(table.as_order(say(game, s, move)), move)
    return cloth.finished()
