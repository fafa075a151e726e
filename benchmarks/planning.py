"""Planning a sweep of 1,000 distinct settings and one of 10,000, up to Snakemake's finished DAG."""

import tempfile
from pathlib import Path

import common

STUDY = """
kind: balance
game: top_trumps
optimizer: {population: 10, evaluations: 50}
fresh_games: 100
final_games: 100
sweep:
  rules.window: {from: 1, to: 10}
  rules.rounds: {from: 1, to: %d}
"""


def seconds(settings: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "sweep.yaml")
        study.write_text(STUDY % (settings // 10))
        return common.command("run", study, "--out", Path(folder, "out"), "--", "--dry-run")[1]


if __name__ == "__main__":
    small, large = seconds(1000), seconds(10_000)
    print(
        f"Planning: {small:.1f} CPU s for 1,000 settings, {large:.1f} for 10,000:"
        f" {large / small:.1f}x"
    )
