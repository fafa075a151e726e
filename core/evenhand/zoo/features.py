"""What a seat sees, as a row of numbers of one length.

It comes from `observe`, not from a redealt state, whose stale entries may still hold hidden cards.
"""

import math
import zlib
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evenhand.engine.observing import as_data
from evenhand.engine.secrecy import redealt
from evenhand.engine.stepping import Play
from evenhand.protocol.game import Game
from evenhand.protocol.streams import stream

LARGEST = float(np.finfo(np.float32).max)
EXACT_BITS = 24  # of a whole number, in a float32
MOST_COLUMNS, SPARE_COLUMNS = 8192, 64
SURVEY_GAMES, SURVEY_ACTIONS, SURVEY_NUMBERS = 300, 20_000, 1_000_000  # whichever ends first
LOOKS_A_GAME = 30

Numbers = dict[str, float]


def _note(value: object, name: str, numbers: Numbers) -> None:
    """JSON data as named numbers. A word is a 1 under a name of its own."""
    if isinstance(value, int):
        sign, rest = (-1 if value < 0 else 1), abs(value)
        numbers[name] = sign * (rest % 2**EXACT_BITS)
        if high := rest >> EXACT_BITS:  # as in a bitboard, whose low bits must not be rounded away
            _note(sign * high, f"{name}>>{EXACT_BITS}", numbers)
    elif isinstance(value, float) and math.isfinite(value):
        numbers[name] = min(max(value, -LARGEST), LARGEST)
    elif isinstance(value, dict):
        for key, item in value.items():
            _note(item, f"{name}.{key}", numbers)
    elif isinstance(value, list):
        numbers[f"{name}#"] = len(value)
        for index, item in enumerate(value):
            _note(item, f"{name}[{index}]", numbers)
    else:
        numbers[f"{name}={value}"] = 1


def seen_numbers(play: Play, seat: int) -> Numbers:
    seen = play.game.observe(play.state, seat)
    if seen is None:
        seen = redealt(play.game, play.state, seat, "features")
    numbers: Numbers = {f"seat={seat}": 1}
    _note(as_data(seen), "", numbers)
    return numbers


def _random_positions(game: Game) -> Iterator[Play]:
    """The same ones every time."""
    rng, actions = stream("features"), 0
    every = max(1, game.usual_length // LOOKS_A_GAME)
    for number in range(SURVEY_GAMES):
        play = Play(game, number=number)
        yield play
        while moves := play.moves:
            play.advance(rng.choice(moves))
            if play.over or rng.below(every) == 0:
                yield play
            if (actions := actions + 1) == SURVEY_ACTIONS:
                return


def _usual_names(game: Game) -> list[str]:
    counts, total = Counter[str](), 0
    for play in _random_positions(game):
        for seat in range(game.players):
            numbers = seen_numbers(play, seat)
            counts.update(numbers.keys())
            total += len(numbers)
        if total >= SURVEY_NUMBERS:
            break
    # Ties go by name: the order of a game's own dictionaries may differ from run to run.
    return sorted(sorted(counts, key=lambda name: (-counts[name], name))[:MOST_COLUMNS])


class Features:
    """A column for each number that random play shows. Any others share some spare columns."""

    def __init__(self, game: Game) -> None:
        self._column = {name: index for index, name in enumerate(_usual_names(game))}
        spare = [f"spare {number}" for number in range(SPARE_COLUMNS)]
        self.names = [name.removeprefix(".") for name in self._column] + spare

    def row(self, play: Play, seat: int) -> NDArray[np.float32]:
        row = [0.0] * len(self.names)
        for name, value in seen_numbers(play, seat).items():
            column = self._column.get(name)
            if column is None:
                column = len(self._column) + zlib.crc32(name.encode()) % SPARE_COLUMNS
            row[column] += value
        return np.clip(row, -LARGEST, LARGEST).astype(np.float32)
