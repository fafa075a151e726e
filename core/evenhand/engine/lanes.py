"""Arithmetic on rows of `LANES` 32-bit floats. `lane_lowering` has the compiled forms.

Both forms add in the same order, so they give the same bits on any processor.
"""

import numpy as np

from evenhand.protocol.records import Array

LANES = 128


def assign(target: Array, source: Array, scale: float) -> None:
    target[:] = source * np.float32(scale)


def add(target: Array, source: Array, scale: float) -> None:
    target += source * np.float32(scale)


def gate(target: Array, source: Array, by: Array) -> None:
    """`source` where `by` is over 0, and 0 elsewhere."""
    target[:] = np.where(by > 0, source, 0)


def dot(one: Array, other: Array) -> float:
    sums = one * other
    while len(sums) > 1:
        sums = sums[: len(sums) // 2] + sums[len(sums) // 2 :]
    return float(sums[0])


def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set."""
    return (int(word) & -int(word)).bit_length() - 1
