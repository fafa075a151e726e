"""Random streams. Game `i` draws only from streams derived from (seed, i).

The generator is SplitMix64 (Steele, Lea and Flood, 2014). The same source runs compiled, in
Python and, for seeding, on NumPy arrays, so every tier sees the same numbers.
"""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from evenhand.protocol.kernels import kernel
from evenhand.protocol.records import Array, Record, Unsigned, record_class

GOLDEN = 0x9E3779B97F4A7C15
MASK = 0xFFFFFFFFFFFFFFFF
MAX_SEATS = 8
# A game's streams are numbered: the seats, the intervention, then the game's named ones.
INTERVENTION = MAX_SEATS
FIRST_NAMED = MAX_SEATS + 1


@kernel
def mix(z: Any) -> Any:
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
    return z ^ (z >> 31)


@kernel
def child(key: Any, number: Any) -> Any:
    """The key of game `number` under a seed's key, or of stream `number` under a game's."""
    return mix(key + np.uint64(number + 1) * GOLDEN)


def derive(*labels: object) -> int:
    """A seed of its own for each purpose: `derive(seed, "search", generation)`."""
    digest = hashlib.sha256("\0".join(map(str, labels)).encode()).digest()
    return int.from_bytes(digest[:8]) >> 11  # small enough to stay exact in any JSON reader


def seed_keys(seeds: Iterable[int]) -> Array:
    """Mixed, so that neighbouring seeds share no games."""
    return mix(np.array([seed & MASK for seed in seeds], np.uint64) + GOLDEN)


def stream_keys(seed: int, first: int, count: int, numbers: Iterable[int]) -> list[list[int]]:
    """For each game of a range, the starting state of each numbered stream."""
    games = child(seed_keys([seed]), np.arange(first, first + count))
    keys: list[list[int]] = child(games[:, None], np.array([*numbers], np.int64)).tolist()
    return keys


class Stream(Record):
    """A source of chance. Every draw goes through `below`, so it can be recorded or scripted."""

    state: Unsigned

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1, for a limit of up to 2**31."""
        self.state = z = (self.state + GOLDEN) & MASK
        # `mix` without its last step, which leaves the bits used here all but unchanged.
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
        return ((z >> 32) * limit) >> 32

    def roll(self, sides: int = 6, dice: int = 1) -> int:
        """The sum of some dice."""
        total = 0
        for _ in range(dice):
            total += 1 + self.below(sides)
        return total

    def uniform(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self.below(2**31) / 2**31

    def key(self) -> Any:
        """A state for another stream."""
        self.state = (self.state + GOLDEN) & MASK
        return mix(self.state)

    def choice(self, items: Any) -> Any:
        return items[self.below(len(items))]

    def shuffle(self, items: Any) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


def stream(*labels: object) -> Stream:
    """A stream of its own for each purpose."""
    rng = Stream()
    rng.state = derive(*labels)
    return rng


class OffScript(ValueError):
    """A scripted outcome is out of the range that was asked for."""


class Tape(Stream):
    """A stream that gives scripted outcomes first, and keeps every outcome that it gave."""

    def __init__(self, state: Any, script: Iterable[int] = ()) -> None:
        self.state = state
        self.script = list(script)[::-1]
        self.drawn: list[int] = []

    def below(self, limit: int) -> int:
        outcome = self.script.pop() if self.script else super().below(int(limit))
        if not 0 <= outcome < limit:
            raise OffScript(f"the scripted outcome {outcome} is not from 0 to {limit - 1}")
        self.drawn.append(int(outcome))
        return outcome


@cache
def chance_class(names: tuple[str, ...]) -> Any:
    """The record of a game's named streams, as in `chance.deal`."""
    return record_class("Chance", dict.fromkeys(names, Stream))


def taped(tapes: Mapping[str, Tape]) -> Record:
    """A game's chance, with a tape for each of its streams."""
    chance: Record = chance_class(tuple(tapes))()
    for name, tape in tapes.items():
        setattr(chance, name, tape)
    return chance
