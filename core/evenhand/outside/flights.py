"""Many games in flight at once, so that one message to an engine carries a move of each.

Each runs its ordinary, blocking code in a greenlet, which gives way when it must wait.
"""

from collections.abc import Callable, Sequence
from contextvars import copy_context

from greenlet import getcurrent, greenlet

MOST_IN_FLIGHT = 200


class _Flight(greenlet):
    pass


def wait_for(send: Callable[[], None]) -> None:
    """Have it called: at once, or, in flight, when all the others are waiting too."""
    if type(current := getcurrent()) is _Flight:
        current.parent.switch()  # type: ignore[union-attr]
    else:
        send()


def side_by_side(jobs: Sequence[Callable[[], object]], send: Callable[[], None]) -> None:
    waiting = iter(jobs)

    def work() -> None:
        for job in waiting:
            job()

    flights = [_Flight(work) for _ in jobs[:MOST_IN_FLIGHT]]
    for flight in flights:
        flight.gr_context = copy_context()
    while flights:
        for flight in flights:
            flight.switch()
        if flights := list(filter(None, flights)):  # one that has ended is false
            wait_for(send)
