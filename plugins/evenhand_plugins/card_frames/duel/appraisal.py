"""How good a position of a duel seems, for bots."""

import numpy as np

from evenhand_plugins.card_frames.duel.board import Board
from evenhand_plugins.card_frames.duel.state import State
from evenhand_plugins.card_frames.text import meaning as m


class Appraisal(Board):
    def creature_worth(self, s: State, seat: int, slot: int) -> float:
        keywords, attack, health = (
            s.keywords[seat, slot],
            s.attack[seat, slot],
            s.health[seat, slot],
        )
        worth = 1.0 + health + (0.2 if keywords & m.DEFENDER else 1.2) * attack
        worth += 1.0 + 0.6 * attack if keywords & m.WARD else 0.0
        worth += 3.0 if keywords & m.LETHAL and attack else 0.0
        worth += 0.25 * health if keywords & m.GUARD else 0.0
        worth += 0.3 * attack if keywords & (m.DRAIN | m.WINDFURY | m.STEALTH) else 0.0
        worth -= 0.5 * attack if s.is_frozen[seat, slot] else 0.0
        if not s.is_silent[seat, slot] and self.program.triggers >> 1:
            for trigger in range(m.DIES, m.ALLY):
                worth += 2.0 if self.program.first[s.card[seat, slot], trigger] else 0.0
        return worth - 1.2 * s.boost[seat, slot]

    def strength(self, s: State, seat: int, life: float, card: float) -> float:
        """A rough worth of a seat's position, in points of a creature's health."""
        own = float(max(s.has[seat, m.LIFE], 0))
        found = life * np.sqrt(own * self.life) + 0.1 * s.has[seat, m.MANA]
        found += card * (s.hand[seat].size + s.gifts[seat].size + min(s.owed[seat], 3))
        for resource in range(len(m.RESOURCES), len(m.RESOURCES) + m.MOST_OWN):
            found += 0.5 * s.has[seat, resource]
        for slot in range(self.slots):
            found += self.creature_worth(s, seat, slot) if s.full_health[seat, slot] else 0.0
        return found

    def evaluate(self, s: State, seat: int) -> float:
        return self.strength(s, seat, 0.8, 2.0) - self.strength(s, 1 - seat, 0.8, 2.0)
