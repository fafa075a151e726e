"""Self-play: a batch of games at fixed weights, then one step, until the budget is spent."""

import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass

import numpy as np

from evenhand.engine.bringing import Tables
from evenhand.learning.classroom import Desk
from evenhand.learning.costs import USUAL_SECONDS, Costs
from evenhand.learning.knowledge import Knowledge, network_for, rows_of
from evenhand.learning.stepper import Stepper
from evenhand.learning.survey import surveyed
from evenhand.progress import Report, silent
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array, Packed
from evenhand.protocol.streams import derive

DESKS = 8  # a batch is split so many ways on any machine, so that cores change no result
DECISIONS, PLAIN_DECISIONS = 500, 100  # in a batch; a plain game's are dear
MOST_GAMES = 256  # for one desk in one batch
STEPS_PER_ROW, FEWEST_STEPS = 100, 200  # a small game needs no more, and none can do with fewer
RATE, WARM_UP = 0.01, 20
FIRST_CURIOSITY, LAST_CURIOSITY = 0.3, 0.03  # as shares of the usual size of an advantage
SLIPS, WILD_GAMES = 0.1, 0.4
ADAPTING = 0.5  # how far into the schedule a bot starts that already knows the game


@dataclass
class _Counts:
    games: int = 0
    steps: int = 0
    decisions: int = 0
    seconds: float = 0.0
    """By `Costs`, and so the same on every machine."""
    surprise: float = 0.2


class Trainer:
    """`amount` is a multiple of the usual training. With `start`, that bot trains on.

    With `tables`, it goes from one to the next, and so learns to play any deck that they have.
    """

    def __init__(
        self,
        table: Game,
        seed: int,
        amount: float,
        start: Knowledge | None = None,
        tables: Tables | None = None,
    ) -> None:
        self._tables = tables
        known = (start.senses, start.shape) if start else surveyed(table, seed, tables)
        self._senses, self._shape = known
        self._network = start.network() if start else network_for(self._senses)
        self._stepper = Stepper(self._network, self._senses)
        if not start:
            self._stepper.scatter(derive(seed, "weights"))
        compiled = isinstance(table, Packed)
        count, self._batch = (DESKS, DECISIONS) if compiled else (1, PLAIN_DECISIONS)
        self._desks = [Desk(table, self._network, self._shape) for _ in range(count)]
        self._costs = Costs(table, self._senses, self._shape)
        self._seconds = amount * USUAL_SECONDS
        self._steps = max(
            FEWEST_STEPS, amount * STEPS_PER_ROW * max(20, self._senses.rows * table.players)
        )
        self._from, self._key = ADAPTING if start else 0.0, derive(seed, "games")
        self.counts = _Counts()

    @property
    def done(self) -> float:
        return min(1.0, max(self.counts.seconds / self._seconds, self.counts.steps / self._steps))

    def knowledge(self) -> Knowledge:
        return Knowledge.of(self._network, self._senses, self._shape)

    def run(self, until: float = 1.0, cores: int = 1, progress: Report = silent) -> Knowledge:
        with ThreadPoolExecutor(min(cores, len(self._desks))) as threads:
            while self.done < until:
                self._step(threads if min(cores, len(self._desks)) > 1 else None)
                progress(self.done)
        return self.knowledge()

    def _step(self, threads: ThreadPoolExecutor | None) -> None:
        counts, desks = self.counts, self._desks
        stage = self._from + (1 - self._from) * self.done
        wanted = self._batch * counts.games / max(counts.decisions, 1)
        affordable = self._seconds / FEWEST_STEPS * counts.games / max(counts.seconds, 1e-9)
        each = min(MOST_GAMES, max(1, round(min(wanted, affordable) / len(desks))))
        curiosity = FIRST_CURIOSITY * (LAST_CURIOSITY / FIRST_CURIOSITY) ** stage
        for number, desk in enumerate(desks, counts.steps * len(desks)):
            desk.table = self._tables(number) if self._tables else desk.table
            desk.begin(counts.surprise * curiosity, SLIPS * (1 - stage), _wild_games(stage))

        def play(number: int) -> None:
            desks[number].play(self._key, counts.games + number * each, each)

        list((threads.map if threads else map)(play, range(len(desks))))
        counts.games += each * len(desks)
        counts.steps += 1
        counts.seconds += self._costs.of_batch(desks)
        if decisions := sum(desk.journal.decisions for desk in desks):
            surprise = math.sqrt(sum(desk.journal.surprise for desk in desks) / decisions)
            counts.surprise += (surprise - counts.surprise) / 20
            counts.decisions += decisions
        rate = RATE * min(1, counts.steps / WARM_UP) * (1 - stage) ** 2
        self._stepper.step([desk.journal for desk in desks], rate)

    def saved(self) -> dict[str, Array]:
        rows, weights = rows_of(self._senses), self._network.weights
        arrays = {"vectors": weights.vectors[:rows], "scalars": weights.scalars[:rows]}
        return arrays | {"sizes": self._stepper.sizes, "counts": np.array(astuple(self.counts))}

    def restore(self, saved: Mapping[str, Array]) -> None:
        for name, array in self.saved().items():
            array[...] = saved[name]
        games, steps, decisions, seconds, surprise = saved["counts"].tolist()
        self.counts = _Counts(int(games), int(steps), int(decisions), seconds, surprise)


def _wild_games(stage: float) -> float:
    """They die out, or the bot would end up expecting its opponents to blunder."""
    return WILD_GAMES * min(1, max(0, 2.5 * (0.8 - stage)))
