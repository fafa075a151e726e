"""The metagame study against exact answers: its intervals, its thrift, and its deck search."""

import sys
import tempfile
from pathlib import Path

import common
import numpy as np

sys.path.insert(0, str(common.ROOT / "tests"))

import known_odds as known
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.matchups import Matchups
from evenhand.kinds.metagame.simulator import Pilot, Version

FIRST = int(sys.argv[2]) if sys.argv[2:] else 1001  # nothing was tuned on seeds from here on


def coverage(name, runs, table, shares):
    cells, covered, errors = [], [], []
    for found in runs:
        points, own = found.matchups.points, list(found.equilibrium.values())
        upper = zip(*np.triu_indices(len(table), 1), strict=True)
        cells += [points[a][b].low <= table[a, b] <= points[a][b].high for a, b in upper]
        played = [(e, x) for e, x in zip(own, shares, strict=True) if x > 1e-9 or e.high > 0]
        covered += [e.low - 1e-9 <= x <= e.high + 1e-9 for e, x in played]
        errors.append(np.abs([e.mean for e in own] - shares).sum() / 2)
    print(
        f"  {name}: intervals cover {np.mean(cells):.1%} of match-ups and {np.mean(covered):.1%} of"
        f" shares that may be above 0; {np.mean(errors):.1%} of the play is misplaced"
    )


def intervals():
    seeds = range(FIRST, FIRST + 100)
    edge = known.faction_odds(2) - 0.5
    table = 0.5 + edge * np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    with tempfile.TemporaryDirectory() as folder:
        (game := Path(folder, "factions.py")).write_text(known.FACTIONS)
        keys = {"game": str(game), "pick": ["first", "second"], "games": 2000}
        runs = [known.explored(**keys, seed=seed) for seed in seeds]
    coverage("Three factions in a ring", runs, table, np.full(3, 1 / 3))
    for draw in range(FIRST, FIRST + 3):
        rules = {"units": 8, "draw": draw}
        table = known.exact_table(rules, np.eye(8), np.eye(8))
        runs = [known.explored(rules=rules, games=2000, seed=seed) for seed in seeds]
        coverage(f"Eight choices, game {draw}", runs, table, known.exact_equilibrium(table))


def _errors(rules, games, evenly, seed):
    simulator = known.metagame_run(rules=rules).kind._brief.simulator
    table, choices = Matchups(Contest(simulator, Version(), Pilot(spec="random")), seed), np.eye(30)
    for choice in choices.astype(int):
        table.add(choice)
    table.play(435 * games, evenly)
    shares, exact = table.equilibria(300).mean(axis=0), known.exact_table(rules, choices, choices)
    misplaced = np.abs(shares - known.exact_equilibrium(exact)).sum() / 2
    return misplaced, (exact @ shares).max() - 0.5, simulator.games


def thrift():
    for strength in (0.0, 0.15, 0.4):
        print(f"  30 choices, whose strengths differ by {strength} in log odds; 20 games of them")
        for name, games, evenly in (
            ("even", 4000, True),
            ("aimed", 2000, False),
            ("aimed", 1000, False),
        ):
            runs = [
                _errors({"units": 30, "draw": seed, "strength": strength}, games, evenly, seed)
                for seed in range(FIRST, FIRST + 20)
            ]
            misplaced, exploited, played = np.mean(runs, axis=0)
            print(
                f"    {name:<6}{played:>11,.0f} games: {misplaced:.1%} of the play misplaced,"
                f" exploitable by {100 * exploited:.2f} points"
            )


def search():
    found = []
    for seed in range(FIRST, FIRST + 10):
        rules = {"units": 10, "size": 4, "most": 2, "draw": seed}
        metagame = known.explored(rules=rules, seed=seed)
        found.append(100 * known.exploitability(rules, metagame))
        said = 100 * (metagame.building.fresh.win_rate.mean - 0.5)
        print(f"  seed {seed}: exploitable by {found[-1]:.2f} points; the report says {said:.2f}")
    print(f"  Of 615 decks, none gains over 2 points for {sum(f <= 2 for f in found)} seeds of 10")


if __name__ == "__main__":
    for part in (intervals, thrift, search):
        if sys.argv[1:2] in ([], [part.__name__]):
            print(part.__name__)
            part()
