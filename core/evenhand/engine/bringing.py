"""Decks at a table. A bot may carry one, which then goes with it from seat to seat."""

import copy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import numpy as np

from evenhand.loading.decks import load_decks, with_pool
from evenhand.loading.plugins import HERE
from evenhand.protocol.bot import Bot
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.game import DeckGame, Game, pool_of, seat_decks
from evenhand.protocol.match import Match
from evenhand.protocol.pool import Deck
from evenhand.protocol.streams import derive

Tables = Callable[[int], Game]
"""A table for any number, always the same one."""


def table_with(table: Game, decks: Sequence[Deck]) -> Game:
    """A copy, with a deck for each seat."""
    new = copy.deepcopy(table, {id(table.design): table.design})
    seat_decks(cast(DeckGame, new), decks)
    return new


def carrying(bot: Bot, deck: Deck) -> Bot:
    new = copy.copy(bot)
    identity = vars(bot).get("_evenhand_identity"), deck
    vars(new).update(
        _evenhand_deck=deck, _evenhand_identity=identity, _alias=f"{bot} with {deck.name}"
    )
    return new


def has_decks(match: Match) -> bool:
    return any("_evenhand_deck" in vars(bot) for bot in match.bots)


def as_seated(table: Game, match: Match, number: int) -> Game:
    """The table for one game of a match. A bot that carries no deck gets the usual one."""
    if not has_decks(match):
        return table
    usual = DeckSpace(pool_of(cast(DeckGame, table))).usual
    decks = [
        vars(bot).get("_evenhand_deck") or Deck("", tuple(usual().tolist()))
        for bot in match.lineup(table.players)
    ]
    shift = number % table.players if match.rotate else 0
    return table_with(table, [decks[seat - shift] for seat in range(table.players)])


def with_named_decks(
    game: Game, specs: Sequence[str], folder: Path = HERE
) -> tuple[Game, list[Deck]]:
    """The game as it is played with some decks, which a bot that learns it will practise."""
    if not specs:
        return game, []
    pooled = with_pool(game)
    decks = vars(pooled)["_evenhand_practice"] = load_decks(specs, pooled, folder)
    return pooled, decks


def practice_decks(game: Game) -> list[Deck]:
    own = vars(game).get("_evenhand_practice") or vars(game).get("_evenhand_decks", ())
    return sorted(set(own), key=lambda deck: deck.copies)


def mixed_tables(table: Game, decks: Sequence[Deck], seed: int) -> Tables:
    def table_number(number: int) -> Game:
        drawn = np.random.default_rng(derive(seed, number)).integers(len(decks), size=table.players)
        return table_with(table, [decks[index] for index in drawn])

    return table_number
