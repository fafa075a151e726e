"""Carrying out abilities, as far as that is the same in both games."""

from pathlib import Path
from typing import Any, TypeVar

from evenhand import CardGame, Moves, NarratedGame, Pile, SecretGame, Stream, param
from evenhand_plugins.card_frames.agenda import (
    CHOOSE,
    PICK,
    STOP,
    Underway,
    action_for,
    parts_of,
)
from evenhand_plugins.card_frames.program import NONE, Compiler, Program
from evenhand_plugins.card_frames.text import meaning as m

STEPS_A_TURN, LAST_STEPS = 1000, 60
MOST = 9999
"""Of an amount, and of a creature's attack or health."""
SOURCES = (m.HAND, m.DISCARDS, m.MARKET)
S = TypeVar("S", bound=Underway)


class Frame(SecretGame[S], CardGame[S], NarratedGame[S]):
    """A game adds what only it knows: the methods here that raise `NotImplementedError`."""

    _evenhand_gives_way = True
    running_score, short_loops, slim_loop = True, True, False
    metrics = ("turns",)

    resources: str = param("", help="your own, as in 'gems, souls'; they last from turn to turn")
    phrases: Path | None = param(None, help="a table of your own phrases, with their meanings")
    leave_out: bool = param(False, help="skip the cards that are not understood", tunable=False)

    program: Program
    _compiled: Compiler

    def secret(self, s: S, action: int, seat: int) -> bool:
        return False

    def kind_of(self, s: S, action: int) -> int:
        verb = parts_of(action)[0]
        return verb if verb < len(self.actions) else NONE

    def cut_off(self, s: S, place: int) -> int:
        return int(s.chain.items[place]) if place < s.chain.size else NONE

    def perform(self, s: S, chance: Any) -> bool:
        """The task's step, if it is not one of those here. False if it waits for a choice."""
        raise NotImplementedError

    def count(self, s: S, at: int, seat: int, source: int) -> int:
        raise NotImplementedError

    def relation(self, s: S, seat: int, other: int) -> int:
        """`YOU`, `OPPONENT` or `THE_REST`; or 0 for one whom the task cannot affect."""
        raise NotImplementedError

    def change(self, s: S, seat: int, resource: int, amount: int) -> None:
        raise NotImplementedError

    def held(self, s: S, seat: int, resource: int) -> int:
        raise NotImplementedError

    def draw_cards(self, s: S, seat: int, count: int, chance: Any) -> None:
        raise NotImplementedError

    def pile_at(self, s: S, seat: int, place: int) -> Pile:
        raise NotImplementedError

    def may_pick(self, s: S, seat: int, card: int) -> bool:
        raise NotImplementedError

    def relocate(self, s: S, seat: int, card: int, place: int) -> None:
        """Move a card from there to where the task's step says."""
        raise NotImplementedError

    def set_off(self, s: S, trigger: int, seat: int, card: int, source: int) -> None:
        s.agenda.add(self.program.first[card, trigger], seat, card, source, source)

    def amount(self, s: S, rng: Stream) -> int:
        program, at = self.program, s.task.at
        found = int(program.value[at])
        if program.sides[at]:
            found = rng.roll(int(program.sides[at]), found) + int(program.plus[at])
        return min(found * s.task.times, MOST) if program.scaled[at] else found

    def is_cut_off(self, s: S) -> bool:
        """If so, the turn ends at once."""
        return s.steps > STEPS_A_TURN

    def count_step(self, s: S) -> None:
        if s.agenda.is_full:
            s.steps = max(s.steps, STEPS_A_TURN - LAST_STEPS)
        s.steps += 1
        is_new = s.steps > STEPS_A_TURN - LAST_STEPS and not s.chain.holds(s.task.card)
        if is_new and s.chain.size < len(s.chain.items):
            s.chain.add(s.task.card)

    def resolve(self, s: S, chance: Any) -> bool:
        """Everything on the agenda. False if a player must choose first."""
        task, program = s.task, self.program
        while task.at or s.agenda.size:
            if not task.at:
                s.agenda.hand_to(task)
            self.count_step(s)
            at, verb = task.at, program.verb[task.at]
            if verb == m.END or self.is_cut_off(s):
                task.start(0, 0, 0, 0, 0)
            elif verb == m.OPTION:
                s.chooser = task.seat
                return False
            elif verb == m.JUMP:
                task.go_to(int(program.jump[at]))
            elif verb == m.IF:
                holds = program.is_within(at, task.times)
                task.done = task.times if program.counted[at - 1] == m.DONE else int(holds)
                task.go_to(at + 1 if holds else int(program.jump[at]))
            elif self.take_step(s, chance):
                task.go_to(at + 1)
            else:
                return False
        s.agenda.is_full = False
        return True

    def take_step(self, s: S, chance: Any) -> bool:
        task, program, at = s.task, self.program, s.task.at
        verb = program.verb[at]
        if verb == m.COUNT:
            found = task.done
            if program.counted[at] != m.DONE:
                found = self.count(s, at, task.seat, task.source)
            task.times = min(max(found, 0) // int(program.value[at]), m.LARGEST)
        elif verb == m.ROLL:
            task.done = self.amount(s, chance.luck)
        elif verb == m.PAY:
            resource, price = int(program.thing[at]), int(program.value[at])
            task.done = int(self.held(s, task.seat, resource) >= price)
            self.change(s, task.seat, resource, -price * task.done)
        elif verb in (m.GAIN, m.LOSE, m.DRAW, m.MOVE, m.REPLAY):
            return self.affect_players(s, chance)
        else:
            return self.perform(s, chance)
        return True

    def affect_players(self, s: S, chance: Any) -> bool:
        task, program, at = s.task, self.program, s.task.at
        verb, whose = program.verb[at], program.whose[at]
        while task.offset < (1 if whose == m.YOU else self.players):
            seat = (task.seat + task.offset) % self.players if task.offset else task.seat
            if whose == m.YOU or whose & self.relation(s, task.seat, seat):
                if verb == m.DRAW:
                    self.draw_cards(s, seat, self.amount(s, chance.luck), chance)
                elif verb in (m.GAIN, m.LOSE):
                    amount = self.amount(s, chance.luck) * (1 if verb == m.GAIN else -1)
                    self.change(s, seat, int(program.thing[at]), amount)
                elif not self.move_cards(s, seat, chance.luck):
                    s.chooser = seat
                    return False
            task.offset, task.begun = task.offset + 1, False
        return True

    def find_pick(self, s: S, seat: int, number: int) -> tuple[int, int]:
        """How many cards may be picked, and the action for the one with this number."""
        count, found = 0, NONE
        for place in SOURCES:
            if self.program.where[s.task.at] & place:
                for card in self.pile_at(s, seat, place).cards():
                    if self.may_pick(s, seat, card):
                        found = action_for(PICK, card, place) if count == number else found
                        count += 1
        return count, found

    def begin_moving(self, s: S, seat: int, rng: Stream) -> None:
        task, program, at = s.task, self.program, s.task.at
        task.left, task.limit = self.amount(s, rng), int(program.most[at])
        if program.how[at] == m.DOWN_TO:
            task.left = self.pile_at(s, seat, m.HAND).size - task.left
        if program.stat[at] == m.COST_ABOVE:
            task.limit = NONE if task.it == NONE else task.limit + int(self.cards.cost[task.it])
        task.begun, task.done, task.it = True, 0, NONE

    def move_cards(self, s: S, seat: int, rng: Stream) -> bool:
        """A player is asked only if there is something to choose."""
        task, how = s.task, self.program.how[s.task.at]
        if not task.begun:
            self.begin_moving(s, seat, rng)
        if how == m.THIS:
            self.relocate(s, seat, task.card, m.IN_PLAY)
            return True
        while task.left > 0:
            count, action = self.find_pick(s, seat, 0)
            if count == 0:
                break
            if how == m.AT_RANDOM:
                action = self.find_pick(s, seat, rng.below(count))[1]
            elif how == m.UP_TO or count > 1:
                return False
            self.pick(s, seat, action)
        return True

    def pick(self, s: S, seat: int, action: int) -> None:
        _, card, place = parts_of(action)
        s.task.left -= 1
        self.relocate(s, seat, card, place)

    def list_answers(self, s: S, moves: Moves) -> None:
        """To a choice of effects, or of cards."""
        program, at = self.program, s.task.at
        if program.verb[at] == m.OPTION:
            while at:
                moves.append(action_for(CHOOSE, at, 0))
                at = int(program.jump[at])
            return
        if program.how[at] == m.UP_TO:
            moves.append(action_for(STOP, 0, 0))
        for place in SOURCES:
            if program.where[at] & place:
                pile = self.pile_at(s, s.chooser, place)
                for index in range(pile.size):
                    card = int(pile.items[index])
                    if pile.place_of(card) == index and self.may_pick(s, s.chooser, card):
                        moves.append(action_for(PICK, card, place))

    def answer(self, s: S, action: int) -> None:
        verb, option, _ = parts_of(action)
        if verb == CHOOSE:
            s.task.done = int(self.program.value[option])
            s.task.go_to(option + 1)
        elif verb == STOP:
            s.task.left = 0
        else:
            self.pick(s, s.chooser, action)
