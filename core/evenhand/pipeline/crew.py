"""Several cores for one task. Other processes open the same run, and each takes a share."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Protocol, TypeVar, cast

from evenhand.engine.notes import Notes
from evenhand.pipeline.store import Stored, decode, encode
from evenhand.protocol.tasks import Task

Share = TypeVar("Share", bound=Stored)
Answer = TypeVar("Answer", bound=Stored)


class WideTask(Task):
    """One that shares out its work, and so is given any cores that would stand idle."""


class Helpers(Protocol):
    count: int

    def busy_with(self, shares: Sequence[bytes]) -> AbstractContextManager[list[bytes]]:
        """Each works on one. The list holds their answers once the block has ended."""


class Crew:
    """A run's helpers, if its job has any. No result may depend on how many there are."""

    def __init__(self) -> None:
        self._functions: dict[str, Callable[..., Stored]] = {}
        self._helpers: Helpers | None = None
        self._address: object = None

    def hire(self, helpers: Helpers | None, address: object) -> None:
        """`address` is JSON data by which a helper finds the run."""
        self._helpers, self._address = helpers, address

    @property
    def size(self) -> int:
        return 1 + (self._helpers.count if self._helpers else 0)

    def shared(
        self, function: Callable[[Share], Answer]
    ) -> Callable[[Sequence[Share]], list[Answer]]:
        """The function, for up to `size` arguments at once. Call this before `tasks` returns."""
        self._functions[function.__qualname__] = function
        return partial(self._spread, function)

    def _spread(self, function: Callable[[Share], Answer], shares: Sequence[Share]) -> list[Answer]:
        if not self._helpers or len(shares) < 2:
            return [function(share) for share in shares]
        head = json.dumps([self._address, function.__qualname__]).encode() + b"\n"
        with self._helpers.busy_with([head + encode(s, Notes()) for s in shares[1:]]) as answers:
            found = [function(shares[0])]
        for share, answer in zip(shares[1:], answers, strict=True):
            # A share that failed is done again here, which raises its error where it belongs.
            found.append(cast(Answer, decode(answer)) if answer else function(share))
        return found

    def answer(self, name: str, share: bytes) -> bytes:
        return encode(self._functions[name](decode(share)), Notes())
