"""Several cores for one task. Other processes open the same run, and each takes a share."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Protocol, TypeVar, cast

from evenhand.engine.notes import Notes
from evenhand.pipeline.store import Stored, decode, encode

Share = TypeVar("Share", bound=Stored)
Answer = TypeVar("Answer", bound=Stored)


class Helpers(Protocol):
    def spare(self) -> int:
        """How many are idle just now."""

    def busy_with(self, shares: Sequence[bytes]) -> AbstractContextManager[list[bytes]]:
        """The list holds the answers once the block has ended; empty ones where none came."""


class Crew:
    """A run's helpers, if its job has any. No result may depend on how many there are."""

    def __init__(self) -> None:
        self._functions: dict[str, Callable[..., Stored]] = {}
        self._helpers: Helpers | None = None
        self._address: object = None

    def hire(self, helpers: Helpers | None, address: object) -> None:
        """`address` is JSON data by which a helper finds the run."""
        self._helpers, self._address = helpers, address

    def size(self) -> int:
        """How many shares can be worked on at once just now."""
        return 1 + (self._helpers.spare() if self._helpers else 0)

    def shared(
        self, function: Callable[[Share], Answer]
    ) -> Callable[[Sequence[Share]], list[Answer]]:
        """The function, for several arguments at once. Call this before `tasks` returns."""
        self._functions[function.__qualname__] = function
        return partial(self._spread, function)

    def _spread(self, function: Callable[[Share], Answer], shares: Sequence[Share]) -> list[Answer]:
        if not self._helpers or len(shares) < 2:
            return [function(share) for share in shares]
        head = json.dumps([self._address, function.__qualname__]).encode() + b"\n"
        with self._helpers.busy_with([head + encode(s, Notes()) for s in shares[1:]]) as answers:
            found = [function(shares[0])]
        for share, answer in zip(shares[1:], answers, strict=True):
            # A share that found no helper is done here. So is one that failed, to raise its error.
            found.append(cast(Answer, decode(answer)) if answer else function(share))
        return found

    def answer(self, name: str, share: bytes) -> bytes:
        return encode(self._functions[name](decode(share)), Notes())
