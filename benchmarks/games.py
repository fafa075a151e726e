"""Games per CPU-second: Top Trumps beside plain C, and tic-tac-toe beside OpenSpiel."""

import ctypes
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import common
import pyspiel
from open_spiel.python.games import tic_tac_toe  # noqa: F401  (registers the Python game)
from plain_tic_tac_toe import PlainTicTacToe

from evenhand import Game, Match, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner, blocks
from evenhand.loading.plugins import load_bot

Rate = Callable[[], float]
ROUNDS = 15


def rate(games: int, work: Callable[[], object]) -> Rate:
    return lambda: games / common.cpu_seconds(work)


def ours(game: Game, bot: str, games: int) -> Rate:
    table = table_for(game)
    runner = Runner(table, Match([load_bot(bot, game)]))
    return rate(games, lambda: all(runner.play([table], [1], *block) for block in blocks(0, games)))


def plain_c(game: Game, games: int, folder: str) -> Rate:
    source, library = Path(__file__).with_name("top_trumps.c"), Path(folder, "top_trumps.so")
    subprocess.run(
        ["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library], check=True
    )
    closeness = ctypes.CDLL(str(library)).closeness
    return rate(games, lambda: closeness(ctypes.c_void_p(game.design.values().ctypes.data), games))


def spiel_rollouts(games: int) -> Rate:
    """A search of one simulation plays all its rollouts from the empty board, in one C++ call."""
    game, rollouts = pyspiel.load_game("tic_tac_toe"), pyspiel.RandomRolloutEvaluator(games, 1)
    bot = pyspiel.MCTSBot(game, rollouts, 1.0, 1, 100, False, 1, False)
    return rate(games, lambda: bot.mcts_search(game.new_initial_state()))


def spiel_python(games: int) -> Rate:
    game, rng = pyspiel.load_game("python_tic_tac_toe"), random.Random(1)

    def play() -> None:
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))
            state.returns()

    return rate(games, play)


def main() -> None:
    deck, unit = load_game("top_trumps", cards=30, categories=6), "games/s"
    print("Top Trumps, 30 cards, 15 rounds")
    with tempfile.TemporaryDirectory() as folder:
        bots = {
            f"Evenhand, {bot}": ours(deck, bot, 100_000) for bot in ("greedy", "rank", "random")
        }
        common.race(
            {"plain C, greedy, fixed rules": plain_c(deck, 100_000, folder), **bots}, ROUNDS, unit
        )
    print("Random tic-tac-toe")
    compiled = ours(load_game("tic_tac_toe"), "random", 200_000)
    common.race(
        {"OpenSpiel, C++ rollouts": spiel_rollouts(100_000), "Evenhand, compiled": compiled},
        ROUNDS,
        unit,
    )
    plain = ours(load_game(PlainTicTacToe), "random", 4000)
    common.race(
        {"OpenSpiel, Python game": spiel_python(400), "Evenhand, plain Python": plain}, ROUNDS, unit
    )


if __name__ == "__main__":
    main()
