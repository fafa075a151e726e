"""Clayton Clowes's bot for Knights and Crosses, less the faults of its program."""

from collections.abc import Sequence

import numpy as np

from evenhand import Bot, Record, array, kernel, param
from evenhand_plugins.knights_and_crosses.board import (
    CELLS,
    LINES,
    Board,
    finishing,
    first_of,
)
from evenhand_plugins.knights_and_crosses.design import MAX_CARDS
from evenhand_plugins.knights_and_crosses.rules import KnightsAndCrosses
from evenhand_plugins.knights_and_crosses.state import (
    DISCARD,
    PASS,
    PICK,
    PLACE,
    PLACING,
    PLAY,
    RESOLVING,
    State,
    action_for,
    object_of,
    verb_of,
)

PIECE = 10.0
CENTRE = 0b0000_0110_0110_0000
WIN = 1e7
"""What a completed line adds: more than all else can."""
NO_LINE = len(LINES)
THROUGH = np.array(
    [[*np.nonzero(np.equal(LINES, cell))[0], NO_LINE][:3] for cell in range(CELLS)], np.uint8
)
"""The row, column and diagonal through each cell."""


@kernel
def merit(total: float) -> float:
    return total * abs(total)


class Weights(Record):
    """What each cell of a board is worth to the bot, and each line's sum."""

    board: Board
    cell = array("float64", CELLS)
    line = array("float64", NO_LINE + 1)

    def total(self) -> float:
        total = 0.0
        for line in range(NO_LINE):
            total += merit(self.line[line])
        return total

    def gain(self, cell: int, worth: float) -> float:
        """How the total would change if a cell were worth this."""
        change, gain = worth - self.cell[cell], 0.0
        for index in range(2 if THROUGH[cell, 2] == NO_LINE else 3):
            line = self.line[THROUGH[cell, index]]
            gain += merit(line + change) - merit(line)
        return gain

    def put(self, cell: int, worth: float) -> None:
        for index in range(3):
            self.line[THROUGH[cell, index]] += worth - self.cell[cell]
        self.cell[cell] = worth


@kernel
class Evaluator(Bot):
    """Plays each card out in full, and uses the best if that beats the best plain placement."""

    game = "knights_and_crosses"

    own_card: float = param(80.0, 1, 100, "the worth of a card in its hand")
    enemy_card: float = param(50.0, 1, 100, "the cost of a card in the other's hand")
    centre: float = param(1.2, 1.1, 3, "multiplies a piece in the middle four cells")
    shield: float = param(1.5, 1.1, 3, "multiplies a shielded piece")
    enemy: float = param(1.1, 0.1, 2, "multiplies an enemy piece")
    freeze: float = param(0.6, 0.1, 2, "the worth of frost that thaws on its own turn")
    rock: float = param(0.8, 0.1, 2, "the same for rock")

    best_cell: int
    """What `best_pick` or `best_placement` found last."""
    appraised = array("float64", MAX_CARDS)
    """Each card's gain when it was last tried. The least useful is the one to discard."""
    luck = array("float64", 64)
    trial: State
    spare: Board
    now: Weights
    tried: Weights

    def effort(self, length: float) -> float:
        return 8.0

    def choose(self, game: KnightsAndCrosses, state: State, moves: Sequence[int]) -> int:
        if not self.luck[0]:
            for index in range(len(self.luck)):
                self.luck[index] = (1 + self.rng.uniform()) * 1e-5
        if game.discarding(state):
            return self.least_useful(moves)
        self.weigh(state.board, self.now)
        if state.phase == RESOLVING:
            self.best_pick(game, state, self.now)
            return action_for(PICK, self.best_cell)
        plain = self.best_placement(state, self.now)
        best = action_for(PLACE, self.best_cell) if state.targets else action_for(PASS, 0)
        if state.phase == PLACING or plain > WIN / 2:
            return best
        plain += self.now.total() + self.hands(state)
        highest = 1e-3  # `luck` must not make a card that does nothing seem a gain
        for move in moves:
            if verb_of(move) == PLAY:
                gain = self.play_out(game, state, move) - plain
                self.appraised[object_of(move)] = gain
                if gain > highest:
                    best, highest = move, gain
        # A win is left out of the record, or it would be all that the mean showed.
        self.gain = highest - WIN if highest > WIN / 2 else highest
        return best

    def least_useful(self, moves: Sequence[int]) -> int:
        least = moves[0]
        for move in moves:
            if self.appraised[object_of(move)] < self.appraised[object_of(least)]:
                least = move
        return least

    def play_out(self, game: KnightsAndCrosses, state: State, action: int) -> float:
        """The value of the position after a card, its best targets and the best placement."""
        trial, weights = self.trial, self.tried
        trial.become(state)
        weights.become(self.now)
        game.resolve(trial, PLAY, object_of(action))
        self.weigh(trial.board, weights)
        while trial.phase == RESOLVING:
            if game.discarding(trial):  # only the number of cards counts, so any will do
                game.resolve(trial, DISCARD, int(trial.players[self.seat].hand[0]))
            else:
                self.best_pick(game, trial, weights)
                game.resolve(trial, PICK, self.best_cell)
                self.weigh(trial.board, weights)
        return weights.total() + self.best_placement(trial, weights) + self.hands(trial)

    def hands(self, state: State) -> float:
        own, other = state.players[self.seat], state.players[1 - self.seat]
        return own.in_hand * self.own_card - other.in_hand * self.enemy_card

    def piece(self, cell: int, own: bool, shielded: bool) -> float:
        worth = PIECE if own else -PIECE * self.enemy
        worth *= self.shield if shielded else 1.0
        return worth * (self.centre if CENTRE >> cell & 1 else 1.0)

    def worth(self, board: Board, cell: int) -> float:
        if board.occupied() >> cell & 1:
            own = board.pieces[self.seat] >> cell & 1
            return self.piece(cell, own == 1, board.shielded >> cell & 1 == 1)
        # An even counter runs out just before this seat's turn.
        if board.rock[cell]:
            return self.rock if board.rock[cell] % 2 == 0 else -self.rock
        if board.frost[cell]:
            return self.freeze if board.frost[cell] % 2 == 0 else -self.freeze
        return 0.0

    def weigh(self, board: Board, weights: Weights) -> None:
        """Bring the weights up to date. Few cells change from one look to the next."""
        was = weights.board
        cells = int((board.pieces[0] ^ was.pieces[0]) | (board.pieces[1] ^ was.pieces[1]))
        cells |= (board.shielded ^ was.shielded) | board.frozen | board.rocky
        cells |= was.frozen | was.rocky
        was.become(board)
        while cells:
            weights.put(first_of(cells), self.worth(board, first_of(cells)))
            cells &= cells - 1

    def keep_best(self, state: State, cell: int, gain: float, best: float) -> float:
        """A trace of chance tells equal cells apart.

        It does not depend on what else was tried, so two games on one deal stay the same until a
        decision really differs. That takes most of the noise out of comparing them.
        """
        gain += self.luck[(cell + 17 * state.turns) % len(self.luck)]
        if gain > best:
            self.best_cell = cell
        return max(gain, best)

    def best_placement(self, state: State, weights: Weights) -> float:
        """What the best piece adds, or 0 if none can be placed."""
        cells, best = state.targets, -WIN
        if not cells:
            return 0.0
        winning = finishing(int(state.board.pieces[self.seat]))
        while cells:
            cell = first_of(cells)
            gain = weights.gain(cell, self.piece(cell, True, False))
            best = self.keep_best(state, cell, gain + (WIN if winning >> cell & 1 else 0.0), best)
            cells &= cells - 1
        return best

    def best_pick(self, game: KnightsAndCrosses, state: State, weights: Weights) -> None:
        """The target that leaves the best board; above all, one that leaves a winning piece."""
        kind, board = int(game.rules[state.card].kind[state.step]), self.spare
        cells, best = state.targets, -WIN
        while cells:
            cell = first_of(cells)
            board.become(state.board)
            board.strike(kind, 1 << cell, self.seat)
            wins = finishing(int(board.pieces[self.seat])) & board.free() and not state.ends_turn
            gain = weights.gain(cell, self.worth(board, cell)) + (WIN if wins else 0.0)
            best = self.keep_best(state, cell, gain, best)
            cells &= cells - 1
