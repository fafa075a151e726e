"""The optimiser protocol: improving a population, a generation at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from evenhand.protocol.params import Plugin, param
from evenhand.protocol.records import Array
from evenhand.protocol.space import Space


@dataclass
class Population:
    """One row per design. It is all that a checkpoint holds."""

    values: Array
    scores: Array
    """A column per objective."""
    memory: dict[str, Array] = field(default_factory=dict)
    """Whatever else the optimiser needs in order to go on."""


class Problem(Protocol):
    """What a study hands an optimiser."""

    space: Space
    rng: np.random.Generator
    """Renewed for each generation, so that a resumed search makes the same draws."""

    def measure(self, values: Array, effort: int = 1) -> Array:
        """Scores for rows of values, from this generation's games. Each row is one evaluation.

        `effort` multiplies the games and the evaluations that they count as, and has its own deals.
        """

    def costs(self, scores: Array) -> Array:
        """The scores turned so that lower is better. On a ladder: the edits, and all the rest."""

    def shortfall(self, scores: Array) -> Array:
        """How far each row is from meeting all targets; 0 if it meets them."""

    def satisfied(self, scores: Array) -> Array:
        """Whether each row leaves nothing to gain but fewer edits."""

    def refreshed(self, population: Population) -> Array:
        """The survivors' scores, comparable with this generation's; measured again if need be."""


class Optimizer(Plugin):
    population: int = param(100, 4, 10_000, "designs per generation")
    evaluations: int = param(25_000, 4, 10**9, "designs measured in all")

    def search(self, problem: Problem, start: Population) -> Iterator[Population]:
        """Yield each next generation, without end. The study stops when the budget is spent."""
        raise NotImplementedError
