"""A deck-builder's score."""

from evenhand import array
from evenhand_plugins.card_frames.builder.effects import OWN_PLACES, Effects
from evenhand_plugins.card_frames.builder.state import State
from evenhand_plugins.card_frames.program import MOST_CARDS, NONE
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Meaning


class Points(Effects):
    varies, worth = array("bool", MOST_CARDS), array("int32", MOST_CARDS)
    """Whether its points depend on a count; and if not, what they are."""

    def _take_points(self, card: int, meaning: Meaning) -> None:
        points = [e for each in meaning.abilities if each.trigger == m.WORTH for e in each.effects]
        self.varies[card] = any(effect.count for effect in points)
        self.worth[card] = sum(e.amount.value * (1 if e.verb == m.GAIN else -1) for e in points)

    def worth_of(self, s: State, seat: int, card: int) -> int:
        program, at, found, times = self.program, int(self.program.first[card, m.WORTH]), 0, 0
        while program.verb[at] != m.END:
            if program.verb[at] == m.COUNT:
                times = self.count(s, at, seat, NONE) // int(program.value[at])
            else:
                points = int(program.value[at]) * (times if program.scaled[at] else 1)
                found += points if program.verb[at] == m.GAIN else -points
            at += 1
        return found

    def score(self, s: State, seat: int) -> float:
        if self.by_life:
            return int(s.has[seat, m.LIFE])
        found = int(s.has[seat, m.POINTS])
        for place in OWN_PLACES:
            if place != m.IN_PLAY or seat == s.mover:
                for card in self.pile_at(s, seat, place).cards():
                    found += self.worth_of(s, seat, card) if self.varies[card] else self.worth[card]
        return found
