"""Games of one throw, whose odds for any two decks can be worked out exactly."""

from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

from evenhand import OVER, DeckGame, Pool, Record, kernel, load_game, param
from evenhand.pipeline.run import open_run

FIRST_SEAT = 0.2  # its advantage, in log odds


class Throw(Record):
    done: bool
    winner: int


@kernel
class Counters(DeckGame):
    """Units have strengths, counter one another, and gain in some pairs and threes."""

    state, streams, default_bot, usual_length = Throw, ("dice",), "random", 1
    units: int = param(10, 2, 60, tunable=False)
    size: int = param(1, 1, 6, tunable=False)
    most: int = param(1, 1, 3, tunable=False)
    draw: int = param(0, help="which such game", tunable=False)
    strength: float = param(0.15, tunable=False)
    chance_of_first: float

    def prepare(self):
        rng, count = np.random.default_rng(self.draw), self.units
        self.power = rng.normal(0, self.strength, count)
        counters = np.triu(rng.normal(0, 0.5 / self.size, (count, count)), 1)
        self.counters = counters - counters.T
        self.sets = [(rng.choice(count, n), rng.normal(0, 0.3)) for n in [2, 3] * (self.size - 1)]

    def pool(self):
        return Pool([f"u{number}" for number in range(self.units)], self.size, self.most)

    def lead(self, one, other):
        """In log odds, for each row of `one` against each of `other`."""
        own, theirs = (
            d @ self.power + sum(gain * d[:, units].all(axis=1) for units, gain in self.sets)
            for d in (one, other)
        )
        return own[:, None] - theirs + one @ self.counters @ other.T

    def bring(self, decks):
        one, other = (np.bincount(deck, minlength=self.units)[None] for deck in decks)
        self.chance_of_first = 1 / (1 + np.exp(-FIRST_SEAT - self.lead(one, other)[0, 0]))

    def turn(self, state):
        return OVER if state.done else 0

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        state.done, state.winner = True, int(chance.dice.uniform() >= self.chance_of_first)

    def score(self, state, seat):
        return float(state.done and state.winner == seat)


def exact_table(rules, one, other):
    lead = load_game(Counters, **rules).lead(np.array(one), np.array(other))
    return np.mean([1 / (1 + np.exp(-seat - lead)) for seat in (FIRST_SEAT, -FIRST_SEAT)], axis=0)


def exact_equilibrium(table):
    """By SciPy's linear programming, which the product does not use."""
    count = len(table)
    return linprog(np.zeros(count), table - 0.5, np.zeros(count), [np.ones(count)], [1]).x


def every_deck(units, size, most):
    return np.array([d for d in product(range(most + 1), repeat=units) if sum(d) == size])


def exploitability(rules, found):
    """What the best of all decks truly wins against a metagame's field, over a half."""
    variants = [variant for choice in found.choices for variant in choice.variants]
    field = [[v.cards.get(f"u{n}", 0) for n in range(rules["units"])] for v in variants]
    shares = np.array([variant.share for variant in variants])
    table = exact_table(rules, every_deck(rules["units"], rules["size"], rules["most"]), field)
    return (table @ shares / shares.sum()).max() - 0.5


def metagame_run(**keys):
    return open_run({"kind": "metagame", "game": __file__, "bot": "random", **keys}, Path())


def explored(**keys):
    return metagame_run(**keys).kind.explore("own").metagame


FACTIONS = """
from typing import Literal
from evenhand import OVER, Game, param

NAMES = ("elf", "orc", "undead")

class State:
    def __init__(self):
        self.points, self.moves = [0, 0, 0], 0

class Factions(Game):
    state, streams = State, ("dice",)
    players: int = param(2, 2, 3, tunable=False)
    first: Literal["elf", "orc", "undead"] = param("elf")
    second: Literal["elf", "orc", "undead"] = param("elf")
    third: Literal["elf", "orc", "undead"] = param("elf", tunable=False)
    orc_bonus: int = param(0, 0, 4)

    def turn(self, state):
        return OVER if state.moves == 2 * self.players else state.moves % self.players

    def legal(self, state, moves):
        moves.extend([0, 1])

    def apply(self, state, action, chance):
        picks = [NAMES.index(name) for name in (self.first, self.second, self.third)]
        seat = state.moves % self.players
        own, prey = picks[seat], picks[(seat + 1) % self.players]
        edge = ((prey - own) % 3 == 1) + self.orc_bonus * (own == 1)
        state.points[seat] += chance.dice.below(6) + action + edge
        state.moves += 1

    def score(self, state, seat):
        return state.points[seat]
"""


def faction_odds(lead):
    """Of random play, for a faction that gets so many more points in all."""
    gaps = np.ones(1)
    for faces in (6, 2) * 4:
        gaps = np.convolve(gaps, np.ones(faces) / faces)
    totals = np.arange(len(gaps)) - len(gaps) // 2 + lead
    return gaps[totals > 0].sum() + gaps[totals == 0].sum() / 2
