"""Peak memory of `evenhand simulate` at one million games and at ten."""

import os
import subprocess

import common


def peak_megabytes(games: int) -> float:
    arguments = ["simulate", "top_trumps", "--bot", "rank", "--games", str(games), "--json"]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([*common.EVENHAND, *arguments], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


if __name__ == "__main__":
    peak_megabytes(10)  # compiles
    small, large = peak_megabytes(10**6), peak_megabytes(10**7)
    print(f"Peak memory: {small:.0f} MB at 1M games, {large:.0f} MB at 10M: {large / small:.3f}x")
