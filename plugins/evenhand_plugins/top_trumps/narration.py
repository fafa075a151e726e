"""Who took each round, and the rules in brief."""

from typing import TYPE_CHECKING

from evenhand import Guide, words
from evenhand_plugins.top_trumps.design import MAX_CATEGORIES
from evenhand_plugins.top_trumps.view import figure

if TYPE_CHECKING:
    from evenhand_plugins.top_trumps.rules import State, TopTrumps


def outcome(game: "TopTrumps", before: "State", action: int, after: "State", seat: int) -> str:
    if after.on_table:
        return ""
    deck, category, piles = game.design, action % MAX_CATEGORIES, after.piles[: game.players]
    played = {
        n: p.played // MAX_CATEGORIES for n, p in enumerate(piles) if p.played_in == before.round
    }
    best = [n for n, card in played.items() if game.standing[card, category] == after.best]

    def cards(seats: list[int]) -> str:
        shown = (played[n] for n in seats)
        return words.listed(
            [f"{deck.names[c]} ({figure(deck.numbers[c, category])})" for c in shown]
        )

    name, pot = deck.categories[category], words.counted(before.in_pot + 1, "card")
    if after.tied:
        return f"A tie in {name} between {cards(best)}. Nobody wins, and {pot} stay in the middle."
    beaten = cards([n for n in played if n not in best])
    lower = ", where the lower wins" if name in deck.lower_wins else ""
    text = f"Player {best[0] + 1} wins the round and takes {pot}:"
    text += f" {cards(best)} beats {beaten} in {name}{lower}."
    return " ".join([text, *(f"Player {n + 1} is out." for n in played if not piles[n].size)])


def guide(game: "TopTrumps") -> Guide:
    choice = f"one of their top {game.window} cards" if game.window > 1 else "their top card"
    keywords = {"Lead": "To play first in a round, and so choose its category."}
    if game.design.lower_wins:
        keywords["↓"] = f"The lower value wins: {words.listed(list(game.design.lower_wins))}."
    return Guide(
        f"Hold the most cards after {words.counted(game.last_round, 'round')}.",
        [
            f"The leader plays {choice} and names a category. The others answer likewise.",
            "The best value takes the cards, and its player leads next.",
            "After a tie the cards stay in the middle, and go to the next round's winner.",
        ],
        keywords,
    )
