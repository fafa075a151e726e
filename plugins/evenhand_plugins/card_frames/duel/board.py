"""What can happen to the players and creatures of a duel."""

from typing import Any

from evenhand import Pile, param
from evenhand_plugins.card_frames.duel.state import (
    FACE,
    MOST_HAND,
    SLOTS,
    State,
    bits_in,
    nth_bit,
    target_at,
)
from evenhand_plugins.card_frames.frame import MOST, Frame
from evenhand_plugins.card_frames.program import NONE
from evenhand_plugins.card_frames.text import meaning as m


class Board(Frame[State]):
    life: int = param(30, 1, 999, "each player's, at the start", tunable=False)
    hand_limit: int = param(8, 1, MOST_HAND, "a player with so many draws no more", tunable=False)
    lanes: int = param(1, 1, 4, "a creature attacks only in its own", tunable=False)
    lane_size: int = param(6, 1, SLOTS, "the creatures that fit in a player's lane", tunable=False)
    slow_draws: bool = param(False, help="cards are drawn only as a turn starts", tunable=False)
    runes: int = param(0, 0, 999, "a player draws a card for each so much life lost", tunable=False)

    slots: int

    def held(self, s: State, seat: int, resource: int) -> int:
        return int(s.has[seat, resource])

    def relation(self, s: State, seat: int, other: int) -> int:
        return m.YOU if seat == other else m.OPPONENT

    def change(self, s: State, seat: int, resource: int, amount: int) -> None:
        least = -MOST if resource == m.LIFE else 0
        s.has[seat, resource] = min(max(s.has[seat, resource] + amount, least), MOST)
        while s.next_rune[seat] > 0 and s.has[seat, m.LIFE] <= s.next_rune[seat]:
            s.next_rune[seat] = max(s.next_rune[seat] - self.runes, 0)
            s.owed[seat] += 1

    def draw_now(self, s: State, seat: int, count: int) -> None:
        """An empty deck costs life: down to the next rune, for no card, or 1 more each time."""
        for _ in range(min(count, 2 * MOST_HAND)):
            if s.deck[seat].size:
                if s.hand[seat].size < self.hand_limit:
                    s.hand[seat].add(s.deck[seat].take())
            elif self.runes:
                s.has[seat, m.LIFE] = min(s.next_rune[seat], s.has[seat, m.LIFE])
                s.next_rune[seat] = max(s.next_rune[seat] - self.runes, 0)
            else:
                s.fatigue[seat] = min(s.fatigue[seat] + 1, MOST)
                self.change(s, seat, m.LIFE, -int(s.fatigue[seat]))

    def draw_cards(self, s: State, seat: int, count: int, chance: Any) -> None:
        if self.slow_draws:
            s.owed[seat] = min(s.owed[seat] + count, MOST)
        else:
            self.draw_now(s, seat, count)

    def pile_at(self, s: State, seat: int, place: int) -> Pile:
        return s.hand[seat]

    def may_pick(self, s: State, seat: int, card: int) -> bool:
        return self.program.is_of_kind(s.task.at, card)

    def relocate(self, s: State, seat: int, card: int, place: int) -> None:
        s.hand[seat].remove(card)
        s.task.done += 1

    # Sets of slots are bits. A branch for each slot, which no processor can predict, costs more.
    def taken(self, s: State, seat: int) -> int:
        found = 0
        for slot in range(self.slots):
            found |= int(s.full_health[seat, slot] != 0) << slot
        return found

    def lane_slots(self, lane: int) -> int:
        return ((1 << self.lane_size) - 1) << lane * self.lane_size

    def free_slot(self, s: State, seat: int, lane: int) -> int:
        return nth_bit(self.lane_slots(lane) & ~self.taken(s, seat), 0)

    def roomiest_slot(self, s: State, seat: int) -> int:
        found, most = NONE, 0
        for lane in range(self.lanes):
            room = bits_in(self.lane_slots(lane) & ~self.taken(s, seat))
            if room > most:
                found, most = self.free_slot(s, seat, lane), room
        return found

    def place_card(self, s: State, seat: int, slot: int, card: int) -> None:
        s.card[seat, slot], s.keywords[seat, slot] = card, self.program.keywords_of[card]
        s.attack[seat, slot], s.is_new[seat, slot] = self.cards.attack[card], True
        s.health[seat, slot] = s.full_health[seat, slot] = self.cards.health[card]

    def place_token(self, s: State, seat: int, slot: int) -> None:
        """The one that the task's step describes. It has no card, and so no abilities."""
        program, at = self.program, s.task.at
        s.made_by[seat, slot], s.keywords[seat, slot] = at, program.thing[at]
        s.attack[seat, slot] = program.attack[at]
        s.health[seat, slot] = s.full_health[seat, slot] = program.health[at]
        s.is_new[seat, slot] = s.is_silent[seat, slot] = True

    def clear_slot(self, s: State, seat: int, slot: int) -> None:
        s.card[seat, slot] = s.made_by[seat, slot] = s.keywords[seat, slot] = 0
        s.attack[seat, slot] = s.health[seat, slot] = s.full_health[seat, slot] = 0
        s.boost[seat, slot] = s.attacks_made[seat, slot] = 0
        s.is_new[seat, slot] = s.is_frozen[seat, slot] = s.is_silent[seat, slot] = False
        creature = target_at(seat, slot)
        s.agenda.forget(creature)
        if s.task.at:
            s.task.source = NONE if s.task.source == creature else s.task.source
            s.task.it = NONE if s.task.it == creature else s.task.it

    def trigger(self, s: State, trigger: int, seat: int, slot: int) -> None:
        if s.full_health[seat, slot] and not s.is_silent[seat, slot]:
            self.set_off(s, trigger, seat, int(s.card[seat, slot]), target_at(seat, slot))

    def trigger_all(self, s: State, trigger: int, seat: int) -> None:
        if self.program.triggers >> trigger & 1:
            for slot in range(self.slots - 1, -1, -1):
                self.trigger(s, trigger, seat, slot)

    def hurt(self, s: State, seat: int, slot: int, amount: int, lethal: bool) -> int:
        """Gives the damage that was dealt. A Ward takes it all, once."""
        if amount <= 0:
            return 0
        if slot == FACE:
            self.change(s, seat, m.LIFE, -amount)
            return amount
        if s.keywords[seat, slot] & m.WARD:
            s.keywords[seat, slot] ^= m.WARD
            return 0
        s.health[seat, slot] = 0 if lethal else max(s.health[seat, slot] - amount, 0)
        s.some_are_dying = s.some_are_dying or not s.health[seat, slot]
        self.trigger(s, m.IS_DAMAGED, seat, slot)
        return amount

    def stat_of(self, s: State, seat: int, slot: int, stat: int) -> int:
        if stat == m.COST:
            return 0 if s.made_by[seat, slot] else max(int(self.cards.cost[s.card[seat, slot]]), 0)
        return int(s.attack[seat, slot] if stat == m.ATTACK_STAT else s.health[seat, slot])

    def is_selected(self, s: State, at: int, owner: int, source: int, seat: int, slot: int) -> bool:
        """Whether a step of `owner`'s can mean this creature or player."""
        program = self.program
        if not program.whose[at] & (m.YOU if seat == owner else m.OPPONENT):
            return False
        if slot == FACE:
            return program.where[at] & m.PLAYER != 0
        if not (s.full_health[seat, slot] and program.where[at] & m.IN_PLAY):
            return False
        keywords = s.keywords[seat, slot]
        if program.how[at] == m.CHOSEN and seat != owner and keywords & m.STEALTH:
            return False
        if program.others[at] and target_at(seat, slot) == source:
            return False
        if program.stat[at] and not program.is_within(
            at, self.stat_of(s, seat, slot, program.stat[at])
        ):
            return False
        if s.made_by[seat, slot] and (program.tag[at] != NONE or program.card[at] != NONE):
            return False
        has_keywords = keywords & program.keywords[at] == program.keywords[at]
        return has_keywords and program.is_of_kind(at, s.card[seat, slot])

    def selected(self, s: State, at: int, owner: int, source: int) -> int:
        """A bit for each target."""
        found = 0
        for seat in range(2):
            if self.program.whose[at] & (m.YOU if seat == owner else m.OPPONENT):
                places = self.taken(s, seat) | 1 << FACE
                while places:
                    slot, places = nth_bit(places, 0), places & (places - 1)
                    fits = self.is_selected(s, at, owner, source, seat, slot)
                    found |= int(fits) << target_at(seat, slot)
        return found

    def tell_of_death(self, s: State, seat: int, slot: int) -> None:
        for owner in range(2):
            for own in range(self.slots):
                if s.health[owner, own] and not s.is_silent[owner, own]:
                    card, source = int(s.card[owner, own]), target_at(owner, own)
                    at = int(self.program.first[card, m.ANOTHER_DIES])
                    while at:
                        if self.is_selected(s, at, owner, source, seat, slot):
                            s.agenda.add(at + 1, owner, card, source, NONE)
                        at = int(self.program.jump[at])

    def bury(self, s: State) -> None:
        if not s.some_are_dying:
            return
        s.some_are_dying = False
        for seat in range(2):
            dying = self.taken(s, seat)
            for slot in range(self.slots):
                dying &= ~(int(s.health[seat, slot] != 0) << slot)
            while dying:
                slot, dying = nth_bit(dying, 0), dying & (dying - 1)
                if self.program.triggers >> m.ANOTHER_DIES & 1:
                    self.tell_of_death(s, seat, slot)
                self.trigger(s, m.DIES, seat, slot)
                self.clear_slot(s, seat, slot)
