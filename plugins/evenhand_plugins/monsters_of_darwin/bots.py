"""The bot of the paper. Where that gives no numbers, they are parameters."""

from collections.abc import Sequence

from evenhand import Bot, kernel, param
from evenhand_plugins.monsters_of_darwin.genes import ATTACK, DEFENCE, ELEMENT, rules_over
from evenhand_plugins.monsters_of_darwin.rules import MonstersOfDarwin
from evenhand_plugins.monsters_of_darwin.state import (
    COUPLE,
    DECIDING,
    DUEL,
    PICKING,
    SHOWING,
    Player,
    State,
)


@kernel
class Darwin(Bot):
    """Leads at random, answers with a stronger card, and couples when that would succeed."""

    game = "monsters_of_darwin"

    least_gap: int = param(2, 2, 5, "it couples if the vital forces differ by at least this")
    most_cards: int = param(8, 0, 8, "and it has at most this many cards left")
    least_rival_cards: int = param(1, 1, 8, "and the other has at least this many")
    picky: float = param(0.0, 0, 1, "the chance that it picks an element's strongest for its deck")

    def choose(self, game: MonstersOfDarwin, state: State, moves: Sequence[int]) -> int:
        own, other = state.players[self.seat], state.players[1 - self.seat]
        if state.phase == SHOWING:
            return self.rng.choice(moves)
        if state.phase == DECIDING:
            able = game.coupling and game.compatible(own, other)
            keen = own.cards <= self.most_cards and other.cards >= self.least_rival_cards
            return (
                COUPLE if able and keen and game.force_gap(own, other) >= self.least_gap else DUEL
            )
        picky = state.phase == PICKING and self.picky > 0 and self.rng.uniform() < self.picky
        best, highest, equals = moves[0], -(2**62), 0
        for move in moves:
            if state.phase == PICKING:
                merit = self.for_deck(own, move, picky)
            else:
                merit = self.as_answer(own, move, other)
            equals = 1 if merit > highest else equals + (merit == highest)
            if merit > highest or (merit == highest and self.rng.below(equals) == 0):
                best, highest = move, merit
        return best

    def for_deck(self, own: Player, monster: int, picky: bool) -> int:
        """First comes an element of which it has the fewest."""
        genes, held = own.genes[monster], 0
        for place in range(own.cards):
            held += int(own.genes[own.hand[place], ELEMENT] == genes[ELEMENT])
        return -100 * held + (int(genes[ATTACK]) + int(genes[DEFENCE]) if picky else 0)

    def as_answer(self, own: Player, monster: int, other: Player) -> int:
        genes, led = own.genes[monster], other.genes[other.played]
        return int(rules_over(genes[ELEMENT], led[ELEMENT])) + int(genes[ATTACK] > led[ATTACK])
