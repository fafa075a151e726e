"""All that a learned bot knows, and the network that is made from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.engine.lanes import LANES
from evenhand.engine.routines import routine
from evenhand.learning.eye import open_eye
from evenhand.learning.mind import FIRST_STATE, MINDS, NETWORKS, Mind, Network
from evenhand.learning.senses import EVALUATION, FEATURES, FIRST_WORD, SCORES, Senses
from evenhand.learning.shapes import Shape
from evenhand.protocol.records import Array, address


def network_for(senses: Senses) -> Network:
    """With weights of 0."""
    network, words = NETWORKS.new(), set(senses.source)
    open_eye(network.eye, senses)
    network.rows_per_seat, network.reads_evaluation = senses.rows, EVALUATION in words
    network.reads_scores = not words.isdisjoint(range(SCORES, FEATURES))
    network.reads_features = not words.isdisjoint(range(FEATURES, FIRST_WORD))
    return network


def mind_for(network: Network, shape: Shape | None) -> Mind:
    mind = MINDS.new()
    mind.network = address(network)
    vars(mind).update(shape=shape, kept_alive=network)
    mind.to_stand, mind.to_weigh = routine(MINDS, Mind.stand), routine(MINDS, Mind.weigh)
    mind.to_pick = routine(MINDS, Mind.pick)
    return mind


def rows_of(senses: Senses) -> int:
    return FIRST_STATE + senses.players * senses.rows


@dataclass(frozen=True, eq=False)
class Knowledge:
    senses: Senses
    shape: Shape | None
    """Of a plain Python state."""
    vectors: Array
    """Of 16-bit floats, as in its file."""
    scalars: Array

    @classmethod
    def of(cls, network: Network, senses: Senses, shape: Shape | None) -> "Knowledge":
        rows, weights = rows_of(senses), network.weights
        return cls(
            senses, shape, weights.vectors[:rows].astype(np.float16), weights.scalars[:rows].copy()
        )

    @classmethod
    def from_weights(cls, senses: Senses, shape: Shape | None, weights: bytes) -> "Knowledge":
        rows = rows_of(senses)
        vectors = np.frombuffer(weights, "<f2", rows * LANES).reshape(rows, LANES)
        scalars = np.frombuffer(weights, "<f4", rows, vectors.nbytes)
        if not (np.isfinite(vectors).all() and np.isfinite(scalars).all()):
            raise ValueError("a weight is not a number")
        return cls(senses, shape, vectors, scalars)

    def weights(self) -> bytes:
        """The vectors as 16-bit floats, and then the scalars as 32-bit."""
        return self.vectors.astype("<f2").tobytes() + self.scalars.astype("<f4").tobytes()

    def network(self) -> Network:
        network = network_for(self.senses)
        network.weights.vectors[: len(self.vectors)] = self.vectors
        network.weights.scalars[: len(self.scalars)] = self.scalars
        return network

    @cached_property
    def mind(self) -> Mind:
        """Every bot with this knowledge shares it, as none keeps anything there between moves."""
        return mind_for(self.network(), self.shape)

    def __deepcopy__(self, memo: dict[int, object]) -> "Knowledge":
        return self
