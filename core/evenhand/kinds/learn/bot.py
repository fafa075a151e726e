"""The bot `learned`."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from evenhand.errors import InputError
from evenhand.kinds.learn.shelf import trained_once
from evenhand.learning.knowledge import Knowledge
from evenhand.learning.mind import mind_at, squashed
from evenhand.learning.saving import read_bot
from evenhand.learning.survey import check_learnable
from evenhand.learning.thinking import LINE, Thinker
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import kernel
from evenhand.protocol.params import configured, given, param
from evenhand.protocol.records import address, array
from evenhand.protocol.rules import OVER
from evenhand.protocol.search_bot import copy_into

BEST_SKILL = 5
SLIPS = (0.0, 0.6, 0.35, 0.18, 0.07, 0.0)  # by skill: the chance of a random move
CUT = 25  # in per cent of the best option's chance. Those above it keep its games varied
CANDIDATES, HORIZON = 3, 12
HABIT = 0.03  # what a unit of appeal counts for beside the mean reward of one rollout
USUAL_TRAINING = 0.3


@kernel
class Learned(Thinker):
    """Has taught itself the game. With no file, it trains the first time that it is needed."""

    _evenhand_only_by_name = True  # it might take a minute to train
    _evenhand_gives_way = True

    file: Path | None = param(None, help="one that `evenhand learn` wrote")
    skill: int = param(BEST_SKILL, 1, BEST_SKILL, "from careless to its best", tunable=False)
    rollouts: int = param(0, 0, 100_000, "to try for each of its best moves", tunable=False)
    training: float = param(
        USUAL_TRAINING, 0.001, 1000, "with no file: times that of `evenhand learn`", tunable=False
    )
    seed: int = param(1, help="with no file: that of its training", tunable=False)

    candidates = array("int64", CANDIDATES)
    merits = array("float64", CANDIDATES)

    def prepare(self, game: Game) -> None:
        if self.file:
            self.teach(read_bot(self.file, game))
        else:
            check_learnable(game)
            vars(self)["_source"] = cache(partial(trained_once, game, self.seed, self.training))

    def teach(self, knowledge: Knowledge) -> None:
        vars(self).update(_source=lambda: knowledge, _evenhand_identity=id(knowledge))

    def knowledge(self) -> Knowledge:
        source: Callable[[], Knowledge] | None = vars(self).get("_source")
        if source is None:
            raise InputError(
                "the bot learned has no game", "Name it, as in 'learned', or its file."
            )
        return source()

    def _evenhand_get_ready(self) -> None:
        self.knowledge()

    def _evenhand_handed_on(self) -> dict[str, object]:
        return {"mind": address(self.knowledge().mind)}

    def effort(self, length: float) -> float:
        return 50.0 * (1 + self.rollouts * CANDIDATES * min(HORIZON, length / 2))

    def choose(self, game: Game, state: object, moves: Sequence[int]) -> int:
        if len(moves) == 1:
            return moves[0]
        if self.rng.uniform() < SLIPS[self.skill]:
            return self.rng.choice(moves)
        self.weigh(game, state, self.seat, moves)
        if not self.rollouts:
            return moves[self.pick(CUT)]
        count = self.shortlist()
        for _ in range(self.rollouts):
            luck = self.rng.key()
            for number in range(count):
                self.rng.state = luck  # the same for each, so that they differ only in themselves
                action = moves[self.candidates[number]]
                self.merits[number] += self.rolled_out(game, state, action) / self.rollouts
        best = 0
        for number in range(count):
            best = number if self.merits[number] > self.merits[best] else best
        return moves[self.candidates[best]]

    def shortlist(self) -> int:
        """Take the most appealing options as candidates, each with a head start by its appeal."""
        mind = mind_at(self.mind)
        count = min(CANDIDATES, mind.count)
        for number in range(count):
            best = 0
            for index in range(mind.count):
                best = index if mind.options[index].appeal > mind.options[best].appeal else best
            self.candidates[number] = best
            self.merits[number] = HABIT * mind.options[best].appeal / math.sqrt(self.rollouts)
            mind.options[best].appeal = -math.inf
        return count

    def rolled_out(self, game: Game, state: object, action: int) -> float:
        """The reward to expect once all seats have played on a little, each from its own view."""
        copy_into(self.trials, LINE, state)
        line = self.trials[LINE]
        game.redeal(line, self.seat, self.rng)
        for _ in range(HORIZON):
            self.move(game, action)
            if game.turn(line) == OVER:
                return float(game.reward(line, self.seat))
            moves = self.options(game, LINE)
            action = moves[0]
            if len(moves) > 1:
                self.weigh(game, line, game.turn(line), moves)
                action = moves[self.pick(CUT)]
        return squashed(self.see(game, line, self.seat))


def knowing(knowledge: Knowledge, like: Learned | None = None, **settings: int) -> Learned:
    """A bot with this knowledge, and otherwise with another's parameters."""
    bot = configured(Learned, (given(like) if like else {}) | settings)
    bot.teach(knowledge)
    return bot
