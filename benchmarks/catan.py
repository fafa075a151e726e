"""Catan: turns per CPU-second beside catanatron, and the planner's wins against the other bots."""

import itertools

import catanatron
import common

from evenhand import Match, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner
from evenhand.engine.simulation import simulation_summary
from evenhand.loading.plugins import load_bot
from evenhand.report.words import percent

ROUNDS, PEER_GAMES, GAMES, DUELS = 7, 10, 4000, 10_000
SEEDS = itertools.count(1)


def peer() -> float:
    """Its count of turns includes the set-up's, and ours does not."""
    players = [catanatron.RandomPlayer(colour) for colour in catanatron.Color]
    games = [catanatron.Game(players, seed=next(SEEDS)) for _ in range(PEER_GAMES)]
    seconds = common.cpu_seconds(lambda: [game.play() for game in games])
    return sum(game.state.num_turns for game in games) / seconds


def ours(bot: str, games: int, **rules: bool) -> float:
    game = load_game("catan", **rules)
    table = table_for(game)
    runner = Runner(table, Match([load_bot(bot, game)]))
    played = runner.play([table], [next(SEEDS)], 0, games)
    return played.metrics[:, game.metrics.index("turns")].sum() / runner.seconds


def main() -> None:
    print("Catan, four bots")
    rates = {
        "catanatron, random": peer,
        "Evenhand, random, no player trades": lambda: ours("random", GAMES, player_trades=False),
        "Evenhand, random": lambda: ours("random", GAMES // 2),
        "Evenhand, planner": lambda: ours("planner", GAMES // 4),
    }
    common.race(rates, ROUNDS, "turns/s")
    for rival, trades in itertools.product(("heuristic", "random"), (True, False)):
        game = load_game("catan", player_trades=trades)
        match = Match.against(load_bot("planner", game), load_bot(rival, game), game)
        wins = simulation_summary(table_for(game), match, 1, DUELS)["bots"][0]["win_rate"]
        print(f"  planner against three {rival}, player_trades={trades}: {percent(wins)}")


if __name__ == "__main__":
    main()
