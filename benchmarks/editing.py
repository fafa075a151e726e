"""What `evenhand balance` makes of real decks, with 20 edits allowed, over five seeds."""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from common import ROOT, command

from evenhand import Array, load_game
from evenhand.kinds.balance.summary import BalanceSummary

SHARED = ROOT.parent / "shared/data/decks"
SEEDS = range(1, 6)
YEARS = ("Discovery Date", "baujahr")  # as read from the files, and not by the product's own rule


def balanced(deck: Path, seed: int, *options: object) -> tuple[BalanceSummary, Array]:
    """The summary, and the values that the fixed copy is read to have."""
    with tempfile.TemporaryDirectory() as out:
        command("balance", deck, "--game", "top_trumps", "--seed", seed, "--out", out, *options)
        summary = BalanceSummary.model_validate_json(Path(out, "summary.json").read_bytes())
        return summary, load_game("top_trumps", Path(out, summary.best_file)).design.values()


def implausible(deck: Path, values: Array) -> int:
    design = load_game("top_trumps", deck).design
    shape = -1, len(design.categories)
    old, steps = design.values().reshape(shape), [cell.step for cell in design.cells()]
    reach = np.maximum(np.minimum(abs(old), np.ptp(old, axis=0)) / 4, np.reshape(steps, shape))
    reach[:, np.isin(design.categories, YEARS)] = 0
    return int((abs(values.reshape(shape) - old) > reach + 1e-9).sum())


def spread(values: Sequence[float], form: str) -> str:
    return " to ".join(dict.fromkeys(format(end, form) for end in (min(values), max(values))))


def figures(found: Sequence[BalanceSummary]) -> list[str]:
    before = np.mean([each.baseline["dominated_pairs"].mean for each in found])
    return [
        f"{before:.0f} → " + spread([each.best["dominated_pairs"].mean for each in found], ".0f"),
        spread([s.best["closeness"].mean / s.baseline["closeness"].mean for s in found], ".1%"),
        spread([each.best["category_use"].mean for each in found], ".2f"),
        spread([len(each.rule_changes) for each in found], "d"),
        spread([each.best["edits"].mean for each in found], ".0f"),
        str(sum(each.targets_met for each in found)),
    ]


COLUMNS = ["Dominated pairs", "Closeness", "Category use", "Rules", "Edits", "Seeds that meet all"]

if __name__ == "__main__":
    real = json.loads((SHARED / "expected.json").read_bytes()) if SHARED.exists() else {}
    usual = [ROOT / "config/designs/animals.csv", *(SHARED / name for name in real)]
    print("| Deck", *COLUMNS, "Implausible edits |", sep=" | ")
    for deck in map(Path, sys.argv[1:] or usual):
        runs = [balanced(deck, seed, "--max-edits", 20, "--no-playtest") for seed in SEEDS]
        wild = sum(implausible(deck, values) for _, values in runs)
        print(f"| {deck.stem}", *figures([s for s, _ in runs]), f"{wild} |", sep=" | ", flush=True)
