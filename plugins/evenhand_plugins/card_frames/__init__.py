"""Two card games that a designer writes wholly in a spreadsheet."""

from evenhand import Bot, Game, hookimpl
from evenhand_plugins.card_frames.builder.bots import Buyer
from evenhand_plugins.card_frames.builder.rules import DeckBuilder
from evenhand_plugins.card_frames.duel.bots import Duellist
from evenhand_plugins.card_frames.duel.rules import CardDuel


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [CardDuel, DeckBuilder]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Duellist, Buyer]
