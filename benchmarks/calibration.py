"""How often a balance study's advice and intervals are wrong, on a game whose truth is known.

The first seed may be given, so that thresholds are not tuned on the seeds that are reported.
"""

import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from calibration_sweeps import SEEDS, show, summary_of
from common import ROOT
from joust import truth

from evenhand.kinds.balance.summary import BalanceSummary
from evenhand.pipeline.run import open_run
from evenhand.protocol.estimates import Estimate

GAME = str(ROOT / "benchmarks/joust.py")
IDLE = ["burnt", "turned"]
STUDY = {
    "kind": "balance",
    "game": GAME,
    "tune": ["bonus", *IDLE],
    "optimizer": {"population": 12, "evaluations": 240},
    "games": 1000,
    "fresh_games": 20_000,
    "final_games": 20_000,
    "compare_bots": [],
    "replays": False,
}
EVOLVE = {"cycles": 1, "designs": 20, "population": 8, "generations": 2, "rounds": 2, "games": 4}
REFERENCE_BOTS = 2000


def aim(name: str, **target: object) -> dict[str, object]:
    return {"objectives": {name: {"bot": f"{GAME}:guard=0", **target}}}


def studies(keys: Mapping[str, object], seeds: range) -> list[BalanceSummary]:
    return [BalanceSummary.model_validate(summary_of({**STUDY, **keys, "seed": n})) for n in seeds]


def covers(estimate: Estimate, value: float) -> bool:
    return estimate.low <= value <= estimate.high


def show_fixes(what: str, found: list[BalanceSummary]) -> None:
    show(what, [each.advice == "change" for each in found])


def sound_designs(seeds: range) -> None:
    print("A fix is advised for a sound design:")
    edge = {"rules": {"bonus": 25}, **aim("seat_balance", at_most=truth(25)["seat_balance"])}
    even = studies(aim("seat_balance"), seeds)
    show_fixes("even seats, and no target", even)
    show_fixes("a gap that is exactly on its target", studies(edge, seeds))
    stuck = {"rules": {"bonus": 40}, "tune": IDLE, **aim("seat_balance", at_most=0.03)}
    show_fixes("a true gap, which nothing that may change has a bearing on", studies(stuck, seeds))
    show("(even seats: the interval has 0)", [covers(s.best["seat_balance"], 0) for s in even])


def real_effects(seeds: range, bonus: int, limit: float) -> None:
    label, gap = "seat_balance", truth(bonus)["seat_balance"]
    print(f"A true gap of {100 * gap:.1f} points, with a target of {100 * limit:g}:")
    found = studies({"rules": {"bonus": bonus}, **aim(label, at_most=limit)}, seeds)
    noise = [s.objectives[label].only_noise or s.advice in ("met", "no gain") for s in found]
    show("it is called noise, or the design sound", noise)
    show("more games are asked for", [s.advice == "unclear" for s in found])
    idle = [bool(s.best_rules[name]) for s in found for name in IDLE]
    show("an option that does nothing is changed too", idle)
    fixed = [truth(int(str(s.best_rules["bonus"])))[label] for s in found]
    show("the fix truly meets the target", [value <= limit for value in fixed])
    pairs = list(zip(found, fixed, strict=True))
    show("the design's interval has the truth", [covers(s.baseline[label], gap) for s in found])
    show("the fix's has", [covers(s.best[label], value) for s, value in pairs])
    show("the gain's has", [covers(s.objectives[label].change, v - gap) for s, v in pairs])


def evolved_bots(seeds: range) -> None:
    keys = {"tune": IDLE, "evolve": EVOLVE, "objectives": {"draw_rate": {"bot": GAME}}}
    keys |= {"games": 100, "fresh_games": 3000, "final_games": 6000}
    kind = open_run({**STUDY, **keys}, Path()).kind
    table = kind.brief.variants.tables(kind.brief.variants.start[None])[0]
    guards = [kind.method.players.evolved(table, seed)[0][0] for seed in range(REFERENCE_BOTS)]
    rates = [truth(0, int(guard))["draw_rate"] for guard in guards]
    low, high = np.quantile(rates, [0.05, 0.95])
    print(f"Evolved bots, which draw {np.mean(rates):.1%} of games ({low:.0%} to {high:.0%}):")
    found = studies(keys, seeds)
    show_fixes("a fix is advised, though none can help", found)
    show("the interval has the truth", [covers(s.best["draw_rate"], np.mean(rates)) for s in found])


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 401
    seeds = range(first, first + SEEDS)
    sound_designs(seeds)
    real_effects(seeds, 40, 0.03)
    real_effects(seeds, 20, 0.02)
    evolved_bots(seeds)
