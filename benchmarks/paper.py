"""The paper's 30-run study as published, from start-up to report, on one core and on two."""

import json
import os
import tempfile
from pathlib import Path

import common

STUDY = common.ROOT / "config/studies/paper_rq1_published.yaml"


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder:
        short = Path(folder, "short.yaml")
        short.write_text(STUDY.read_text().replace("runs: 30", "").replace("25000", "200"))
        common.command("run", short, "--out", Path(folder, "short"))  # compiles
        walls = []
        for count in (1, 2):
            os.sched_setaffinity(0, cores[:count])
            wall, cpu = common.command("run", STUDY, "-j", count, "--out", Path(folder, str(count)))
            print(f"The paper's study on {count} core(s): {wall:.0f} s, {cpu:.0f} CPU s")
            walls.append(wall)
        print(f"  two cores are {walls[0] / walls[1]:.2f}x as fast as one")
        means = json.loads(Path(folder, "2/summary.json").read_text())["front_means"]
        print("  means over the fronts:", {name: round(mean, 3) for name, mean in means.items()})


if __name__ == "__main__":
    main()
