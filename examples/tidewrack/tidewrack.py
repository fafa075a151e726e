"""A deck-building duel. Try `evenhand balance cards.csv --game tidewrack.py` in this folder."""

from typing import Any

import evenhand as eh
from evenhand import OVER, Array, Moves, Stream, column, pile

END_TURN, ATTACK, COINS, HEAL, DRAW = -1, 0, 1, 2, 3


class Ships(eh.CardSheet):
    cost, copies, faction = column.number(1, 9), column.number(), column.label()
    attack, coins, heal, draw = column.number(), column.number(), column.number(), column.number()
    ally_bonus = column.amounts("attack", "coins", "heal", "draw")
    skiff, harpoon = eh.extra_card(coins=1), eh.extra_card(attack=1)


class State(eh.Record):
    supply, row, hand = pile(500, seen_by="nobody"), pile(5), pile()
    deck, discard = pile(seats=2, seen_by="nobody"), pile(seats=2)
    life = eh.array("int32", 2)
    mover: int
    coins: int
    turns: int


@eh.kernel
class Tidewrack(eh.CardGame[State]):
    state, design_type = State, Ships
    streams, actions = ("market", "decks"), ("end turn",)
    running_score = True
    first_hand: int = eh.param(5, 1, 5, "cards in the first player's first hand")

    def setup(self, s: State, chance: Any) -> None:
        s.supply.stock(self.cards.copies)
        s.supply.shuffle(chance.market)
        s.supply.deal(s.row, 5)
        for seat in range(2):
            s.life[seat] = 30
            s.discard[seat].add(self.cards.skiff, 8)
            s.discard[seat].add(self.cards.harpoon, 2)
        self.play_hand(s, chance, self.first_hand)

    def gain(self, s: State, printed: Array, what: int) -> int:
        total, faction, bonus = s.hand.total(printed), self.cards.faction, self.cards.ally_bonus
        for card in s.hand.cards():
            if bonus[card, what] and s.hand.count(faction, faction[card]) > 1:
                total += bonus[card, what]
        return total

    def play_hand(self, s: State, chance: Any, size: int) -> None:
        while s.hand.size < size or s.hand.size < size + self.gain(s, self.cards.draw, DRAW):
            if not s.hand.draw(s.deck[s.mover], s.discard[s.mover], chance.decks):
                break
        s.life[1 - s.mover] -= self.gain(s, self.cards.attack, ATTACK)
        s.life[s.mover] += self.gain(s, self.cards.heal, HEAL)
        s.coins, s.turns = self.gain(s, self.cards.coins, COINS), s.turns + 1

    def turn(self, s: State) -> int:
        return OVER if min(s.life) <= 0 or s.turns > 100 else s.mover

    def legal(self, s: State, moves: Moves) -> None:
        moves.append(END_TURN)
        s.row.offer_affordable(moves, self.cards.cost, s.coins)

    def apply(self, s: State, action: int, chance: Any) -> None:
        if action == END_TURN:
            s.hand.empty_into(s.discard[s.mover])
            s.mover = 1 - s.mover
            self.play_hand(s, chance, 5)
        else:
            s.coins -= self.cards.cost[action]
            s.row.sell(action, s.discard[s.mover], s.supply)

    def score(self, s: State, seat: int) -> float:
        return s.life[seat]

    def set_part(self, s: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        s.discard[seat].add(part, 1 if held else 0)
