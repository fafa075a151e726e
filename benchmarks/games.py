"""Games per CPU-second: Top Trumps beside plain C, and tic-tac-toe beside OpenSpiel."""

import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import common
import pyspiel
from open_spiel.python.games import tic_tac_toe  # noqa: F401  (registers the Python game)
from plain_tic_tac_toe import PlainTicTacToe

from evenhand import Game, Match, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner, blocks
from evenhand.loading.plugins import load_bot

Rate = Callable[[], float]
ROUNDS, SEED, UNIT = 15, 1, "games/s"


def rate(games: int, work: Callable[[], object]) -> Rate:
    return lambda: games / common.cpu_seconds(work)


def ours(game: Game, bot: str, games: int) -> Rate:
    table = table_for(game)
    runner = Runner(table, Match([load_bot(bot, game)]))
    return rate(games, lambda: all(runner.play([table], [SEED], *b) for b in blocks(0, games)))


def build_c(folder: str, name: str, *flags: str) -> Path:
    source, program = Path(__file__).with_name("top_trumps.c"), Path(folder, name)
    subprocess.run(["cc", "-O3", "-march=native", *flags, source, "-o", program], check=True)
    return program


def play_c(program: Path, game: Any, bot: str, games: int) -> list[float]:
    """Its CPU seconds in play, then its totals."""
    options = [games, SEED, bot, game.players, game.window, game.last_round, game.deck_size]
    options += [game.width, int(game.stay_on_top), int(game.end_when_all_played)]
    values = table_for(game).value[: game.deck_size * game.width]
    printed = subprocess.check_output(
        [program, *map(str, options)], input=" ".join(map(str, values)), text=True
    )
    return [float(number) for number in printed.split()]


def plain_c(program: Path, game: Game, bot: str, games: int) -> Rate:
    return lambda: games / play_c(program, game, bot, games)[0]


def check_c(program: Path, game: Game, bot: str, games: int = 10_000) -> None:
    """Both engines deal the same games, so their totals of ties and of scores must be equal."""
    table = table_for(game)
    played = Runner(table, Match([load_bot(bot, game)])).play([table], [SEED], 0, games)
    totals = [played.metrics[:, game.metrics.index("ties")].sum(), *played.scores.sum(axis=0)]
    if play_c(program, game, bot, games)[1:] != totals:
        raise SystemExit(f"The C program plays other games than Evenhand does, with {bot}.")


def top_trumps(folder: str) -> None:
    deck, games = load_game("top_trumps", cards=30, categories=6), 100_000
    other = load_game("top_trumps", players=4, window=2, unplayed="top", end_when_all_played=True)
    flexible, fixed = build_c(folder, "flexible"), build_c(folder, "fixed", "-DFIXED")
    for bot in ("rank", "greedy"):
        for program, game in ((flexible, deck), (flexible, other), (fixed, deck)):
            check_c(program, game, bot)
        print(f"Top Trumps, 30 cards, 15 rounds, {bot}")
        rates = {
            "plain C, options at run time": plain_c(flexible, deck, bot, games),
            "plain C, options fixed": plain_c(fixed, deck, bot, games),
            "Evenhand": ours(deck, bot, games),
        }
        common.race(rates, ROUNDS, UNIT)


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
    with tempfile.TemporaryDirectory() as folder:
        top_trumps(folder)
    print("Random tic-tac-toe")
    compiled = ours(load_game("tic_tac_toe"), "random", 200_000)
    common.race(
        {"OpenSpiel, C++ rollouts": spiel_rollouts(100_000), "Evenhand, compiled": compiled},
        ROUNDS,
        UNIT,
    )
    plain = ours(load_game(PlainTicTacToe), "random", 4000)
    common.race(
        {"OpenSpiel, Python game": spiel_python(400), "Evenhand, plain Python": plain}, ROUNDS, UNIT
    )


if __name__ == "__main__":
    main()
