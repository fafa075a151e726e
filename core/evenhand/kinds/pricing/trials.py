"""Games in which each side gets a card at random, so that every game tells of every card."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.engine.bridge import quick_rules, table_for
from evenhand.engine.gifts import NO_GIFT, Gifted
from evenhand.engine.python_driver import play_games
from evenhand.engine.runner import Runner
from evenhand.kinds.pricing.price_list import PriceList
from evenhand.loading.plugins import variant
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import Teams
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.rows import row_width
from evenhand.protocol.rules import OVER, overrides
from evenhand.protocol.streams import Stream

Way = Literal["given", "bought", "withheld"]
"""How a side comes by its card: free, by the game's own action at the lowest price, or not."""
EMPTY_HANDED = 0.08  # the share of sides that get none, from which worth is counted
OPENING = 10  # actions for each seat, within which it must have found something to buy


def ways_for(game: Game) -> list[Way]:
    """From the best. A card that is given, or withheld, may yet have to be paid for."""
    cls = class_of(game)
    bought: list[Way] = ["bought"] if overrides(cls, "part_of") else []
    if not overrides(cls, "set_part"):
        return bought
    return [*bought, "withheld"] if game.copies else ["given", *bought]


@dataclass(frozen=True)
class Trials:
    """A row for each game and a column for each side."""

    cards: Array
    """By their places in the price list, or `NO_GIFT`."""
    points: Array

    def __add__(self, more: "Trials") -> "Trials":
        return Trials(np.vstack([self.cards, more.cards]), np.vstack([self.points, more.points]))


class Experiment:
    """At one design. Each call plays the games of a seed of its own."""

    def __init__(self, game: Game, listed: PriceList) -> None:
        self._game, self._listed, self._table = game, listed, table_for(game)
        self._seats = [side[0] for side in Teams.of(game).sides]
        self._places = {int(part): place for place, part in enumerate(listed.parts)}

    def with_gifts(self, bots: Sequence[Bot], cards: Array, seed: int, held: bool = True) -> Array:
        """Each side's points. `cards` is games by sides by gifts."""
        table = self._table
        gifts = np.full((len(cards), table.players, cards.shape[2]), NO_GIFT, np.int64)
        gifts[:, self._seats] = np.where(cards == NO_GIFT, NO_GIFT, self._listed.parts[cards])
        runner = Runner(table, Gifted(bots, held=held, gifts=gifts))
        return runner.play([table], [seed], 0, len(cards)).points[:, self._seats]

    def trials(self, way: Way, bots: Sequence[Bot], games: int, seed: int, odds: Array) -> Trials:
        """`odds` favour the cards that are seldom on offer."""
        rng, shape = np.random.default_rng(seed), (games, len(self._seats))
        skipped = rng.random(shape) < EMPTY_HANDED
        if way == "bought":
            return self._bought(bots, skipped, seed, odds)
        cards = np.where(skipped, NO_GIFT, rng.integers(len(odds), size=shape))
        for side in range(1, shape[1]):  # a game may have only one of each
            cards[(cards[:, :side] == cards[:, [side]]).any(axis=1), side] = NO_GIFT
        return Trials(cards, self.with_gifts(bots, cards[:, :, None], seed, way == "given"))

    def _sale(self) -> Game:
        """The table with every price at the lowest that there may be."""
        listed, design = self._listed, self._game.design
        values = np.array(design.values(), float)
        values[listed.places] = min(cell.low for cell in listed.cells)
        return table_for(variant(self._game, design.with_values(values), {}))

    def _bought(self, bots: Sequence[Bot], skipped: Array, seed: int, odds: Array) -> Trials:
        table, cards = self._table, np.full(skipped.shape, NO_GIFT)
        (legal, apply), (on_sale, buy) = quick_rules(table), quick_rules(sale := self._sale())

        def by_card(at: Game, state: object, moves: list[int]) -> dict[int, list[int]]:
            found: dict[int, list[int]] = {}
            for move in moves:
                found.setdefault(self._places.get(at.part_of(state, move), NO_GIFT), []).append(
                    move
                )
            return found

        def opening(index: int, state: object, chance: object, rng: Stream) -> None:
            """Each side takes one of the cards on offer, and until then as little as it can."""
            waiting = {seat: side for side, seat in enumerate(self._seats)}
            for _ in range(OPENING * table.players):
                if not waiting or (seat := table.turn(state)) == OVER:
                    return
                moves: list[int] = []
                on_sale(state, moves)
                offers = by_card(sale, state, moves)
                if seat in waiting and (open_ := [card for card in offers if card != NO_GIFT]):
                    side, bounds = waiting.pop(seat), np.cumsum(odds[open_])
                    card = open_[int(np.searchsorted(bounds, rng.uniform() * bounds[-1]))]
                    if not skipped[index, side]:
                        buy(state, rng.choice(offers[card]), chance)
                        cards[index, side] = card
                    continue
                moves.clear()
                legal(state, moves)
                apply(state, rng.choice(by_card(table, state, moves).get(NO_GIFT, moves)), chance)

        match, rows = Match(bots), np.zeros((len(cards), row_width(table)))
        for bot in bots:
            bot._evenhand_get_ready()
        play_games(table, match, seed, 0, rows, opening=opening)
        played = Played(table, rows, np.arange(len(rows)) % table.players, [table])
        return Trials(cards, played.points[:, self._seats])

    def uptake(self, bots: Sequence[Bot], games: int, seed: int) -> Array:
        """In ordinary games: how often each card was taken, and how often it could have been."""
        table, counts = self._table, np.zeros((2, len(self._places)))

        def look(state: object, seat: int, moves: list[int], action: int, bot: Bot) -> None:
            for row, actions in enumerate(([action], moves)):
                for part in {table.part_of(state, each) for each in actions} & self._places.keys():
                    counts[row, self._places[part]] += 1

        for bot in bots:
            bot._evenhand_get_ready()
        play_games(table, Match(bots), seed, 0, np.zeros((games, row_width(table))), look)
        return counts
