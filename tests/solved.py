"""Exact answers for Pig, tic-tac-toe and Kuhn poker, worked out with none of Evenhand's rules."""

from functools import cache
from itertools import permutations, product

import numpy as np

from evenhand import Bot, Play

GOAL = 100


def _pig_turn(next_turn, holds=None):
    """The mover's chance by (own score, other's score, stake), and where it holds.

    `next_turn` is the other's chance at the start of its turn. With no `holds`, play is optimal.
    """
    own, chance = np.arange(GOAL)[:, None], np.ones((GOAL, GOAL, GOAL + 7))
    held = np.ones(chance.shape, bool)
    for stake in range(GOAL - 1, -1, -1):
        rolling = (1 - next_turn.T + chance[:, :, stake + 2 : stake + 7].sum(axis=2)) / 6
        holding = 1 - next_turn.T[np.minimum(own[:, 0] + stake, GOAL - 1)]
        choice = holding > rolling if holds is None else holds[:, :, stake]
        held[:, :, stake] = choice & (stake > 0)
        going_on = np.where(held[:, :, stake], holding, rolling)
        chance[:, :, stake] = np.where(own + stake >= GOAL, 1, going_on)
    return chance[:, :, 0], held


def _settled(first_holds, second_holds):
    first = second = np.full((GOAL, GOAL), 0.5)
    while True:
        new, held = _pig_turn(second, first_holds)
        second = new if second_holds is None else _pig_turn(new, second_holds)[0]
        if np.abs(new - first).max() < 1e-5:
            return new[0, 0], second[0, 0], held
        first = new


def optimal_pig(hold_at=20):
    """By value iteration: an optimal first player's chance against its like, and the share of the
    points that optimal play takes from `hold`, over both seats."""
    going_first, _, optimal = _settled(None, None)
    holds = np.broadcast_to(np.arange(GOAL + 7) >= hold_at, optimal.shape)
    as_first, hold_as_first, _ = _settled(optimal, holds)
    return going_first, (as_first + 1 - hold_as_first) / 2


LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]


@cache
def _outcome(own, other):
    """For the side to move: 1, 0 or -1."""
    if any(other & line == line for line in LINES):
        return -1
    free = [cell for cell in range(9) if not (own | other) >> cell & 1]
    return max((-_outcome(other, own | 1 << cell) for cell in free), default=0)


class Perfect(Bot):
    """Tic-tac-toe by minimax. It takes any of the best moves."""

    def choose(self, game, state, moves):
        own, other = int(state.marks[self.seat]), int(state.marks[1 - self.seat])
        outcomes = {move: -_outcome(other, own | 1 << move) for move in moves}
        return self.rng.choice([m for m in moves if outcomes[m] == max(outcomes.values())])


TURNS = [(), (0,), (1,), (0, 1)]  # the bids after which somebody acts; 1 is a bet


def kuhn_strategy(game, bot, tries=2000):
    """How often a bot bets, by its card and the bids so far."""
    bets = {}
    for card, bids in product(range(3), TURNS):
        play, seat, other = Play(game), len(bids) % 2, (card + 1) % 3
        play.state.cards, play.state.bids = (other, card) if seat else (card, other), bids
        seated = play.sit(bot, seat)
        bets[card, bids] = np.mean([play.choice_of(seated) for _ in range(tries)])
    return bets


def _chips(cards, bids, strategies):
    """The first seat's, on average."""
    if bids in ((1, 0), (0, 1, 0)):
        return 1 if bids == (1, 0) else -1
    if bids not in TURNS:
        return (1 + bids[-1]) * (1 if cards[0] > cards[1] else -1)
    bet = strategies[len(bids) % 2][cards[len(bids) % 2], bids]
    return sum(p * _chips(cards, (*bids, bid), strategies) for bid, p in enumerate((1 - bet, bet)))


def exploitability(bets):
    """The chips per hand that the best reply wins, over both seats. It tries every pure one."""
    best = []
    for seat in range(2):
        places = list(product(range(3), [bids for bids in TURNS if len(bids) % 2 == seat]))
        replies = [dict(zip(places, pure, strict=True)) for pure in product((0, 1), repeat=6)]
        pairs = [(bets, reply) if seat else (reply, bets) for reply in replies]
        chips = [
            np.mean([_chips(c, (), pair) for c in permutations(range(3), 2)]) for pair in pairs
        ]
        best.append(-min(chips) if seat else max(chips))
    return sum(best) / 2
