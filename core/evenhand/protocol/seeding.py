"""Python's and NumPy's global generators, which users' bots draw from."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def seed_globals(key: int) -> None:
    random.seed(key)
    np.random.seed(key % 2**32)


@contextmanager
def borrowed_globals(key: int) -> Iterator[None]:
    """Seeded inside this block. Afterwards the host program's own draws go on undisturbed."""
    python, numpy = random.getstate(), np.random.get_state()
    seed_globals(key)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
