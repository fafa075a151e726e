"""A monster's chromosome, and how a child gets one."""

import numpy as np

from evenhand import Array, Stream, kernel

GENES = 9
HEAD, BODY, ARMS, LEGS, WINGS, TAIL, ATTACK, DEFENCE, ELEMENT = range(GENES)
"""The first six name the starting monster whose picture part it wears."""
FOUNDERS = 8
ELEMENTS = ("air", "earth", "water", "fire")
"""Each rules the next, and the last rules the first."""
KINDS = len(ELEMENTS)
LOWEST = np.array([0] * ATTACK + [4, 1, 0])
HIGHEST = np.array([FOUNDERS - 1] * ATTACK + [7, 3, KINDS - 1])
FULL_FORCE = 6
CROSSOVERS = ("uniform", "one_point", "two_point", "arithmetic")
UNIFORM, ONE_POINT, TWO_POINT, ARITHMETIC = range(len(CROSSOVERS))


@kernel
def rules_over(element: int, other: int) -> bool:
    return (element + 1) % KINDS == other


@kernel
def cross(child: Array, one: Array, other: Array, crossover: int, rng: Stream) -> None:
    """Under every crossover, each gene is as likely to come from one parent as from the other."""
    start, end, side = GENES, GENES, rng.below(2)
    if crossover == ONE_POINT:
        start = 1 + rng.below(GENES - 1)
    elif crossover == TWO_POINT:
        first, second = 1 + rng.below(GENES - 1), 1 + rng.below(GENES - 2)
        second += second >= first
        start, end = min(first, second), max(first, second)
    for gene in range(GENES):
        if crossover in (UNIFORM, ARITHMETIC):
            side = rng.below(2)
        elif gene in (start, end):
            side = 1 - side
        if crossover == ARITHMETIC and gene in (ATTACK, DEFENCE):
            child[gene] = (one[gene] + other[gene] + side) // 2  # a half goes up or down evenly
        else:
            child[gene] = other[gene] if side else one[gene]


@kernel
def mutate(child: Array, rate: float, rng: Stream) -> None:
    for gene in range(GENES if rate > 0 else 0):
        if rng.uniform() < rate:
            child[gene] = LOWEST[gene] + rng.below(int(HIGHEST[gene] - LOWEST[gene] + 1))


@kernel
def alike(one: Array, other: Array) -> bool:
    gene = 0
    while gene < GENES and one[gene] == other[gene]:
        gene += 1
    return gene == GENES
