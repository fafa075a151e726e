"""What a bot does to the state is undone, and told from harmless looking."""

import copy
import random
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pytest

from evenhand import Play, load_game
from evenhand.protocol.keeping import Kept


@dataclass(slots=True)
class Card:
    power: int
    marks: list = field(default_factory=list)


class State:
    def __init__(self):
        self.cards = [Card(1000), Card(2)]
        self.hands = ([self.cards[0]], deque([self.cards[1]]))
        self.seen, self.counts, self.order = {1}, Counter(a=2), OrderedDict(a=1, b=2)
        self.board, self.flags = np.zeros((2, 2)), bytearray(2)
        self.looked_up, self._memo, self.turn = defaultdict(int), {}, 0
        self.itself = self

    @cached_property
    def total(self):
        return sum(card.power for card in self.cards)

    def plain(self):
        return repr({name: value for name, value in vars(self).items() if name != "itself"})


CHANGES = [
    "s.turn += 1",
    "del s.turn",
    "s.cards.reverse()",
    "s.cards = []",
    "s.cards[0].power = 5",
    "s.hands[0][0].marks.append(1)",
    "s.hands[1].clear()",
    "s.seen.add(2)",
    "s.counts['b'] += 1",
    "s.order.pop('a')",
    "s.board[1, 1] = 3",
    "s.flags[0] = 1",
    "copy.copy(s).cards.pop()",
]
HARMLESS = [
    "s.total",
    "s.looked_up['x']",
    "s._memo[1] = 2",
    "s.cards[0].power += 1; s.cards[0].power -= 1",
    "s.cards.append(1); s.cards.pop()",
    "s.cards = list(s.cards)",
    "copy.deepcopy(s).cards.pop()",
]


@pytest.mark.parametrize("codes, fault", [(CHANGES, True), (HARMLESS, False)])
def test_each_change_is_undone_and_only_real_ones_count(codes, fault):
    for code in codes:
        state = State()
        before, card, kept = state.plain(), state.cards[0], Kept(state)
        exec(code, {"s": state, "copy": copy})
        assert kept.restore() is fault, code
        assert state.plain() == before and state.cards[0] is state.hands[0][0] is card, code


def test_any_run_of_changes_is_undone():
    rng, state = random.Random(1), State()
    before = state.plain()
    for _ in range(200):
        kept = Kept(state)
        for code in rng.sample(CHANGES + HARMLESS, 4):
            try:
                exec(code, {"s": state, "copy": copy})
            except (AttributeError, IndexError):  # an earlier change has removed it
                continue
        kept.restore()
        assert state.plain() == before


def test_a_compiled_games_state_is_put_back():
    play = Play(load_game("tic_tac_toe"))
    before, kept = str(play), Kept(play.state)
    play.game.apply(play.state, 4, play.chance)
    assert str(play) != before and kept.restore() and str(play) == before
