"""The network, and weighing the moves of one decision with it. Nothing here knows a game.

One hidden layer gives a position's *worth*: the log-odds of the seat's reward. A move's *appeal* is
what it gains in worth, times a learned trust in such gains, plus a learned liking for the move and
for each thing that it changes.
"""

import math

import numpy as np

from evenhand.engine import lanes
from evenhand.engine.lanes import LANES
from evenhand.learning.eye import Eye, Rows
from evenhand.learning.senses import FIRST_WORD, MAX_STATE_ROWS, MAX_WORDS
from evenhand.protocol.kernels import kernel
from evenhand.protocol.moves import MAX_MOVES
from evenhand.protocol.records import Finder, Record, array
from evenhand.protocol.streams import MAX_SEATS

# The rows of the network. Actions are hashed, since a game may number them in the billions.
OUTPUT, TRUST, FIRST_SEAT = 0, 1, 2
FIRST_TRUST, TRUST_ROWS = FIRST_SEAT + MAX_SEATS, 251
FIRST_ACTION, ACTION_ROWS = FIRST_TRUST + TRUST_ROWS, 8191
FIRST_STATE = FIRST_ACTION + ACTION_ROWS
MAX_ROWS = FIRST_STATE + MAX_STATE_ROWS
NAMES = 3  # a move is known by its number, its kind and its part
NO_ROW = -1
SUREST = 0.01  # how near to 0 or 1 a reward is taken to be, so that its log-odds are finite


class Weights(Record):
    vectors = array("float32", MAX_ROWS, LANES)
    scalars = array("float32", MAX_ROWS)


class Network(Record):
    weights: Weights
    eye: Eye
    rows_per_seat: int
    reads_scores: bool
    reads_evaluation: bool
    reads_features: bool


NETWORKS = Finder(Network)
network_at = NETWORKS.at


class Option(Record):
    """One move of a decision."""

    appeal: float
    chance: float
    gain: float
    trust_row: int
    first_change: int
    last_change: int
    names = array("int32", NAMES)


@kernel
def squashed(worth: float) -> float:
    return 1 / (1 + math.exp(-max(worth, -30.0)))


@kernel
def row_of(change: int) -> int:
    return change ^ change >> 31


@kernel
def sign_of(change: int) -> float:
    return float(change >> 31 | 1)


class Mind(Record):
    """Room for one decision. `changes` lists the position's own rows, and then each option's."""

    sums = array("float32", LANES)
    hidden = array("float32", LANES)
    spare = array("float32", LANES)
    network: int
    to_stand: int
    to_weigh: int
    to_pick: int
    """The addresses of those three methods."""
    seat: int
    worth: float
    own_rows: int
    count: int
    reward: float
    work: int
    """Rows added up so far, by which training is budgeted."""
    facts = array("float64", FIRST_WORD)
    reading = array("int64", MAX_WORDS)
    standing = array("int64", MAX_WORDS)
    """The reading of the position itself."""
    options = array(Option, MAX_MOVES)
    changes: Rows

    def compare_with(self, old: np.ndarray) -> None:
        network = network_at(self.network)
        for word in range(network.eye.facts):
            self.reading[word] = np.float64(self.facts[network.eye.source[word]]).view(np.int64)
        first_row = FIRST_STATE + self.seat * network.rows_per_seat
        network.eye.compare(old, self.reading, self.seat, first_row, self.changes)

    @kernel
    def stand(self, seat: int) -> int:
        """Take the reading to be the position, and work out its worth."""
        network = network_at(self.network)
        weights = network.weights
        self.seat, self.count, self.changes.count = seat, 0, 0
        self.changes.append(FIRST_SEAT + seat, True)
        self.compare_with(network.eye.usual)
        self.own_rows = self.changes.count
        lanes.assign(self.sums, self.sums, 0.0)
        for index in range(self.own_rows):
            lanes.add(self.sums, weights.vectors[self.changes.items[index]], 1.0)
        lanes.gate(self.hidden, self.sums, self.sums)
        self.worth = lanes.dot(self.hidden, weights.vectors[OUTPUT]) + weights.scalars[OUTPUT]
        for word in range(network.eye.words):
            self.standing[word] = self.reading[word]
        self.work += self.own_rows
        return 0

    @kernel
    def weigh(self, action: int, kind: int, part: int, ends: int) -> int:
        """Add an option, whose result is in the reading; or, if it ends the game, in `reward`."""
        weights, first = network_at(self.network).weights, self.changes.count
        if ends:
            reward = min(max(self.reward, SUREST), 1 - SUREST)
            return self.add_option(action, kind, part, math.log(reward / (1 - reward)), 0.0, first)
        self.compare_with(self.standing)
        lanes.assign(self.spare, self.sums, 1.0)
        liking = 0.0
        for index in range(first, self.changes.count):
            sign, row = sign_of(self.changes.items[index]), row_of(self.changes.items[index])
            lanes.add(self.spare, weights.vectors[row], sign)
            liking += sign * float(weights.scalars[row])
        lanes.gate(self.spare, self.spare, self.spare)
        worth = lanes.dot(self.spare, weights.vectors[OUTPUT]) + weights.scalars[OUTPUT]
        self.work += self.changes.count - first
        return self.add_option(action, kind, part, worth, liking, first)

    def add_option(
        self, action: int, kind: int, part: int, worth: float, liking: float, first: int
    ) -> int:
        weights, option = network_at(self.network).weights, self.options[self.count]
        self.count += 1
        option.first_change, option.last_change = first, self.changes.count
        option.gain = worth - self.worth
        option.trust_row = FIRST_TRUST + kind % TRUST_ROWS
        option.names[0] = FIRST_ACTION + action % ACTION_ROWS
        option.names[1] = FIRST_ACTION + (-1 - kind) % ACTION_ROWS if kind >= 0 else NO_ROW
        option.names[2] = FIRST_ACTION + (ACTION_ROWS // 2 + part) % ACTION_ROWS
        if part < 0:
            option.names[2] = NO_ROW
        for name in range(NAMES):
            row = option.names[name]
            if row != NO_ROW:
                liking += lanes.dot(self.hidden, weights.vectors[row]) + float(weights.scalars[row])
        trust = float(weights.scalars[TRUST]) + float(weights.scalars[option.trust_row])
        option.appeal = trust * option.gain + liking
        return self.count

    @kernel
    def pick(self, draw: int, cut: int) -> int:
        """The number of an option, by a draw below 2**31.

        Options with under `cut` per cent of the best one's chance get none.
        """
        best, total = -1e300, 0.0
        for index in range(self.count):
            best = max(best, self.options[index].appeal)
        for index in range(self.count):
            chance = math.exp(self.options[index].appeal - best)
            self.options[index].chance = chance if chance * 100 >= cut else 0.0
            total += self.options[index].chance
        left, picked = draw / 2**31, 0
        for index in range(self.count):
            self.options[index].chance /= total
            if left >= 0 and self.options[index].chance > 0:
                picked = index
            left -= self.options[index].chance
        return picked


MINDS = Finder(Mind)
mind_at = MINDS.at
