"""What a player of a duel may do."""

from evenhand import Moves, array
from evenhand_plugins.card_frames.agenda import END_TURN, PLAY, TAKE, TARGET, USE, action_for
from evenhand_plugins.card_frames.duel.effects import Effects
from evenhand_plugins.card_frames.duel.state import DRAFTING, FACE, GIFT, State, nth_bit
from evenhand_plugins.card_frames.program import MOST_CARDS, NONE
from evenhand_plugins.card_frames.text import meaning as m

GIFT_ROUND = 4
"""A card that is given, to find its worth, is free from this round. Earlier, any big one wins."""


class Listing(Effects):
    is_spell = array("bool", MOST_CARDS)
    aimed_at = array("int16", MOST_CARDS)
    """For a spell that starts with a target: that step. It cannot be played without one."""

    def list_plays(self, s: State, card: int, gift: int, taken: int, moves: Moves) -> None:
        if not self.is_spell[card]:
            for lane in range(self.lanes):
                if self.lane_slots(lane) & ~taken:
                    moves.append(action_for(PLAY, card, lane + gift))
        elif not self.aimed_at[card] or self.selected(s, self.aimed_at[card], s.mover, NONE):
            moves.append(action_for(PLAY, card, gift))

    def may_attack(self, s: State, seat: int, slot: int) -> bool:
        """With & for `and`, which would branch."""
        keywords = s.keywords[seat, slot]
        is_able = (s.full_health[seat, slot] != 0) & (keywords & m.DEFENDER == 0)
        is_awake = (s.is_new[seat, slot] == 0) | (keywords & (m.CHARGE | m.RUSH) != 0)
        is_fresh = s.attacks_made[seat, slot] <= (keywords & m.WINDFURY != 0)
        return is_able & is_awake & is_fresh & (s.is_frozen[seat, slot] == 0)

    def having(self, s: State, seat: int, keyword: int) -> int:
        found = 0
        for slot in range(self.slots):
            found |= int(s.keywords[seat, slot] & keyword != 0) << slot
        return found

    def in_sight(self, s: State, seat: int) -> int:
        return self.taken(s, seat) & ~self.having(s, seat, m.STEALTH)

    def is_guarded(self, s: State, seat: int, lane: int) -> bool:
        return self.in_sight(s, seat) & self.having(s, seat, m.GUARD) & self.lane_slots(lane) != 0

    def may_hit_face(self, s: State, seat: int, slot: int) -> bool:
        return not s.is_new[seat, slot] or s.keywords[seat, slot] & m.CHARGE != 0

    def list_attacks(self, s: State, moves: Moves) -> None:
        seat, rival, attackers = s.mover, 1 - s.mover, 0
        for slot in range(self.slots):
            attackers |= int(self.may_attack(s, seat, slot)) << slot
        if not attackers:
            return
        seen = self.in_sight(s, rival)
        guards = seen & self.having(s, rival, m.GUARD)
        while attackers:
            slot, attackers = nth_bit(attackers, 0), attackers & (attackers - 1)
            lane = self.lane_slots(slot // self.lane_size)
            if not guards & lane and self.may_hit_face(s, seat, slot):
                moves.append(action_for(USE, slot, FACE))
            targets = guards & lane or seen & lane
            while targets:
                moves.append(action_for(USE, slot, nth_bit(targets, 0)))
                targets &= targets - 1

    def legal(self, s: State, moves: Moves) -> None:
        task = s.task
        if s.phase == DRAFTING:
            for card in s.offer.cards():
                moves.append(action_for(TAKE, card, 0))
        elif task.at and self.program.verb[task.at] in (m.OPTION, m.MOVE):
            self.list_answers(s, moves)
        elif task.at:
            targets = self.selected(s, task.at, task.seat, task.source)
            while targets:
                moves.append(action_for(TARGET, nth_bit(targets, 0), 0))
                targets &= targets - 1
        else:
            self.list_turn(s, moves)

    def list_turn(self, s: State, moves: Moves) -> None:
        hand, gifts, taken = s.hand[s.mover], s.gifts[s.mover], self.taken(s, s.mover)
        moves.append(action_for(END_TURN, 0, 0))
        left, mana = 0, s.has[s.mover, m.MANA]
        for place in range(hand.size):
            left |= int(self.cards.cost[hand.items[place]] <= mana) << place
        while left:
            card = int(hand.items[nth_bit(left, 0)])
            for place in range(hand.size):  # each different card once
                left &= ~(int(hand.items[place] == card) << place)
            self.list_plays(s, card, 0, taken, moves)
        for place in range(gifts.size if s.turns > 2 * (GIFT_ROUND - 1) else 0):
            if gifts.place_of(gifts.items[place]) == place:
                self.list_plays(s, int(gifts.items[place]), GIFT, taken, moves)
        self.list_attacks(s, moves)
