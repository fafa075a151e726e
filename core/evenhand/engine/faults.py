"""Bots' faults. A bot that errs loses its move; the fault is counted, and reported with its line."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError

ILLEGAL, EXCEPTION, TIME_LIMIT = "illegal move", "exception", "time limit"
LONGEST_CAUSE = 200
MOST_WARNINGS = 10


class FaultWarning(UserWarning):
    """A bot's fault, in play that no command or study reports on."""


@dataclass(frozen=True)
class Fault:
    """All of a bot's faults of one kind at one place, with the cause of the first."""

    bot: str
    kind: str
    function: str
    file: str
    line: int
    cause: str
    game: int
    count: int = 1

    @property
    def key(self) -> tuple[Any, ...]:
        # An endless loop is stopped at any of its lines.
        place = () if self.kind == TIME_LIMIT else (self.file, self.line)
        return self.bot, self.kind, self.function, *place

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


class FaultLog:
    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        """Whether a fault stops the game, as it should in `verify`."""
        self._faults: dict[tuple[Any, ...], Fault] = {}

    def add(self, fault: Fault) -> None:
        if earlier := self._faults.get(fault.key):
            first = fault if fault.game < earlier.game else earlier
            fault = replace(first, count=earlier.count + fault.count)
        self._faults[fault.key] = fault

    def extend(self, rows: Iterable[dict[str, Any]]) -> None:
        for row in rows:
            self.add(Fault(**row))

    def json(self) -> list[dict[str, Any]]:
        """By bot, the commonest first."""
        return [
            asdict(f) for f in sorted(self._faults.values(), key=lambda f: (f.bot, -f.count, f.key))
        ]


_log: ContextVar[FaultLog | None] = ContextVar("faults", default=None)


@contextmanager
def collecting(log: FaultLog | None = None) -> Iterator[FaultLog]:
    """Gather the faults of all play inside this block."""
    log = log or FaultLog()
    token = _log.set(log)
    try:
        yield log
    finally:
        _log.reset(token)


def is_strict() -> bool:
    return (log := _log.get()) is not None and log.strict


def note(fault: Fault) -> None:
    cause = fault.cause.encode(errors="replace").decode()[:LONGEST_CAUSE]
    cause = "".join(c if c.isprintable() else " " for c in cause)
    if (log := _log.get()) is None:
        text = f"{fault.bot} lost a move: {fault.kind} in {fault.function}()"
        warnings.warn_explicit(text, FaultWarning, fault.file, fault.line, registry=_WARNED)
    elif log.strict:
        what = f"{fault.kind} by the bot {fault.bot} in game {fault.game}: {cause}"
        raise InputError(what, "Correct the bot.", fault.file, f"line {fault.line}")
    else:  # with no folder, so that results are the same wherever the file is kept
        log.add(replace(fault, cause=cause, file=Path(fault.file).name))


_WARNED: dict[Any, Any] = {}


def fault_warnings(rows: list[dict[str, Any]]) -> list[str]:
    faults = sorted((Fault(**row) for row in rows), key=lambda fault: -fault.count)
    lines = [
        f"{f.bot} lost {f.count:,} move{'s' * (f.count > 1)} ({f.kind}) in {f.function}(), at"
        f" {f.place}. The first, in game {f.game}: {f.cause}."
        for f in faults[:MOST_WARNINGS]
    ]
    more = len(faults) - MOST_WARNINGS
    return lines + [f"{more} more faults are listed under `faults` in the JSON."] * (more > 0)
