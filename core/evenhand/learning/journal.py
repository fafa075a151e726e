"""The positions of a game in training, and the gradient that its result gives.

Worth is learned by TD(lambda) (Sutton, 1988). Appeal is learned by a policy gradient, with those
returns as its advantages (Schulman and others, 2016), and a bonus for keeping options open.
"""

import math

from evenhand.engine import lanes
from evenhand.engine.lanes import LANES
from evenhand.learning.eye import MAX_ROWS_LISTED
from evenhand.learning.mind import (
    MAX_ROWS,
    NAMES,
    NO_ROW,
    OUTPUT,
    TRUST,
    Option,
    Weights,
    mind_at,
    network_at,
    row_of,
    sign_of,
    squashed,
)
from evenhand.protocol.kernels import kernel
from evenhand.protocol.moves import MAX_MOVES
from evenhand.protocol.records import Array, Finder, Record, array
from evenhand.protocol.streams import MAX_SEATS

MAX_POSITIONS, MAX_OPTIONS, MAX_LISTED = 2048, 16 * MAX_MOVES, 4 * MAX_ROWS_LISTED
NO_CHOICE = -1
TRACE = 0.8  # lambda: how much of a return comes from what followed, and not from the next guess
POLICY_WEIGHT = 0.3  # how much appeal shapes the hidden layer, beside worth
NEGLIGIBLE = 0.002  # the chance of an option whose gradient is not worth working out


class Gradient(Record):
    of: Weights
    touched = array("bool", MAX_ROWS)
    uses = array("int32", MAX_ROWS)
    """The positions that had each row."""

    def add_vector(self, row: int, vector: Array, scale: float) -> None:
        lanes.add(self.of.vectors[row], vector, scale)
        self.touched[row] = True

    def add_scalar(self, row: int, amount: float) -> None:
        self.of.scalars[row] += amount
        self.touched[row] = True


class Position(Record):
    hidden = array("float32", LANES)
    seat: int
    value: float
    first_row: int
    last_row: int
    first_option: int
    last_option: int
    chosen: int
    entropy: float


class Journal(Record):
    gradient: Gradient
    pull = array("float32", LANES)
    """The gradient at the hidden layer."""
    mind: int
    to_note: int
    to_learn: int
    """The addresses of those two methods."""
    curiosity: float
    """The weight of the bonus for entropy."""
    rewards = array("float64", MAX_SEATS)
    surprise: float
    """The sum of the squared advantages of `decisions`."""
    decisions: int
    count: int
    options_kept: int
    rows_kept: int
    positions = array(Position, MAX_POSITIONS)
    options = array(Option, MAX_OPTIONS)
    rows = array("int32", MAX_LISTED)

    def keep_rows(self, first: int, last: int) -> None:
        changes = mind_at(self.mind).changes
        for index in range(first, last):
            self.rows[self.rows_kept + index - first] = changes.items[index]
        self.rows_kept += last - first

    @kernel
    def note(self, chosen: int) -> int:
        """Keep the mind's position, and the option that it chose there, if any."""
        mind, position = mind_at(self.mind), self.positions[self.count]
        self.count += 1
        lanes.assign(position.hidden, mind.hidden, 1.0)
        position.seat, position.value = mind.seat, squashed(mind.worth)
        position.first_row = self.rows_kept
        self.keep_rows(0, mind.own_rows)
        position.last_row, position.first_option = self.rows_kept, self.options_kept
        position.chosen, position.entropy = NO_CHOICE, 0.0
        for index in range(mind.count):
            option = mind.options[index]
            if index == chosen:
                position.chosen = self.options_kept
            elif option.chance < NEGLIGIBLE:
                continue
            position.entropy -= option.chance * math.log(option.chance)
            kept = self.options[self.options_kept]
            self.options_kept += 1
            kept.become(option)
            kept.first_change = self.rows_kept
            self.keep_rows(option.first_change, option.last_change)
            kept.last_change = self.rows_kept
        position.last_option = self.options_kept
        full = self.options_kept > MAX_OPTIONS - MAX_MOVES or self.count == MAX_POSITIONS
        if full or self.rows_kept > MAX_LISTED - MAX_ROWS_LISTED:
            for index in range(self.count):  # each seat's last guess stands in for its reward
                self.rewards[self.positions[index].seat] = self.positions[index].value
            self.learn()
        return self.count

    @kernel
    def learn(self) -> int:
        """Go back through the game from its `rewards`, and clear the journal."""
        output = network_at(mind_at(self.mind).network).weights.vectors[OUTPUT]
        for index in range(self.count - 1, -1, -1):
            position = self.positions[index]
            error = self.rewards[position.seat] - position.value
            self.rewards[position.seat] = position.value + TRACE * error
            self.gradient.add_vector(OUTPUT, position.hidden, error)
            self.gradient.add_scalar(OUTPUT, error)
            lanes.assign(self.pull, output, error)
            if position.chosen != NO_CHOICE:
                self.learn_choice(position, error)
            lanes.gate(self.pull, self.pull, position.hidden)
            for place in range(position.first_row, position.last_row):
                self.gradient.add_vector(self.rows[place], self.pull, 1.0)
                self.gradient.uses[self.rows[place]] += 1
        self.count = self.options_kept = self.rows_kept = 0
        return 0

    def learn_choice(self, position: Position, advantage: float) -> None:
        weights, gradient = network_at(mind_at(self.mind).network).weights, self.gradient
        self.surprise += advantage * advantage
        self.decisions += 1
        for index in range(position.first_option, position.last_option):
            option = self.options[index]
            push = advantage * ((index == position.chosen) - option.chance)
            push -= self.curiosity * option.chance * (math.log(option.chance) + position.entropy)
            gradient.add_scalar(TRUST, push * option.gain)
            gradient.add_scalar(option.trust_row, push * option.gain)
            for name in range(NAMES):
                row = option.names[name]
                if row != NO_ROW:
                    gradient.add_vector(row, position.hidden, push)
                    gradient.add_scalar(row, push)
                    lanes.add(self.pull, weights.vectors[row], push * POLICY_WEIGHT)
            for place in range(option.first_change, option.last_change):
                row = self.rows[place]
                gradient.add_scalar(row_of(row), push * sign_of(row))


JOURNALS = Finder(Journal)
journal_at = JOURNALS.at
