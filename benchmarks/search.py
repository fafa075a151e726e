"""One search at the paper's size, by Evenhand, by Platypus as shipped, and by pymoo.

All three score a generation with the same call, so they differ only in the optimiser.
"""

import statistics

import common
import numpy as np
import platypus
import yaml
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize

from evenhand import Population
from evenhand.kinds.balance.problem import PlayedProblem
from evenhand.kinds.balance.search import DirectSearch
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.pipeline.run import open_run
from evenhand.progress import silent

STUDY = common.ROOT / "config/studies/paper_rq1_text.yaml"
POPULATION, EVALUATIONS, VALUES, OBJECTIVES = 100, 25_000, 180, 3
ROUNDS = 3


def fresh_searcher(run: DirectSearch) -> PlayedProblem:
    return run.problem(Population(np.zeros((0, VALUES)), np.ones((1, OBJECTIVES))), {})


def ours(run: DirectSearch) -> list[PlayedProblem]:
    values, first = np.array([case.values for case in run.start().candidates]), fresh_searcher(run)
    searcher = run.problem(Population(values, first.measure(values)), {})
    searcher.run(Checkpoint(None), silent)
    return [first, searcher]


def shipped_platypus(run: DirectSearch) -> list[PlayedProblem]:
    searcher = fresh_searcher(run)

    class Together(platypus.Evaluator):  # type: ignore[misc]
        def evaluate_all(self, jobs: list, **kwargs: object) -> list:
            values = np.array([job.solution.variables[:] for job in jobs])
            for job, costs in zip(jobs, searcher.costs(searcher.measure(values)), strict=True):
                job.solution.objectives[:] = costs.tolist()
                job.solution.evaluated = job.solution.feasible = True
            return jobs

    problem = platypus.Problem(VALUES, OBJECTIVES)
    problem.types[:] = platypus.Real(0, 100)
    variator = platypus.GAOperator(platypus.SBX(1.0, 20), platypus.PM(1, 20))
    platypus.NSGAII(problem, POPULATION, variator=variator, evaluator=Together()).run(EVALUATIONS)
    return [searcher]


def pymoo(run: DirectSearch) -> list[PlayedProblem]:
    searcher = fresh_searcher(run)

    class Decks(Problem):  # type: ignore[misc]
        def _evaluate(self, values: np.ndarray, out: dict, *args: object, **kwargs: object) -> None:
            out["F"] = searcher.costs(searcher.measure(values))

    algorithm = NSGA2(POPULATION, crossover=SBX(prob=1.0, eta=20), mutation=PM(prob=1.0, eta=20))
    minimize(
        Decks(n_var=VALUES, n_obj=OBJECTIVES, xl=0, xu=100),
        algorithm,
        ("n_eval", EVALUATIONS),
        seed=1,
    )
    return [searcher]


def main() -> None:
    run = open_run(yaml.safe_load(STUDY.read_text()), STUDY.parent).kind.method.search
    assert isinstance(run, DirectSearch)
    ours(run)  # compiles
    times: dict[str, list[tuple[float, float]]] = {}
    for _ in range(ROUNDS):
        for search in (pymoo, ours, shipped_platypus):
            used: list[PlayedProblem] = []
            seconds = common.cpu_seconds(lambda: used.extend(search(run)))  # noqa: B023
            assert (used[-1].evaluations, used[-1].games) == (EVALUATIONS, 1_500_000)
            playing = sum(meter.seconds for each in used for meter in each.meters.values())
            times.setdefault(search.__name__, []).append((seconds, playing))
    print(f"25,000 evaluations, 1.5M games; medians of {ROUNDS} rounds")
    for name, rounds in times.items():
        seconds = statistics.median(total for total, _ in rounds)
        share = statistics.median(playing / total for total, playing in rounds)
        ratio = statistics.median(a[0] / b[0] for a, b in zip(times["ours"], rounds, strict=True))
        print(
            f"  {name:<17} {seconds:6.2f} CPU s, {share:4.0%} in play; ours takes {ratio:.3f} of it"
        )


if __name__ == "__main__":
    main()
