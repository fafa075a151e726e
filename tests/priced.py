"""A card game whose fair prices are known: a card adds its Power to the score, and no more."""

import numpy as np

from evenhand import (
    OVER,
    CardGame,
    CardSheet,
    Record,
    array,
    column,
    kernel,
    load_game,
    param,
    pile,
)
from evenhand.kinds.pricing.appraiser import Appraiser
from evenhand.kinds.pricing.price_list import price_list
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.crew import Crew

PASS, TURNS, SUITS = -1, 8, ("Sun", "Moon", "Star")


class Lots(CardSheet):
    cost = column.number(1, 12)
    power = column.number(step=0)
    suit = column.label(*SUITS)
    twin = column.number()


class State(Record):
    row = pile(4)
    owned = pile(12, seats=4)
    luck = array("int32", 4)
    turns: int
    coins: int


@kernel
class Stall(CardGame):
    """It has no set_part, so its cards can only be bought."""

    state, design_type = State, Lots
    streams, actions = ("market", "dice"), ("pass",)
    default_bot, usual_length = "random", TURNS
    players: int = param(2, 1, 4)
    head_start: int = param(0, 0, 12, "points for the first player")

    def setup(self, state, chance):
        for seat in range(self.players):
            state.luck[seat] = chance.dice.roll(10, 2)
        state.luck[0] += self.head_start
        self.open_stall(state, chance)

    def open_stall(self, state, chance):
        while state.row.size:
            state.row.take()
        for _ in range(4):
            state.row.add(chance.market.below(self.cards.count))
        state.coins = chance.dice.roll(9)

    def turn(self, state):
        return OVER if state.turns == TURNS else state.turns % self.players

    def legal(self, state, moves):
        moves.append(PASS)
        state.row.offer_affordable(moves, self.cards.cost, state.coins)

    def apply(self, state, action, chance):
        if action != PASS:
            state.owned[state.turns % self.players].add(action)
        state.turns += 1
        self.open_stall(state, chance)

    def score(self, state, seat):
        owned = state.owned[seat]
        twins = owned.count(self.cards.twin, 1) > 0 and owned.count(self.cards.twin, 2) > 0
        return owned.total(self.cards.power) + state.luck[seat] + (8 if twins else 0)


@kernel
class Bazaar(Stall):
    def set_part(self, state, part, seat, held, rng):
        state.owned[seat].add(part, 1 if held else 0)


def write_lots(path, cards=30, off=None, bend=1.0, twins=()):
    """Every price is right, but for those that are `off` by so much. Gives the right ones."""
    true, lines = [1 + number % 9 for number in range(cards)], ["Name,Cost,Power,Suit,Twin"]
    for number, price in enumerate(true):
        power = round(9 * (price / 9) ** bend, 3)
        twin = twins.index(number) + 1 if number in twins else ""
        cost = price + (off or {}).get(number, 0)
        lines.append(f"Lot {number},{cost},{power},{SUITS[number // 9 % 3]},{twin}")
    path.write_text("\n".join(lines) + "\n")
    return {f"Lot {number}": price for number, price in enumerate(true)}


def appraiser_for(game, sheet, **rules):
    loaded = load_game(game, sheet, **rules)
    return Appraiser(loaded, price_list(loaded, None), [[load_bot("random", loaded)]], Crew())


def coverage(prices, true):
    return np.mean([each.fair.low <= true[k] <= each.fair.high for k, each in prices.items()])
