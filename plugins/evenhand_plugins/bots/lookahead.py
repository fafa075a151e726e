"""The bot `lookahead`: depth-limited minimax with alpha-beta pruning."""

import math
from collections.abc import Sequence
from typing import Any

from evenhand import OVER, Bot, Record, SearchBot, array, hookimpl, kernel, param, side_of

MAX_DEPTH = 12
MAX_MOVES = 1024
WIN = 1e12  # outweighs any evaluation


class Frame(Record):
    """One level of the search. Compiled code cannot recurse here, so it keeps its own stack."""

    alpha: float
    beta: float
    best: float
    own_turn: bool
    count: int
    tried: int
    moves = array("int64", MAX_MOVES)


@kernel
class Lookahead(SearchBot):
    """Minimax with alpha-beta on the game's evaluation. It takes all but its team for enemies.

    Hidden cards and dice are guessed, `samples` times, and each move's values are added up.
    """

    levels = MAX_DEPTH + 1
    quick = {"depth": 2}

    depth: int = param(2, 1, MAX_DEPTH, "actions ahead, its own first one included", tunable=False)
    samples: int = param(1, 1, 1024, "guesses at what it cannot see", tunable=False)

    frames = array(Frame, MAX_DEPTH + 1, zeroed=False)
    totals = array("float64", MAX_MOVES, zeroed=False)

    def effort(self, length: float) -> float:
        return 2 * self.samples * 4.0 ** min(self.depth, length / 2)

    def choose(self, game: Any, state: Any, moves: Sequence[int]) -> int:
        if len(moves) == 1:
            return moves[0]
        self.totals[: len(moves)] = 0
        for _ in range(self.samples):
            self.imagine(game, state)
            floor = -math.inf
            for index in range(len(moves)):
                self.branch(game, 0, moves[index])
                value = self.search(game, floor)
                self.totals[index] += value
                if self.samples == 1:  # just under the best, so that equals are still found
                    floor = max(floor, value - 1e-9 * (1 + abs(value)))
        best, equals = 0, 0
        for index in range(len(moves)):
            if self.totals[index] > self.totals[best]:
                best, equals = index, 1
            elif self.totals[index] == self.totals[best]:
                equals += 1
                best = index if self.rng.below(equals) == 0 else best
        return moves[best]

    def leaf(self, game: Any, level: int) -> float:
        trial = self.trials[level]
        if game.turn(trial) != OVER:
            return float(game.evaluate(trial, self.seat))
        sides = 2
        for seat in range(game.players):
            sides = max(sides, side_of(game, seat) + 1)
        # Sooner is better for a win, and later for a loss.
        return (game.reward(trial, self.seat) - 1 / sides) * WIN * (1 - level / 1000)

    def search(self, game: Any, floor: float) -> float:
        """The value of trial 1, exact if it is above `floor`."""
        level, alpha, beta = 1, floor, math.inf
        while True:
            if level < self.depth and game.turn(self.trials[level]) != OVER:
                self.open(game, level, alpha, beta)
            else:
                value = self.leaf(game, level)
                level -= 1
                while level > 0 and self.settled(level, value):
                    value = self.frames[level].best
                    level -= 1
                if level == 0:
                    return value
            frame = self.frames[level]
            self.branch(game, level, frame.moves[frame.tried])
            frame.tried += 1
            level, alpha, beta = level + 1, frame.alpha, frame.beta

    def open(self, game: Any, level: int, alpha: float, beta: float) -> None:
        frame, moves = self.frames[level], self.options(game, level)
        frame.own_turn = side_of(game, game.turn(self.trials[level])) == side_of(game, self.seat)
        frame.alpha, frame.beta, frame.count, frame.tried = alpha, beta, len(moves), 0
        frame.best = -math.inf if frame.own_turn else math.inf
        for index in range(len(moves)):
            frame.moves[index] = moves[index]

    def settled(self, level: int, value: float) -> bool:
        """Take in a child's value, and say whether this level needs no more."""
        frame = self.frames[level]
        if frame.own_turn:
            frame.best, frame.alpha = max(frame.best, value), max(frame.alpha, value)
        else:
            frame.best, frame.beta = min(frame.best, value), min(frame.beta, value)
        return frame.tried == frame.count or frame.alpha >= frame.beta


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Lookahead]
