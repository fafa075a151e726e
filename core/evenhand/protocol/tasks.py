"""A study's work, as cached calls that may wait for one another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, get_args

Step = Literal["generate", "simulate", "evaluate", "optimise", "pick", "work"]
"""The rules of the Snakefile that run tasks. A cluster's profile gives each its own limits."""
STEPS: tuple[Step, ...] = get_args(Step)
Result = dict[str, Any]
"""What a task returns. Each value is a NumPy array of numbers, or JSON data."""


class Task:
    """One call of a study's method, whose result is cached: `Task(self.measure, level, 1000)`.

    Arguments are JSON data, bots or designs. One that is a task, or a list of tasks, is run first,
    and the method gets its result. `seconds` is a rough CPU time, which sizes the jobs.

    The cache is keyed by the code, the rules options, the seed and the arguments, and also by the
    design and the study's settings unless `alone` promises that the method reads neither.
    """

    def __init__(
        self,
        method: Callable[..., object],
        *arguments: object,
        seconds: float,
        alone: bool = False,
        step: Step = "work",
    ) -> None:
        if step not in STEPS:
            raise ValueError(f"a task's step is one of {', '.join(STEPS)}, not {step!r}")
        self.method, self.arguments, self.seconds, self.alone = method, arguments, seconds, alone
        self.step = step

    def needs(self) -> list["Task"]:
        return list(_tasks_in(self.arguments))


def _tasks_in(values: Iterable[object]) -> Iterator[Task]:
    for value in values:
        if isinstance(value, Task):
            yield value
        elif isinstance(value, list):
            yield from _tasks_in(value)


class Round(Task):
    """Tasks that are known only once others have run: `Round(self.tries, last, seconds=60)`.

    The method returns them by name, and the round's result is their results by name. They are
    spread over as many jobs as `seconds`, the guess for them all, calls for. Each of those jobs
    calls the method, so it is quick and never varies.
    """

    method: Callable[..., Mapping[str, Task]]
