"""Where the network meets a game: reading a state, and weighing each move by trying it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import int64

from evenhand.engine.lowered import lowered
from evenhand.engine.pointers import word_of
from evenhand.engine.routines import run
from evenhand.learning.mind import Mind, mind_at, network_at
from evenhand.learning.senses import EVALUATION, FEATURES, FIRST_WORD, MAX_FEATURES, SCORES, TURN
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import kernel
from evenhand.protocol.moves import MAX_MOVES
from evenhand.protocol.records import Packed, pack
from evenhand.protocol.rules import OVER
from evenhand.protocol.search_bot import SearchBot, copy_into, reseed

SEEN, TRIED, LINE = range(3)
"""The trials: the position as the seat may know it, the same after one move, and a whole game."""


@kernel
def _copy_record(mind: Mind, state: object) -> None:
    eye = network_at(mind.network).eye
    for word in range(eye.facts, eye.words):
        mind.reading[word] = word_of(state, eye.source[word] - FIRST_WORD)


@lowered(_copy_record)
def _copy_words(mind: Mind, state: Any) -> None:
    eye = network_at(mind.network).eye
    if shape := vars(mind)["shape"]:
        written: list[int] = []
        shape.write(state, written)
        words = np.array(written, np.int64)
    else:
        words = (state if isinstance(state, Packed) else pack(state))._bytes.view(np.int64)
    kept = slice(eye.facts, eye.words)
    mind.reading[kept] = words[eye.source[kept] - FIRST_WORD]


@kernel
def read(mind: Mind, game: Game, state: object, seat: int) -> None:
    network, facts = network_at(mind.network), mind.facts
    _copy_words(mind, state)
    facts[TURN] = (game.turn(state) - seat) % game.players
    if network.reads_evaluation:
        facts[EVALUATION] = game.evaluate(state, seat)
    if network.reads_scores:
        for other in range(game.players):
            facts[SCORES + other] = game.score(state, other)
    if network.reads_features:
        for index in range(MAX_FEATURES):
            facts[FEATURES + index] = 0.0
        game._evenhand_features(state, seat, facts[FEATURES:])


class Thinker(SearchBot):
    levels = 3
    mind: int

    def see(self, game: Game, state: object, seat: int) -> float:
        """The worth of a position for a seat, which first forgets all that it cannot see."""
        copy_into(self.trials, SEEN, state)
        game.redeal(self.trials[SEEN], seat, self.rng)
        mind = mind_at(self.mind)
        read(mind, game, self.trials[SEEN], seat)
        run(mind.to_stand, (self.mind, int64(seat)))
        return mind.worth

    def weigh(self, game: Game, state: object, seat: int, moves: Sequence[int]) -> None:
        """Give the mind an option for each move."""
        self.see(game, state, seat)
        mind, seen = mind_at(self.mind), self.trials[SEEN]
        luck, rng = self.rng.key(), self.rng
        later = rng.state
        for index in range(min(len(moves), MAX_MOVES)):
            action = moves[index]
            rng.state = luck  # the same for every move, so that they differ only in themselves
            reseed(self.chance, rng)
            kind, part = game.kind_of(seen, action), game.part_of(seen, action)
            self.branch(game, SEEN, action)
            ends = game.turn(self.trials[TRIED]) == OVER
            if ends:
                mind.reward = game.reward(self.trials[TRIED], seat)
            else:
                read(mind, game, self.trials[TRIED], seat)
            run(mind.to_weigh, (self.mind, int64(action), int64(kind), int64(part), int64(ends)))
        rng.state = later

    def move(self, game: Game, action: int) -> None:
        """In the `LINE`, with luck that no move was weighed on."""
        reseed(self.chance, self.rng)
        self.advance(game, LINE, action)

    def pick(self, cut: int) -> int:
        draw = int64(self.rng.below(2**31))
        return run(mind_at(self.mind).to_pick, (self.mind, draw, int64(cut)))
