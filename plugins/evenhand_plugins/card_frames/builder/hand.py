"""The cards of a hand that play themselves."""

from evenhand import array
from evenhand_plugins.card_frames.builder.effects import Effects
from evenhand_plugins.card_frames.builder.state import State
from evenhand_plugins.card_frames.program import MOST_CARDS, NONE
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Meaning, all_effects

# Cards that are no Actions play themselves: those that only draw, those that ask, those that
# only give coins, and the rest.
NEVER, LAST, MONEY, SECOND, FIRST = range(5)


def order_of(meaning: Meaning) -> int:
    abilities = [each for each in meaning.abilities if each.trigger not in (m.WORTH, m.BOUGHT)]
    verbs = {e.verb for each in abilities for e in all_effects(each.effects)}
    if verbs & {m.MOVE, m.REPLAY} and any(each.trigger == m.PLAYED for each in abilities):
        return SECOND
    if m.DRAW in verbs or any(each.trigger == m.YOU_PLAY for each in abilities):
        return FIRST
    return LAST if abilities else NEVER


def money_of(meaning: Meaning) -> int:
    """The coins of a card that does nothing else when it is played. Otherwise 0."""
    match [each for each in meaning.abilities if each.trigger in (m.PLAYED, m.YOU_PLAY)]:
        case [m.Ability(m.PLAYED, (effect,))]:
            plain = m.Effect(m.GAIN, m.Amount(effect.amount.value), thing=m.COINS)
            return effect.amount.value if effect == plain else 0
    return 0


class Hand(Effects):
    order, money = array("int8", MOST_CARDS), array("int16", MOST_CARDS)

    def play_next(self, s: State) -> bool:
        """One of the cards that play themselves. False if there is none."""
        hand, found, soonest = s.hand[s.mover], NONE, NEVER
        for place in range(hand.size - 1, -1, -1):
            if self.order[hand.items[place]] > soonest:
                found, soonest = int(hand.items[place]), self.order[hand.items[place]]
        if soonest == MONEY and not self.is_watched(s):
            self.play_money(s)
        elif found != NONE:
            hand.remove(found)
            self.put_in_play(s, found)
        return found != NONE

    def is_watched(self, s: State) -> bool:
        """Whether a card in play waits for others to be played."""
        for place in range(s.in_play.size):
            if self.program.first[s.in_play.items[place], m.YOU_PLAY]:
                return True
        return False

    def play_money(self, s: State) -> None:
        """All at once. These are most of the cards played, and the agenda would double the time."""
        hand, kept, coins = s.hand[s.mover], 0, 0
        for place in range(hand.size):
            card, hand.items[place] = int(hand.items[place]), 0
            if self.order[card] == MONEY:
                s.in_play.add(card)
                coins += self.money[card]
            else:
                hand.items[kept], kept = card, kept + 1
        hand.size = kept
        self.add_to(s, s.mover, m.COINS, coins)
