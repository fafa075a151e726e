"""A rough idea of what each card does for its owner, for the bot."""

import numpy as np

from evenhand import Array
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Effect, Meaning

ECONOMY, FORCE, POINTS, ACTIONS = range(4)
"""What helps to buy, what helps to win now, what counts at the end; in coins, but for actions."""
_GAINS = {
    m.COINS: (ECONOMY, 1.0),
    m.BUYS: (ECONOMY, 0.2),
    m.ATTACK: (FORCE, 1.0),
    m.LIFE: (FORCE, 0.7),
    m.POINTS: (FORCE, 1.0),
    m.ACTIONS: (ACTIONS, 1.0),
}
_HOW_OFTEN = {m.PLAYED: 1.0, m.TURN_ENDS: 1.0, m.ALLY: 0.5, m.YOU_PLAY: 0.7, m.SCRAPPED: 0.2}
USUAL_COUNT, USUAL_DECK = 2, 25


def _size(effect: Effect) -> float:
    amount, count = effect.amount, effect.count
    size = amount.value * (amount.sides + 1) / 2 + amount.plus if amount.sides else amount.value
    if count and count.what == m.EMPTY_PILES:
        return 0.3 * size
    usual = USUAL_DECK if count and count.of.where == m.OWNED else USUAL_COUNT
    return size * usual / count.every if count else size


def _of_move(effect: Effect) -> float:
    if effect.on.whose != m.YOU:
        return 1.2
    if effect.thing == m.TRASH:
        return 0.0 if effect.on.how == m.THIS else 0.7
    if effect.on.where == m.HAND:
        return -0.7 * _size(effect) if effect.on.how != m.UP_TO else -1.5
    return 1.2


def yield_of(effect: Effect) -> Array:
    found, sign = np.zeros(4), 1 if effect.on.whose & m.YOU else -1
    if effect.branches:
        each = [sum(map(yield_of, branch), found) for branch in effect.branches]
        return max(each, key=np.sum) * (0.5 if effect.verb == m.IF else 1)
    if effect.verb in (m.GAIN, m.LOSE, m.PAY):
        kind, weight = _GAINS.get(effect.thing, (ECONOMY, 0.7))
        found[kind] = weight * _size(effect) * sign * (1 if effect.verb == m.GAIN else -1)
    elif effect.verb in (m.DAMAGE, m.RESTORE):
        found[FORCE] = _size(effect) * sign * (-1 if effect.verb == m.DAMAGE else 0.5)
    elif effect.verb == m.DRAW:
        found[[ECONOMY, FORCE]] = _size(effect) * sign * np.array([0.9, 0.4])
    elif effect.verb in (m.MOVE, m.REPLAY):
        found[ECONOMY] = _of_move(effect)
    return found


def yields_of(meaning: Meaning) -> Array:
    found = np.zeros(4)
    for ability in meaning.abilities:
        for effect in ability.effects:
            if ability.trigger == m.WORTH:
                found[POINTS] += _size(effect) * (1 if effect.verb == m.GAIN else -1)
            else:
                found += yield_of(effect) * _HOW_OFTEN.get(ability.trigger, 0.2)
    return found
