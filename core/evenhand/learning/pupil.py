"""Playing every seat in a survey or in training. It runs compiled if the game does."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.lowered import lowered
from evenhand.engine.routines import run
from evenhand.learning.journal import NO_CHOICE, journal_at
from evenhand.learning.mind import mind_at, network_at
from evenhand.learning.senses import FIRST_WORD
from evenhand.learning.thinking import LINE, SEEN, TRIED, Thinker, read
from evenhand.protocol.game import Game
from evenhand.protocol.kernels import kernel
from evenhand.protocol.outcomes import NO_SIDE, NOBODY, count_sides, points_for_place
from evenhand.protocol.records import Array
from evenhand.protocol.rules import OVER
from evenhand.protocol.search_bot import copy_into, reseed
from evenhand.protocol.streams import child

BEFORE, AFTER, REDEALT = range(3)


@kernel
def _unsigned_child(key: int, number: int) -> int:
    return child(np.uint64(key), number)


@lowered(_unsigned_child)
def _key_of(key: int, number: int) -> int:
    return int(child(np.array([key], np.uint64), np.array([number]))[0])  # arrays wrap in silence


@kernel
class Pupil(Thinker):
    journal: int
    slips: float
    """The chance of a move that is made without thought."""
    wild_games: float
    """The share of games with far more. They reach positions that its own habits never would."""
    surveying: bool
    sampling: float
    """In a survey, the chance that an action is kept as a sample."""
    samples: int
    actions: int
    tried: int
    """Moves that were weighed."""

    @kernel
    def work(self, game: Game, blank: object, key: int, first: int, count: int, out: Array) -> None:
        """Play some games. A survey's samples go to `out`: a seat and three readings for each."""
        for number in range(first, first + count):
            self.rng.state = _key_of(key, number)
            copy_into(self.trials, LINE, blank)
            reseed(self.chance, self.rng)
            game.setup(self.trials[LINE], self.chance)
            self.play(game, self.trials[LINE], out)
            self.settle(game, self.trials[LINE])

    def play(self, game: Game, state: object, out: Array) -> None:
        is_wild, last_mover = self.rng.uniform() < self.wild_games, NOBODY
        slips = self.slips + (self.rng.uniform() if is_wild else 0.0)
        for _ in range(game.max_actions):
            seat = game.turn(state)
            if not 0 <= seat < game.players:
                return
            moves = self.options(game, LINE)
            if len(moves) == 0:
                return
            self.actions += 1
            if self.surveying:
                self.sample(game, state, self.rng.choice(moves), out)
                continue
            thinks = len(moves) > 1 and self.rng.uniform() >= slips
            if last_mover != NOBODY and not (seat == last_mover and thinks):
                self.see(game, state, last_mover)  # moves are weighed by positions like this
                self.note(NO_CHOICE)
            chosen, last_mover = 0, seat if len(moves) > 1 else NOBODY
            if thinks:
                self.weigh(game, state, seat, moves)
                chosen = self.pick(0)
                self.note(chosen)
                self.tried += len(moves)
            elif len(moves) > 1:
                chosen = self.slip(game, state, seat, moves)
            self.move(game, moves[chosen])

    def slip(self, game: Game, state: object, seat: int, moves: Sequence[int]) -> int:
        """Any move, unless one wins at once: a threat that is ignored must be seen to lose."""
        copy_into(self.trials, SEEN, state)
        game.redeal(self.trials[SEEN], seat, self.rng)
        self.tried += len(moves) // 3  # it costs about that
        for index in range(len(moves)):
            self.branch(game, SEEN, moves[index])
            if game.turn(self.trials[TRIED]) == OVER and game.reward(self.trials[TRIED], seat) >= 1:
                return index
        return self.rng.below(len(moves))

    def note(self, chosen: int) -> None:
        run(journal_at(self.journal).to_note, (self.journal, np.int64(chosen)))

    def settle(self, game: Game, state: object) -> None:
        journal, stopped = journal_at(self.journal), points_for_place(NO_SIDE, 0, count_sides(game))
        for seat in range(game.players):
            journal.rewards[seat] = (
                game.reward(state, seat) if game.turn(state) == OVER else stopped
            )
        run(journal.to_learn, (self.journal,))

    def sample(self, game: Game, state: object, action: int, out: Array) -> None:
        words = network_at(mind_at(self.mind).network).eye.words
        start = self.samples * (1 + 3 * words)
        keeps = self.rng.uniform() < self.sampling and start < len(out)
        viewer = self.rng.below(game.players)
        if keeps:
            out[start] = viewer
            self.samples += 1
            copy_into(self.trials, TRIED, state)
            copy_into(self.trials, SEEN, state)
            game.redeal(self.trials[SEEN], viewer, self.rng)
        self.move(game, action)
        for place in range(3 if keeps else 0):
            moved_on = place == AFTER and game.turn(state) != OVER  # no ended game is ever read
            level = SEEN if place == REDEALT else LINE if moved_on else TRIED
            self.keep(game, self.trials[level], viewer, out[start + 1 + place * words :])

    def keep(self, game: Game, state: object, viewer: int, out: Array) -> None:
        mind = mind_at(self.mind)
        read(mind, game, state, viewer)
        words = network_at(mind.network).eye.words
        for word in range(FIRST_WORD):
            out[word] = np.float64(mind.facts[word]).view(np.int64)
        for word in range(FIRST_WORD, words):
            out[word] = mind.reading[word]
