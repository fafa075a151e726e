"""What a move did to life, points, hands and the market, and the rules in brief."""

from collections import Counter
from typing import TYPE_CHECKING

from evenhand import OVER, Guide, words
from evenhand_plugins.card_frames import table_view as table
from evenhand_plugins.card_frames.agenda import PLAY, TAKE, parts_of
from evenhand_plugins.card_frames.builder.state import State
from evenhand_plugins.card_frames.builder.view import listed
from evenhand_plugins.card_frames.frame import MOST
from evenhand_plugins.card_frames.text import meaning as m

if TYPE_CHECKING:
    from evenhand_plugins.card_frames.builder.rules import DeckBuilder

_KEYWORDS = {
    "Ally": "Happens once another card of the same faction is in play.",
    "Scrap": "Click the card in play to trash it for this effect.",
    "Trash": "The card leaves the game.",
    "Action": "Playing a card of this type uses up one of the turn's actions.",
    "Blocks attacks": "While it is in your hand, Attack cards do not affect you.",
}


def outcome(game: "DeckBuilder", before: State, action: int, after: State, seat: int) -> str:
    said, (verb, card, _) = list[str](), parts_of(action)
    same_turn = after.turns_taken.sum() == before.turns_taken.sum()
    earlier = Counter(before.in_play.cards().tolist() if same_turn else ())
    earlier[card] += verb == PLAY
    played = Counter(after.in_play.cards().tolist()) - earlier
    if played and game.turn(after) != OVER:
        coins = words.counted(after.has[after.mover, m.COINS], "coin")
        said.append(
            f"Player {after.mover + 1} plays {listed(game, played.elements())}, and has {coins}."
        )
    for each in range(game.players):
        said += table.lasting_changes(game, before.has[each], after.has[each], each)
        if not game.by_life and game.score(after, each) != game.score(before, each):
            said.append(f"Player {each + 1} has {game.score(after, each):g} points.")
    if same_turn:
        held = before.hand[before.mover].cards().tolist()
        if verb == PLAY:
            held.remove(card)
        now = after.hand[before.mover].cards().tolist()
        said += table.new_cards(game.design.all_names(), held, now, before.mover, seat)
    stayed = Counter(before.market.cards().tolist())
    stayed[card] -= verb == TAKE and not after.left[card]
    if new := Counter(after.market.cards().tolist()) - stayed:
        said.append(f"New in the market: {listed(game, new.elements())}.")
    return " ".join(said)


def _goal(game: "DeckBuilder") -> str:
    if game.by_life:
        return f"Be the last with any life. Each player starts with {game.life}."
    ends = [f"the {game.last_pile} pile is empty"] * bool(game.last_pile)
    ends += [f"someone has {game.points_to_win} points"] * bool(game.points_to_win)
    ends += ["the market runs out" if game.has_row else f"{game.empty_piles} piles are empty"]
    return f"Have the most points at the end, which comes when {', or '.join(ends)}."


def guide(game: "DeckBuilder") -> Guide:
    first = "Play your Actions, and the rest of your hand plays itself."
    buys = "as many cards as you can pay for" if game.buys == MOST else "a card for each buy"
    rules = [
        (first if game.is_action.any() else "Your hand plays itself.")
        + " It gives coins"
        + (", and attack that strikes the next player." if game.by_life else "."),
        f"Buy {buys}. The yellow circle is their cost, and they join your discard pile.",
        f"Then all is discarded, and you draw {game.hand_size}. Your discards become your next"
        " deck.",
    ]
    return Guide(_goal(game), rules, table.keywords_in_use(game, _KEYWORDS))
