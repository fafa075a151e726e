"""Which of OpenSpiel's and PettingZoo's games pass `verify`, and why the rest are refused.

Random play is also set against OpenSpiel's own, by the first seat's mean return.
"""

import sys
import time
from collections import defaultdict

import common  # noqa: F401
import numpy as np
import pyspiel

from evenhand import InputError, load_game, simulate
from evenhand.outside.petting import _modules
from evenhand.testing.kit import checks, default_games, problem_in

SECONDS, GAMES = 1.5, (30, 2000)  # for each game


def verdict(library: str, name: str) -> tuple[str, str]:
    try:
        game = load_game(library, name=name)
    except InputError as error:
        return "refused", error.cause.partition("cannot be played: ")[2]
    for check, run in checks(game, None, default_games(game), 1).items():
        if problem := problem_in(run):
            return "FAILED", f"{check}: {problem}"
    return "pass", "with no search bots" if game._evenhand_no_trials else ""


def errors_apart(name: str) -> float:
    game, theirs = load_game("open_spiel", name=name), pyspiel.load_game(name)
    started = time.process_time()
    simulate(game, "random", games=5)
    count = int(np.clip(5 * SECONDS / (time.process_time() - started), *GAMES))
    ours = simulate(game, "random", games=count)["score_0"].to_numpy()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.players)]
    own = [pyspiel.evaluate_bots(theirs.new_initial_state(), bots, n)[0] for n in range(count)]
    error = np.sqrt((np.var(ours) + np.var(own)) / count)
    return abs(np.mean(ours) - np.mean(own)) / error if error else float(ours[0] != own[0]) * 99


def survey(library: str, names: list[str]) -> list[str]:
    found = defaultdict(list)
    for name in names:
        found[verdict(library, name)].append(name)
    print(library)
    for (result, reason), alike in sorted(found.items()):
        print(f"  {len(alike):3} {result} {reason}: {', '.join(alike)}", flush=True)
    return [name for (result, _), alike in found.items() if result == "pass" for name in alike]


if __name__ == "__main__":
    passed = survey("open_spiel", sys.argv[1:] or pyspiel.registered_names())
    apart = {name: errors_apart(name) for name in passed}
    worst, within = max(apart, key=apart.get), sum(errors < 1.96 for errors in apart.values())
    print(f"  Random play: {within} of {len(apart)} agree within the 95% interval.")
    print(f"  The farthest is {worst}, by {apart[worst]:.1f} standard errors.")
    classic = [name for name, module in _modules().items() if module.endswith(f"classic.{name}")]
    survey("pettingzoo", classic)
