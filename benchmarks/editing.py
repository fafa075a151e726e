"""The smallest fix for a real deck: `stepwise` against `nsga2`, on the same budget."""

import json
import tempfile
from pathlib import Path

from common import ROOT, command

DINOSAURS = ROOT.parent / "shared/data/decks/dinosaurs.csv"
DECK = DINOSAURS if DINOSAURS.exists() else ROOT / "config/designs/animals.csv"
SHOWN = ("edits", "dominated_pairs", "closeness", "fairness")

if __name__ == "__main__":
    print(f"{DECK.name}, on fresh games")
    for optimizer in ("stepwise", "nsga2"):
        for seed in (1, 2):
            with tempfile.TemporaryDirectory() as out:
                options = ["--seed", seed, "--out", out, "--with", f"optimizer.name={optimizer}"]
                _, cpu = command("balance", DECK, "--game", "top_trumps", "--no-playtest", *options)
                best = json.loads(Path(out, "summary.json").read_text())["best"]
            figures = "  ".join(f"{name} {best[name]['mean']:.3g}" for name in SHOWN)
            print(f"  {optimizer:<9} seed {seed}  {figures}  {cpu:.0f} CPU s", flush=True)
