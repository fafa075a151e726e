"""Prices: how often they are right, how long they take, and the repricing of Tidewrack.

python benchmarks/prices.py [exact] [size] [blocks] [fast_tide.py] [tide.py] [--seeds 11 12]
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from common import ROOT, command, cpu_seconds, race

sys.path.insert(0, str(ROOT / "tests"))

import numpy as np

import priced
from evenhand import Match, load_bot, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.kinds.pricing.summary import mispriced

TIDEWRACK = ROOT.parent / "shared/cases/tidewrack"
BLOCKS = ROOT / "examples/tidewrack/tidewrack.py"
BAZAAR = "import evenhand, priced\n@evenhand.kernel\nclass Own(priced.Bazaar): pass"
EXACT_SEEDS = range(101, 201)


def exact(folder, game, bend, seeds):
    flagged, covered, found, games = 0, [], 0, []
    for seed in seeds:
        true = priced.write_lots(folder / "lots.csv", bend=bend)
        result = priced.appraiser_for(game, folder / "lots.csv").appraise(seed)
        flagged += bool(mispriced(result.prices))
        covered.append(priced.coverage(result.prices, true))
        games.append(result.pricing.games)
        card = int(np.random.default_rng(seed).integers(len(true)))
        off = -2 if true[f"Lot {card}"] > 2 and seed % 2 else 2
        priced.write_lots(folder / "lots.csv", off={card: off}, bend=bend)
        prices = priced.appraiser_for(game, folder / "lots.csv").appraise(seed).prices
        found += prices[f"Lot {card}"].verdict == ("too dear" if off > 0 else "too cheap")
    print(
        f"{game.name}, worth as price^{bend:g}, {len(seeds)} seeds of {np.median(games):,.0f}"
        f" games: {flagged} flag a card; {np.mean(covered):.1%} of intervals cover;"
        f" {found} find one that is off by two",
        flush=True,
    )


def size(folder):
    seconds, options = {}, ["--game", folder / "bazaar.py", "--out", folder / "out"]
    shutil.copy(priced.__file__, folder)
    (folder / "bazaar.py").write_text(BAZAAR)
    for seed, cards in enumerate((30, 30, 300)):  # the first compiles
        priced.write_lots(folder / "lots.csv", cards, off={7: -5, 2: 4})
        appraiser = priced.appraiser_for(priced.Bazaar, folder / "lots.csv")
        alone = cpu_seconds(lambda: appraiser.in_full(1, pairs=True))  # noqa: B023
        whole = command("balance", folder / "lots.csv", "--seed", seed, *options)
        seconds[cards] = alone, *whole
    for index, what in enumerate(("Pricing alone, in CPU", "`balance`, in wall", "In CPU")):
        few, many = seconds[30][index], seconds[300][index]
        print(f"{what} seconds: {few:.2f} for 30 cards, {many:.2f} for 300: {many / few:.1f} times")


def blocks():
    def rate(game):
        table, games = table_for(game), 200_000
        runner = Runner(table, Match([load_bot("random", game)]))
        return lambda: games / cpu_seconds(lambda: runner.play([table], [1], 0, games))

    sheet, peer = TIDEWRACK / "cards.csv", str(TIDEWRACK / "fast_tide.py")
    games = {"fast_tide.py": load_game(peer, sheet, **{"read.missing": 0})}
    games["examples/tidewrack"] = load_game(str(BLOCKS))
    race({name: rate(game) for name, game in games.items()}, 5, "games per CPU-second")


def repriced(folder, file, seed):
    """The challenge and the playtest change no advice, so they are left out."""
    out = folder / f"{file}-{seed}"
    options = ["--set", "read.missing=0", "--no-playtest", "--with", "challenge=false", "-j", 1]
    options += ["--game", TIDEWRACK / file, "--seed", seed, "--out", out]
    _, seconds = command("balance", TIDEWRACK / "cards.csv", *options)
    summary = json.loads((out / "summary.json").read_text())
    before, after = summary["prices"], summary["repriced"]["prices"]
    moved = {k: (v["price"], after[k]["price"], v["fair"]["mean"]) for k, v in before.items()}
    moved = {name: each for name, each in moved.items() if each[0] != each[1]}
    away = [name for name, (old, new, fair) in moved.items() if abs(new - fair) > abs(old - fair)]
    print(
        f"{file}, seed {seed}: first {[(k, before[k]['verdict']) for k in list(before)[:2]]};"
        f" {', '.join(f'{k} {old:g} to {new:g}' for k, (old, new, _) in moved.items())};"
        f" {summary['best_rules']}; {len(away)} moved away;"
        f" seats {50 * summary['best']['seat_balance']['mean']:.1f} points from even;"
        f" {summary['games_played']:,} games, {seconds:.0f} CPU s",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--seeds", nargs="+", type=int, default=range(11, 21))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in given.parts or ["exact", "size", "blocks", "fast_tide.py", "tide.py"]:
            if part == "exact":
                exact(Path(name), priced.Bazaar, 1, EXACT_SEEDS)
                exact(Path(name), priced.Bazaar, 1.5, EXACT_SEEDS)
                exact(Path(name), priced.Stall, 1, EXACT_SEEDS[:10])  # it is played in Python
            elif part == "size":
                size(Path(name))
            elif not TIDEWRACK.is_dir():
                print(f"Skipped {part}: {TIDEWRACK} is not here.")
            elif part == "blocks":
                for file, options in (
                    (TIDEWRACK / "fast_tide.py", ["--set", "read.missing=0"]),
                    (BLOCKS, []),
                ):
                    command(
                        "verify",
                        file,
                        "--design",
                        TIDEWRACK / "cards.csv",
                        "--bot",
                        "random",
                        *options,
                    )
                blocks()
            else:
                for seed in given.seeds:
                    repriced(Path(name), part, seed)


if __name__ == "__main__":
    main()
