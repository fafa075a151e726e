"""The CPU time of 1,000 runs of every level in a file; by default the sample's."""

import sys
import time

import common  # noqa: F401

from evenhand import load_game, simulate
from evenhand_plugins.match3.design import Pack

levels = load_game("match3", *sys.argv[1:2]).design.levels
simulate("match3", "tactics", games=1)  # compiles
started, rates = time.process_time(), {}
for level in levels:
    runs = simulate(load_game("match3", Pack((level,))), "tactics", games=1000)
    rates[level.name] = runs["winner"].is_not_null().mean()
seconds, hardest = time.process_time() - started, min(rates, key=rates.get)
print(f"{len(levels)} match-3 levels, 1,000 runs each: {seconds:.1f} CPU seconds")
print(f"  The hardest, {hardest}, is won in {rates[hardest]:.1%}")
