"""Putting tasks into batches, a job each."""

import hashlib
import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from evenhand.pipeline.plan import Batch, Unit
from evenhand.protocol.tasks import Round, Step, Task

# On a cluster a job spends some seconds starting, so it should have several times that to do.
JOB_SECONDS = 12.0
SHARE_SECONDS = 0.75  # here a worker is waiting, and a job can be as short as this
JOBS_PER_CORE = 4  # in one wave, so that the cores end together although the guesses are off
UNIT_SECONDS = 0.02  # the bookkeeping of even the shortest
MAX_SHARES = 64


@dataclass(frozen=True)
class Wanted:
    """A unit that the study needs."""

    unit: Unit
    step: Step
    depth: int
    """How long a chain of tasks it waits for."""
    seconds: float
    needs: list[str]


def shares_of(task: Task) -> int:
    """Into how many units it is cut. That depends on its own run alone, and so does the cache."""
    if not isinstance(task, Round):
        return 1
    return max(1, min(MAX_SHARES, math.ceil(task.seconds / SHARE_SECONDS)))


def share_of(costs: Sequence[float], share: int, shares: int) -> list[int]:
    """One share's items: the dearest first, each to the share that has least so far."""
    loads, mine = [(0.0, number) for number in range(shares)], []
    for index in sorted(range(len(costs)), key=lambda index: -costs[index]):
        load, number = heapq.heappop(loads)
        heapq.heappush(loads, (load + costs[index] + 1e-4, number))
        if number == share:
            mine.append(index)
    return sorted(mine)


def _evenly(wanted: list[Wanted], cores: int | None) -> Iterator[list[Wanted]]:
    """Neighbours, in batches of about equal cost. A long unit has one to itself."""
    longest = JOB_SECONDS
    if cores:
        even = sum(each.seconds for each in wanted) / (JOBS_PER_CORE * cores)
        longest = min(longest, max(even, SHARE_SECONDS))
    costs = [min(each.seconds + UNIT_SECONDS, longest) for each in wanted]
    size = sum(costs) / math.ceil(sum(costs) / longest)
    batches: dict[int, list[Wanted]] = defaultdict(list)
    spent = 0.0
    for each, cost in zip(wanted, costs, strict=True):
        batches[int((spent + cost / 2) / size)].append(each)
        spent += cost
    yield from batches.values()


def _name(units: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(units).encode()).hexdigest()[:20]


def batches(
    wanted: Mapping[str, Wanted],
    done: Mapping[str, str],
    earlier: Mapping[str, Batch],
    cores: int | None = None,
) -> dict[str, Batch]:
    """A batch for every unit: the one that has `done` it, or that was about to, or a new one.

    The units of a batch have one depth, so no two batches can wait for each other. `cores`
    are those of this machine, or None for a cluster.
    """
    homes = {name: done[name] for name in wanted if name in done}
    for batch_name, batch in earlier.items():  # one that was cut off has its journal to go on from
        names = [unit.name for unit in batch.units]
        if all(name in wanted and name not in homes for name in names):
            homes |= dict.fromkeys(names, batch_name)
    waves: dict[tuple[int, Step], list[Wanted]] = defaultdict(list)
    for name, each in wanted.items():
        if name not in homes:
            waves[each.depth, each.step].append(each)
    for wave in waves.values():
        for some in _evenly(wave, cores):
            names = [each.unit.name for each in some]
            homes |= dict.fromkeys(names, _name(names))
    members: dict[str, list[Wanted]] = defaultdict(list)
    for name, each in sorted(wanted.items(), key=lambda item: item[1].depth):
        members[homes[name]].append(each)
    return {
        name: Batch(
            step=some[0].step,
            depth=some[0].depth,
            units=[each.unit for each in some],
            needs=sorted({homes[need] for each in some for need in each.needs}),
            seconds=round(sum(each.seconds + UNIT_SECONDS for each in some), 3),
        )
        for name, some in members.items()
    }
