"""One step of training: adding up the journals' gradients, and moving the ties along them."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from evenhand.engine import lanes
from evenhand.engine.lanes import LANES
from evenhand.engine.native import native
from evenhand.learning.journal import Gradient, Journal, journal_at
from evenhand.learning.knowledge import rows_of
from evenhand.learning.mind import FIRST_SEAT, FIRST_STATE, FIRST_TRUST, OUTPUT, TRUST, Network
from evenhand.learning.senses import Senses
from evenhand.learning.sharing import ties_for
from evenhand.protocol.kernels import can_compile, kernel
from evenhand.protocol.records import Array, Record, address, addresses, array, pack

MEMORY = 0.99  # of the running size of a tie's gradient, by which its step is divided (RMSProp)
SCALAR_RATE = 2.5  # times the rate of the vectors
PATTERN_UNITS = 80
"""These see only boards. Otherwise counts take over every unit, and no line is ever learned."""
VECTOR, SCALAR, STEPS = range(3)  # the columns of `sizes`


class Step(Record):
    vector = array("float32", LANES)
    common = array("float32", LANES)
    shift = array("float32", LANES)
    open_to_all = array("float32", LANES)
    rate: float
    rows: int


@kernel
def _clear(gradient: Gradient, row: int) -> None:
    lanes.assign(gradient.of.vectors[row], gradient.of.vectors[row], 0.0)
    gradient.of.scalars[row], gradient.touched[row], gradient.uses[row] = 0.0, False, 0


@kernel
def _gather(total: Gradient, journals: Array, rows: int) -> None:
    """In a fixed order, so that the sum does not depend on the number of cores."""
    for number in range(1, len(journals)):
        gradient = journal_at(journals[number]).gradient
        for row in range(rows):
            if gradient.touched[row]:
                total.add_vector(row, gradient.of.vectors[row], 1.0)
                total.add_scalar(row, float(gradient.of.scalars[row]))
                total.uses[row] += gradient.uses[row]
                _clear(gradient, row)


@kernel
def _take(
    step: Step,
    network: Network,
    journals: Array,
    starts: Array,
    rows: Array,
    factors: Array,
    on_a_board: Array,
    sizes: Array,
) -> None:
    """Inputs count from their means, or those that most positions have would drive units dead."""
    total, weights, positions = journal_at(journals[0]).gradient, network.weights, 1e-9
    _gather(total, journals, step.rows)
    lanes.assign(step.common, step.common, 0.0)
    lanes.assign(step.shift, step.shift, 0.0)
    for row in range(FIRST_SEAT, FIRST_TRUST):
        positions += total.uses[row]
        lanes.add(step.common, total.of.vectors[row], 1.0)
    for tie in range(len(starts) - 1):
        size, scalar, mean, touched = sizes[tie], 0.0, 0.0, False
        size[VECTOR], size[SCALAR] = MEMORY * size[VECTOR], MEMORY * size[SCALAR]
        size[STEPS] = MEMORY * size[STEPS] + 1
        for index in range(starts[tie], starts[tie + 1]):
            row = rows[index]
            if total.touched[row]:
                if not touched:
                    lanes.assign(step.vector, step.vector, 0.0)
                touched = True
                lanes.add(step.vector, total.of.vectors[row], factors[index])
                scalar += factors[index] * float(total.of.scalars[row])
                mean += factors[index] * total.uses[row] / positions if row >= FIRST_STATE else 0.0
        if not touched:
            continue
        lanes.add(step.vector, step.common, -mean)
        if not on_a_board[tie]:
            lanes.gate(step.vector, step.vector, step.open_to_all)
        size[VECTOR] += lanes.dot(step.vector, step.vector) / LANES
        size[SCALAR] += scalar * scalar
        scale = step.rate / math.sqrt(size[VECTOR] / size[STEPS] + 1e-4)
        scalar *= SCALAR_RATE * step.rate / math.sqrt(size[SCALAR] / size[STEPS] + 1e-4)
        for index in range(starts[tie], starts[tie + 1]):
            lanes.add(weights.vectors[rows[index]], step.vector, scale * factors[index])
            weights.scalars[rows[index]] += scalar * factors[index]
        lanes.add(step.shift, step.vector, scale * mean)
    for row in range(FIRST_SEAT, FIRST_TRUST):
        lanes.add(weights.vectors[row], step.shift, -1.0)
    for row in range(step.rows):
        if total.touched[row]:
            _clear(total, row)


class Stepper:
    def __init__(self, network: Network, senses: Senses) -> None:
        self._network, self._ties = network, ties_for(senses, network.eye)
        self._step = pack(Step())
        self._step.rows, self._step.open_to_all[PATTERN_UNITS:] = rows_of(senses), 1
        self.sizes = np.zeros((len(self._ties.on_a_board), 3))
        self._take: Callable[..., None] = partial(_take, self._step, network)
        if can_compile():
            arrays = ("integers", "integers", "integers", "vector", "integers", "matrix")
            run = native(_take, Step, Network, *arrays).run
            self._take = lambda *rest: run((address(self._step), address(self._network), *rest))

    def scatter(self, seed: int) -> None:
        """Draw the first weights. Most units start off, and so find their own work."""
        ties, weights = self._ties, self._network.weights
        draws = np.random.default_rng(seed).normal(0, 0.12, (len(self.sizes), LANES))
        draws[:, :PATTERN_UNITS] *= 2 * ties.on_a_board[:, None]
        each = np.repeat(draws.astype(np.float32), np.diff(ties.starts), axis=0)
        np.add.at(weights.vectors, ties.rows, each * ties.factors[:, None].astype(np.float32))
        weights.vectors[FIRST_SEAT:FIRST_TRUST] -= 0.5
        weights.vectors[FIRST_TRUST:FIRST_STATE] = weights.vectors[TRUST] = 0
        weights.vectors[OUTPUT] = 0.1 * (-1.0) ** np.arange(LANES)
        weights.scalars[TRUST] = 2

    def step(self, journals: Sequence[Journal], rate: float) -> None:
        ties, self._step.rate = self._ties, rate
        arrays = ties.starts, ties.rows, ties.factors, ties.on_a_board, self.sizes
        self._take(addresses(journals), *arrays)
