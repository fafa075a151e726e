"""Tic-tac-toe as a newcomer would write it, for measuring the plain-Python tier."""

from typing import Any

from evenhand import OVER, Game

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
THROUGH = [[line for line in LINES if cell in line] for cell in range(9)]


class State:
    def __init__(self) -> None:
        self.board: list[int | None] = [None] * 9
        self.free = list(range(9))
        self.mover = 0
        self.winner: int | None = None


class PlainTicTacToe(Game):
    state = State

    def turn(self, state: State) -> int:
        return state.mover if state.free and state.winner is None else OVER

    def legal(self, state: State, moves: Any) -> None:
        moves.extend(state.free)

    def apply(self, state: State, action: int, chance: Any) -> None:
        board = state.board
        board[action] = state.mover
        state.free.remove(action)
        for a, b, c in THROUGH[action]:
            if board[a] == board[b] == board[c]:
                state.winner = state.mover
        state.mover = 1 - state.mover

    def score(self, state: State, seat: int) -> float:
        return 0 if state.winner is None else 1 if state.winner == seat else -1
