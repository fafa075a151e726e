"""Tic-tac-toe: the smallest compiled game."""

from typing import Any

import numpy as np

from evenhand import OVER, Game, Guide, NarratedGame, Picture, Record, array, hookimpl, kernel

# A set of cells is nine bits. In octal, each digit is a row.
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
FULL = 0o777
HAS_LINE = np.array([any(cells & line == line for line in LINES) for cells in range(FULL + 1)])
FREE = np.array(
    [
        np.argsort([taken >> cell & 1 for cell in range(9)], kind="stable")
        for taken in range(FULL + 1)
    ],
    np.int8,
)
"""For each set of taken cells, the free ones in order, then the rest."""


class State(Record):
    marks = array("int64", 2)
    placed: int
    won: bool


@kernel
class TicTacToe(NarratedGame[State]):
    """Tic-tac-toe: three in a row on a 3 by 3 board."""

    state = State
    actions = tuple(
        f"{row} {side}"
        for row in ("top", "middle", "bottom")
        for side in ("left", "centre", "right")
    )

    def turn(self, state: State) -> int:
        return OVER if state.won or state.placed == 9 else state.placed % 2

    def legal(self, state: State, moves: Any) -> None:
        for index in range(9 - state.placed):
            moves.append(int(FREE[state.marks[0] | state.marks[1], index]))

    def allows(self, state: State, action: int, moves: Any) -> bool:
        return 0 <= action < 9 and not (state.marks[0] | state.marks[1]) >> action & 1

    def apply(self, state: State, action: int, chance: Any) -> None:
        seat = state.placed % 2
        state.marks[seat] |= 1 << action
        state.won = HAS_LINE[state.marks[seat]]
        state.placed += 1

    def score(self, state: State, seat: int) -> float:
        return float(HAS_LINE[state.marks[seat]]) - float(HAS_LINE[state.marks[1 - seat]])

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        if after.won:
            return f"Player {before.placed % 2 + 1} has three in a row."
        return "The board is full." if after.placed == 9 else ""

    def guide(self) -> Guide:
        rules = ["Take turns to mark an empty square. Player 1 has the crosses."]
        return Guide("Get three of your marks in a row: across, down or diagonally.", rules)

    def show(self, state: State) -> str:
        crosses, noughts = state.marks
        cells = ["X" if crosses >> c & 1 else "O" if noughts >> c & 1 else "." for c in range(9)]
        return "\n".join(" ".join(cells[start : start + 3]) for start in (0, 3, 6))

    def draw(self, state: State, seat: int, picked: tuple[int, ...] = ()) -> Picture:
        picture, mine = Picture(300, 300), seat == self.turn(state) != OVER
        for cell in range(9):
            cross, nought = (marks >> cell & 1 for marks in state.marks)
            action = cell if mine and not (cross or nought) else None
            square = picture.group(cell % 3 * 100, cell // 3 * 100, action=action)
            square.rect(3, 3, 94, 94, rx=10, fill="#e6eaf0")
            if cross:
                square.path("M25 25 75 75M75 25 25 75", stroke=self.colours[0], stroke_width=10)
            if nought:
                square.circle(50, 50, 25, fill="none", stroke=self.colours[1], stroke_width=10)
        return picture


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [TicTacToe]
