"""The effects that only a duel has."""

from typing import Any

from evenhand_plugins.card_frames.duel.board import Board
from evenhand_plugins.card_frames.duel.state import FACE, State, bits_in, nth_bit, target_at
from evenhand_plugins.card_frames.frame import MOST
from evenhand_plugins.card_frames.program import NONE
from evenhand_plugins.card_frames.text import meaning as m


class Effects(Board):
    def count(self, s: State, at: int, seat: int, source: int) -> int:
        program = self.program
        holder = seat if program.whose[at] & m.YOU else 1 - seat
        if program.counted[at] == m.RESOURCE:
            return int(s.has[holder, program.thing[at]])
        if program.where[at] == m.DECK:
            return int(s.deck[holder].size)
        if program.where[at] != m.HAND:
            return bits_in(self.selected(s, at, seat, source))
        found = 0
        for card in s.hand[holder].cards():
            found += 1 if program.is_of_kind(at, card) else 0
        return found

    def summon(self, s: State, many: int) -> None:
        task = s.task
        task.it = NONE
        for _ in range(min(many, self.slots)):
            slot = self.roomiest_slot(s, task.seat)
            if slot == NONE:
                return
            task.it = target_at(task.seat, slot)
            if self.program.card[task.at] == NONE:
                self.place_token(s, task.seat, slot)
            else:
                self.place_card(s, task.seat, slot, int(self.program.card[task.at]))

    def give(self, s: State, seat: int, slot: int, times: int) -> None:
        """Health that is taken away counts as damage, so a Ward stops it."""
        program, at, before = self.program, s.task.at, int(s.attack[seat, slot])
        s.attack[seat, slot] = min(max(before + int(program.attack[at]) * times, 0), MOST)
        if program.brief[at]:
            boost = int(s.boost[seat, slot]) + int(s.attack[seat, slot]) - before
            s.boost[seat, slot] = min(max(boost, -MOST), MOST)
        s.keywords[seat, slot] |= program.thing[at]
        health = min(max(int(program.health[at]) * times, -MOST), MOST)
        if health > 0:
            s.health[seat, slot] = min(s.health[seat, slot] + health, MOST)
            s.full_health[seat, slot] = min(s.full_health[seat, slot] + health, MOST)
        self.hurt(s, seat, slot, -health, False)

    def affect(self, s: State, seat: int, slot: int, amount: int) -> None:
        verb = self.program.verb[s.task.at]
        if verb == m.DAMAGE:
            self.hurt(s, seat, slot, amount, False)
        elif slot == FACE:
            if verb == m.RESTORE:
                self.change(s, seat, m.LIFE, max(min(amount, self.life - s.has[seat, m.LIFE]), 0))
        elif verb == m.RESTORE:
            s.health[seat, slot] = min(s.health[seat, slot] + amount, s.full_health[seat, slot])
        elif verb == m.GIVE:
            self.give(s, seat, slot, amount)
        elif verb == m.REMOVE:
            s.keywords[seat, slot] &= ~self.program.thing[s.task.at]
        elif verb == m.SILENCE:
            s.keywords[seat, slot], s.is_silent[seat, slot] = 0, True
        elif verb == m.DESTROY:
            s.health[seat, slot], s.some_are_dying = 0, True
        elif verb == m.FREEZE:
            s.is_frozen[seat, slot] = True
        else:
            if not s.made_by[seat, slot] and s.hand[seat].size < self.hand_limit:
                s.hand[seat].add(int(s.card[seat, slot]))
            self.clear_slot(s, seat, slot)

    def perform(self, s: State, chance: Any) -> bool:
        task, program = s.task, self.program
        how, targets = program.how[task.at], 0
        if program.verb[task.at] == m.SUMMON:
            self.summon(s, self.amount(s, chance.luck))
            return True
        if how in (m.ALL, m.CHOSEN, m.AT_RANDOM) and not task.begun:
            targets = self.selected(s, task.at, task.seat, task.source)
            count = bits_in(targets)
            if how == m.CHOSEN and count > 1:
                task.begun, s.chooser = True, task.seat
                return False
            if how != m.ALL:
                task.it = nth_bit(targets, chance.luck.below(count) if count > 1 else 0)
        if how != m.ALL:
            target = task.source if how == m.THIS else task.it
            targets = 0 if target == NONE else 1 << target
        amount = self.amount(s, chance.luck)
        task.done = bits_in(targets)
        while targets:
            target = nth_bit(targets, 0)
            self.affect(s, target // 16, target % 16, amount)
            targets &= targets - 1
        self.bury(s)
        return True
