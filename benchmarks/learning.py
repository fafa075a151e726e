"""The learned bot's strength and speed, with default settings, over five training seeds.

python benchmarks/learning.py [GAME ...] [--seeds 11 12]
"""

import argparse
import sys
import time

from common import ROOT

sys.path.insert(0, str(ROOT / "tests"))

import solved
from evenhand import Match, load_bot, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.kinds.learn.bot import knowing
from evenhand.learning.training import Trainer

TIDEWRACK = ROOT.parent / "shared/cases/tidewrack"
SEEDS, GAMES_SEED = (11, 12, 13, 14, 15), 77
MCTS = "mcts:playouts=1000"
GAMES = {
    "knights_and_crosses": ({}, {"evaluator": 4000, MCTS: 60}),
    "tidewrack": ({"read.missing": 0}, {str(TIDEWRACK / "fast_dearest.py"): 40_000, MCTS: 200}),
    "pig": ({}, {"hold": 100_000}),
    "tic_tac_toe": ({}, {solved.Perfect(): 4000}),
    "kuhn_poker": ({}, {}),
    "top_trumps": ({}, {"rank": 10_000}),
    "catan": ({"player_trades": False}, {"heuristic": 1000, "planner": 1000}),
    "match3": ({}, {"tactics": 2000}),
}


def opened(name):
    if name != "tidewrack":
        return load_game(name, **GAMES[name][0])
    return load_game(str(TIDEWRACK / "fast_tide.py"), TIDEWRACK / "cards.csv", **GAMES[name][0])


def played(table, match, games, seed=GAMES_SEED):
    """The games, and how many of them make a CPU second."""
    runner = Runner(table, match)
    return runner.play([table], [seed], 0, games), games / runner.seconds


def figures(name, game, table, bot, seed):
    if name == "kuhn_poker":
        yield f"exploitability {solved.exploitability(solved.kuhn_strategy(game, bot)):.3f}"
    for spec, games in GAMES[name][1].items():
        other = load_bot(spec, game)
        result, _ = played(table, Match.against(bot, other, game), games, GAMES_SEED + seed)
        text = f"{result.first_bot.mean():.1%} against {other.name}"
        if game.players == 1:
            own = played(table, Match([other]), games, GAMES_SEED + seed)[0].first_bot.mean()
            text = f"wins {result.first_bot.mean():.1%}, and {other.name} {own:.1%}"
        if name == "tic_tac_toe":
            text += f", {(result.first_bot == 0).sum()} lost"
        if spec == MCTS:
            rates = [played(table, Match([b]), n)[1] for b, n in ((bot, 1000), (other, 6))]
            text += f", at {rates[0] / rates[1]:.0f} times its speed"
        yield text


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    arguments = parser.parse_args()
    for name in arguments.games:
        if name == "tidewrack" and not TIDEWRACK.is_dir():
            print("Skipped Tidewrack: ../shared/cases is not here.")
            continue
        game = opened(name)
        table = table_for(game)
        if name == "pig":
            print(f"pig: optimal play takes {solved.optimal_pig()[1]:.1%} against hold")
        if name == "kuhn_poker":
            careless = solved.exploitability(solved.kuhn_strategy(game, "random"))
            print(f"kuhn_poker: random play's exploitability is {careless:.3f} chips a hand")
        Trainer(table, 0, 0.001).run()  # compiles
        for seed in arguments.seeds:
            started = time.process_time()
            trainer = Trainer(table, seed, 1)
            bot = knowing(trainer.run())
            cost = f"{time.process_time() - started:.0f} CPU s, {trainer.counts.games:,} games"
            found = "; ".join(figures(name, game, table, bot, seed))
            print(f"{name}, seed {seed}: {cost}; {found}", flush=True)


if __name__ == "__main__":
    main()
