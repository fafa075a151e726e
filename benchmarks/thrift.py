"""The games that a search needs before its advice meets the targets: ours, Optuna's and nsga2's.

    python benchmarks/thrift.py [PROBLEM ...] [--seeds 101 10] [--searches thrifty tpe ...]

Each search has the same values, bounds and targets, and starts from the designer's values. After
each of its steps, its advice is measured on fresh games, which count for none. The peers run at
several numbers of games a design, and the best for each problem is given. `gp` needs PyTorch.
"""

import argparse
import math
import statistics
import tempfile
import warnings
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import common
import numpy as np
import optuna

from evenhand import Array
from evenhand.engine.measuring import Meter
from evenhand.kinds.balance.cases import Footing
from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.method import Method
from evenhand.pipeline.run import open_run
from evenhand.progress import silent
from evenhand.protocol.streams import derive
from evenhand.scaffold import write_plugin

GAMES = Path(__file__).parent / "thrift_games"
TIDEWRACK = common.ROOT / "examples/tidewrack"
SCREEN, FRESH = 6000, 150_000
PATIENCE = {"tpe": 8, "cma": 15, "gp": 4, "nsga2": 30}  # times our games; then a peer is stopped
LOOK_AGAIN = 1.1  # times the games at the last look
MOST_TRIALS = {"tpe": 600, "cma": 3000, "gp": 100}
Advice = Iterator[tuple[int, Array]]
"""After each step: the games so far, and the design that it would advise."""


def metric(name: str, low: float, high: float) -> dict[str, object]:
    return {"objective": "metric", "of": name, "bot": "random", "at_least": low, "at_most": high}


@cache
def starter() -> str:
    folder = Path(tempfile.mkdtemp(), "duel")
    write_plugin(folder, "js")
    return str(folder / "game.yaml")


def study_of(problem: str) -> dict[str, object]:
    at_random = {"bot": "random"}
    if problem == "dungeon":
        wins = {"objective": "target_win_rate", "target": 0.6, "at_most": 0.04, **at_random}
        aims = {
            "wins": wins,
            "turns": metric("turns", 19, 21),
            "left": metric("health_left", 20, 30),
        }
        return {"game": str(GAMES / "dungeon.py"), "objectives": aims, "budget": 20_000}
    if problem == "duel":
        aims = {"choice_gap": {"at_most": 0.06}}
        return {"game": starter(), "objectives": aims, "budget": 100_000}
    if problem == "tidewrack":
        length = {"objective": "target_length", "target": 33, "at_most": 0.75, **at_random}
        aims = {"seat_balance": {"at_most": 0.03, **at_random}, "length": length}
        game = str(TIDEWRACK / "tidewrack.py")
        return {"game": game, "objectives": aims, "tune": ["first_hand"], "budget": 50_000}
    aims = {"unit_gap": {"at_most": 0.06}}
    return {"game": str(GAMES / "squads.py"), "objectives": aims, "budget": 200_000}


def method_of(study: dict[str, object], seed: int) -> Method:
    return open_run({"kind": "balance", "seed": seed, **study}, Path()).kind.method


class Problem:
    def __init__(self, name: str) -> None:
        self.name, self.study = name, study_of(name) | {"compare_bots": [], "price": False}
        self.brief = brief = method_of(self.study, 1).brief
        self.meter, self.space = Meter(brief.game, brief.objectives), brief.variants.space
        self.own = self.scores(brief.variants.start, 0, FRESH)
        self._costing, self._met = Costing(brief.goals.values(), self.own[None]), {}

    def scores(self, values: Array, seed: int, games: int) -> Array:
        deals = max(1, games // self.meter.matches)
        found = self.meter.values(self.brief.variants.tables(values[None]), [seed], deals)
        return np.array([found[label][0] for label in self.brief.goals])

    def misses(self, scores: Array) -> Array:
        """In shares of the way from the designer's figures to each target."""
        pairs = zip(self.brief.goals.values(), scores, strict=True)
        return np.array([max(g.low - s, s - g.high) for g, s in pairs]) / self._costing.ways

    def loss(self, scores: Array) -> float:
        """For a peer. It goes on falling inside a target, so that the search has a slope there."""
        misses = self.misses(scores)
        return float(np.maximum(misses, 0.3 * misses).sum())

    def meets(self, values: Array) -> bool:
        if (key := values.tobytes()) not in self._met:
            near = self.misses(self.scores(values, derive("screen"), SCREEN)).max() < 0.6
            near = near and self.misses(self.scores(values, 1, 5 * SCREEN)).max() < 0.25
            self._met[key] = near and self.misses(self.scores(values, 2, FRESH)).max() <= 0
        return self._met[key]


def thrifty(problem: Problem, seed: int, games: int = 0) -> Advice:
    """Its games include those that first measure the designer's values."""
    method = method_of(problem.study, seed)
    ground = method.survey.run(silent, lambda finding: None)
    for heat in method.search.seeker(ground.reference).heats({}):
        yield ground.games + heat.games * problem.meter.matches, heat.leader


def nsga2(problem: Problem, seed: int, games: int) -> Advice:
    """Its advice is the design that scored best in the latest generation."""
    deals, optimizer = (
        max(1, games // problem.meter.matches),
        {"population": 20, "evaluations": 10**6},
    )
    method = method_of(
        problem.study | {"budget": None, "games": deals, "optimizer": optimizer}, seed
    )
    first = method.search.first(Footing(), method.brief.seed, 20)
    played = method.search.problem(Footing(), first, {}, method.brief.seed)
    generations = method.brief.optimizer.search(played, population := first)
    for generation in range(1, 10**6):
        yield played.games, population.values[np.argmin([*map(problem.loss, population.scores)])]
        played._begin(generation)
        population = next(generations)


def optunas(sampler: str, problem: Problem, seed: int, games: int) -> Advice:
    space, start = problem.space, problem.brief.variants.start
    own = {str(n): int(start[n]) for n in np.flatnonzero(space.free)}
    samplers = {
        "tpe": lambda: optuna.samplers.TPESampler(seed=seed, multivariate=True),
        "cma": lambda: optuna.samplers.CmaEsSampler(x0=own, sigma0=0.1, seed=seed),
        "gp": lambda: optuna.samplers.GPSampler(seed=seed),
    }
    study = optuna.create_study(sampler=samplers[sampler]())
    study.enqueue_trial(own)
    best, lowest, matches = start, math.inf, problem.meter.matches
    for number in range(MOST_TRIALS[sampler]):
        trial, values = study.ask(), start.copy()
        for n in np.flatnonzero(space.free):
            values[n] = trial.suggest_int(str(n), int(space.low[n]), int(space.high[n]))
        study.tell(trial, loss := problem.loss(problem.scores(values, derive(seed, number), games)))
        best, lowest = (values, loss) if loss < lowest else (best, lowest)
        yield (number + 1) * max(1, games // matches) * matches, best


def games_needed(problem: Problem, advice: Advice, most: float = math.inf) -> float:
    looked = 0
    for games, values in advice:
        if games > most:
            break
        if games >= LOOK_AGAIN * looked:
            looked = games
            if problem.meets(values):
                return games
    return math.inf


def in_words(needed: list[float]) -> str:
    median, hits = statistics.median(needed), sum(map(math.isfinite, needed))
    return f"{median:>10,.0f} games; {hits} of {len(needed)} seeds got there"


def measure(problem: Problem, searches: list[str], seeds: range) -> None:
    print(
        f"{problem.name}: {problem.space.free.sum()} values, at {problem.own.round(3)}", flush=True
    )
    runs = [list(thrifty(problem, seed)) for seed in seeds]
    needed = [games_needed(problem, iter(run)) for run in runs]
    ours, stops = statistics.median(needed), statistics.median(run[-1][0] for run in runs)
    edits = statistics.median(problem.brief.variants.edits(run[-1][1]) for run in runs)
    print(f"  {'thrifty':<22}{in_words(needed)}")
    sound = sum(problem.meets(run[-1][1]) for run in runs)
    print(f"    it stops at {stops:,.0f}, with {edits:g} edits; {sound} then meet them", flush=True)
    for name in searches:
        for games in (problem.study["budget"] // share for share in (500, 100, 20)):
            search, needed = nsga2 if name == "nsga2" else partial(optunas, name), []
            for seed in seeds:
                advice = search(problem, seed, games)
                needed.append(games_needed(problem, advice, PATIENCE[name] * ours))
                if needed.count(math.inf) > len(seeds) / 2:  # the median is settled
                    break
            ratio = ours / statistics.median(needed)
            print(f"  {f'{name}, {games} each':<22}{in_words(needed)}  {ratio:.3f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("problems", nargs="*", default=["dungeon", "duel", "tidewrack", "squads"])
    parser.add_argument("--seeds", nargs=2, type=int, default=[101, 10], metavar=("FIRST", "COUNT"))
    parser.add_argument("--searches", nargs="*", default=["tpe", "cma", "nsga2"])
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    for each in given.problems:
        measure(Problem(each), given.searches, range(given.seeds[0], sum(given.seeds)))
