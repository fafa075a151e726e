"""What can happen to the players and cards of a deck-builder."""

from typing import Any

from evenhand import Pile, array, param
from evenhand_plugins.card_frames.builder.state import MOST_OWNED, SEATS, State
from evenhand_plugins.card_frames.frame import MOST, Frame
from evenhand_plugins.card_frames.program import MOST_CARDS, NONE
from evenhand_plugins.card_frames.text import meaning as m

OWN_PLACES = (m.IN_PLAY, m.HAND, m.DISCARDS, m.DECK)


class Effects(Frame[State]):
    players: int = param(2, 2, SEATS, "2 to 4", tunable=False)  # type: ignore[misc]
    life: int = param(30, 1, 999, "each player's, in a game that is won by life", tunable=False)

    by_life: bool
    is_attack = array("bool", MOST_CARDS)
    faction = array("int16", MOST_CARDS)

    def is_out(self, s: State, seat: int) -> bool:
        return self.by_life and s.has[seat, m.LIFE] <= 0

    def next_seat(self, s: State, seat: int) -> int:
        """The next who is still in the game, if there is one."""
        for offset in range(1, self.players):
            if not self.is_out(s, (seat + offset) % self.players):
                return (seat + offset) % self.players
        return (seat + 1) % self.players

    def is_shielded(self, s: State, seat: int) -> bool:
        if self.is_attack[s.task.card]:
            for card in s.hand[seat].cards():
                if self.program.keywords_of[card] & m.BLOCKS:
                    return True
        return False

    def relation(self, s: State, seat: int, other: int) -> int:
        if seat == other:
            return m.YOU
        if self.is_out(s, other) or self.is_shielded(s, other):
            return 0
        return m.OPPONENT if other == self.next_seat(s, seat) else m.THE_REST

    def held(self, s: State, seat: int, resource: int) -> int:
        return int(s.has[seat, resource])

    def add_to(self, s: State, seat: int, resource: int, amount: int) -> None:
        least = -MOST if resource in (m.LIFE, m.POINTS) else 0
        s.has[seat, resource] = min(max(s.has[seat, resource] + amount, least), MOST)

    def change(self, s: State, seat: int, resource: int, amount: int) -> None:
        """Attack strikes the next player at once."""
        self.add_to(s, seat, resource, amount)
        if resource == m.ATTACK and amount > 0 and self.by_life:
            rival = self.next_seat(s, seat)
            self.add_to(s, rival, m.LIFE, 0 if self.is_shielded(s, rival) else -amount)

    def draw_cards(self, s: State, seat: int, count: int, chance: Any) -> None:
        deck, missing = s.deck[seat], count - s.deck[seat].size
        deck.deal(s.hand[seat], count)
        if missing > 0:
            s.discards[seat].empty_into(deck)
            deck.shuffle(chance.decks)
            deck.deal(s.hand[seat], missing)

    def pile_at(self, s: State, seat: int, place: int) -> Pile:
        if place == m.HAND:
            return s.hand[seat]
        if place == m.DISCARDS:
            return s.discards[seat]
        if place == m.DECK:
            return s.deck[seat]
        return s.market if place == m.MARKET else s.in_play

    def has_room(self, s: State, seat: int) -> bool:
        return s.owned[seat] < MOST_OWNED

    def may_pick(self, s: State, seat: int, card: int) -> bool:
        program, at = self.program, s.task.at
        if program.where[at] == m.MARKET:
            if program.thing[at] == m.TRASH:
                return not s.left[card] and program.is_of_kind(at, card)
            if not self.has_room(s, seat):
                return False
        is_affordable = program.least[at] <= max(self.cards.cost[card], 0) <= s.task.limit
        return is_affordable and program.is_of_kind(at, card)

    def take_from_market(self, s: State, card: int) -> None:
        if s.left[card]:
            s.left[card] -= 1
            if not s.left[card]:
                s.market.remove(card)
                s.empty_piles += 1
        elif s.supply.size:
            s.market.items[s.market.place_of(card)] = s.supply.take()
        else:
            s.market.remove(card)

    def leave_play(self, s: State, card: int) -> None:
        s.in_play.remove(card)
        if s.lonely.holds(card):
            s.lonely.remove(card)

    def find_allies(self, s: State, card: int) -> None:
        if self.program.first[card, m.ALLY]:
            s.lonely.add(card)
        if s.in_play.count(self.faction, self.faction[card]) > 1:
            ally = s.lonely.find(self.faction, self.faction[card])
            while ally != NONE:
                s.lonely.remove(ally)
                self.set_off(s, m.ALLY, s.mover, ally, NONE)
                ally = s.lonely.find(self.faction, self.faction[card])

    def tell_of_play(self, s: State, card: int) -> None:
        """It is not yet among the cards in play."""
        for watcher in s.in_play.cards():
            at = int(self.program.first[watcher, m.YOU_PLAY])
            while at:
                is_late = self.program.brief[at] and self.count_in(at, s.in_play) > 0
                if self.program.is_of_kind(at, card) and not is_late:
                    s.agenda.add(at + 1, s.mover, int(watcher), NONE, card)
                at = int(self.program.jump[at])

    def put_in_play(self, s: State, card: int) -> None:
        if self.program.triggers >> m.YOU_PLAY & 1:
            self.tell_of_play(s, card)
        s.in_play.add(card)
        if self.faction[card] != NONE:
            self.find_allies(s, card)
        self.set_off(s, m.PLAYED, s.mover, card, NONE)

    def relocate(self, s: State, seat: int, card: int, place: int) -> None:
        to = self.program.thing[s.task.at]
        if place == m.MARKET:
            self.take_from_market(s, card)
            s.owned[seat] += 1
        elif place != m.IN_PLAY:
            self.pile_at(s, seat, place).remove(card)
        elif s.in_play.holds(card):
            self.leave_play(s, card)
        else:  # it is being played twice, and has gone already
            return
        s.task.done, s.task.it = s.task.done + 1, card
        if to == m.TRASH:
            s.owned[seat] -= 1
        elif to == m.IN_PLAY:
            self.set_off(s, m.PLAYED, seat, card, NONE)
            self.put_in_play(s, card)
        else:
            self.pile_at(s, seat, to).add(card)

    def count_in(self, at: int, pile: Pile) -> int:
        found = 0
        for card in pile.cards():
            is_within = self.program.is_within(at, max(self.cards.cost[card], 0))
            found += 1 if is_within and self.program.is_of_kind(at, card) else 0
        return found

    def count(self, s: State, at: int, seat: int, source: int) -> int:
        program = self.program
        holder = seat if program.whose[at] & m.YOU else self.next_seat(s, seat)
        if program.counted[at] == m.EMPTY_PILES:
            return s.empty_piles
        if program.counted[at] == m.RESOURCE:
            return int(s.has[holder, program.thing[at]])
        found = 0
        for place in OWN_PLACES:
            if program.where[at] & place and (place != m.IN_PLAY or holder == s.mover):
                found += self.count_in(at, self.pile_at(s, holder, place))
        counts_itself = program.where[at] & m.IN_PLAY and program.is_of_kind(at, s.task.card)
        return found - (1 if program.others[at] and counts_itself else 0)

    def perform(self, s: State, chance: Any) -> bool:
        task, amount = s.task, self.amount(s, chance.luck)
        targets = 0  # found first, or a player who falls would pass the blow on
        for seat in range(self.players):
            if self.program.whose[task.at] & self.relation(s, task.seat, seat):
                targets |= 1 << seat
        for seat in range(self.players):
            if targets >> seat & 1 and self.program.verb[task.at] == m.DAMAGE:
                self.add_to(s, seat, m.LIFE, -amount)
            elif targets >> seat & 1:
                self.add_to(s, seat, m.LIFE, max(min(amount, self.life - s.has[seat, m.LIFE]), 0))
        return True
