"""A bot that errs loses its move. The fault is counted, and reported with its line."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError

ILLEGAL, EXCEPTION, TIME_LIMIT = "illegal move", "exception", "time limit"
LONGEST_CAUSE = 200


class FaultWarning(UserWarning):
    """A bot's fault, in play that no command or study reports on."""


@dataclass(frozen=True)
class Fault:
    """Those with the same `key` are counted together, with the cause of the first."""

    bot: str
    kind: str
    function: str
    file: str
    line: int
    cause: str
    game: int

    @property
    def key(self) -> tuple[Any, ...]:
        # An endless loop is stopped at any of its lines.
        place = () if self.kind == TIME_LIMIT else (self.file, self.line)
        return self.bot, self.kind, self.function, *place


@dataclass(frozen=True)
class FaultCount(Fault):
    """How often one fault was made, with the game and cause of the first time."""

    count: int


class FaultLog:
    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        """Whether a fault stops the game, as it should in `verify`."""
        self._first: dict[tuple[Any, ...], Fault] = {}
        self._counts: Counter[tuple[Any, ...]] = Counter()

    def add(self, fault: Fault, count: int = 1) -> None:
        key = fault.key
        self._counts[key] += count
        if key not in self._first or fault.game < self._first[key].game:
            self._first[key] = fault

    def extend(self, faults: Iterable[FaultCount]) -> None:
        for fault in faults:
            self.add(fault, fault.count)

    def counted(self) -> list[FaultCount]:
        """By bot, the commonest first. Files have no folder, so a moved study reads the same."""
        found = []
        for key in sorted(self._first, key=lambda key: (key[0], -self._counts[key], key)):
            first = self._first[key]
            shown = replace(first, file=Path(first.file).name, cause=_plain(first.cause))
            fields: dict[str, Any] = vars(shown) | {"count": self._counts[key]}
            found.append(FaultCount(**fields))
        return found

    def json(self) -> list[dict[str, str | int]]:
        return [asdict(fault) for fault in self.counted()]


def _plain(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text[:LONGEST_CAUSE])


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


def pass_on_faults(faults: Iterable[FaultCount]) -> None:
    if log := _log.get():
        log.extend(faults)


def is_strict() -> bool:
    return (log := _log.get()) is not None and log.strict


def note(fault: Fault) -> None:
    if (log := _log.get()) is None:
        text = f"{fault.bot} lost a move: {fault.kind} in {fault.function}()"
        warnings.warn_explicit(text, FaultWarning, fault.file, fault.line, registry=_WARNED)
    elif log.strict:
        what = f"{fault.kind} by the bot {fault.bot} in game {fault.game}: {_plain(fault.cause)}"
        raise InputError(what, "Correct the bot.", fault.file, f"line {fault.line}")
    else:
        log.add(fault)


_WARNED: dict[Any, Any] = {}
