"""What the benchmarks share. Import it first: it limits the libraries to one thread."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):
    os.environ[variable] = "1"

ROOT = Path(__file__).resolve().parents[1]
EVENHAND = [sys.executable, "-m", "evenhand"]


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def race(rates: Mapping[str, Callable[[], float]], rounds: int, unit: str) -> None:
    """Print each one's median rate, and its ratio to the first, the peer.

    They take turns, and ratios are taken within a round, as a shared machine's speed drifts.
    """
    for rate in rates.values():
        rate()  # compiles, and warms the caches
    results = [[rate() for rate in rates.values()] for _ in range(rounds)]
    for index, name in enumerate(rates):
        median = statistics.median(row[index] for row in results)
        ratio = statistics.median(row[index] / row[0] for row in results)
        print(f"  {name:<46} {median:>12,.0f} {unit}  {ratio:6.2f}x")


def command(*arguments: object) -> tuple[float, float]:
    """Run `evenhand`; give its wall time, and the CPU time of it and all its jobs."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run([*EVENHAND, *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - started, sum(after[:2]) - sum(before[:2])
