"""Choosing 30 cards from pools of hundreds: those named, or else two made-up ones."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from editing import COLUMNS, balanced, figures

from evenhand import Table

SEEDS = range(1, 4)
CARDS, CATEGORIES = 400, 6


def made_up(path: Path, together: float) -> Path:
    """`together` is the correlation between categories: a strong card tends to be so in all."""
    rng = np.random.default_rng(1)
    power, own = rng.normal(size=(CARDS, 1)), rng.normal(size=(CARDS, CATEGORIES))
    values = np.rint(70 * np.exp(0.35 * (together**0.5 * power + (1 - together) ** 0.5 * own)))
    rows = [[f"Card {n}", *row] for n, row in enumerate(values.astype(int).tolist(), 1)]
    Table.write_new(path, ["Name", *(f"Stat {letter}" for letter in "ABCDEF")], rows)
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        pools = [Path(path) for path in sys.argv[1:]]
        pools = pools or [made_up(Path(name, f"correlation {r}.csv"), r) for r in (0.4, 0)]
        print("| Pool", *COLUMNS, "", sep=" | ")
        for pool in pools:
            found = [balanced(pool, seed, "--choose", 30)[0] for seed in SEEDS]
            print(f"| {pool.stem}", *figures(found), "", sep=" | ", flush=True)
