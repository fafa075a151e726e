"""A quick player for any deck-builder."""

import re
from collections.abc import Sequence

from evenhand import Bot, array, kernel, param, unknown
from evenhand_plugins.card_frames.agenda import CHOOSE, PICK, PLAY, TAKE, USE, action_for, parts_of
from evenhand_plugins.card_frames.builder.appraisal import ACTIONS, ECONOMY, FORCE, POINTS
from evenhand_plugins.card_frames.builder.effects import OWN_PLACES
from evenhand_plugins.card_frames.builder.rules import DeckBuilder
from evenhand_plugins.card_frames.builder.state import BUYING, State
from evenhand_plugins.card_frames.program import NONE
from evenhand_plugins.card_frames.text import meaning as m

MOST_WANTS = 24
JUNK, FEWEST_CARDS = 1.05, 8
"""It trashes cards that do no more than a coin, while it has more than so many."""
USUAL_TURNS = 22


@kernel
class Buyer(Bot):
    """Buys what seems to do most: first for coins, and later for attack or points."""

    _evenhand_gives_way = True
    game = "deck_builder"

    thrift: float = param(1.0, 0.2, 3, "the weight of coins, early on")
    force: float = param(0.7, 0.1, 3, "the weight of attack and life")
    greed: float = param(0.55, 0.1, 2, "the weight of points")
    wants: str = param("", help="a shopping list instead, as in Province/Gold/Smithy x2/Silver")

    wanted: int
    wanted_card, wanted_copies = array("int16", MOST_WANTS), array("int16", MOST_WANTS)

    def prepare(self, game: DeckBuilder) -> None:
        numbers = {name.casefold(): number for number, name in enumerate(game.parts)}
        for item in [each.strip() for each in self.wants.split("/") if each.strip()][:MOST_WANTS]:
            name, *copies = re.split(r" x(?=\d{1,3}$)", item)
            if name.casefold() not in numbers:
                raise unknown("card", name, game.parts)
            self.wanted_card[self.wanted] = numbers[name.casefold()]
            self.wanted_copies[self.wanted] = int(copies[0]) if copies else 0
            self.wanted += 1

    def effort(self, length: float) -> float:
        return 2.0

    def use(self, game: DeckBuilder, card: int) -> float:
        """Of having it in hand. The last term tells cards apart, whatever their order."""
        yields = game.yields
        return (
            yields[card, ECONOMY] + yields[card, FORCE] + 0.3 * yields[card, ACTIONS] + 1e-5 * card
        )

    def copies(self, game: DeckBuilder, s: State, card: int) -> int:
        found = 0
        for place in OWN_PLACES:
            if place != m.IN_PLAY or self.seat == s.mover:
                for each in game.pile_at(s, self.seat, place).cards():
                    found += 1 if each == card else 0
        return found

    def spare_actions(self, game: DeckBuilder, s: State) -> float:
        """In a usual hand, once its Actions are played."""
        found = 0.0
        for place in OWN_PLACES:
            if place != m.IN_PLAY or self.seat == s.mover:
                for card in game.pile_at(s, self.seat, place).cards():
                    found += round(game.yields[card, ACTIONS]) - (1 if game.is_action[card] else 0)
        return game.actions_a_turn + 2 * game.hand_size * found / max(int(s.owned[self.seat]), 1)

    def progress(self, game: DeckBuilder, s: State) -> float:
        """How near the end seems, from 0 to 1."""
        found = s.turns_taken[self.seat] / min(USUAL_TURNS, game.max_rounds)
        if game.by_life:
            lowest = min(s.has[self.seat, m.LIFE], s.has[game.next_seat(s, self.seat), m.LIFE])
            found = max(found, 1 - lowest / game.life)
        elif game.last_card != NONE:
            found = max(0.5 * found, 1 - s.left[game.last_card] / game.for_sale[game.last_card])
        return min(found, 1.0)

    def desire(self, game: DeckBuilder, s: State, card: int) -> float:
        """Above 0 if it would buy the card."""
        for rank in range(self.wanted):
            most = self.wanted_copies[rank]
            if self.wanted_card[rank] == card and (not most or self.copies(game, s, card) < most):
                return MOST_WANTS - rank
        if self.wanted:
            return min(self.use(game, card) - 1000, -1.0)
        yields, late = game.yields, self.progress(game, s)
        use = self.thrift * (1 - late) * yields[card, ECONOMY]
        use += self.force * (1 + late) * yields[card, FORCE]
        if game.is_action[card] and yields[card, ACTIONS] < 1:
            use *= min(max(self.spare_actions(game, s), 0.0), 1.0)
        points = 0.0 if game.by_life else yields[card, POINTS] * (self.greed + 1.5 * late**2)
        return use + points - (1 - late) - 1e-3

    def merit_of_pick(self, game: DeckBuilder, s: State, card: int, place: int) -> float:
        """Above 0 if it would rather pick the card than stop."""
        to, use = game.program.thing[s.task.at], self.use(game, card)
        if place == m.MARKET:
            return -1.0 if to == m.TRASH else self.desire(game, s, card)
        if to == m.TRASH:
            worth = use + (0.0 if game.by_life else game.yields[card, POINTS])
            return JUNK - worth - (0.0 if s.owned[self.seat] > FEWEST_CARDS else JUNK)
        if to == m.IN_PLAY:
            return 100 + use
        return 0.05 - use if place == m.HAND else use - JUNK

    def merit(self, game: DeckBuilder, s: State, action: int) -> float:
        verb, card, place = parts_of(action)
        if verb == TAKE:
            return self.desire(game, s, card)
        if verb == PLAY:
            return (200 if game.yields[card, ACTIONS] >= 1 else 100) + self.use(game, card)
        if verb == PICK:
            return self.merit_of_pick(game, s, card, place)
        if verb == USE:
            return 100 * (self.progress(game, s) - 0.6)
        return game.appeal[card] if verb == CHOOSE else 0.0

    def first_wanted(self, game: DeckBuilder, s: State, moves: Sequence[int]) -> int:
        """What `merit` would choose from the list, found with less work."""
        for rank in range(self.wanted):
            card, most = int(self.wanted_card[rank]), self.wanted_copies[rank]
            if game.cards.cost[card] <= s.has[self.seat, m.COINS]:
                for move in moves:
                    if move == action_for(TAKE, card, 0) and (
                        not most or self.copies(game, s, card) < most
                    ):
                        return move
        return moves[0]

    def choose(self, game: DeckBuilder, s: State, moves: Sequence[int]) -> int:
        if self.wanted and s.phase == BUYING and not (s.task.at or game.may_scrap(s)):
            return self.first_wanted(game, s, moves)
        best, highest = moves[0], -1e9
        for move in moves:
            merit = self.merit(game, s, move)
            if merit > highest:
                best, highest = move, merit
        return best
